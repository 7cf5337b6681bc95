"""Formatting that changes a value: lines through text, and red amounts."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.formatting import AMOUNT, has_sign, is_red
from everkeep.documents.layout.direction import is_right_to_left
from everkeep.documents.pdf.glyphs import Glyphs, Rectangle, Run, upright
from everkeep.documents.pdf.page_objects import objects_of, raw_pointer_call

_get_bounds = raw_pointer_call(raw.FPDFPageObj_GetBounds, *[ctypes.c_void_p] * 4)
_get_draw_mode = raw_pointer_call(raw.FPDFPath_GetDrawMode, ctypes.c_void_p, ctypes.c_void_p)
_count_segments = raw_pointer_call(raw.FPDFPath_CountSegments)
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
    rules = []
    for paths, matrix in objects_of(page, raw.FPDF_PAGEOBJ_PATH):
        for rule in _rules(paths):
            left, bottom, right, top = matrix.on_rect(*rule)
            rules.append((left, top, right, bottom))
    return rules


def _rules(paths: list[int]) -> Iterator[Rectangle]:
    bounds = (ctypes.c_float * 4)()
    addresses = [ctypes.addressof(bounds) + 4 * side for side in range(4)]
    for path in paths:
        _get_bounds(path, *addresses)
        left, bottom, right, top = bounds[:]
        thickness, length = sorted((right - left, top - bottom))
        if thickness <= _MAX_RULE_POINTS and length > 2 * thickness:
            yield left, top, right, bottom
        elif thickness > _MIN_FRAME_POINTS and _is_frame(path):
            yield from ((x, top, x, bottom) for x in (left + 1, right - 1))


def _is_frame(path: int) -> bool:
    """Some programs draw each cell of a table as a rectangle."""
    if _count_segments(path) != _RECTANGLE_SEGMENTS:
        return False
    _get_draw_mode(path, ctypes.byref(ctypes.c_int()), ctypes.byref(is_stroked := ctypes.c_int()))
    return bool(is_stroked.value)


def struck_glyphs(rules: list[Rectangle], runs: list[Run], glyphs: Glyphs) -> Iterator[list[int]]:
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
