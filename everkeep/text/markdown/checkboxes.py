"""Checkboxes, with their dates in words or as Obsidian's Tasks, Dataview, Reminder and Kanban write them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

from everkeep.text.lines import line_numbers
from everkeep.text.markdown.blocks import CODE_MASK, BlockKind, blocks, without_code_spans
from everkeep.text.markdown.frontmatter import body_start
from everkeep.text.values.dates import find_dates, parse_moment, settle_dates, settle_dates_in
from everkeep.text.values.deadlines import is_deadline
from everkeep.text.values.locales import Locale

_MAX_CHARS = 2000
_FIRST_SHORT_YEAR = 2020
"""An open "update before 2.4.10" names a version, and has not been overdue since 2010."""
_BOX = re.compile(r"\[([^\]])\] +\S")
_OPEN_MARKS = " /!?"
_OPEN_BOX_WITH_A_DIGIT = re.compile(rf"\[[{_OPEN_MARKS}]\][ \t][^\n\d]{{0,{_MAX_CHARS}}}+\d")
_KANBAN_ARCHIVE = re.compile(r"\n\*\*\*\s*\n## ")
_DAY = r"(?:\[\[)?(\d{1,4}[-./]\d\d?[-./]\d{1,4}(?:[ T]\d\d?:\d\d)?)(?:\]\])?"
_FIELD = r"([^()\[\]{}]{6,40}|\[\[[^\[\]]{6,40}\]\](?: \d\d?:\d\d)?)"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[📅📆🗓]\ufe0f?\s*{_DAY}",
        rf"[\[(]due:: *{_FIELD}[\])]",
        rf"(?<!\S)due::? *{_DAY}",
        rf"@due\({_FIELD}\)",
        rf"(?<!@)@\{{{_FIELD}\}}",
        rf"\(@{_FIELD}\)",
        rf"(?<!\()@(?=\[\[){_DAY}",
        rf"[⏳⌛]\ufe0f?\s*{_DAY}",
        rf"[\[(]scheduled:: *{_FIELD}[\])]",
        rf"⏰\ufe0f?\s*{_DAY}",
    )
]
"""The first that holds a date counts: when it is due, else when it is scheduled, else its reminder."""
_KANBAN_TIME = re.compile(r"@@\{(\d\d?):(\d\d)\}")
DONE_STAMP = re.compile(r" *(?:✅\ufe0f? *\d{4}-\d\d-\d\d|[\[(]completion:: *[^\])]*[\])])")
RECURRENCE = re.compile(r"🔁\ufe0f? *([a-zA-Z\d, ]+)|[\[(]repeat:: *([^\])]+)[\])]")
TRAILING_ID = re.compile(r" \^[\w-]+$")
_OTHER_FIELDS = re.compile(rf"[🛫➕]\ufe0f?\s*{_DAY}|[\[(](?:start|created):: *{_FIELD}[\])]")
_LINK_SYNTAX = re.compile(r"(?:://|\]\()\S*|[\[\]]")
"""The address in a link, and the brackets around a daily note's name."""


class CheckboxDate(NamedTuple):
    moment: date | datetime
    """A time is in local time unless it says otherwise."""
    is_assumed: bool
    """It can be read in several ways, and the locale chose."""
    is_due: bool
    """Otherwise it is only mentioned, and may as well be the day of a purchase as that of an appointment."""


@dataclass(frozen=True, slots=True)
class Checkbox:
    line: int
    offset: int
    """Of the character between its brackets."""
    is_open: bool
    """Neither ticked nor cancelled."""
    text: str
    """The rest of its line, without what ticking adds."""

    def dated(self, locale: Locale) -> CheckboxDate | None:
        return self._date_in_a_field(locale) or self._date_in_words(locale)

    def due(self, locale: Locale) -> date | datetime | None:
        found = self.dated(locale)
        return found.moment if found and found.is_due else None

    @property
    def title(self) -> str:
        """Without the plug-ins' fields."""
        words = self.text[:_MAX_CHARS]
        for pattern in (TRAILING_ID, RECURRENCE, _KANBAN_TIME, _OTHER_FIELDS):
            words = pattern.sub(" ", words)
        for pattern in _DATES:
            words = pattern.sub(lambda field: " " if re.search(r"\d", field[1]) else field[0], words)
        return " ".join(words.split()) or self.text

    @property
    def _prose(self) -> str:
        return without_code_spans(self.text[:_MAX_CHARS])

    def _date_in_a_field(self, locale: Locale) -> CheckboxDate | None:
        prose = self._prose
        for field in (match[1] for pattern in _DATES for match in pattern.finditer(prose)):
            spelling = field.replace("[[", "").replace("]]", "")
            style = settle_dates([spelling], locale)
            if CODE_MASK not in spelling and (moment := parse_moment(spelling, style)):
                if clock := _KANBAN_TIME.search(prose):
                    with suppress(ValueError):
                        moment = datetime.combine(moment, time(int(clock[1]), int(clock[2])))
                return CheckboxDate(moment, style.is_assumed, is_due=True)
        return None

    def _date_in_words(self, locale: Locale) -> CheckboxDate | None:
        """Its earliest deadline, or else its latest date."""
        # Each repeat would have the same words, and so the same date.
        if RECURRENCE.search(self._prose):
            return None
        words = _LINK_SYNTAX.sub(" ", _OTHER_FIELDS.sub(" ", self._prose))
        style = settle_dates_in(words, locale)
        dates = []
        for found in find_dates(words, style):
            spelling, is_due = words[found.start : found.end], is_deadline(words, found)
            # Without a full year, "1.2.30" may be a version, and the 10 of "15 May 10 am" is an hour.
            is_short_date = found.day.year >= _FIRST_SHORT_YEAR and not any(map(str.isalpha, spelling))
            if str(found.day.year) in spelling or (is_due and is_short_date):
                dates.append(CheckboxDate(found.day, found.is_ambiguous and style.is_assumed, is_due))
        return min((each for each in dates if each.is_due), default=max(dates, default=None))


def checkboxes(text: str) -> list[Checkbox]:
    """Those of a note, ticked or not, but none in code or in a Kanban board's archive."""
    found = list(_boxes(text))
    lines = line_numbers(text, (offset for offset, _ in found))
    return [
        Checkbox(line, offset, text[offset] in _OPEN_MARKS, DONE_STAMP.sub("", words).strip())
        for line, (offset, words) in zip(lines, found, strict=True)
    ]


def may_have_dated_checkboxes(text: str) -> bool:
    """A quick look, which spares most notes the parsing."""
    return bool(_OPEN_BOX_WITH_A_DIGIT.search(text))


def _boxes(text: str) -> Iterator[tuple[int, str]]:
    archive = _KANBAN_ARCHIVE.search(text) if "kanban-plugin" in text[: body_start(text)] else None
    for block in blocks(text[: archive.start()] if archive else text):
        if block.kind is BlockKind.PARAGRAPH and block.opens_item and _BOX.match(block.lead):
            yield text.index("[", block.start) + 1, block.lead[4:]
