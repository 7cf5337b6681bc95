"""Periods and lengths of time as they are typed in a query: "2030-01", "last year", "2w"."""

import re
from datetime import date
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from everkeep.text.values.date_spellings import months
from everkeep.text.values.words import fold

_YEAR = re.compile(r"(?:19|2\d)\d\d")
_MONTH = re.compile(
    r"(?P<before>\d\d[-.]|\d\d?/|[^\W\d]+\.?,? )?(?P<year>\d{4})(?(before)|[-/](?P<after>\d\d))"
)
_NAMED = re.compile(r"(last|this|next) (week|month|year)")
_STEPS = {"yesterday": -1, "today": 0, "tomorrow": 1, "last": -1, "this": 0, "next": 1}
_DAY_NAMES = ("yesterday", "today", "tomorrow")
_DURATION = re.compile(r"(\d{1,5}) ?(m|min|minute|h|hour|d|day|w|week|mo|month|y|year)s?(?: ago)?")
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


def parse_period(text: str, today: date) -> Period | None:
    """A year, a month, or a period that is named by where it lies from today."""
    if _YEAR.fullmatch(text.strip()):
        return _lasting(date(int(text), 1, 1), "y")
    return calendar_month(text) or _named_period(text, today)


def calendar_month(text: str) -> Period | None:
    """Such as "2030-01", "01/2030" or "January 2030"."""
    if not ((match := _MONTH.fullmatch(text.strip())) and _YEAR.fullmatch(match["year"])):
        return None
    name = (match["before"] or match["after"]).rstrip("-./, ")
    numbers = [int(name)] if name.isdecimal() else months().get(fold(name), {}).values()
    number = next(iter(numbers), 0)
    return _lasting(date(int(match["year"]), number, 1), "mo") if 1 <= number <= 12 else None


def _named_period(text: str, today: date) -> Period | None:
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
