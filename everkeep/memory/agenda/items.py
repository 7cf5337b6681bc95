"""An item of the agenda, and its wording."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum

from everkeep.vault.paths import VaultPath

_DAY = timedelta(days=1)


class ItemKind(StrEnum):
    CHECKBOX = "checkbox"
    DUE = "due"
    """A note or a paper that is due as a whole."""
    DATE = "date"
    """Another date property, such as `expires`."""
    EVENT = "event"
    TO_DO = "to-do"
    """In a calendar file."""
    BIRTHDAY = "birthday"
    ANNIVERSARY = "anniversary"


@dataclass(frozen=True, kw_only=True, slots=True)
class AgendaItem:
    kind: ItemKind
    title: str
    start: date
    """A day, or a datetime in local time."""
    end: date | None = None
    """Of an event or a month. For whole days, the day after the last."""
    path: VaultPath
    rev: str | None = None
    """Of the note that a tick changes, which for a document is its sidecar."""
    line: int | None = None
    text: str = ""
    """A checkbox's own, by which it is found again."""
    key: str = ""
    """The property that holds the date."""
    total: float | None = None
    """What is left to pay, if the paper says that."""
    currency: str | None = None
    years: int | None = None
    """The age that a birthday or an anniversary marks."""
    is_assumed: bool = False
    """Its day and month could be swapped, and the locale chose."""
    is_overdue: bool = False
    may_be_copy: bool = False
    """Another paper on the agenda is due on its day with its total."""

    @property
    def day(self) -> date:
        return day_of(self.start)

    @property
    def last_day(self) -> date:
        if self.end is None or self.end <= self.start:
            return self.day
        return day_of(self.end - timedelta(seconds=1) if isinstance(self.end, datetime) else self.end - _DAY)

    @property
    def label(self) -> str:
        """What kind of date it is: "due", "expires", "birthday"."""
        return self.key or self.kind.value

    @property
    def amount(self) -> str:
        if self.total is None:
            return ""
        digits = f"{self.total:.2f}" if round(self.total, 2) == self.total else str(self.total)
        return f"{digits} {self.currency or ''}".strip()

    @property
    def summary(self) -> str:
        """On one line, for a calendar or a list: "Due: Water bill (84.20 EUR)", "Birthday: Anna (40)"."""
        is_plain = self.kind in (ItemKind.CHECKBOX, ItemKind.EVENT, ItemKind.TO_DO)
        opening = "" if is_plain else f"{self.label.replace('_', ' ').capitalize()}: "
        details = [
            str(self.amount or self.years or ""),
            "may be a copy" if self.may_be_copy else "",
            "day and month could be swapped" if self.is_assumed else "",
        ]
        detail = ", ".join(filter(None, details))
        return " ".join(f"{opening}{self.title}{f' ({detail})' if detail else ''}".split())

    @property
    def order(self) -> tuple[date, bool, time, VaultPath, int]:
        """By date, with whole days before times."""
        clock = self.start.time() if isinstance(self.start, datetime) else None
        return self.day, clock is not None, clock or time(), self.path, self.line or 0


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def in_local_time(moment: date) -> date:
    return moment.astimezone() if isinstance(moment, datetime) else moment


def local_moment(iso: str) -> date:
    return datetime.fromisoformat(iso).astimezone() if "T" in iso else date.fromisoformat(iso)


def yearly(
    month: int, day: int, first_year: int | None, since: date, until: date
) -> Iterator[tuple[date, int | None]]:
    """Each return of a day, with the years since the first. In a common year, 29 February is the 28th."""
    for year in range(max(since.year, first_year or 0), until.year + 1):
        falls = date(year, month, max(1, min(day, calendar.monthrange(year, month)[1])))
        if since <= falls <= until:
            yield falls, first_year and year - first_year
