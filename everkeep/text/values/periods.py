"""Periods and lengths of time as they are typed in a query: "2030-01", "last year", "2w"."""

import re
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

_NUMBERED = re.compile(r"((?:19|2\d)\d\d)(?:-(0[1-9]|1[0-2]))?")
_NAMED = re.compile(r"(last|this|next) (week|month|year)")
_STEPS = {"yesterday": -1, "today": 0, "tomorrow": 1, "last": -1, "this": 0, "next": 1}
_DAY_NAMES = ("yesterday", "today", "tomorrow")
_DURATION = re.compile(r"\+?(\d{1,5}) ?(m|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?: ago)?")
_UNITS = {
    "m": relativedelta(minutes=1),
    "h": relativedelta(hours=1),
    "d": relativedelta(days=1),
    "w": relativedelta(weeks=1),
    "mo": relativedelta(months=1),
    "y": relativedelta(years=1),
}


class Period(NamedTuple):
    first: date
    last: date


def numbered_period(text: str) -> Period | None:
    """A year or a month."""
    if not (match := _NUMBERED.fullmatch(text.strip())):
        return None
    return _lasting(date(int(match[1]), int(match[2] or 1), 1), "mo" if match[2] else "y")


def named_period(text: str, today: date) -> Period | None:
    """A day, week, month or year by where it lies from today. A week begins on Monday."""
    typed = text.strip().lower()
    if typed in _DAY_NAMES:
        return _lasting(today + _UNITS["d"] * _STEPS[typed], "d")
    if not (match := _NAMED.fullmatch(typed)):
        return None
    unit, current = {
        "week": ("w", today - _UNITS["d"] * today.weekday()),
        "month": ("mo", today.replace(day=1)),
        "year": ("y", today.replace(month=1, day=1)),
    }[match[2]]
    return _lasting(current + _UNITS[unit] * _STEPS[match[1]], unit)


def parse_duration(text: str) -> relativedelta | None:
    if not (match := _DURATION.fullmatch(text.strip().lower())):
        return None
    return (_UNITS.get(match[2][:2]) or _UNITS[match[2][0]]) * int(match[1])


def _lasting(first: date, unit: str) -> Period:
    return Period(first, first + _UNITS[unit] - _UNITS["d"])
