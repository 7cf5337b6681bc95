"""The meanings of a label's words, by the tables in vocabulary.toml."""

import re
import tomllib
from collections import defaultdict
from enum import Flag, auto
from functools import cache, cached_property, lru_cache, reduce
from operator import or_
from pathlib import Path

from everkeep.text.values.currencies import currency_of
from everkeep.text.values.words import fold

_WORD = re.compile(r"[^\W\d_]+")
_SPACED_OUT = re.compile(r"\b(?:[^\W\d_][ -]){3,}[^\W\d_]\b")
_DIGIT_IN_WORD = re.compile(r"(?<=[a-z])[01](?=[a-z])|(?<=[a-z]{3})[01]\b")
_SHORTEST_CORRECTED = 5


class Meaning(Flag):
    """But for `UNKNOWN` and `ASKS_AGAIN`, each is a table."""

    UNKNOWN = auto()
    BILL = auto()
    CREDIT_NOTE = auto()
    NO_BILL = auto()
    ASKS_AGAIN = auto()
    REMINDER = NO_BILL | ASKS_AGAIN
    CONTRACT = auto()
    SALUTATION = auto()
    NUMBER = auto()
    GROSS = auto()
    TOTAL = auto()
    REFUND = CREDIT_NOTE | TOTAL
    PAYABLE = auto()
    AMOUNT = auto()
    INCLUDING = auto()
    TAX = auto()
    SUBTOTAL = auto()
    PARTIAL = auto()
    ROUNDING = auto()
    TENDER = auto()
    CHANGE = auto()
    PAID = auto()
    CARRIED = auto()
    ITEMS = auto()
    ISSUED = auto()
    DATE = auto()
    OTHER_DATE = auto()
    DUE = auto()
    COLLECTED = auto()
    TERMS = auto()
    DAYS = auto()
    OTHER_TERM = auto()
    AT_ONCE = auto()
    SELLER = auto()
    BUYER = auto()
    LEGAL_FORM = auto()
    INSTITUTION = auto()
    BANK = auto()
    LINK = auto()
    FILLER = auto()


NOTHING = Meaning(0)


def words_of(text: str) -> list[str]:
    """Also of "I N V O I C E" and "T0TAL"."""
    text = _SPACED_OUT.sub(lambda match: match[0][::2], fold(text))
    return _WORD.findall(_DIGIT_IN_WORD.sub(lambda match: "ol"[int(match[0])], text))


def entries_of(table: str) -> list[str]:
    return re.split(r", |\n", fold(table).strip())


class PhraseTables:
    """A file of phrases that are looked for one table at a time."""

    def __init__(self, file: str) -> None:
        self._file = file

    @cached_property
    def _entries(self) -> dict[str, frozenset[str]]:
        return {
            name: frozenset(" ".join(_WORD.findall(entry)) for entry in entries_of(table))
            for name, table in _read_tables(self._file).items()
        }

    def __getitem__(self, name: str) -> frozenset[str]:
        return self._entries[name]

    def found_in(self, text: str, name: str) -> bool:
        words = f" {' '.join(words_of(text))} "
        return any(f" {phrase} " in words for phrase in self[name])


@lru_cache(maxsize=2048)
def phrases_of(text: str, is_ocr: bool = False) -> tuple[Meaning, ...]:
    """What each word or phrase means, in order. OCR may have got one letter of a longer word wrong."""
    vocabulary, words = _vocabulary(), words_of(text)
    if is_ocr:
        words = [vocabulary.corrected(word) for word in words]
    meanings, start = [], 0
    while start < len(words):
        meaning, length = vocabulary.first_phrase(words, start)
        meanings.append(meaning)
        start += length
    return tuple(meanings)


@lru_cache(maxsize=2048)
def meaning_of(text: str, is_ocr: bool = False) -> Meaning:
    """All that its words mean."""
    return reduce(or_, set(phrases_of(text, is_ocr)), NOTHING)


class _Vocabulary:
    def __init__(self, tables: dict[str, str]) -> None:
        self._phrases: dict[str, Meaning] = defaultdict(lambda: NOTHING)
        self._longest: dict[str, int] = {}
        self._words: set[str] = set()
        starred: dict[str, Meaning] = defaultdict(lambda: NOTHING)
        for name, table in tables.items():
            for entry in entries_of(table):
                if "*" in entry:
                    starred[entry] |= Meaning[name.upper()]
                words = _WORD.findall(entry)
                self._phrases[" ".join(words)] |= Meaning[name.upper()]
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
                self._words.update(words)
        self._starts = {entry[:-1]: meaning for entry, meaning in starred.items() if entry[-1] == "*"}
        self._ends = {entry[1:]: meaning for entry, meaning in starred.items() if entry[0] == "*"}
        self._all_starts, self._all_ends = tuple(self._starts), tuple(self._ends)
        sums = " ".join(tables[name] for name in ("gross", "total", "subtotal", "including", "bill", "date"))
        self._near = {
            pattern: word for word in _WORD.findall(fold(sums)) for pattern in _with_wildcards(word)
        }

    def first_phrase(self, words: list[str], start: int) -> tuple[Meaning, int]:
        """Its meaning, and how many words it has."""
        word = words[start]
        for length in range(min(self._longest.get(word, 0), len(words) - start), 0, -1):
            if meaning := self._phrases.get(" ".join(words[start : start + length])):
                return meaning, length
        if word.startswith(self._all_starts) or word.endswith(self._all_ends):
            found = [meaning for part, meaning in self._starts.items() if word.startswith(part)]
            found += [meaning for part, meaning in self._ends.items() if word.endswith(part)]
            return reduce(or_, found), 1
        return Meaning.FILLER if len(word) == 1 or currency_of(word) else Meaning.UNKNOWN, 1

    def corrected(self, word: str) -> str:
        if word in self._words:
            return word
        return next(filter(None, map(self._near.get, _with_wildcards(word))), word)


def _with_wildcards(word: str) -> list[str]:
    if len(word) < _SHORTEST_CORRECTED:
        return []
    return [f"{word[:index]}?{word[index + 1 :]}" for index in range(len(word))]


@cache
def _vocabulary() -> _Vocabulary:
    return _Vocabulary(_read_tables("vocabulary.toml"))


def _read_tables(file: str) -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
