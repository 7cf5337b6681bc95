"""Ticking a checkbox in a note's text, as the Tasks plug-in does: with the day, and with the next repeat."""

import re
from datetime import date

from dateutil.relativedelta import relativedelta

from everkeep.errors import EverkeepError
from everkeep.text.lines import end_of_line, line_end_of, start_of_line
from everkeep.text.markdown.checkboxes import DONE_STAMP, RECURRENCE, TRAILING_ID, Checkbox

_ISO = r"(\d{4}-\d\d-\d\d)"
_DATE_FIELDS = [
    re.compile(rf"((?:[{emoji}]\ufe0f?|[\[(]{key}::) *){_ISO}")
    for emoji, key in (("📅📆🗓", "due"), ("⏳⌛", "scheduled"), ("🛫", "start"), ("⏰", "reminder"))
]
"""A repeat is counted from the first of these that a task has."""
_TASKS_EMOJI = re.compile("[📅📆🗓⏳⌛🛫🔁]")
_DATAVIEW_FIELD = re.compile(r"[\[(](?:due|scheduled|repeat)::")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_INTERVAL = re.compile(r"every (?:([1-9]\d{0,2}) )?(day|week|month|year)s?")
_ON_WEEKDAYS = re.compile(rf"every (?:week on )?(?:(?:{'|'.join(_WEEKDAYS)})(?:,? and |, ?|$))+")
_ON_DAY = re.compile(r"every month on the (?:last|(1?\d|2[0-8])(?:st|nd|rd|th))")


def with_tick(text: str, box: Checkbox, *, ticked: bool, today: date) -> str:
    """Only that line changes, but a repeating task gets its next occurrence above it."""
    if box.is_open != ticked:
        return text
    start = start_of_line(text, box.offset)
    end = start + len(text[start : end_of_line(text, box.offset)].rstrip())
    opening, words = text[start : box.offset], text[box.offset + 1 : end]
    if not ticked:
        return f"{text[: box.offset]} {DONE_STAMP.sub('', words)}{text[end:]}"
    bare = TRAILING_ID.sub("", words)
    following = ""
    if rule := RECURRENCE.search(bare):
        following = f"{opening} {_next_repeat(bare, rule[1] or rule[2], today)}{line_end_of(text)}"
    done = f"{bare}{_stamp(bare, today)}{words[len(bare) :]}"
    return f"{text[:start]}{following}{opening}x{done}{text[end:]}"


def _stamp(words: str, today: date) -> str:
    if DONE_STAMP.search(words):
        return ""
    if _TASKS_EMOJI.search(words):
        return f" ✅ {today}"
    return f" [completion:: {today}]" if _DATAVIEW_FIELD.search(words) else ""


def _next_repeat(words: str, rule: str, today: date) -> str:
    """All of its dates move by the same number of days."""
    every, when_done, _ = " ".join(rule.lower().split()).partition(" when done")
    try:
        first = next(filter(None, (pattern.search(words) for pattern in _DATE_FIELDS)), None)
        planned = date.fromisoformat(first[2]) if first else today
        shift = _next_day(today if when_done else planned, every) - planned
        for pattern in _DATE_FIELDS:
            words = pattern.sub(lambda field: f"{field[1]}{date.fromisoformat(field[2]) + shift}", words)
    except (ValueError, OverflowError) as err:
        raise EverkeepError("text.unknown_repeat", rule=rule.strip()[:80]) from err
    return DONE_STAMP.sub("", words)


def _next_day(day: date, rule: str) -> date:
    if match := _INTERVAL.fullmatch(rule):
        return day + _UNITS[match[2]] * int(match[1] or 1)
    if rule == "every weekday" or _ON_WEEKDAYS.fullmatch(rule):
        named = [number for number, name in enumerate(_WEEKDAYS) if name in rule] or range(5)
        return min(day + relativedelta(days=1, weekday=number) for number in named)
    if match := _ON_DAY.fullmatch(rule):
        candidates = (day + relativedelta(months=months, day=int(match[1] or 31)) for months in (0, 1))
        return min(each for each in candidates if each > day)
    raise ValueError(rule)
