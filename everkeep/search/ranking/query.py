"""What a typed question asks for. No character in it is an operator, but for quotes around a phrase."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from everkeep.search.ranking.analyser import identifier_of, split_word
from everkeep.search.ranking.phrases import Phrase
from everkeep.search.ranking.stop_words import telling_words
from everkeep.search.ranking.table import MAX_TAIL_CHARS, MIN_HEAD_CHARS, MIN_TAIL_CHARS

MAX_CHARS = 2000
MAX_TERMS = 100
_MIN_PART_CHARS = 5

# Hebrew, Arabic and the scripts of India write few vowels, so their short stems say more.
_HAS_RELATIVES = re.compile(r"\D{4,}|[\u05d0-\u0dff]{3}")
# Hebrew and Arabic join "and", "in" and "to" to the next word as one letter, and a verb's person too.
_HEBREW_PREFIXES = tuple("הובלמשכ")
_ARABIC_PREFIXES = tuple("وفبلكيت")
_QUOTED = re.compile(r'(?<![A-Za-z0-9])["“„«「]([^"“”„«»「」]+)["”“»」]')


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
    words = telling_words(text)
    quoted = _QUOTED.findall(text)[:MAX_TERMS]
    quotations = [Quotation(_terms(telling_words(each)), Phrase(each)) for each in quoted]
    identifiers = [Term((token,)) for token in dict.fromkeys(map(identifier_of, words)) if token]
    return Question(
        terms=(*_terms(words), *identifiers[:MAX_TERMS]),
        quotations=tuple(quotation for quotation in quotations if quotation.terms),
    )


def unquoted(text: str) -> str:
    """A sentence without its quotes. What is nothing but quotations keeps them."""
    return _QUOTED.sub(r" \1 ", text) if telling_words(_QUOTED.sub(" ", text)) else text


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
