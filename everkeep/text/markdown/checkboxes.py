"""Checkboxes, with their dates as Obsidian's plug-ins write them: Tasks, Dataview, Reminder and Kanban."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time

from everkeep.text.lines import line_numbers
from everkeep.text.markdown.blocks import CODE_MASK, BlockKind, blocks, without_code_spans
from everkeep.text.markdown.frontmatter import body_start
from everkeep.text.values.dates import parse_moment, settle_dates
from everkeep.text.values.locales import Locale

_MAX_CHARS = 2000
_BOX = re.compile(r"\[([^\]])\] +\S")
_OPEN_MARKS = " /!?"
_OPEN_BOX = re.compile(rf"\[[{_OPEN_MARKS}]\] ")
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
_MAYBE_DATED = re.compile(r"[📅📆🗓⏳⌛⏰]|@[{\[(\d]|\(@|@due|[Dd]ue:|[Ss]cheduled::")
_KANBAN_TIME = re.compile(r"@@\{(\d\d?):(\d\d)\}")
DONE_STAMP = re.compile(r" *(?:✅\ufe0f? *\d{4}-\d\d-\d\d|[\[(]completion:: *[^\])]*[\])])")
RECURRENCE = re.compile(r"🔁\ufe0f? *([a-zA-Z\d, ]+)|[\[(]repeat:: *([^\])]+)[\])]")
TRAILING_ID = re.compile(r" \^[\w-]+$")
_OTHER_FIELDS = re.compile(rf"[🛫➕]\ufe0f?\s*{_DAY}|[\[(](?:start|created):: *{_FIELD}[\])]")


@dataclass(frozen=True, slots=True)
class Checkbox:
    line: int
    offset: int
    """Of the character between its brackets."""
    is_open: bool
    """Neither ticked nor cancelled."""
    text: str
    """The rest of its line, without what ticking adds."""

    def when(self, locale: Locale) -> date | datetime | None:
        """A time is in local time unless it says otherwise."""
        moment, _ = self._first_date(locale)
        if moment and (clock := _KANBAN_TIME.search(self._prose)):
            with suppress(ValueError):
                return datetime.combine(moment, time(int(clock[1]), int(clock[2])))
        return moment

    def is_date_assumed(self, locale: Locale) -> bool:
        """Whether its date can be read in several ways, so that the locale chose."""
        _, is_assumed = self._first_date(locale)
        return is_assumed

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

    def _first_date(self, locale: Locale) -> tuple[date | None, bool]:
        prose = self._prose
        written = (match[1] for pattern in _DATES for match in pattern.finditer(prose))
        for field in written:
            spelling = field.replace("[[", "").replace("]]", "")
            style = settle_dates([spelling], locale)
            if CODE_MASK not in spelling and (moment := parse_moment(spelling, style)):
                return moment, style.is_assumed
        return None, False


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
    return bool(_OPEN_BOX.search(text) and _MAYBE_DATED.search(text))


def _boxes(text: str) -> Iterator[tuple[int, str]]:
    archive = _KANBAN_ARCHIVE.search(text) if "kanban-plugin" in text[: body_start(text)] else None
    for block in blocks(text[: archive.start()] if archive else text):
        if block.kind is BlockKind.PARAGRAPH and block.opens_item and _BOX.match(block.lead):
            yield text.index("[", block.start) + 1, block.lead[4:]
