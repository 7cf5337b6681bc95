"""A table's columns, and where a row's cells fall among them."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter

from everkeep.documents.layout.words import Cell, Row

LIST_MARKER = re.compile(
    r"[•◦▪■●○‣·*\u2013\u2014\ue000-\uf8ff]|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\d{1,3}\]"
)
MIN_COLUMNS = 3

# In heights of the text.
ROW_GAP, ALIGNED = 2.0, 0.3

_LEFT, _RIGHT = attrgetter("left"), attrgetter("right")

Record = list[list[Cell]]
"""A row of a table, or a plain line: for each column, the pieces of its text."""


class UnalignedRecord(Record):
    """A row whose cells are in order, but whose columns are not known."""


@dataclass(slots=True)
class ColumnSpan:
    left: float
    right: float


def columns_of(rows: list[Row]) -> list[ColumnSpan]:
    columns: list[ColumnSpan] = []
    for row in sorted(filter(is_tabular, rows), key=lambda row: -len(row.cells)):
        widen(columns, row)
    return columns


def widen(columns: list[ColumnSpan], row: Row) -> None:
    """A cell that spans columns changes none, and neither do two cells in one column."""
    places = [columns_under(cell, columns) for cell in row.cells]
    for cell, under in zip(row.cells, places, strict=True):
        if len(under) == 1 and places.count(under) == 1:
            column = columns[under[0]]
            column.left, column.right = min(column.left, cell.left), max(column.right, cell.right)
    columns += (
        ColumnSpan(cell.left, cell.right) for cell, under in zip(row.cells, places, strict=True) if not under
    )
    columns.sort(key=_LEFT)


def columns_under(cell: Cell, columns: list[ColumnSpan]) -> list[int]:
    first = bisect_right(columns, cell.left, key=_RIGHT)
    return list(range(first, bisect_left(columns, cell.right, first, key=_LEFT)))


def misalignment(cell: Cell, column: ColumnSpan) -> float:
    """How far the cell is from being set flush left, flush right or centred."""
    left, right = cell.left - column.left, cell.right - column.right
    return min(abs(left), abs(right), abs(left + right) / 2)


def is_aligned(cell: Cell, column: ColumnSpan, row: Row) -> bool:
    return misalignment(cell, column) < ALIGNED * row.height


def is_tabular(row: Row) -> bool:
    is_list_item = len(row.cells) == 2 and LIST_MARKER.fullmatch(row.cells[0].text)
    return len(row.cells) > 1 and not is_list_item


def has_value(record: Record) -> bool:
    """A line with no more than "Ref 4411" may be the rest of a cell."""
    cells = list(chain.from_iterable(record))
    return any(cell.is_figure and (len(cells) > 1 or not cell.text[0].isalpha()) for cell in cells)


def first_with_value(records: list[Record]) -> int | None:
    return next((at for at, record in enumerate(records) if has_value(record)), None)
