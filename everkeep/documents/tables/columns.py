"""A column's type, settled from all its cells, and the reading of its cells as that type.

Cells are surveyed by their shape, in which every digit but 0 is a 1. Half a million amounts have a few
hundred shapes, and a shape is a number in the same spelling.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Any

from everkeep.documents.sheets.rows import NumberCell
from everkeep.documents.tables.cells import COMPACT_DATE, CellKind, is_code, kind_of
from everkeep.text.values.amounts import SHAPES, NumberStyle, NumberSurvey, currency_in, parse_amount
from everkeep.text.values.dates import DateStyle, DateSurvey, parse_date, parse_moment, utc_offset
from everkeep.text.values.locales import DecimalMark, Locale

Value = str | int | float | None
Converter = Callable[[Sequence[str]], list[Any]]

_AS_TYPED = str.maketrans("\xa0\u202f", "  ", "\0\u200b\ufeff")
_ENOUGH_CELLS = 1000
_FEW_WORDS = 20
# Leading zeros, more digits than a float holds, or a telephone number.
_IDENTIFIER = re.compile(r"0\d+|\d{16,}|\+\d[\d ]{8,}")
_FRACTION = re.compile(r"[.,]\d\d?(?!\d)")
_TIME_OF_DAY = re.compile(r"1\d?:|:\d?1")
_SERIAL = re.compile(r"(?:[345]\d{4})?")
_EPOCH = date(1899, 12, 30)
_DATE_NAME = re.compile(r"\bdate\b|datum|ungstag|fecha|дата", re.IGNORECASE)


class ColumnSurvey:
    def __init__(self, name: str, *, is_text: bool = False) -> None:
        self.name = name
        self.words: set[str] | None = set()
        """Its different cells, if they are few."""
        self._is_text = is_text
        self._counts: Counter[CellKind] = Counter()
        self._shapes: set[str] = set()
        self._dates = DateSurvey()
        self._may_be_compact = True
        self.has_serials = bool(_DATE_NAME.search(name))
        """Whether its dates are all day numbers, as a spreadsheet leaves them when their format is lost."""
        self.has_times = False
        self.has_offsets = False
        self._shown: set[str] = set()
        """The shapes of its `NumberCell`s, which tell nothing but a currency."""
        self._is_whole = True
        self._is_negative = False

    def add(self, cells: Sequence[str], *, has_number_cells: bool) -> None:
        if self.words is not None:
            self.words.update(cells)
            self.words = self.words if len(self.words) <= _FEW_WORDS else None
        if self._is_text:
            return
        self.has_serials = self.has_serials and all(map(_SERIAL.fullmatch, cells))
        if has_number_cells:
            self._add_exact([cell for cell in cells if isinstance(cell, NumberCell)])
            cells = [cell for cell in cells if not isinstance(cell, NumberCell)]
        shapes = Counter(_shapes(cells))
        others = 0
        for shape, count in shapes.items():
            if (kind := kind_of(shape)) is CellKind.NUMBER:
                self._counts[kind] += count
                self._shapes.add(shape.strip())
            elif kind is not CellKind.EMPTY:
                others += count
                if _TIME_OF_DAY.search(shape):
                    self.has_times = True
                    self.has_offsets = self.has_offsets or bool(utc_offset(shape))
        if others:
            dates = sum(count for cell, count in Counter(cells).items() if self._dates.add(cell))
            self._counts.update({CellKind.DATE: dates, CellKind.TEXT: others - dates})
        self._may_be_compact = self._may_be_compact and all(map(self._is_compact_date, set(cells)))
        self._is_text = self._counts[CellKind.TEXT] > max(_ENOUGH_CELLS, 0.9 * self._counts.total())

    def _add_exact(self, cells: list[NumberCell]) -> None:
        self._counts[CellKind.NUMBER] += len(cells)
        self._shown.update(_shapes(cells))
        self._is_whole &= all(cell.value.is_integer() and abs(cell.value) < 1e15 for cell in cells)
        self._is_negative |= any(cell.value < 0 for cell in cells)
        self._may_be_compact = self._may_be_compact and all(map(self._is_compact_date, cells))

    def _is_compact_date(self, cell: str) -> bool:
        """Such as 20260305, or 050326 under a header that says so."""
        if not (cell := cell.strip()):
            return True
        is_likely = COMPACT_DATE.fullmatch(cell) or (cell.isdecimal() and _DATE_NAME.search(self.name))
        return bool(is_likely) and self._dates.add(cell, compact=True)

    @cached_property
    def kind(self) -> CellKind:
        """Ask only once all cells are added."""
        numbers, dates, total = (
            self._counts[CellKind.NUMBER],
            self._counts[CellKind.DATE],
            self._counts.total(),
        )
        if self._is_text or not total:
            return CellKind.TEXT
        if self._may_be_compact or self.has_serials or 2 * dates > total:
            return CellKind.DATE
        if not self._is_whole or self.shows_mark():
            return CellKind.NUMBER if 2 * numbers >= total else CellKind.TEXT
        return (
            CellKind.NUMBER
            if 2 * numbers > total and not any(map(_IDENTIFIER.fullmatch, self._shapes))
            else CellKind.TEXT
        )

    @property
    def is_uniform(self) -> bool:
        return len(+self._counts) == 1

    def date_style(self, locale: Locale) -> DateStyle:
        return self._dates.settle(locale)

    def number_style(self, locale: Locale) -> NumberStyle:
        survey = NumberSurvey()
        for shape in self._shapes:
            survey.add(shape)
        return survey.settle(locale)

    def shows_order(self) -> bool:
        """Whether its dates come out in the same order in every household. ISO dates have none."""
        return self.date_style(Locale("en", "GB")) == self.date_style(Locale("en", "US"))

    def shows_mark(self) -> bool:
        return any(map(_FRACTION.search, self._shapes))

    def is_integer(self, mark: DecimalMark) -> bool:
        """Whole amounts that are written with cents are not, or dividing their sum would drop the rest."""
        is_plain = not any(mark in shape or "e" in shape.lower() or len(shape) > 18 for shape in self._shapes)
        return self._is_whole and is_plain and not any(map(_FRACTION.search, self._shown))

    def is_unsigned(self, mark: DecimalMark) -> bool:
        amounts = (parse_amount(shape, mark) for shape in self._shapes)
        return not (self._is_negative or any(amount and amount.value < 0 for amount in amounts))

    def currencies(self) -> list[str]:
        return sorted(set(filter(None, map(currency_in, self._shapes | self._shown))))

    def date_converter(self, style: DateStyle) -> Converter:
        if self.has_serials:
            return lambda cells: [str(_EPOCH + timedelta(int(cell))) if cell else None for cell in cells]
        parse = parse_moment if self.has_times else parse_date

        @lru_cache(maxsize=20_000)
        def iso(cell: str) -> str | None:
            found = parse(cell, style, compact=self._may_be_compact)
            # With its offset, SQLite would put the first hour of a month into the month before.
            return str(found)[: len("2030-01-31 12:00:00")] if found else None

        return lambda cells: list(map(iso, cells))

    def number_converter(self, mark: DecimalMark) -> Converter:
        number = int if self.is_integer(mark) else float

        def read(cell: str) -> float | None:
            if isinstance(cell, NumberCell):
                return number(cell.value)
            amount = parse_amount(cell, mark)
            return number(amount.value) if amount and not is_code(cell) else None

        def convert_cells(cells: Sequence[str]) -> list[float | None]:
            return list(map(read, cells))

        # Several times as quick, and used only if it agrees with the reader on every shape.
        extras = {character for shape in self._shapes for character in shape} - set(f"01-{mark}")
        plain = str.maketrans(mark, ".", "".join(extras))

        def convert_batch(cells: Sequence[str]) -> list[float | None]:
            with suppress(ValueError):
                return [number(text) if text else None for text in _translated(cells, plain)]
            return convert_cells(cells)

        shapes = list(self._shapes)
        return (
            convert_batch
            if self.is_uniform and not self._shown and convert_batch(shapes) == convert_cells(shapes)
            else convert_cells
        )


def texts(cells: Sequence[str]) -> list[str | None]:
    joined = "".join(cells)
    if any(chr(character) in joined for character in _AS_TYPED):
        cells = [cell.translate(_AS_TYPED) for cell in cells]
    if not unicodedata.is_normalized("NFC", joined):
        cells = [unicodedata.normalize("NFC", cell) for cell in cells]
    return [cell or None for cell in map(str.strip, cells)]


def _shapes(cells: Sequence[str]) -> Iterable[str]:
    return _translated(cells, SHAPES)


def _translated(cells: Sequence[str], table: dict[int, Any]) -> list[str]:
    """All in one call, unless a cell holds the character that joins them."""
    parts = "\0".join(cells).translate(table).split("\0")
    return parts if len(parts) == len(cells) else [cell.translate(table) for cell in cells]
