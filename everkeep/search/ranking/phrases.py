"""Finding a quoted phrase in a text."""

import re
import unicodedata

from everkeep.search.ranking.analyser import UNSPACED

Span = tuple[int, int]


class Phrase:
    """Whole words in this order, in any letter case, with only spaces, line ends and emphasis between."""

    def __init__(self, quoted: str) -> None:
        words = re.split(r"[*_`>]*\s[\s*_`>]*", lowered(quoted).strip())
        self._pattern = re.compile(r"[\s*_`>]++".join(map(_any_form, filter(None, words))))

    def find(self, text: str, start: int = 0) -> Span | None:
        """The first occurrence from `start` on, in a text that is `lowered`."""
        while match := self._pattern.search(text, start):
            if not any(_splits_a_word(text, edge) for edge in match.span()):
                return match.span()
            start = match.start() + 1
        return None


def lowered(text: str) -> str:
    """In lower case with plain apostrophes, and of the same length. Searching it beats `re.IGNORECASE`."""
    return text.replace("İ", "i").lower().replace("ς", "σ").replace("’", "'")


def _any_form(word: str) -> str:
    forms = sorted({re.escape(unicodedata.normalize(form, word)) for form in ("NFC", "NFD")})
    return f"(?:{'|'.join(forms)})"


def _splits_a_word(text: str, offset: int) -> bool:
    pair = text[max(offset - 1, 0) : offset + 1]
    is_all_letters = all(unicodedata.category(character)[0] in "LMN" for character in pair)
    return len(pair) == 2 and is_all_letters and not UNSPACED.search(pair)
