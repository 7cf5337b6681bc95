"""Formatting that changes a value: lines through text, and red amounts."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.formatting import AMOUNT, has_sign, is_red
from everkeep.documents.layout.direction import is_right_to_left
from everkeep.documents.pdf.glyphs import Glyphs, Rectangle, Run, upright

_MAX_RULE_POINTS, _MIN_FRAME_POINTS = 4, 8
_RECTANGLE_SEGMENTS = 5
# In ems above the baseline.
_LOWEST_STRIKE, _HIGHEST_STRIKE = 0.15, 0.5


def mark_red_amounts(page: pdfium.PdfPage, glyphs: Glyphs, letters: list[str]) -> None:
    """Add "[red]" to red amounts without a sign, unless that is the colour of the whole page.

    Red is a debit on a statement but emphasis on an invoice, so no minus is made up.
    """
    red = [amount for amount in AMOUNT.finditer(glyphs.text) if _is_red(glyphs, amount.start())]
    printed = (index for index, letter in enumerate(glyphs.text) if not letter.isspace())
    if not red or all(_is_red(glyphs, index) for index in printed):
        return
    for amount in red:
        start, end = amount.span()
        left, top, right, bottom = glyphs.box(start, 0)
        is_link = raw.FPDFLink_GetLinkAtPoint(page.raw, (left + right) / 2, -(top + bottom) / 2)
        if not (has_sign(glyphs.text, start, end) or is_link):
            letters[end - 1] += " [red]"


def _is_red(glyphs: Glyphs, index: int) -> bool:
    colour = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFText_GetFillColor(glyphs.layer, index, *colour)
    return is_red([part.value for part in colour])


def rules_of(page: pdfium.PdfPage) -> list[Rectangle]:
    """The thin lines that are drawn on the page, and the sides of its frames."""
    objects = map(partial(raw.FPDFPage_GetObject, page.raw), range(raw.FPDFPage_CountObjects(page.raw)))
    return list(_rules(objects))


def _rules(objects: Iterable[object]) -> Iterator[Rectangle]:
    left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
    for item in objects:
        if (kind := raw.FPDFPageObj_GetType(item)) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(item, *bounds)
            thickness, length = sorted((right.value - left.value, top.value - bottom.value))
            if thickness <= _MAX_RULE_POINTS and length > 2 * thickness:
                yield left.value, top.value, right.value, bottom.value
            elif thickness > _MIN_FRAME_POINTS and _is_frame(item):
                yield from ((x, top.value, x, bottom.value) for x in (left.value + 1, right.value - 1))
        elif kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(item, own := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(own)
            inner = map(partial(raw.FPDFFormObj_GetObject, item), range(raw.FPDFFormObj_CountObjects(item)))
            for rule in _rules(inner):
                low_x, low_y, high_x, high_y = matrix.on_rect(*rule)
                yield low_x, high_y, high_x, low_y


def _is_frame(path: object) -> bool:
    """Some programs draw each cell of a table as a rectangle."""
    if raw.FPDFPath_CountSegments(path) != _RECTANGLE_SEGMENTS:
        return False
    raw.FPDFPath_GetDrawMode(path, ctypes.c_int(), is_stroked := ctypes.c_int())
    return bool(is_stroked.value)


def crossed_out(rules: list[Rectangle], runs: list[Run], glyphs: Glyphs) -> Iterator[list[int]]:
    """For each rule that strikes text out, its glyphs from left to right. The runs share one direction."""
    direction = runs[0].style.direction
    runs = sorted(runs, key=lambda run: run.style.baseline)
    baselines = [run.style.baseline for run in runs]
    reach = _HIGHEST_STRIKE * max((run.style.size for run in runs), default=0)
    for left, top, right, bottom in (upright(rule, direction) for rule in rules):
        y = (top + bottom) / 2
        crossed = sorted(
            (box[0], box[2], index, run.style.size)
            for run in runs[bisect_left(baselines, y) : bisect_left(baselines, y + reach)]
            if run.left < right and left < run.right and bottom - top < right - left
            if _LOWEST_STRIKE < (run.style.baseline - y) / run.style.size < _HIGHEST_STRIKE
            for index in range(run.start, run.end)
            if left < ((box := glyphs.box(index, direction))[0] + box[2]) / 2 < right
        )
        # A border or a chart's grid line goes on where the text ends.
        if (
            crossed
            and max(crossed[0][0] - left, right - crossed[-1][1]) < 0.7 * crossed[0][3]
            and glyphs.is_visible(crossed[0][2])
        ):
            yield [index for _, _, index, _ in crossed]


def mark_struck_out(struck: set[int], glyphs: Glyphs, runs: list[Run], letters: list[str]) -> None:
    """Put "~~" around each stretch of these glyphs, from where it starts on its line to where it ends."""
    stretches: list[list[int]] = []
    last = None
    for run in sorted(runs, key=lambda run: (round(run.style.baseline), run.left)):
        if last and (abs(run.top - last.top) > 1 or run.left - last.right > 0.7 * run.style.size):
            stretches.append([])
        last = run
        for index in range(run.start, run.end):
            if glyphs.text[index].isspace():
                continue
            if not stretches or (index not in struck and stretches[-1]):
                stretches.append([])
            if index in struck:
                stretches[-1].append(index)
    for stretch in filter(None, stretches):
        text = "".join(glyphs.text[index] for index in stretch)
        if any(map(str.isalnum, text)):
            first, final = (stretch[-1], stretch[0]) if is_right_to_left(text) else (stretch[0], stretch[-1])
            letters[first] = f"~~{letters[first]}"
            letters[final] += "~~"
