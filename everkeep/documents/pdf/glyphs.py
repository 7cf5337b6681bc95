"""The characters of a page with their positions, and the runs that they form on one baseline."""

import ctypes
import math
import re
from array import array
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from operator import neg
from statistics import mode
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.layout.direction import RIGHT_TO_LEFT
from everkeep.documents.pdf.page_objects import raw_pointer_call

HYPHEN_BREAK = "\ufffe"
"""This stands for a hyphen at the end of a line."""
SLANTED = -1
"""The direction of text that is not turned by a whole number of quarters."""

Rectangle = tuple[float, float, float, float]
"""Left, top, right and bottom. In the page's own space, y grows upward."""

_get_box = raw_pointer_call(raw.FPDFText_GetLooseCharBox, ctypes.c_int, ctypes.c_void_p)
_get_origin = raw_pointer_call(raw.FPDFText_GetCharOrigin, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_get_matrix = raw_pointer_call(raw.FPDFText_GetMatrix, ctypes.c_int, ctypes.c_void_p)
_get_size = raw_pointer_call(raw.FPDFText_GetFontSize, ctypes.c_int, result=ctypes.c_double)
_PHRASE = re.compile(r"\S+(?: \S+)*")
_MAX_TILT_DEGREES = 10
_ASCENT = 0.8
# In heights of a character's box.
_KERNING = 0.12


class Style(NamedTuple):
    direction: int
    """Quarter turns against the clock, or `SLANTED`."""
    baseline: float
    size: float


class Run(NamedTuple):
    """The characters `start:end`, in a box that is turned upright, where y grows downward."""

    start: int
    end: int
    left: float
    top: float
    right: float
    bottom: float
    style: Style


def upright(box: Rectangle, direction: int) -> Rectangle:
    """A rectangle of the page as one sees it who reads in this direction; y grows downward."""
    left, top, right, bottom = box
    for _ in range(direction):
        left, top, right, bottom = bottom, -left, top, -right
    return left, -top, right, -bottom


def _upright_sides(sides: list[list[float]], direction: int) -> list[list[float]]:
    """As `upright`, for all boxes at once. Tops and bottoms are only compared, so they keep their sign."""
    left, top, right, bottom = sides
    for _ in range(direction):
        left, top, right, bottom = bottom, list(map(neg, left)), top, list(map(neg, right))
    return [left, top, right, bottom]


class Glyphs:
    def __init__(self, layer: pdfium.PdfTextPage) -> None:
        self.layer = layer.raw
        self._address = ctypes.cast(self.layer, ctypes.c_void_p).value
        self._origin, self._matrix = (ctypes.c_double * 2)(), (ctypes.c_float * 6)()
        count = layer.count_chars()
        self.text = _characters(layer, count)
        """One character for each of PDFium's indexes."""
        boxes = array("f", bytes(16 * count))
        address, _ = boxes.buffer_info()
        get_box = partial(_get_box, self._address)
        list(map(get_box, range(count), range(address, address + 16 * count, 16)))
        self._sides: list[list[float]] = [boxes[side::4].tolist() for side in range(4)]

    def box(self, index: int, direction: int) -> Rectangle:
        left, top, right, bottom = self._sides
        return upright((left[index], top[index], right[index], bottom[index]), direction)

    def within(self, areas: list[Rectangle]) -> str:
        """`text`, with line feeds in place of the characters whose middles lie outside the areas."""
        kept = ["\n"] * len(self.text)
        middles = [((a + c) / 2, (b + d) / 2) for a, b, c, d in zip(*self._sides, strict=True)]
        for left, top, right, bottom in areas:
            for index, (x, y) in enumerate(middles):
                if bottom <= y <= top and left <= x <= right:
                    kept[index] = self.text[index]
        return "".join(kept)

    def is_drawn_space(self, index: int) -> bool:
        """False for a space that PDFium has made of a gap."""
        return self.text[index : index + 1].isspace() and not raw.FPDFText_IsGenerated(self.layer, index)

    def is_visible(self, index: int) -> bool:
        """False for the text that a scanner lays over its picture."""
        render = raw.FPDFTextObj_GetTextRenderMode(raw.FPDFText_GetTextObject(self.layer, index))
        return bool(render != raw.FPDF_TEXTRENDERMODE_INVISIBLE)

    def runs(self, text: str) -> list[Run]:
        """In drawing order. `text` is this page's, or a part that `within` gave."""
        direction = self._main_direction()
        lefts, tops, rights, bottoms = _upright_sides(self._sides, direction)
        styles: dict[tuple[float, float], Style] = {}
        runs = []
        for start, end in _spans(text, lefts, tops, rights, bottoms):
            key = (tops[start], bottoms[start])
            style = styles.get(key) or self._style(start)
            if style.direction == direction:
                styles[key] = style
                left, right = lefts[start], rights[end - 1]
            else:
                first, last = self.box(start, style.direction), self.box(end - 1, style.direction)
                left, right = min(first[0], last[0]), max(first[2], last[2])
            top = style.baseline - _ASCENT * style.size
            runs.append(Run(start, end, left, top, right, top + style.size, style))
        return runs

    def _main_direction(self) -> int:
        sample = range(0, len(self.text), len(self.text) // 7 + 1)
        directions = [self._style(index).direction for index in sample if not self.text[index].isspace()]
        return max(mode(directions or [0]), 0)

    def _style(self, index: int) -> Style:
        origin = ctypes.addressof(self._origin)
        _get_origin(self._address, index, origin, origin + 8)
        _get_matrix(self._address, index, ctypes.addressof(self._matrix))
        (x, y), (a, b, c, d) = self._origin[:], self._matrix[:4]
        size = _get_size(self._address, index)
        degrees = math.degrees(math.atan2(b * size, a * size))
        quarters = round(degrees / 90)
        direction = quarters % 4 if abs(degrees - 90 * quarters) < _MAX_TILT_DEGREES else SLANTED
        size = abs(size) * math.hypot(c, d)
        _, top, _, bottom = self.box(index, direction)
        # Type 3 fonts choose their own unit.
        if bottom - top > 5 * size:
            size = bottom - top
        baseline = upright((x, y, x, y), direction)[1]
        return Style(direction, baseline, size or 1)


def _characters(layer: pdfium.PdfTextPage, count: int) -> str:
    text: str = layer.get_text_range()
    # The text leaves out some control characters, and joins surrogate pairs.
    if len(text) != count:
        codes = (raw.FPDFText_GetUnicode(layer.raw, index) for index in range(count))
        text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes).replace(
            "\2", HYPHEN_BREAK
        )
    return text


def _spans(
    text: str, starts: list[float], tops: list[float], ends: list[float], bottoms: list[float]
) -> Iterator[tuple[int, int]]:
    """Stretches in which each character follows the last at the same height, without outer spaces."""
    sides = zip(starts, starts[1:], ends, tops, tops[1:], bottoms, bottoms[1:], strict=False)
    breaks = {
        index
        for index, (start, next_start, end, top, next_top, bottom, next_bottom) in enumerate(sides, 1)
        # A box grows on one side around a tall or a deep letter.
        if (top != next_top and bottom != next_bottom)
        or next_start < start
        or next_start - end > _KERNING * abs(top - bottom)
    }
    for letter in RIGHT_TO_LEFT.finditer(text):
        breaks.update(letter.span())
    for start, end in pairwise((0, *sorted(breaks), len(text))):
        if end - start > 1:
            yield from map(re.Match.span, _PHRASE.finditer(text, start, end))
        elif text[start:end].strip():
            yield start, end
