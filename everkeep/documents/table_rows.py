"""Row reconstruction for tables that were drawn or recognised column by column.

Text comes in an order that keeps newspaper columns whole. So only bare figures, such as dates or
amounts, are moved: they mean nothing away from their rows.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

_FIGURE = re.compile(r"[^\w\n]{0,3}(?:[A-Z]{3} )?\d[\d.,:/'%€$£ -]{2,50}(?: ?[A-Z]{2,3}| zł| kr| Kč)?\W{0,3}")
_AMOUNT = re.compile(r"\d[.,]\d\d(?![\d.,])")
_COLUMN_LENGTH = 3


class _Start(NamedTuple):
    y: float
    x: float
    line: int


def in_rows(lines: list[str], start_of: Callable[[int], tuple[float, float]], tolerance: float) -> list[str]:
    """As many lines as were given, those that were moved being empty.

    `start_of` tells where a line starts, across and along the direction of its writing. Lines are on
    one row if they are no further apart than `tolerance`.
    """
    figures: set[int] = set()
    for is_figure, run in groupby(range(len(lines)), lambda at: bool(_FIGURE.fullmatch(lines[at]))):
        column = list(run) if is_figure else []
        figures.update(at for at in column if len(column) >= _COLUMN_LENGTH or _AMOUNT.search(lines[at]))
    if not figures:
        return lines
    starts = [_Start(*start_of(at), at) for at, line in enumerate(lines) if line]
    anchors = sorted(start for start in starts if start.line not in figures)
    cells: dict[_Start, list[_Start]] = defaultdict(list)
    for figure in (start for start in starts if start.line in figures):
        low = bisect_left(anchors, (figure.y - tolerance,))
        high = bisect_right(anchors, (figure.y + tolerance,))
        if beside := anchors[low:high]:
            cells[min(beside, key=lambda anchor: abs(anchor.x - figure.x))].append(figure)
    rows = list(lines)
    for anchor, moved in cells.items():
        rows[anchor.line] = " ".join(lines[cell.line] for cell in sorted((anchor, *moved), key=lambda c: c.x))
        for cell in moved:
            rows[cell.line] = ""
    return rows
