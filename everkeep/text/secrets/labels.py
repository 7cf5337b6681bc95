"""Labels: the words that announce a secret, from `words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from everkeep.text.secrets.word_finder import WordFinder

_COMPOUND_CHARS = 5
_GAPS = (" ", "_", "-", "")
_MIXED_GAPS = 2
_NAME_CHARS = 40
_NAME = re.compile(rf"[^=,;{{}}<>\n]{{1,{_NAME_CHARS}}}")
_NOT_IN_A_NAME = re.compile(r"\(.*\)|(?<=\D)\d$|[-\s_*:`\"•]")
_NAME_END = re.compile(
    r"[\W\d_]*(?:\(.*\)|hash|value|(?:old|new|copy|kopie|backup)\b)?[\W\d_]*", re.IGNORECASE
)
_NAME_WORDS = 4


class Kind(StrEnum):
    PASSWORD = auto()
    PIN = auto()
    KEY = auto()
    PLURAL = auto()


class Label(NamedTuple):
    start: int
    end: int
    kind: Kind


@cache
def words(group: str) -> frozenset[str]:
    """Those of all languages, with accents composed and not."""
    listed = (word for language in _languages().values() for word in language.get(group, ()))
    return frozenset(unicodedata.normalize(form, word) for word in listed for form in ("NFC", "NFD"))


def labels_in(text: str) -> Iterator[Label]:
    finder, kinds = _labels()
    taken = 0
    for start, word in finder.find(text):
        end = start + len(word)
        if start < taken or text[end : end + 1].isalpha():
            continue
        taken = end
        follows_letter = start and text[start - 1].isalpha()
        is_camel_case = follows_letter and text[start - 1].islower() and text[start].isupper()
        if not follows_letter or is_camel_case or len(word) >= _COMPOUND_CHARS:
            yield Label(start, end, kinds[word])


def label_of_name(name: str) -> Label | None:
    """That of a column, field or file: "Wifi password" holds a secret, and "password_changed" none."""
    if _NAME.fullmatch(name) and len(name.split()) <= _NAME_WORDS:
        return next((label for label in labels_in(name) if _ends_name(name[label.end :])), None)
    return None


def _ends_name(rest: str) -> bool:
    """Also "/PIN" and "for the router" do."""
    if _NAME_END.fullmatch(rest) or rest.lstrip().startswith("/"):
        return True
    return rest[0] == " " and rest.lower().split()[0] in words("of")


def is_field_name(name: str, *groups: str) -> bool:
    """As "User" or "E-mail (work)": what else a form or a table of accounts has."""
    if len(name) > _NAME_CHARS:
        return False
    letters = _NOT_IN_A_NAME.sub("", name.lower())
    return any(letters in words(group) for group in groups or ("field", "note"))


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def _labels() -> tuple[WordFinder, dict[str, Kind]]:
    kinds = {spelling: kind for kind in Kind for word in words(kind) for spelling in _spellings(word)}
    return WordFinder(kinds, ignore_case=True), kinds


def _spellings(phrase: str) -> list[str]:
    """A long phrase has one kind of gap throughout, since hundreds of mixtures would cost megabytes."""
    if phrase.count(" ") > _MIXED_GAPS:
        return [phrase.replace(" ", gap) for gap in _GAPS]
    first, _, rest = phrase.partition(" ")
    return [first + gap + end for end in _spellings(rest) for gap in _GAPS] if rest else [first]
