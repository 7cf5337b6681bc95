"""Merged table cells. The places that they cover stay empty, so that later cells keep their columns."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple, Self

MAX_SPAN = 64


class MergedCell(NamedTuple):
    lines: list[str]
    columns: int = 1
    rows: int = 1

    @classmethod
    def of_html(cls, lines: list[str], attributes: Mapping[str, str]) -> Self:
        spans = (attributes.get(name, "").strip() for name in ("colspan", "rowspan"))
        return cls(lines, *(int(span) if span.isdecimal() and len(span) < 10 else 1 for span in spans))


class SpanGrid:
    """For a table whose cells state how many columns and rows they span."""

    def __init__(self) -> None:
        self._row = 0
        self._covered_until: dict[int, int] = {}

    def place(self, cells: Iterable[MergedCell]) -> list[list[str]]:
        """The next row, with an entry for each column."""
        row: list[list[str]] = []
        for cell in cells:
            while self._covered_until.get(len(row), 0) > self._row:
                row.append([])
            start = len(row)
            row += [cell.lines, *[[]] * (min(cell.columns, MAX_SPAN) - 1)]
            if cell.rows > 1:
                covered = range(start, min(len(row), MAX_SPAN))
                self._covered_until |= dict.fromkeys(covered, self._row + cell.rows)
        self._row += 1
        return row


class EdgeGrid:
    """For a table whose cells state only where they end. Its fullest row so far gives the columns."""

    def __init__(self) -> None:
        self.edges: list[int] = []
        """Those of the row that is being read."""
        self._columns: dict[int, int] = {}

    def place(self, cells: list[list[str]]) -> list[list[str]]:
        """A row with no cells ends the table."""
        if cells and len(cells) == len(self.edges) and self._columns.keys() >= set(self.edges):
            ends = pairwise((0, *(self._columns[edge] for edge in self.edges)))
            return SpanGrid().place(map(MergedCell, cells, (end - start for start, end in ends)))
        self._columns = {edge: at for at, edge in enumerate(self.edges, 1)} if cells else {}
        return cells
