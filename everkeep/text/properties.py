"""Property values as filters and sorting see them: dates, numbers, or folded text."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from everkeep.text.formatting import printable
from everkeep.text.state_words import DUE_KEYS
from everkeep.text.values.amounts import currency_in, parse_amount, settle_numbers
from everkeep.text.values.currencies import currency_code
from everkeep.text.values.dates import DateStyle, find_dates, parse_moment, settle_dates
from everkeep.text.values.locales import Locale

VALUE_CHARS = 500
NOTE_DATE_KEYS = ("date", "updated", "modified", "created")
"""The first of these that holds a date is the note's."""

_DATE_KEYS = (*NOTE_DATE_KEYS, *DUE_KEYS)
_MAX_DIGITS = 15
"""A float would take longer account numbers for one another."""
_DIGIT = re.compile(r"\d")
_YEAR = re.compile(r"(?:19|20)\d\d")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?")
_PLAIN_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_VERSION = re.compile(r"(?:\d\.\d\d?|\d\d\.\d)\.\d\d?")
_NO_AMOUNT = re.compile(r"\d+ ?[SHCD]|\(\d+\)|\+[\d ]+ \d+")
"""Flat 4D is no debit, and a telephone number has no thousands."""
_DIGITS_OF_DAY = re.compile(r"((?:19|20)\d\d)[-/_]?(\d\d)[-/_]?(\d\d)(?:\d{4}|\d{6})?(?!\d)")


class ValueKind(IntEnum):
    """Only values of one kind can be compared. In a sorted list the kinds follow in this order."""

    DATE = 0
    NUMBER = 1
    TEXT = 2


class PropertyValue(NamedTuple):
    key: str
    value: str
    """As it is written."""
    comparable: str | float
    """A date in ISO form, with its time of day if it has one; a number; or folded text without [[ ]]."""
    kind: ValueKind
    is_assumed: bool = False
    """It can be read in several ways, and the locale chose."""

    @property
    def day(self) -> str | None:
        return str(self.comparable)[: len("2030-01-31")] if self.kind is ValueKind.DATE else None

    @property
    def may_depend_on_locale(self) -> bool:
        """Where the year is usually written first, even "26-03-05" is in doubt."""
        return self.is_assumed or (self.kind is ValueKind.DATE and not has_full_year(self.value))


def has_full_year(text: str) -> bool:
    return bool(_YEAR.search(text))


def read_properties(flat: Mapping[str, Sequence[str]], locale: Locale) -> list[PropertyValue]:
    """Those of one note, in which one date that is beyond doubt settles the order of day and month."""
    read = [read_property(key, value, locale) for key, values in flat.items() for value in values]
    if not any(each.is_assumed and each.day for each in read):
        return read
    style = settle_dates((_unlinked(each.value) for each in read if each.day), locale)
    return [(each.is_assumed and _as_date(each.key, each.value, style)) or each for each in read]


def read_property(key: str, value: str, locale: Locale) -> PropertyValue:
    key, value = printable(key), printable(value[:VALUE_CHARS])
    plain = _unlinked(value)
    typed = _as_date_or_number(key, value, plain, locale) if _DIGIT.search(plain) else None
    return typed or PropertyValue(key, value, unicodedata.normalize("NFC", plain).casefold(), ValueKind.TEXT)


def currency_of_total(total: PropertyValue, locale: Locale) -> PropertyValue | None:
    """Of a total that is written as "84,20 €"."""
    if (written := currency_in(total.value)) and (code := currency_code(written, locale)):
        return read_property("currency", code, locale)._replace(is_assumed=code != written)
    return None


def date_in_name(path: str, locale: Locale) -> PropertyValue | None:
    """Of a path without its extension: a name that starts or ends with a date, or "2030/01/31"."""
    if not _YEAR.search(path):
        return None
    name = path.rpartition("/")[2].replace("_", "-")
    for text in (name, path[-len("2030/01/31") :]):
        digits = _DIGITS_OF_DAY.match(text)
        if digits and (dated := read_property("date", "-".join(digits.groups()), locale)).day:
            return dated
    style = settle_dates([], locale)
    for found in find_dates(name, style):
        text = name[found.start : found.end]
        if (found.start == 0 or found.end == len(name)) and has_full_year(text):
            return read_property("date", text, locale)
    return None


def _unlinked(value: str) -> str:
    plain = value.strip()
    return plain[2:-2].partition("|")[0] if plain.startswith("[[") and plain.endswith("]]") else plain


def _as_date_or_number(key: str, value: str, plain: str, locale: Locale) -> PropertyValue | None:
    if _ISO.fullmatch(plain):  # Nearly all are, and the first index should not pay for the other spellings.
        try:
            moment = datetime.fromisoformat(plain)
        except ValueError:
            return None
        return PropertyValue(
            key, value, moment.isoformat()[: 10 if len(plain) == 10 else None], ValueKind.DATE
        )
    is_short = len(_DIGIT.findall(plain)) <= _MAX_DIGITS
    if _PLAIN_NUMBER.fullmatch(plain):
        # To YAML and to Obsidian, 1.250 is a number with a decimal point in any country.
        is_day = key in _DATE_KEYS and len(plain) == len("20300131")
        dated = _as_date(key, value, settle_dates([], locale)) if is_day else None
        return dated or (PropertyValue(key, value, float(plain), ValueKind.NUMBER) if is_short else None)
    if dated := _as_date(key, value, settle_dates([plain], locale)):
        return dated
    style = settle_numbers([plain], locale)
    if is_short and not _NO_AMOUNT.fullmatch(plain) and (amount := parse_amount(plain, style.mark)):
        return PropertyValue(key, value, float(amount.value), ValueKind.NUMBER, style.is_assumed)
    return None


def _as_date(key: str, value: str, style: DateStyle) -> PropertyValue | None:
    """Under a key that is meant for dates, words may follow."""
    plain, is_for_dates = _unlinked(value), key in _DATE_KEYS
    if not is_for_dates and _VERSION.fullmatch(plain):
        return None
    if moment := parse_moment(plain, style, compact=is_for_dates):
        # The clock's own time counts: midnight UTC, as exports write a day, is the day before in America.
        iso = moment.isoformat()[: len("2030-01-31T12:00:00")]
        return PropertyValue(key, value, iso, ValueKind.DATE, style.is_assumed)
    if is_for_dates and (found := next(find_dates(plain, style), None)) and found.start == 0:
        return PropertyValue(key, value, found.day.isoformat(), ValueKind.DATE, found.is_ambiguous)
    return None
