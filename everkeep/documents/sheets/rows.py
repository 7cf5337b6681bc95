"""Row layout, shared by the workbook readers: a location for each sheet, a numbered line for each row."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from everkeep.documents.builder import DocumentBuilder, check_length
from everkeep.documents.paragraphs import CELL_SEPARATOR, labelled
from everkeep.text.table_rows import CELL_MARK

Row = tuple[int, dict[int, str]]
"""A row's number, from 1, and its filled cells by column, from 0."""
SheetRows = tuple[str, Iterable[Row]]
"""A sheet's name and rows, for reading it as a table: without fonts, and each number a `NumberCell`.

The rows must be read to their end before the next sheet is taken.
"""

_MAX_GAP = 50
"""More empty cells than this are not spelled out; the next cell names its column instead."""
_HEADER_FOOTER_CODE = re.compile(r'&(?:"[^"]*"|K[0-9A-Fa-f+-]{6}|\d+|[A-Za-z&])')


class NumberCell(str):
    """The text that a cell shows, with the exact number that it holds."""

    __slots__ = ("value",)
    value: float

    @classmethod
    def of(cls, shown: str, value: float) -> Self:
        cell = cls(shown or value)
        cell.value = float(value)
        return cell


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def cell_name(row: int, column: int) -> str:
    """Both count from 0."""
    return f"{column_name(column)}{row + 1}"


def add_rows(builder: DocumentBuilder, rows: Iterable[Row]) -> None:
    """Empty cells keep their column, apart from those to the left of everything."""
    joined: list[tuple[int, int, str]] = []
    size = 0
    try:
        for number, cells in rows:
            if not cells:
                continue
            columns = sorted(cells)
            if columns[-1] - columns[0] < len(columns):
                text = CELL_SEPARATOR.join([cells[column] for column in columns])
            else:
                text = CELL_SEPARATOR.join(_with_gaps(cells, columns))
            if "\n" in text:
                text = " ".join(text.split())
            size += len(text) + 10
            check_length(size)
            joined.append((number, columns[0], text))
    finally:  # The rows before the damage are worth having.
        left = min((first for _, first, _ in joined), default=0)
        builder.add(f"[{number}] {_indent(first, left)}{text}" for number, first, text in joined)


def _indent(column: int, left: int) -> str:
    gap = column - left
    return f"{CELL_MARK} " * gap if gap <= _MAX_GAP else f"(column {column_name(column)}) "


def _with_gaps(cells: dict[int, str], columns: list[int]) -> Iterator[str]:
    expected = columns[0]
    for column in columns:
        yield _indent(column, expected) + cells[column]
        expected = column + 1


def header_footer_lines(kind: str, code: str) -> list[str]:
    """A printed header or footer, without the codes for fonts, alignment and page numbers."""
    text = _HEADER_FOOTER_CODE.sub(
        lambda match: {"&&": "&", "&L": " ", "&C": " ", "&R": " "}.get(match[0], ""), code
    )
    return labelled(kind, [" ".join(text.split())])
