"""Dates in a cell or in running text, and the order of day and month in a whole column or document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from functools import lru_cache
from typing import NamedTuple

from everkeep.text.values.date_spellings import ANY, DATE, Readings, readings_of, readings_of_digits, weekdays
from everkeep.text.values.locales import DateOrder, Locale
from everkeep.text.values.words import fold

_MAX_LENGTH = 80
_ORDERS = frozenset(DateOrder)
_TIME = re.compile(
    r"(?:T|,?\s{1,3}(?:(?:at|um|à|om|kl\.?|в|-)\s)?)(\d\d?)[:h](\d\d)(?::(\d\d)(?:[.,]\d{1,9})?)?"
    r"\s?(?:([ap])\.?m\.?|Uhr|h)?\s?(Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?(?: \(?(?-i:[A-Z]{2,4}T)\)?)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"([^\W\d]+(?:-feira)?)\.?,?\s+(?:(?:the|den|der|le|el)\s)?|[«\"“]", re.IGNORECASE)
_TRAILER = re.compile(r"\.?\s?(?:(?:г|года|р|року|r|roku|d|a|год)\.?|Z|[-+]\d\d:\d\d|\(\w\))?", re.IGNORECASE)
_PART_OF_NUMBER = re.compile(r"\d[-./]")
_CONTINUED = re.compile(r"[./]\d|-(?!\d\d?:)\d")


class DateStyle(NamedTuple):
    order: DateOrder
    is_assumed: bool = False
    """The dates can be read in more than one way, and the locale chose."""
    language: str = ""
    """For the few month names that mean different months in different languages."""


class FoundDate(NamedTuple):
    start: int
    end: int
    day: date
    is_ambiguous: bool
    """Another style would give another day, as with "03/04/2026"."""


def parse_date(cell: str, style: DateStyle, *, compact: bool = False) -> date | None:
    """A text that is one date and nothing else but a weekday or a time.

    "25/03/2026" is none where the month comes first. Bare digits count only if they may be `compact`.
    """
    return _choose(_read_cell(_split_time(cell)[0], compact), style)


def parse_moment(cell: str, style: DateStyle, *, compact: bool = False) -> date | datetime | None:
    """As `parse_date`, but it keeps a time of day, and that time's offset."""
    text, clock = _split_time(cell)
    day = _choose(_read_cell(text, compact), style)
    if not (day and clock):
        return day
    hour, minute, second, half, _ = clock.groups("")
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    try:
        written = f"{hours:02}:{minute}:{second or '00'}{_offset(clock)}"
        return datetime.combine(day, time.fromisoformat(written))
    except ValueError:
        return day


def utc_offset(cell: str) -> str:
    """That of a date's time, as "+01:00". Empty if it states none."""
    _, clock = _split_time(cell)
    return _offset(clock) if clock else ""


def _offset(clock: re.Match[str]) -> str:
    zone = clock[5] or ""
    digits = zone[1:].replace(":", "").ljust(4, "0")
    return "+00:00" if zone.isalpha() else zone and f"{zone[0]}{digits[:2]}:{digits[2:]}"


def read_date(text: str, locale: Locale) -> date | None:
    """A date that stands alone, with no column to tell its order."""
    return parse_date(text, settle_dates([text], locale))


def settle_dates(cells: Iterable[str], locale: Locale, *, compact: bool = False) -> DateStyle:
    """The style that reads the most cells. Those that are no dates have no say."""
    survey = DateSurvey()
    for cell in cells:
        survey.add(cell, compact=compact)
    return survey.settle(locale)


def settle_dates_in(text: str, locale: Locale) -> DateStyle:
    """The style of a document."""
    return settle_dates((match[0] for match, _ in _matches(text)), locale)


def find_dates(text: str, style: DateStyle) -> Iterator[FoundDate]:
    """The dates in running text. `style` decides only those that can be read in several ways."""
    for match, readings in _matches(text):
        usual = _usual(readings, style.order)
        day = _choose(readings, style) or next(iter(usual.values()))
        yield FoundDate(*match.span(), day, len(set(usual.values())) > 1)


class DateSurvey:
    """What `settle_dates` does, for cells that arrive one by one."""

    def __init__(self) -> None:
        self._readings: dict[str, Readings] = {}

    def add(self, cell: str, *, compact: bool = False) -> bool:
        """Whether it is a date in any style."""
        text = _split_time(cell)[0]
        if text in self._readings:
            return True
        if readings := _read_cell(text, compact):
            self._readings[text] = readings
        return bool(readings)

    def settle(self, locale: Locale) -> DateStyle:
        numeric = {text: each for text, each in self._readings.items() if _ORDERS & each.keys()}
        named = [each for each in self._readings.values() if not _ORDERS & each.keys()]
        order, is_ambiguous = _settle_order(numeric, locale)
        languages = _best_conventions(named)
        language = locale.language if locale.language in languages else next(iter(languages), "")
        return DateStyle(order, is_ambiguous or _disagree(named, languages), language)


def _settle_order(numeric: dict[str, Readings], locale: Locale) -> tuple[DateOrder, bool]:
    orders = _best_conventions(numeric.values())
    if DateOrder.YEAR_FIRST in orders and len(orders) > 1:
        if _runs_year_first(numeric.values()):
            return DateOrder.YEAR_FIRST, True
        if locale.date_order is not DateOrder.YEAR_FIRST:
            orders.remove(DateOrder.YEAR_FIRST)
    if not orders:
        return locale.date_order, False
    preferred = locale.date_order
    if all("." in text for text in numeric) and DateOrder.DAY_FIRST in orders:
        # Whoever writes dots nearly always starts with the day.
        if preferred is DateOrder.DAY_FIRST:
            return preferred, False
        preferred = DateOrder.DAY_FIRST
    order = next(order for order in (preferred, *DateOrder) if order in orders)
    return order, _disagree(numeric.values(), orders)


def _runs_year_first(readings: Iterable[Readings]) -> bool:
    """Dates such as "26-03-05" that lie within two years, and would otherwise be strewn over many."""
    both = [each for each in readings if DateOrder.YEAR_FIRST in each and DateOrder.DAY_FIRST in each]
    years = {each[DateOrder.YEAR_FIRST].year for each in both}
    other_years = sorted({each[DateOrder.DAY_FIRST].year for each in both})
    has_gaps = len(other_years) > 3 and other_years[-1] - other_years[0] >= len(other_years)
    return has_gaps and min(years) > 2012 and max(years) - min(years) <= 2


def _best_conventions(readings: Iterable[Readings]) -> list[str]:
    """The conventions that read the most dates."""
    votes = Counter(convention for each in readings for convention in each if convention != ANY)
    return [convention for convention, count in votes.items() if count == max(votes.values())]


def _disagree(readings: Iterable[Readings], conventions: list[str]) -> bool:
    return any(len({each[key] for key in conventions if key in each}) > 1 for each in readings)


def _choose(readings: Readings, style: DateStyle) -> date | None:
    if day := readings.get(style.order) or readings.get(style.language):
        return day
    if not _ORDERS.isdisjoint(readings):
        return None
    return next(iter(readings.values()), None)


def _usual(readings: Readings, order: DateOrder) -> Readings:
    """Few put a short year first, so that reading counts only if it is the style or the only one."""
    if order is DateOrder.YEAR_FIRST or len(readings) == 1:
        return readings
    return {convention: day for convention, day in readings.items() if convention != DateOrder.YEAR_FIRST}


def _matches(text: str) -> Iterator[tuple[re.Match[str], Readings]]:
    """Not those within a longer number, unless that is a period such as "01.03.2026-31.03.2026"."""
    position, previous_end = 0, -2
    while match := DATE.search(text, position):
        start, end = match.span()
        is_led = start != previous_end + 1 and _PART_OF_NUMBER.match(text, max(start - 2, 0), start)
        is_continued = _CONTINUED.match(text, end) and not DATE.match(text, end + 1)
        if not (is_led or is_continued) and (readings := readings_of(match)):
            yield match, readings
            position = previous_end = end
        else:
            position = start + 1


def _split_time(cell: str) -> tuple[str, re.Match[str] | None]:
    cell = cell.strip()
    if len(cell) > _MAX_LENGTH:
        return "", None
    clock = _TIME.search(cell, 6) if len(cell) > len("05.03.2026") else None
    return (cell[: clock.start()] if clock else cell), clock


@lru_cache(maxsize=4096)
def _read_cell(text: str, compact: bool) -> Readings:
    if text.isdecimal():
        return readings_of_digits(text) if compact else {}
    weekday = _WEEKDAY.match(text)
    has_weekday = weekday and (not weekday[1] or fold(weekday[1]) in weekdays())
    # "mar" is both a month and a Tuesday.
    for start in (0, weekday.end()) if weekday and has_weekday else (0,):
        match = DATE.match(text, start)
        if match and _TRAILER.fullmatch(text, match.end()) and (readings := readings_of(match)):
            return readings
    return {}
