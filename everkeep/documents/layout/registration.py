"""Registration: the shift and scale that lay an earlier page's columns over a later page's rows.

No two sheets lie alike on a scanner, no two photos are taken from the same distance, and facing pages
have different margins.
"""

from bisect import bisect
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

from everkeep.documents.layout.grid import MIN_COLUMNS, ColumnSpan, is_aligned, misalignment
from everkeep.documents.layout.words import Row, Word

_HEIGHT_ERROR = 1.4
"""The factor by which OCR may misjudge how much larger the text is on one page than on another."""
_USUAL_STRETCH = 0.04
# All in heights of the text.
_USUAL_SHIFT, _UNUSUAL_PENALTY, _CLEAR_LEAD = 3, 0.4, 0.3


class Transform(NamedTuple):
    shift: float
    scale: float

    def columns(self, columns: list[ColumnSpan]) -> list[ColumnSpan]:
        return [ColumnSpan(self._x(column.left), self._x(column.right)) for column in columns]

    def row(self, row: Row) -> Row:
        x, scale = self._x, self.scale
        return Row(
            [
                Word(text, x(left), scale * top, x(right), scale * bottom, (x(borders[0]), x(borders[1])))
                for text, left, top, right, bottom, borders in row.words
            ]
        )

    def _x(self, x: float) -> float:
        return self.shift + self.scale * x


IDENTITY = Transform(0, 1)


def exact_transform(columns: list[ColumnSpan], height: float, rows: list[Row]) -> Transform:
    """For a PDF's own text, whose positions and sizes are exact: the one that aligns the most cells."""

    def aligned_cells(transform: Transform) -> int:
        moved = transform.columns(columns)
        counts = (
            sum(is_aligned(cell, moved[at], row) for cell, at in zip(row.cells, places, strict=True))
            for row, places in zip(rows, _nearest_columns(rows, moved), strict=True)
        )
        return sum(count for count in counts if count >= MIN_COLUMNS)

    moves = (
        Transform(row.cells[0].left - scale * first.left, scale)
        for row, first in product(rows, columns[:2])
        for scale in (1, row.height / height)
    )
    return max((IDENTITY, *moves), key=aligned_cells)


def likely_transforms(columns: list[ColumnSpan], height: float, rows: list[Row]) -> list[Transform]:
    """For a scan: the best one, and any nearly as good that puts a cell in another column."""
    best: dict[tuple[tuple[int, ...], ...], tuple[float, Transform]] = {}
    for transform in _candidates(columns, height, rows):
        moved = transform.columns(columns)
        places = _nearest_columns(rows, moved)
        if 2 * sum(len(set(each)) == len(each) for each in places) < len(rows):
            continue
        error = sum(
            min(1, misalignment(cell, moved[at]) / row.height)
            for row, own in zip(rows, places, strict=True)
            for cell, at in zip(row.cells, own, strict=True)
        ) / len(rows)
        shift = abs(moved[0].left - columns[0].left) / rows[0].height
        if shift > _USUAL_SHIFT or abs(transform.scale - 1) > _USUAL_STRETCH:
            error += _UNUSUAL_PENALTY
        if places not in best or error < best[places][0]:
            best[places] = (error, transform)
    ranked = sorted(best.values())
    # The fewer the rows, the more often a wrong column fits by chance.
    lead = _CLEAR_LEAD * (1 + 1 / len(rows))
    return [transform for error, transform in ranked if error < ranked[0][0] + lead]


def _candidates(columns: list[ColumnSpan], height: float, rows: list[Row]) -> Iterator[Transform]:
    """Those that start a column where a row starts, and align another with the row's last cell."""
    yield IDENTITY
    # The first column is empty where a statement gives each day's date only once.
    for row, first, column in product(rows, columns[:2], columns):
        start, last = row.cells[0].left, row.cells[-1]
        for edge, column_edge in zip(
            _edges(last.left, last.right), _edges(column.left, column.right), strict=True
        ):
            if column_edge > first.right:
                scale = (edge - start) / (column_edge - first.left)
                if 1 / _HEIGHT_ERROR < scale * height / row.height < _HEIGHT_ERROR:
                    yield Transform(start - scale * first.left, scale)


def _edges(left: float, right: float) -> tuple[float, float, float]:
    return left, (left + right) / 2, right


def _nearest_columns(rows: list[Row], columns: list[ColumnSpan]) -> tuple[tuple[int, ...], ...]:
    """For each cell of each row, the column that is nearest to its middle."""
    gutters = [(before.right + after.left) / 2 for before, after in pairwise(columns)]
    return tuple(tuple(bisect(gutters, (cell.left + cell.right) / 2) for cell in row.cells) for row in rows)
