"""Finding a quoted phrase in a text."""

import re
import sys
import unicodedata

from everkeep.search.ranking.analyser import UNSPACED

Span = tuple[int, int]
_INDENT_CHARS = 200


class Phrase:
    """Whole words in this order, in any letter case, with only spaces, line ends and emphasis between."""

    def __init__(self, quoted: str) -> None:
        words = re.split(r"[*_`>]*\s[\s*_`>]*", _lowered(quoted).strip())
        self._pattern = re.compile(r"[\s*_`>]++".join(map(_any_form, filter(None, words))))
        self._reach = 2 * len(quoted) + _INDENT_CHARS

    def find(self, text: str, near: Span = (0, sys.maxsize)) -> Span | None:
        """The first occurrence in this stretch of the text, or that reaches into it."""
        shift = max(0, near[0] - self._reach)
        stretch, start = _lowered(text[shift : near[1] + self._reach]), 0
        while match := self._pattern.search(stretch, start):
            span = (shift + match.start(), shift + match.end())
            if span[1] > near[0] and not any(_splits_a_word(text, edge) for edge in span):
                return span
            start = match.start() + 1
        return None


def _lowered(text: str) -> str:
    """In lower case with plain apostrophes, and of the same length. Searching it beats `re.IGNORECASE`."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("’", "'")


def _any_form(word: str) -> str:
    forms = sorted({re.escape(unicodedata.normalize(form, word)) for form in ("NFC", "NFD")})
    return f"(?:{'|'.join(forms)})"


def _splits_a_word(text: str, offset: int) -> bool:
    pair = text[max(offset - 1, 0) : offset + 1]
    is_all_letters = all(unicodedata.category(character)[0] in "LMN" for character in pair)
    return len(pair) == 2 and is_all_letters and not UNSPACED.search(pair)
