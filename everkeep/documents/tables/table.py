"""A sheet as a table: named and typed columns, its records, and what was skipped or guessed."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain, islice
from math import isclose
from typing import Any, NamedTuple, Self

from everkeep.documents.tables.cells import CellKind, kind_of
from everkeep.documents.tables.columns import ColumnSurvey, Converter, Value, texts
from everkeep.documents.tables.keywords import CREDITS, DEBITS, TOTAL, UNBOOKED
from everkeep.documents.tables.layout import HEAD_ROWS, SheetLayout
from everkeep.documents.tables.sheet import Line, LineCount, Sheet, TableNote
from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.secrets.cells import mask_rows
from everkeep.text.values.amounts import currency_in
from everkeep.text.values.currencies import currency_of
from everkeep.text.values.dates import utc_offset
from everkeep.text.values.locales import Locale

MAX_COLUMNS = 600
FURTHER_TABLE = "documents.main_table_rows"
_BATCH_CELLS = 20_000
_RESERVED = ("_line", "_file", "_repeated")


class ColumnType(StrEnum):
    TEXT = "text"
    INTEGER = "integer"
    REAL = "real"
    DATE = "date"
    DATE_TIME = "date and time"


_FEWEST_SUMMED = {ColumnType.REAL: 2, ColumnType.INTEGER: 3}
"""Fewer add up to the next one by chance, as 1, 2 and 3 do."""


@dataclass(slots=True)
class Column:
    name: str
    type: ColumnType
    source: int = field(repr=False)
    """Its place in the sheet's rows."""
    convert: Converter = field(repr=False)
    currency: str = ""
    """The one that its cells name."""
    order: str = ""
    """The `DateOrder` that its dates show, or that was guessed."""


class _Batch(NamedTuple):
    """Some thousand records. A column's plain cells are kept as one text, in a fifth of the memory."""

    lines: Sequence[int]
    columns: list[Sequence[str] | str]

    @classmethod
    def of(cls, lines: Sequence[int], columns: list[Sequence[str]], *, is_plain: bool) -> Self:
        kept = ["\0".join(cells) if is_plain or _is_plain(cells) else cells for cells in columns]
        return cls(array("L", lines), kept)

    def cells(self) -> list[Sequence[str]]:
        return [cells.split("\0") if isinstance(cells, str) else cells for cells in self.columns]


class TypedTable:
    """Making one reads the whole sheet, since every cell has a say in its column's type."""

    def __init__(self, sheet: Sheet, locale: Locale, *, masked: bool = False) -> None:
        self.name = sheet.name
        self._sheet, self._masked = sheet, masked
        head = list(islice(sheet.rows, HEAD_ROWS))
        self._layout = None if sheet.header else SheetLayout(head, is_grid=sheet.has_number_cells)
        header = self._layout.header if self._layout else sheet.header or []
        if len(header) > MAX_COLUMNS:
            raise EverkeepError("documents.too_many_columns", limit=MAX_COLUMNS)
        self._names = unique_names(header, "c", _RESERVED)
        surveys = [ColumnSurvey(name, is_text=name in sheet.text_columns) for name in self._names]
        self._batches: list[_Batch] = []
        for lines, columns in self._read_batches(chain(head, sheet.rows)):
            self._batches.append(_Batch.of(lines, columns, is_plain=not sheet.has_number_cells))
            for survey, cells in zip(surveys, columns, strict=True):
                survey.add(cells, has_number_cells=sheet.has_number_cells)
        self._notes = [*sheet.notes, *(self._layout.notes if self._layout else ())]
        self.columns = [self._column(at, surveys, locale) for at in range(len(surveys))]
        self._add_unreadable(surveys)
        self._add_offsets(surveys)
        self._note_currencies(surveys)
        self._note_signs(surveys, locale)
        self._note_unbooked(surveys)
        self._unreadable: dict[str, LineCount] = {}
        self._may_end_in_total = False

    @property
    def is_dated(self) -> bool:
        return any(column.type in (ColumnType.DATE, ColumnType.DATE_TIME) for column in self.columns)

    @property
    def cell_count(self) -> int:
        return len(self._names) * sum(len(batch.lines) for batch in self._batches)

    def link_further_table(self, other: Self, name: str) -> None:
        """Name a further table of this one's sheet, and have each tell of the other."""
        other.name = name
        self._notes.append(
            TableNote(Message("documents.further_table_rows", name=name, columns=other._names[:5]))
        )
        other._notes.append(TableNote(Message(FURTHER_TABLE, name=self.name)))

    @property
    def notes(self) -> list[TableNote]:
        """Complete once `rows` has run to its end."""
        unreadable = (
            lines.notes("documents.unreadable_cells", name) for name, lines in self._unreadable.items()
        )
        found = [*self._notes, *chain.from_iterable(unreadable)]
        if self._may_end_in_total:
            found.append(TableNote(Message("documents.may_be_total", line=self._batches[-1].lines[-1])))
        return found

    def rows(self) -> Iterator[tuple[Value, ...]]:
        """A value for each column, and then the row's line.

        A cell that is no value of its column's type is None.
        """
        self._unreadable = {}
        sums = {at: 0.0 for at, column in enumerate(self.columns) if column.type in _FEWEST_SUMMED}
        count = 0
        for batch in self._batches:
            cells = batch.cells()
            values = [self._values(column, cells[column.source], batch.lines) for column in self.columns]
            count += len(batch.lines)
            sums = {at: total + sum(filter(None, values[at])) for at, total in sums.items()}
            # A total under a label that we do not know would double every sum.
            self._may_end_in_total = bool(self._layout) and any(
                count > _FEWEST_SUMMED[self.columns[at].type]
                and (last := values[at][-1])
                and isclose(total, 2 * last)
                for at, total in sums.items()
            )
            yield from zip(*values, batch.lines, strict=True)

    def _values(self, column: Column, cells: Sequence[str], lines: Sequence[int]) -> list[Any]:
        values = column.convert(cells)
        if column.type is not ColumnType.TEXT and values.count(None) > cells.count(""):
            for at, (value, cell) in enumerate(zip(values, cells, strict=True)):
                if value is None and kind_of(cell) is not CellKind.EMPTY:
                    self._unreadable.setdefault(column.name, LineCount()).add(lines[at])
        return values

    def _read_batches(self, rows: Iterator[Line]) -> Iterator[tuple[Sequence[int], list[Sequence[str]]]]:
        """The lines of some thousand records, and their cells column by column."""
        records = self._layout.records(rows) if self._layout else rows
        while self._names and (batch := list(islice(records, _BATCH_CELLS // len(self._names)))):
            lines, cells = zip(*batch, strict=True)
            yield lines, list(zip(*(mask_rows(self._names, cells) if self._masked else cells), strict=True))

    def _column(self, at: int, surveys: list[ColumnSurvey], locale: Locale) -> Column:
        """Where its own cells leave the style open, the table's other columns decide, and then the locale."""
        survey, name = surveys[at], self._names[at]
        alike = [survey, *(other for other in surveys if other.kind is survey.kind)]
        if survey.kind is CellKind.DATE:
            if survey.has_serials:
                self._note("documents.serial_dates", name)
            style = survey.date_style(locale)
            if style.is_assumed:
                shown = (other.date_style(locale) for other in alike if other.shows_order())
                style = next(shown, style)
            if style.is_assumed:
                self._note("documents.assumed_order", name, order=style.order, locale=str(locale))
            kind = ColumnType.DATE_TIME if survey.has_times else ColumnType.DATE
            order = style.order if style.is_assumed or survey.shows_order() else ""
            return Column(name, kind, at, survey.date_converter(style), order=order)
        if survey.kind is CellKind.NUMBER:
            mark, is_assumed = survey.number_style(locale)
            if is_assumed:
                marks = (other.number_style(locale) for other in alike if other.shows_mark())
                mark, is_assumed = next(marks, (self._sheet.usual_mark or mark, True))
            if is_assumed:
                self._note("documents.assumed_mark", name, mark=mark)
            kind = ColumnType.INTEGER if survey.is_integer(mark) else ColumnType.REAL
            return Column(name, kind, at, survey.number_converter(mark))
        return Column(name, ColumnType.TEXT, at, texts)

    def _add_unreadable(self, surveys: list[ColumnSurvey]) -> None:
        """Words among numbers or dates would falsify sums and comparisons. A further column keeps them."""
        for at, survey in enumerate(surveys):
            if survey.kind is not CellKind.TEXT and not survey.is_uniform:
                self._add_column(at, "text", texts)

    def _add_offsets(self, surveys: list[ColumnSurvey]) -> None:
        for at, survey in enumerate(surveys):
            if survey.has_offsets and survey.kind is CellKind.DATE:
                name = self._add_column(
                    at, "offset", lambda cells: [utc_offset(cell) or None for cell in cells]
                )
                self._note("documents.offset_column", self._names[at], by=name)

    def _add_column(self, source: int, suffix: str, convert: Converter) -> str:
        (name,) = unique_names([f"{self._names[source]}_{suffix}"], "c", self._names)
        self.columns.append(Column(name, ColumnType.TEXT, source, convert))
        return name

    def _note_currencies(self, surveys: list[ColumnSurvey]) -> None:
        """Cells that name different ones get a column that says which."""
        for column, survey in zip(self.columns[: len(surveys)], surveys, strict=True):
            found = survey.currencies() if survey.kind is CellKind.NUMBER else []
            if len(found) > 1:
                name = self._add_column(
                    column.source, "currency", lambda cells: list(map(currency_in, cells))
                )
                self._note("documents.mixed_currencies", column.name, currencies=found, by=name)
            elif found:
                column.currency = found[0]
            elif len(words := _words(survey)) > 1 and all(map(currency_of, words)):
                message = Message("documents.currency_column", column=column.name, currencies=sorted(words))
                self._notes.append(TableNote(message))

    def _note_signs(self, surveys: list[ColumnSurvey], locale: Locale) -> None:
        """Some banks write every amount as positive, beside a column that says debit or credit."""
        amounts = [
            survey for survey in surveys if survey.kind is CellKind.NUMBER and not TOTAL.match(survey.name)
        ]
        if not all(amount.is_unsigned(amount.number_style(locale).mark) for amount in amounts):
            return
        for survey in surveys:
            words = {word.lower() for word in _words(survey)}
            if words & DEBITS and words <= DEBITS | CREDITS:
                for amount in amounts:
                    self._note(
                        "documents.sign_column", amount.name, by=survey.name, words=sorted(_words(survey))
                    )

    def _note_unbooked(self, surveys: list[ColumnSurvey]) -> None:
        """Told to those who read a column of numbers, since a list of tasks has such a status too."""
        for survey in surveys:
            if words := sorted(word for word in _words(survey) if word.lower() in UNBOOKED):
                message = Message("documents.status_column", column=survey.name, words=words)
                amounts = (column for column in self.columns if column.type in _FEWEST_SUMMED)
                self._notes += [TableNote(message, amount.name) for amount in amounts]

    def _note(self, code: str, column: str, **values: object) -> None:
        self._notes.append(TableNote(Message(code, column=column, **values), column))


def _is_plain(cells: Sequence[str]) -> bool:
    return set(map(type, cells)) == {str} and "\0" not in "".join(cells)


def _words(survey: ColumnSurvey) -> set[str]:
    return set(filter(None, map(str.strip, survey.words or ())))


def unique_names(names: Sequence[str], prefix: str, reserved: Sequence[str] = ()) -> list[str]:
    """A missing name is the prefix and its place. A repeated one gets "_2", whatever its letter case."""
    taken, unique = set(map(str.lower, reserved)), []
    for place, name in enumerate(names, 1):
        stem = candidate = name.replace("\0", "")[:200] or f"{prefix}{place}"
        number = 1
        while candidate.lower() in taken:
            number += 1
            candidate = f"{stem}_{number}"
        taken.add(candidate.lower())
        unique.append(candidate)
    return unique
