"""Query parsing, into terms and quoted phrases. No character but the quotes is an operator."""

import re
import sys
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from everkeep.index.tables.passages import MAX_TAIL_CHARS, MIN_HEAD_CHARS, MIN_TAIL_CHARS
from everkeep.search.ranked.stop_words import content_words
from everkeep.text.tokenizer import UNSPACED, identifier_of, split_word

Span = tuple[int, int]
_INDENT_CHARS = 200
MAX_CHARS = 2000
MAX_TERMS = 100
_MIN_PART_CHARS = 5

# Hebrew, Arabic and the scripts of India write few vowels, so their short stems say more.
_HAS_RELATIVES = re.compile(r"\D{4,}|[\u05d0-\u0dff]{3}")
# Hebrew and Arabic join "and", "in" and "to" to the next word as one letter, and a verb's person too.
_HEBREW_PREFIXES = tuple("הובלמשכ")
_ARABIC_PREFIXES = tuple("وفبلكيت")
_QUOTED = re.compile(r'(?<![A-Za-z0-9])["“„«「]([^"“”„«»「」]+)["”“»」]')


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


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a question. It matches its own tokens exactly, and those of related words loosely."""

    tokens: tuple[str, ...]
    """Its spellings."""
    parts: tuple[str, ...] = ()
    """Shorter words that it may be made of."""
    beginnings: tuple[str, ...] = ()
    """What its other forms begin with. In Turkish or Finnish, half of a word may be endings."""
    insides: tuple[str, ...] = ()
    """What a compound that holds it has inside."""


class Quotation(NamedTuple):
    terms: tuple[Term, ...]
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class Question:
    terms: tuple[Term, ...]
    quotations: tuple[Quotation, ...]


def parse_question(text: str) -> Question:
    text = text[:MAX_CHARS]
    words = content_words(text)
    quoted = _QUOTED.findall(text)[:MAX_TERMS]
    quotations = [Quotation(_terms(content_words(each)), Phrase(each)) for each in quoted]
    identifiers = [Term((token,)) for token in dict.fromkeys(map(identifier_of, words)) if token]
    return Question(
        terms=(*_terms(words), *identifiers[:MAX_TERMS]),
        quotations=tuple(quotation for quotation in quotations if quotation.terms),
    )


def unquoted(text: str) -> str:
    """A sentence without its quotes. What is nothing but quotations keeps them."""
    return _QUOTED.sub(r" \1 ", text) if content_words(_QUOTED.sub(" ", text)) else text


def _terms(words: list[str]) -> tuple[Term, ...]:
    units = dict.fromkeys(unit for word in words for unit in split_word(word))
    return tuple(map(_term, list(units)[:MAX_TERMS]))


def _term(spellings: tuple[str, ...]) -> Term:
    stems = [stem for stem in spellings if _HAS_RELATIVES.fullmatch(stem)]
    return Term(
        tokens=spellings,
        parts=tuple(part for stem in stems for part in _parts(stem)),
        beginnings=tuple(stem[: max(_MIN_PART_CHARS, len(stem) // 2)] for stem in stems),
        insides=tuple(stem[:MAX_TAIL_CHARS] for stem in stems),
    )


def _parts(stem: str) -> list[str]:
    """The word without an ending that its stemmer did not know, and the ends of a compound."""
    lengths = range(min(_MIN_PART_CHARS, max(MIN_TAIL_CHARS, len(stem) - 2)), len(stem))
    tails = [stem[start:] for start in range(MIN_HEAD_CHARS, len(stem) - _MIN_PART_CHARS + 1)]
    return [*(stem[:length] for length in lengths), *tails, *_with_other_prefixes(stem)]


def _with_other_prefixes(stem: str) -> list[str]:
    if not "\u05d0" <= stem[0] <= "\u06ff":
        return []
    prefixes = _HEBREW_PREFIXES if stem[0] < "\u0600" else _ARABIC_PREFIXES
    bare = stem[1:] if stem.startswith(prefixes) else stem
    return [prefix + word for word in {stem, bare} for prefix in ("", *prefixes)]
