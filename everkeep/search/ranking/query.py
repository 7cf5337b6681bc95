"""What a typed question asks for. No character in it is an operator, but for quotes around a phrase."""

import re
import unicodedata
from dataclasses import dataclass

import regex

from everkeep.search.ranking.analyser import identifier_of, split_word
from everkeep.search.ranking.stop_words import telling_words
from everkeep.search.ranking.table import MAX_TAIL_CHARS, MIN_TAIL_CHARS

MAX_TERMS = 100
_MIN_PART_CHARS = 5
_ENDING_CHARS = 3

# Hebrew, Arabic and the scripts of India write few vowels, so their short stems say more.
_HAS_RELATIVES = re.compile(r"\D{4,}|[\u05d0-\u0dff]{3}")
_HEBREW_PREFIXES = tuple("הובלמשכ")
_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')
_SPACED_LETTER = r"[[\pL\pM\pN]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}]]"


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a question. It matches its own tokens exactly, and those of related words loosely."""

    tokens: tuple[str, ...]
    """Its spellings."""
    parts: tuple[str, ...] = ()
    """Shorter words that it may be made of."""
    beginnings: tuple[str, ...] = ()
    """What its other forms begin with."""
    insides: tuple[str, ...] = ()
    """What a compound that holds it has inside."""


@dataclass(frozen=True, slots=True)
class Phrase:
    terms: tuple[Term, ...]
    pattern: regex.Pattern[str]


@dataclass(frozen=True, slots=True)
class Question:
    terms: tuple[Term, ...]
    phrases: tuple[Phrase, ...]


def parse_question(text: str) -> Question:
    words = telling_words(text)
    phrases = [_phrase(quoted) for quoted in _QUOTED.findall(text)]
    identifiers = [Term((token,)) for token in dict.fromkeys(map(identifier_of, words)) if token]
    return Question(
        terms=(*_terms(words), *identifiers[:MAX_TERMS]),
        phrases=tuple(phrase for phrase in phrases if phrase.terms),
    )


def _terms(words: list[str]) -> tuple[Term, ...]:
    units = dict.fromkeys(unit for word in words for unit in split_word(word))
    return tuple(map(_term, list(units)[:MAX_TERMS]))


def _term(spellings: tuple[str, ...]) -> Term:
    stems = [stem for stem in spellings if _HAS_RELATIVES.fullmatch(stem)]
    return Term(
        tokens=spellings,
        parts=tuple(part for stem in stems for part in _parts(stem)),
        beginnings=tuple(stem[: max(_MIN_PART_CHARS, len(stem) - _ENDING_CHARS)] for stem in stems),
        insides=tuple(stem[:MAX_TAIL_CHARS] for stem in stems),
    )


def _parts(stem: str) -> list[str]:
    """The word without an ending that its stemmer did not know, and the ends of a compound."""
    lengths = range(min(_MIN_PART_CHARS, max(MIN_TAIL_CHARS, len(stem) - 2)), len(stem))
    heads = [stem[:length] for length in lengths]
    if "א" <= stem[0] <= "ת":
        bare = stem[1:] if stem.startswith(_HEBREW_PREFIXES) else stem
        heads += [prefix + word for word in {stem, bare} for prefix in ("", *_HEBREW_PREFIXES)]
    return heads + [stem[start:] for start in range(3, len(stem) - _MIN_PART_CHARS + 1)]


def _phrase(quoted: str) -> Phrase:
    """Words in this order, in any letter case, with only spaces, line ends and emphasis between them."""
    words = quoted.split()
    body = r"[\s*_`>]+".join(map(_word_pattern, words))
    before, after = (
        regex.match(rf"(?V1){_SPACED_LETTER}", edge) for edge in (quoted.strip()[:1], quoted.strip()[-1:])
    )
    pattern = (f"(?<!{_SPACED_LETTER})" if before else "") + body + (f"(?!{_SPACED_LETTER})" if after else "")
    return Phrase(_terms(telling_words(quoted)), regex.compile(f"(?V1i){pattern}"))


def _word_pattern(word: str) -> str:
    forms = {unicodedata.normalize(form, word) for form in ("NFC", "NFD")}
    either = "|".join(re.sub("['’]", "['’]", regex.escape(form)) for form in sorted(forms))
    return f"(?:{either})"
