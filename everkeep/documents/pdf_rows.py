"""Tables that were drawn column by column, put back into rows.

Text comes in the order of drawing, which keeps newspaper columns whole. So only a column of bare
figures, such as dates or amounts, is moved: it means nothing away from its rows.
"""

import ctypes
import math
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate, groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_FIGURE = re.compile(r"[^\w\n]{0,3}(?:[A-Z]{3} )?\d[\d.,:/' -]{2,20}(?: ?[A-Z]{2,3})?\W{0,3}")
_COLUMN_LENGTH = 3
_BASELINE_POINTS = 2


class _Start(NamedTuple):
    """Where a line starts, in the direction of its writing."""

    y: float
    x: float
    line: int


def in_rows(layer: pdfium.PdfTextPage, text: str) -> str:
    lines = text.split("\r\n")
    figures: set[int] = set()
    for is_figure, run in groupby(range(len(lines)), lambda at: bool(_FIGURE.fullmatch(lines[at]))):
        if is_figure and len(column := list(run)) >= _COLUMN_LENGTH:
            figures.update(column)
    if not figures:
        return text
    # PDFium counts in UTF-16.
    offsets = accumulate((len(line.encode("utf-16-le")) // 2 + 2 for line in lines[:-1]), initial=0)
    starts = [_start(layer, offset, at) for at, offset in enumerate(offsets) if lines[at]]
    anchors = sorted(start for start in starts if start.line not in figures)
    cells: dict[_Start, list[_Start]] = defaultdict(list)
    for figure in (start for start in starts if start.line in figures):
        low = bisect_left(anchors, (figure.y - _BASELINE_POINTS,))
        if beside := anchors[low : bisect_right(anchors, (figure.y + _BASELINE_POINTS,))]:
            cells[min(beside, key=lambda anchor: abs(anchor.x - figure.x))].append(figure)
    for anchor, moved in cells.items():
        lines[anchor.line] = " ".join(
            lines[cell.line] for cell in sorted((anchor, *moved), key=lambda c: c.x)
        )
        for cell in moved:
            lines[cell.line] = ""
    return "\n".join(lines)


def _start(layer: pdfium.PdfTextPage, offset: int, line: int) -> _Start:
    character = raw.FPDFText_GetCharIndexFromTextIndex(layer, offset)
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(layer, character, x, y)
    angle = raw.FPDFText_GetCharAngle(layer, character)
    sine, cosine = math.sin(angle), math.cos(angle)
    return _Start(x.value * sine + y.value * cosine, x.value * cosine - y.value * sine, line)
