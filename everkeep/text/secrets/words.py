"""Labels: the words that announce a secret, from `words.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

_COMPOUND_CHARS = 5
_GAPS = re.compile("[ _-]")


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
    pattern, kinds = _labels()
    # Only this letter would get longer in lower case, and shift every offset.
    for found in pattern.finditer(text.replace("İ", "I").lower()):
        start, end = found.span()
        follows_letter = start and text[start - 1].isalpha()
        is_camel_case = follows_letter and text[start - 1].islower() and text[start].isupper()
        if not follows_letter or is_camel_case or end - start >= _COMPOUND_CHARS:
            yield Label(start, end, kinds[_GAPS.sub("", found[0])])


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


@cache
def _labels() -> tuple[re.Pattern[str], dict[str, Kind]]:
    kinds = {word: kind for kind in Kind for word in words(kind)}
    pattern = re.compile(rf"{_prefix_tree(sorted(kinds))}(?![^\W\d_])")
    return pattern, {_GAPS.sub("", word): kind for word, kind in kinds.items()}


def _prefix_tree(ordered: list[str]) -> str:
    """A pattern for the longest of the words. A flat alternation would try each of them at every letter."""
    branches = [
        (f"{_GAPS.pattern}?" if first == " " else re.escape(first)) + _prefix_tree([w[1:] for w in group])
        for first, group in groupby(filter(None, ordered), lambda word: word[0])
    ]
    if "" in ordered:
        return f"(?:{'|'.join(branches)})?" if branches else ""
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
