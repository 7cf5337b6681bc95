"""Tables that go on after a break. A column that is empty from there on keeps its place."""

import json
from collections import deque
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple, Self

from everkeep.documents.layout.grid import (
    ALIGNED,
    MIN_COLUMNS,
    ROW_GAP,
    ColumnSpan,
    Record,
    columns_of,
    columns_under,
    first_with_value,
    has_value,
    is_tabular,
    misalignment,
)
from everkeep.documents.layout.registration import IDENTITY, Transform, exact_transform, likely_transforms
from everkeep.documents.layout.words import Row, Word

_HEADING_ROWS, _TRIED_ROWS, _REMEMBERED_TABLES = 3, 5, 6
_ALIGNED_IN_SCAN = 2 * ALIGNED


class Continuation(NamedTuple):
    """How some rows relate to the earlier tables."""

    length: int
    """How many of them belong together. A page's header or footer may have joined them."""
    earlier_rows: tuple[Row, ...] = ()
    """Some of the table that they continue, if there is one."""
    expected_columns: int = 0
    """Of a scanned table that they may continue, but do not fit. With fewer, their places are unknown."""


@dataclass(slots=True)
class _Sample:
    """A table's heading, and for each column the first row with something in it."""

    rows: list[Row]
    columns: list[ColumnSpan]
    is_from_other_scan: bool = False

    def transforms(self, rows: list[Row]) -> list[Transform]:
        """How it may have moved, if these rows continue it. With several, there is no telling."""
        height = self.rows[-1].height
        if not (self.columns and height and all(row.height for row in rows)):
            return [IDENTITY]
        if self.is_from_other_scan:
            return likely_transforms(self.columns, height, rows)
        return [exact_transform(self.columns, height, rows) if self._is_headed() else IDENTITY]

    def _is_headed(self) -> bool:
        """Unlike the pieces of a formula or a chart, which would fit somewhere by chance."""
        return any(
            len(row.cells) > MIN_COLUMNS
            and all(len(cell.text) > 1 and not cell.is_figure for cell in row.cells)
            for row in self.rows
        )


class EarlierTables:
    """Samples of a document's latest tables."""

    def __init__(self) -> None:
        self._samples: deque[_Sample] = deque(maxlen=_REMEMBERED_TABLES)

    def dump(self) -> str:
        """As JSON, for the next page of a scan, which another process may read. Scans have no borders."""
        tables = [[[word[:-1] for word in row.words] for row in each.rows] for each in self._samples]
        return json.dumps(tables)

    @classmethod
    def load(cls, dumped: str) -> Self:
        """`dumped` is empty for a first page."""
        earlier = cls()
        for table in json.loads(dumped or "[]"):
            rows = [Row([Word(*word) for word in row]) for row in table]
            earlier._samples.append(_Sample(rows, columns_of(rows)))
        earlier.start_scan()
        return earlier

    def start_scan(self) -> None:
        """The next page is scanned, so its positions are rough and its size is its own."""
        for sample in self._samples:
            sample.is_from_other_scan = True

    def remember(self, rows: list[Row], records: list[Record]) -> None:
        if (first := first_with_value(records)) is not None and len(records[0]) > MIN_COLUMNS:
            body = range(first, len(rows))
            firsts = {next((at for at in body if column[at]), first) for column in zip(*records, strict=True)}
            sample = rows[:first][-_HEADING_ROWS:] + [rows[at] for at in sorted(firsts)]
            self._samples.append(_Sample(sample, columns_of(sample)))

    def continuation(self, rows: list[Row]) -> Continuation:
        """The latest table that fits is the one that they continue."""
        valued = [
            at for at, row in enumerate(rows) if len(row.cells) >= MIN_COLUMNS and has_value([row.cells])
        ]
        if not valued:
            return Continuation(len(rows))
        tried, expected = valued[:_TRIED_ROWS], 0
        for sample in reversed(self._samples):
            transforms = sample.transforms([rows[at] for at in tried])
            if sample.is_from_other_scan and transforms:
                expected = expected or len(sample.columns)
            if len(transforms) != 1:
                continue
            columns = transforms[0].columns(sample.columns)
            tolerance = _ALIGNED_IN_SCAN if sample.is_from_other_scan else ALIGNED
            fitting = [at for at in tried if _fits(rows[at], columns, tolerance)]
            if 2 * len(fitting) < len(tried) or _has_heading(rows, fitting[0]):
                continue
            if any(map(is_tabular, rows[: fitting[0]])):
                return Continuation(fitting[0], expected_columns=expected if fitting[0] > tried[0] else 0)
            last = next(at for at in reversed(valued) if _fits(rows[at], columns, tolerance))
            earlier = sample.rows if transforms == [IDENTITY] else list(map(transforms[0].row, sample.rows))
            return Continuation(_end_of_table(rows, last, earlier), tuple(earlier))
        return Continuation(len(rows), expected_columns=0 if _has_heading(rows, tried[-1]) else expected)


def _end_of_table(rows: list[Row], last: int, earlier: list[Row]) -> int:
    """The first row after the `last` fitting one that would add a column, as a page's footer does."""
    columns = columns_of(earlier + rows[: last + 1])
    for at in range(last + 1, len(rows)):
        if not all(columns_under(cell, columns) for cell in rows[at].cells):
            return at
    return len(rows)


def _fits(row: Row, columns: list[ColumnSpan], tolerance: float) -> bool:
    """One cell may be out of line: so far its column may have had only a heading, set another way."""
    places = [columns_under(cell, columns) for cell in row.cells]
    taken = list(chain.from_iterable(places))
    misses = [
        (cell, under)
        for cell, under in zip(row.cells, places, strict=True)
        if len(under) != 1 or misalignment(cell, columns[under[0]]) >= tolerance * row.height
    ]
    is_distinct = len(set(taken)) == len(taken) and all(len(under) < 2 for under in places)
    return is_distinct and len(misses) < 2 and all(under or cell.is_figure for cell, under in misses)


def _has_heading(rows: list[Row], first: int) -> bool:
    """A page's header has no more than three parts, and stands apart."""
    return any(
        len(row.cells) >= len(rows[first].cells)
        and not has_value([row.cells])
        and (len(row.cells) > 3 or below.top - row.bottom <= ROW_GAP * row.height)
        for row, below in pairwise(rows[: first + 1])
    )
