"""Whether a date in a sentence is a deadline: "cancel by Friday, 15 March 2030"."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from everkeep.text.values.date_spellings import weekdays
from everkeep.text.values.dates import FoundDate
from everkeep.text.values.words import fold

_WORD = re.compile(r"[\w'-]+")
_REACH_CHARS = 60


class _DeadlineWords(NamedTuple):
    before: tuple[str, ...]
    """Each with a space in front, so that it matches whole words."""
    other_senses: tuple[str, ...]
    between: frozenset[str]
    after: tuple[str, ...]


def is_deadline(text: str, found: FoundDate) -> bool:
    known = _vocabulary()
    words = _WORD.findall(fold(text[max(0, found.start - _REACH_CHARS) : found.start]))
    while words:
        if (phrase := " ".join(["", *words])).endswith(known.before + known.other_senses):
            return not phrase.endswith(known.other_senses)
        if words.pop() not in known.between:
            break
    return fold(text[found.end : found.end + _REACH_CHARS]).lstrip().startswith(known.after)


@cache
def _vocabulary() -> _DeadlineWords:
    lists = tomllib.loads(fold(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")))

    def phrases(key: str, opening: str = " ") -> tuple[str, ...]:
        return tuple(opening + each for each in re.split(r", |\n", lists[key].strip()))

    between = weekdays().union(lists["between"].split())
    return _DeadlineWords(phrases("before"), phrases("other_senses"), between, phrases("after", ""))
