"""SQL filters and sort orders on tags, properties and dates."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.index.snapshot import IndexSnapshot
from everkeep.text.formatting import printable
from everkeep.text.markdown.metadata import split_tags, tag_key
from everkeep.text.properties import PropertyValue, ValueKind, read_property
from everkeep.text.values.locales import Locale
from everkeep.text.values.periods import parse_duration, parse_period
from everkeep.vault.paths import ROOT

FILES = "files JOIN file_values USING (id) LEFT JOIN notes USING (id)"
"""The tables that the conditions and orders below speak of. A sidecar passes and sorts as its document."""

MOMENT = "coalesce(max(day, min(files.mtime, day + 82799)), files.mtime)"
"""A file's date: when it last changed, but held within its own day, if it has one."""

_NEWEST = f"{MOMENT} DESC, files.mtime DESC, files.path"
_ORDERS = {
    **dict.fromkeys(("newest", "date", "recent"), _NEWEST),
    "oldest": f"{MOMENT}, files.mtime, files.path",
    "modified": "files.mtime DESC, files.path",
    "path": "files.path",
    "title": "coalesce(given_title, files.name) COLLATE NOCASE, files.path",
}
_CONDITION = re.compile(r"\s*([^=!<>\s][^=!<>]*?)\s*(!=|<=|>=|==?|<|>)(.*)", re.DOTALL)


class Sql(NamedTuple):
    text: str
    parameters: tuple[str | float, ...] = ()


class Condition(NamedTuple):
    operator: str
    operand: PropertyValue

    @classmethod
    def parse(cls, text: str, locale: Locale) -> "Condition":
        match = _CONDITION.fullmatch(text)
        if not match:
            raise EverkeepError("index.bad_condition", text=text[:200])
        key, operator, typed = _key(match[1]), match[2].replace("==", "="), match[3].strip()
        if typed.startswith(("'", '"')) and typed[0] == typed[-1]:
            typed = typed[1:-1]
        return cls(operator, read_property(key, typed, locale))

    @property
    def is_ordering(self) -> bool:
        return self.operator not in ("=", "!=")

    def readings(self) -> dict[ValueKind, tuple[str | float, str | float]]:
        """The first and last value of each kind that it stands for. To a date, 2030 is a whole year."""
        operand = self.operand
        readings = {operand.kind: (operand.comparable, operand.comparable)}
        today = date.today()  # noqa: DTZ011
        if period := parse_period(operand.value, today):
            readings[ValueKind.DATE] = (period.first.isoformat(), period.last.isoformat())
            # As texts, months are in order only if they are spelled as 2030-01.
            if self.is_ordering and operand.value != f"{period.first:%Y-%m}":
                readings.pop(ValueKind.TEXT, None)
        return readings

    def sql(self) -> Sql:
        key = self.operand.key
        having = ids_having(key)
        if self.operand.comparable == "" and not self.is_ordering:
            return Sql(f"subject {'NOT IN' if self.operator == '=' else 'IN'} ({having})", (key,))
        selects, readings = [], self.readings()
        for kind, (first, final) in readings.items():
            # A day, month or year runs until after all that can follow it in a value.
            last = f"{final}~" if kind is ValueKind.DATE else final
            of_kind = f"{having} AND kind = {kind:d} AND comparable"
            if self.is_ordering:
                if kind is ValueKind.TEXT and ValueKind.DATE in readings:
                    of_kind += " GLOB '[12][0-9][0-9][0-9]-*' AND comparable"
                bound = last if self.operator in ("<=", ">") else first
                selects.append(Sql(f"{of_kind} {self.operator} ?", (key, bound)))
            else:
                selects.append(Sql(f"{of_kind} BETWEEN ? AND ?", (key, first, last)))
        chosen = _joined(" UNION ALL ", selects)
        return Sql(
            f"subject {'NOT IN' if self.operator == '!=' else 'IN'} ({chosen.text})", chosen.parameters
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class MetadataFilter:
    """All of it must hold."""

    tags: Sequence[str] = ()
    """A tag covers those nested in it: house covers house/roof."""
    where: Sequence[str] = ()
    """Such as "kind=task", "state!=done" or "due<2030-01-31". "key=" asks that the key is absent."""
    suffixes: Sequence[str] = ()
    """The file's name ends in one of them. In lower case and without the dot."""
    since: float | None = None
    until: float | None = None
    """The first moment that is too late."""
    by_last_change: bool = False
    """Whether `since` and `until` go by that alone, whatever date a file states."""
    locale: Locale = field(default_factory=Locale)

    def __bool__(self) -> bool:
        return bool(self.tags or self.where or self.suffixes) or self.is_timed

    @property
    def is_timed(self) -> bool:
        return self.since is not None or self.until is not None

    def conditions(self) -> list[Condition]:
        return [Condition.parse(text, self.locale) for text in self.where]

    def condition(self) -> Sql:
        parts = [*map(_has_tag, split_tags(self.tags)), *(each.sql() for each in self.conditions())]
        if self.suffixes:
            parts.append(_has_suffix(self.suffixes))
        moment = "files.mtime" if self.by_last_change else MOMENT
        if self.since is not None:
            parts.append(Sql(f"{moment} >= ?", (self.since,)))
        if self.until is not None:
            parts.append(Sql(f"{moment} < ?", (self.until,)))
        return _joined(" AND ", parts or [Sql("true")])


EVERYTHING = MetadataFilter()


def ids_having(key: str) -> str:
    """A query that takes the key as its parameter."""
    return f"SELECT id FROM {'due_dates' if key == 'due' else 'note_properties'} WHERE key = ?"


def tables_for(snapshot: IndexSnapshot, only: MetadataFilter) -> str:
    """`FILES`. Going through all by their ids takes half as long as by their paths."""
    is_whole = snapshot.folder == ROOT and not only
    return FILES.replace("files JOIN file_values", "file_values CROSS JOIN files") if is_whole else FILES


def parse_since(text: str, *, now: float | None = None, locale: Locale | None = None) -> float:
    """The start of a day or of a longer period, a time, or an age such as 12h or 2 weeks.

    With no locale, a date that can be read in two ways is refused.
    """
    return _parse_period(text, now, locale)[0]


def parse_until(text: str, *, now: float | None = None, locale: Locale | None = None) -> float:
    """The same, but the moment at which it is over: "until 2030" includes December."""
    return _parse_period(text, now, locale)[1]


def sorted_property(sort: str) -> str | None:
    """The key that `sort` names, unless it is one of the fixed orders."""
    return None if _key(sort) in _ORDERS else _key(sort).removeprefix("-")


def order_by(sort: str) -> Sql:
    """newest, oldest, modified, path, title, or a property: ascending, or descending after a minus.

    Either way dates come first, then numbers, then text.
    """
    key = sorted_property(sort)
    if key is None:
        return Sql(_ORDERS[_key(sort)])
    table = "due_dates" if key == "due" else "note_properties INDEXED BY note_properties_by_id"
    own = f"FROM {table} WHERE id = subject AND key = ? ORDER BY kind, comparable LIMIT 1"
    direction = "DESC" if _key(sort).startswith("-") else "ASC"
    return Sql(
        f"(SELECT kind {own}) NULLS LAST, (SELECT comparable {own}) {direction}, {_NEWEST}", (key, key)
    )


def _parse_period(text: str, now: float | None, locale: Locale | None) -> tuple[float, float]:
    present = datetime.fromtimestamp(time.time() if now is None else now, UTC)
    try:
        if (age := parse_duration(text)) is not None:
            start = end = present - age
        elif period := parse_period(text, present.astimezone().date()):
            start, last = (datetime.combine(day, datetime.min.time()) for day in period)
            end = last + timedelta(days=1)
        else:
            start, is_day = _parse_moment(text.strip().lower(), locale)
            end = start + (timedelta(days=1) if is_day else timedelta())
        return start.timestamp(), end.timestamp()
    except (ValueError, OverflowError) as err:
        raise EverkeepError("index.bad_time", text=text[:200]) from err


def _parse_moment(typed: str, locale: Locale | None) -> tuple[datetime, bool]:
    """And whether it is a whole day. An offset counts only in ISO form."""
    try:
        return datetime.fromisoformat(typed.upper()), len(typed) <= len("2030-01-31")
    except ValueError:
        read = read_property("", typed, locale or Locale())
        if not read.day or (read.is_assumed and not locale):
            raise
        return datetime.fromisoformat(str(read.comparable)), read.comparable == read.day


def _key(text: str) -> str:
    return printable(text).strip().lower()


def _joined(separator: str, parts: Sequence[Sql]) -> Sql:
    text = separator.join(part.text for part in parts)
    return Sql(text, tuple(value for part in parts for value in part.parameters))


def _has_suffix(suffixes: Sequence[str]) -> Sql:
    # Trimming all of a name's other characters off its end leaves it up to its last dot.
    suffix = "substr(name, length(rtrim(name, replace(name, '.', ''))))"
    named = f"SELECT id FROM files WHERE {suffix} IN ({', '.join('?' * len(suffixes))})"
    return Sql(f"subject IN ({named})", tuple(f".{each}" for each in suffixes))


def _has_tag(typed: str) -> Sql:
    tag = printable(tag_key(typed))
    tagged = "SELECT id FROM note_tags WHERE tag = ? OR (tag > ? AND tag < ?)"
    return Sql(f"subject IN ({tagged})", (tag, tag + "/", tag + "0"))
