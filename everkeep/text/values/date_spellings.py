"""The ways to write a date, and the days that each can stand for."""

import re
from collections.abc import Mapping
from datetime import date
from functools import cache, lru_cache
from pathlib import Path

from everkeep.text.values.locales import DateOrder
from everkeep.text.values.words import fold, table_lines

Readings = Mapping[str, date]
"""The day under each convention that gives one: a `DateOrder`, a language, or `ANY` if none is needed."""
ANY = ""

_CENTURY_PIVOT = 50
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "民國": 1911, "民国": 1911}

_GAP = r"[ \xa0\u202f]{0,2}"
_SEPARATOR = rf"{_GAP}[-‐‑–./]{_GAP}"
_LINK = rf"\.?(?: ?,)?{_GAP}(?:[-/]{_GAP})?"
_YEAR = r"(?:1[89]|2[01]|１９|２０)\d\d"
_YY = r"\d\d(?![:.,]\d)"
_DAY = r"(\d\d?)(?:st|nd|rd|th|er|re|ste|de|e|\.?[º°ª]|o|η|:[ae]|-?го|-?е)?"
_MONTH = r"((?:[^\W\d_][\u0300-\u036f]?){3,14}|(?<![^\W\d])(?-i:[IVX]{1,2}))"
_OF = r"(?:(?:day of|of|del?|di) |d['’])?"
_IS_DAY = rf"(?:st|nd|rd|th)?, ?{_YEAR}(?![.,]?\d)"
"""After the 15 of "Page 1 March 15, 2026"."""
# Each is named for the order of its groups.
_SPELLINGS = {
    "ymd": rf"({_YEAR}){_SEPARATOR}(\d\d?){_SEPARATOR}(\d\d?)",
    "eymd": rf"({'|'.join(_ERAS)})?(\d{{1,4}}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)(?: ?[日일号])?",
    "abc": rf"(\d\d?){_SEPARATOR}(\d\d?)(?:{_SEPARATOR}|' ?)({_YEAR}|\d\d|(?<=' )\d)",
    "dmy": rf"{_DAY}[»\"”]?{_LINK}{_OF}{_MONTH}{_LINK}{_OF}({_YEAR}|['’]?{_YY}(?!{_IS_DAY}))",
    "mdy": rf"(?<![^\W\d]){_MONTH}{_LINK}(?:the )?"
    rf"{_DAY}(?!\d){_LINK}({_YEAR}|(?:['’]|(?<=[-/])|(?<=, )){_YY})",
    "ydm": rf"({_YEAR})\.? gada (\d\d?)\.? ?{_MONTH}",
    "ymd_": rf"({_YEAR})(?: m|\(?e?\)?ko)?{_LINK}{_MONTH}{_LINK}(\d\d?)",
}
# OCR often loses the space before a time.
_END = r"(?:(?!\d)|(?=\d\d:\d\d))"
_ALTERNATIVES = "|".join(f"(?P<{name}>{spelling})" for name, spelling in _SPELLINGS.items())
DATE = re.compile(rf"(?<!\d)(?:{_ALTERNATIVES}){_END}", re.IGNORECASE)


def readings_of(match: re.Match[str]) -> Readings:
    """Of a match of `DATE`. Empty if it only looks like a date."""
    fields = match.groups()[match.lastindex :]
    return _readings(match.lastgroup, fields[: 4 if match.lastgroup == "eymd" else 3])


def readings_of_digits(digits: str) -> Readings:
    """Of "20260305", "05032026" or "050326"."""
    if len(digits) == len("20260305") and (found := _readings("ymd", (digits[:4], digits[4:6], digits[6:]))):
        return found
    return _readings("abc", (digits[:2], digits[2:4], digits[4:])) if len(digits) in (6, 8) else {}


@lru_cache(maxsize=4096)
def _readings(spelling: str, fields: tuple[str, ...]) -> Readings:
    candidates: dict[str, date | None]
    if spelling == "abc":
        first, second, third = fields
        candidates = {
            DateOrder.DAY_FIRST: _day(third, int(second), first),
            DateOrder.MONTH_FIRST: _day(third, int(first), second),
        }
        if len(first) == len(third) == len("26"):
            candidates[DateOrder.YEAR_FIRST] = _day(first, int(second), third)
    else:
        named = dict(zip(spelling.rstrip("_"), fields, strict=True))
        year = str(_ERAS[named["e"]] + int(named["y"])) if named.get("e") else named["y"]
        by_language = {ANY: int(named["m"])} if named["m"].isdecimal() else months().get(fold(named["m"]), {})
        candidates = {language: _day(year, month, named["d"]) for language, month in by_language.items()}
    return {convention: day for convention, day in candidates.items() if day}


def _day(year: str, month: int, day: str) -> date | None:
    number = int(digits := year.lstrip("'’"))
    if len(digits) <= len("26"):
        number += 2000 if number < _CENTURY_PIVOT else 1900
    try:
        return date(number, month, int(day)) if 1800 <= number < 2200 else None
    except ValueError:
        return None


@cache
def months() -> dict[str, dict[str, int]]:
    """Each word's month by language: "listopada" is November in Polish and October in Croatian."""
    found = {numeral: {ANY: number} for number, numeral in enumerate(_ROMAN, 1)}
    for line in table_lines(Path(__file__).with_name("month_names.txt")):
        language, names = line.split(":")
        for number, words in enumerate(fold(names).split(","), 1):
            for word in words.split():
                found.setdefault(word, {})[language] = number
    return found


@cache
def weekdays() -> frozenset[str]:
    return frozenset(fold(" ".join(table_lines(Path(__file__).with_name("weekday_names.txt")))).split())
