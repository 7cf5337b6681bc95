"""SQL filters and sort orders on tags, properties and dates."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.index.tables.metadata import comparable
from everkeep.text.formatting import printable
from everkeep.text.markdown.metadata import split_tags, tag_key

FILES = "files LEFT JOIN notes USING (id)"
"""The tables that the conditions and orders below speak of."""

MOMENT = "coalesce(max(notes.day, min(files.mtime, notes.day + 82799)), files.mtime)"
"""A file's date: when it last changed, but held within the day that its front matter names, if any."""

_NEWEST = f"{MOMENT} DESC, files.mtime DESC, files.path"
_ORDERS = {
    **dict.fromkeys(("newest", "date", "recent"), _NEWEST),
    "oldest": f"{MOMENT}, files.mtime, files.path",
    "modified": "files.mtime DESC, files.path",
    "path": "files.path",
    "title": "coalesce(notes.title, files.name) COLLATE NOCASE, files.path",
}
_CONDITION = re.compile(r"\s*([^=!<>\s][^=!<>]*?)\s*(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_AGE = re.compile(r"(\d{1,5}) ?(m|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?: ago)?")
_SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 7 * 86_400, "mo": 30 * 86_400, "y": 365 * 86_400}


class Sql(NamedTuple):
    text: str
    parameters: tuple[str | float, ...] = ()


@dataclass(frozen=True, kw_only=True, slots=True)
class MetadataFilter:
    """All of it must hold."""

    tags: Sequence[str] = ()
    """A tag covers those nested in it: house covers house/roof."""
    where: Sequence[str] = ()
    """Such as "kind=task", "state!=done" or "due<2030-01-31". "key=" asks that the key is absent."""
    since: float | None = None
    by_last_change: bool = False
    """Whether `since` goes by that alone, whatever date a note states."""

    def __bool__(self) -> bool:
        return bool(self.tags or self.where) or self.since is not None

    def condition(self) -> Sql:
        parts = [*map(_has_tag, split_tags(self.tags)), *map(_has_property, self.where)]
        if self.since is not None:
            parts.append(Sql(f"{'files.mtime' if self.by_last_change else MOMENT} >= ?", (self.since,)))
        text = " AND ".join(part.text for part in parts) or "true"
        return Sql(text, tuple(value for part in parts for value in part.parameters))


EVERYTHING = MetadataFilter()


def parse_since(text: str, *, now: float | None = None) -> float:
    """A date, month, year or time in ISO form, "today", "yesterday", or an age such as 12h or 2 weeks."""
    now = time.time() if now is None else now
    typed = text.strip().lower()
    if age := _AGE.fullmatch(typed):
        return now - int(age[1]) * (_SECONDS.get(age[2][:2]) or _SECONDS[age[2][0]])
    if typed in ("today", "yesterday"):
        day = now if typed == "today" else now - _SECONDS["d"]
        typed = time.strftime("%Y-%m-%d", time.localtime(day))
    try:
        return datetime.fromisoformat(typed.upper() + {4: "-01-01", 7: "-01"}.get(len(typed), "")).timestamp()
    except (ValueError, OverflowError) as err:
        raise EverkeepError("index.bad_time", text=text[:200]) from err


def sorted_property(sort: str) -> str | None:
    """The key that `sort` names, unless it is one of the fixed orders."""
    return None if _key(sort) in _ORDERS else _key(sort).removeprefix("-")


def order_by(sort: str) -> Sql:
    """newest, oldest, modified, path, title, or a property: ascending, or descending after a minus."""
    key = sorted_property(sort)
    if key is None:
        return Sql(_ORDERS[_key(sort)])
    value = "(SELECT min(comparable) FROM note_properties WHERE id = files.id AND key = ?)"
    direction = "DESC" if _key(sort).startswith("-") else "ASC"
    return Sql(f"{value} {direction} NULLS LAST, {_NEWEST}", (key,))


def _key(text: str) -> str:
    return printable(text).strip().lower()


def _has_tag(typed: str) -> Sql:
    tag = printable(tag_key(typed))
    tagged = "SELECT id FROM note_tags WHERE tag = ? OR (tag > ? AND tag < ?)"
    return Sql(f"files.id IN ({tagged})", (tag, tag + "/", tag + "0"))


def _has_property(condition: str) -> Sql:
    match = _CONDITION.fullmatch(condition)
    if not match:
        raise EverkeepError("index.bad_condition", text=condition[:200])
    key, operator, typed = _key(match[1]), match[2].replace("==", "="), match[3].strip()
    is_quoted = typed.startswith(("'", '"')) and typed[0] == typed[-1]
    value = comparable(typed[1:-1] if is_quoted else typed)
    # A day runs until after every time that can follow it in a value.
    last = f"{value}~" if _DAY.fullmatch(str(value)) else value
    having = "SELECT id FROM note_properties WHERE key = ?"
    if operator not in ("=", "!="):
        # SQLite holds any number to be less than any text.
        ordered = f"{having} AND comparable {operator} ? AND typeof(comparable) = typeof(?)"
        return Sql(f"files.id IN ({ordered})", (key, last if operator in ("<=", ">") else value, value))
    if value == "":
        return Sql(f"files.id {'NOT IN' if operator == '=' else 'IN'} ({having})", (key,))
    equal = f"{having} AND comparable BETWEEN ? AND ?"
    return Sql(f"files.id {'IN' if operator == '=' else 'NOT IN'} ({equal})", (key, value, last))
