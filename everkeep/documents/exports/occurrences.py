"""When the events, to-dos and birthdays of a calendar or an address book fall, in a span of years.

Run it in a worker: a rule such as "every 30 February" is searched until the year 9999.
"""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice, takewhile
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from dateutil.tz import tzical

from everkeep.documents.exports.calendar import CalendarEntry, Moment, events_in
from everkeep.documents.exports.contacts import Day, contacts_in
from everkeep.documents.exports.content_lines import Component, parse_components

_MAX_TITLE = 200
_MAX_REPEATS_A_YEAR = 1500
_YEARLY = ("birthday", "anniversary")
_UNTIL = re.compile(r";?UNTIL=(\d{8})(?:T(\d{6})(Z?))?")
_DURATION = re.compile(r"\+?P(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?")
_ZONE_PROPERTIES = ("DTSTART", "RRULE", "RDATE", "TZOFFSETFROM", "TZOFFSETTO")
_LAST_TWO_PARTS = re.compile(r"[\w+-]+/[\w+-]+$")


class Occurrence(NamedTuple):
    """Plain values, since it travels as JSON."""

    kind: Literal["event", "to-do", "birthday", "anniversary", "unclear"]
    """"unclear" stands for an entry whose time, zone or rule cannot be read."""
    title: str
    start: str = ""
    """An ISO day or time, which has no offset if it is local everywhere. "02-29" for yearly ones."""
    end: str = ""
    """For whole days, the day after the last."""
    first_year: int | None = None


def occurrences_job(fd: int, first_year: int, last_year: int) -> list[Occurrence]:
    with open(fd, "rb", closefd=False) as file:
        return list(occurrences(file.read(), first_year, last_year))


def occurrences(data: bytes, first_year: int, last_year: int) -> Iterator[Occurrence]:
    """Open to-dos and yearly days are given whatever the years."""
    components = parse_components(data)
    entries = events_in(components)
    calendar = _Calendar(components, entries, first_year, last_year)
    for entry in entries:
        try:
            yield from calendar.occurrences(entry)
        except (ValueError, OverflowError):
            yield Occurrence("unclear", _title(entry))
    for contact in contacts_in(components):
        for detail in contact.details:
            if isinstance(day := detail.value, Day):
                is_birthday = "birthday" in (detail.label.lower(), detail.kind.lower())
                named = f" ({detail.kind})" if detail.kind.lower() not in ("", *_YEARLY) else ""
                title, when = (contact.name + named)[:_MAX_TITLE], f"{day.month:02}-{day.day:02}"
                yield Occurrence("birthday" if is_birthday else "anniversary", title, when, "", day.year)
            elif detail.label.lower() in _YEARLY and detail.value:
                yield Occurrence("unclear", contact.name[:_MAX_TITLE])


class _Calendar:
    def __init__(
        self, components: list[Component], entries: list[CalendarEntry], first_year: int, last_year: int
    ) -> None:
        # A day's margin, since the reader's zone may be another.
        self._first, self._last = date(first_year - 1, 12, 30), date(last_year + 1, 1, 2)
        self._max_repeats = _MAX_REPEATS_A_YEAR * (last_year - first_year + 1)
        self._definitions = _zone_definitions(components)
        self._zones: dict[str, tzinfo | None] = {"": None, "UTC": UTC}
        self._replaced: dict[str, list[Moment]] = {}
        for entry in entries:
            if entry.replaces:
                self._replaced.setdefault(entry.uid, []).append(entry.replaces)

    def occurrences(self, entry: CalendarEntry) -> list[Occurrence]:
        if entry.status in ("cancelled", "completed") or entry.completed:
            return []
        if entry.kind == "VTODO" and entry.due:
            return [Occurrence("to-do", _title(entry), self._value(entry.due).isoformat())]
        if entry.kind != "VEVENT" or not entry.start:
            return []
        if not (entry.rule or entry.also_on) and self._is_outside(entry):
            return []
        first = self._value(entry.start)
        length = self._length(entry, first)
        return [
            Occurrence("event", _title(entry), start.isoformat(), _after(start, length).isoformat())
            for start in self._starts(entry, first, self._first - length)
        ]

    def _is_outside(self, entry: CalendarEntry) -> bool:
        """Most of an exported calendar is long past, and its zones need not be looked up."""
        start, end = (moment and moment.value for moment in (entry.start, entry.end))
        is_past = isinstance(end, date) and _day(end) < self._first
        return is_past or (isinstance(start, date) and _day(start) > self._last)

    def _starts(self, entry: CalendarEntry, first: date, earliest: date) -> Iterator[date]:
        if entry.replaces:
            starts, skipped = [first], set()
        else:
            starts = [
                first,
                *(_in_form_of(first, self._value(_without_period(each))) for each in entry.also_on),
            ]
            starts += self._repeats(entry.rule, first, earliest) if entry.rule else []
            moments = (*entry.except_on, *self._replaced.get(entry.uid, ()))
            skipped = {_in_form_of(first, self._value(each)) for each in moments}
        distinct = {_instant(start): start for start in starts}
        for instant in distinct.keys() - set(map(_instant, skipped)):
            if earliest <= _day(distinct[instant]) <= self._last:
                yield distinct[instant]

    def _repeats(self, rule: str, first: date, earliest: date) -> list[date]:
        """On the clock of the event's own zone, so that summer time moves it as it should."""
        is_timed = isinstance(first, datetime)
        start = first if isinstance(first, datetime) else datetime.combine(first, time())
        rule = rule.upper().strip(";")
        until = _UNTIL.search(rule)
        last = datetime.combine(self._last, time.max, start.tzinfo)
        if until:  # dateutil refuses one whose form is not that of the start, as many programs write it.
            zone = UTC if until[3] and start.tzinfo else start.tzinfo
            last = min(
                last, datetime.fromisoformat(f"{until[1]}T{until[2] or '235959'}").replace(tzinfo=zone)
            )
        if "FREQ=" not in rule or re.search(r"INTERVAL=0*(;|$)", rule):
            raise ValueError(rule)
        if last.date() < earliest:
            return []
        every = rrulestr(_UNTIL.sub("", rule).strip(";"), dtstart=start)
        wanted = (each for each in takewhile(lambda each: each <= last, every) if each.date() >= earliest)
        found = list(islice(wanted, self._max_repeats + 1))
        if len(found) > self._max_repeats:
            raise ValueError(rule)
        return [each if is_timed else each.date() for each in found]

    def _length(self, entry: CalendarEntry, start: date) -> timedelta:
        length = timedelta()
        if entry.end:
            length = _instant(_in_form_of(start, self._value(entry.end))) - _instant(start)
        elif match := _DURATION.fullmatch(dict(entry.details).get("Duration", "")):
            weeks, days, hours, minutes, seconds = map(int, match.groups("0"))
            length = timedelta(weeks=weeks, days=days, hours=hours, minutes=minutes, seconds=seconds)
        return max(length, timedelta() if isinstance(start, datetime) else timedelta(days=1))

    def _value(self, moment: Moment) -> date:
        if isinstance(moment.value, str):
            raise ValueError(moment.value)
        if not isinstance(moment.value, datetime):
            return moment.value
        if moment.zone not in self._zones:
            self._zones[moment.zone] = self._zone(moment.zone)
        return moment.value.replace(tzinfo=self._zones[moment.zone])

    def _zone(self, name: str) -> tzinfo:
        """By its name, also in "/mozilla.org/20050126_1/Europe/Berlin". Outlook's go by their definition."""
        for key in (name, *_LAST_TWO_PARTS.findall(name)):
            with suppress(KeyError, ValueError, OSError):
                return ZoneInfo(key)
        definition = f"BEGIN:VTIMEZONE\nTZID:zone\n{self._definitions.get(name, '')}END:VTIMEZONE\n"
        if (zone := tzical(io.StringIO(definition)).get()) is None:
            raise ValueError(name)
        return zone


def _zone_definitions(components: list[Component]) -> dict[str, str]:
    """With only the properties that dateutil accepts."""
    definitions: dict[str, str] = {}
    name = ""
    for component in components:
        if component.name == "VTIMEZONE":
            name = component.text("TZID")
            definitions[name] = ""
        elif component.name in ("STANDARD", "DAYLIGHT") and name:
            lines = "".join(f"{each.name}:{each.value}\n" for each in component.all(*_ZONE_PROPERTIES))
            definitions[name] += f"BEGIN:{component.name}\n{lines}END:{component.name}\n"
    return definitions


def _title(entry: CalendarEntry) -> str:
    return entry.summary[:_MAX_TITLE] or "(no title)"


def _without_period(moment: Moment) -> Moment:
    """An added date may be a period, "20270118T090000Z/PT1H"."""
    if not isinstance(moment.value, str):
        return moment
    return Moment(
        datetime.fromisoformat(moment.value.partition("/")[0]), "UTC" if "Z" in moment.value else ""
    )


def _day(value: date) -> date:
    return value.date() if isinstance(value, datetime) else value


def _in_form_of(start: date, value: date) -> date:
    """In the form of the event's start: programs name an exception by its day alone, or without its zone."""
    if not isinstance(start, datetime):
        return _day(value)
    if not isinstance(value, datetime):
        return datetime.combine(value, start.timetz())
    return value if value.tzinfo and start.tzinfo else value.replace(tzinfo=start.tzinfo)


def _after(start: date, length: timedelta) -> date:
    """The clocks may change in between."""
    end = _instant(start) + length
    if isinstance(start, datetime) and isinstance(end, datetime) and start.tzinfo:
        return end.astimezone(start.tzinfo)
    return end


def _instant(value: date) -> date:
    return value.astimezone(UTC) if isinstance(value, datetime) and value.tzinfo else value
