"""Words with boxes, and the rows in which they stand."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median, median_high
from typing import NamedTuple, Protocol, TypeVar

_FIGURE = re.compile(r"\W*(?:[^\W\d]{1,3}[^\w,]{0,2})?\d[\d\W]*+(?:[^\W\d]{1,3}[\d\W]*+)?")
_SENTENCE_END = re.compile(r"\D\D[.,;?!][^\W\d]")
# All in heights of the text.
_LEVEL, _SAME_BASELINE, _SAME_ROW = 0.1, 0.25, 0.5
_CELL_GAP, _SENTENCE_GAP, _WIDEST_SPACE = 0.8, 1.6, 2.0
_TEXT, _RIGHT = attrgetter("text"), attrgetter("right")
NO_BORDERS = (-math.inf, math.inf)


class Word(NamedTuple):
    """A word or a phrase on an upright page. Any unit will do; y grows downward."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    borders: tuple[float, float] = NO_BORDERS
    """Where the nearest vertical lines are drawn, to its left and to its right."""


class Box(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


_BoxT = TypeVar("_BoxT", bound=Box)


class Cell:
    """Words of one row, from left to right, with no more than spaces between them."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left = words[0].left
        self.right = max(map(_RIGHT, words))
        self.text = " ".join(map(_TEXT, words))
        self.is_figure = bool(_FIGURE.fullmatch(self.text))
        """An amount, a date or the like, which means nothing away from its row."""


class Row:
    """Words that stand side by side, from left to right."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.height = median_high([word.bottom - word.top for word in words])
        self.bottom = median_high([word.bottom for word in words])
        self.top = self.bottom - self.height
        self.cells = self._cells() if len(words) > 1 else [Cell(words)]

    def _cells(self) -> list[Cell]:
        cells: list[Cell] = []
        for cell in split_cells(self.words, self._cell_gap()):
            is_near = cells and cell.left - cells[-1].right < _SENTENCE_GAP * self.height
            if (
                is_near
                and _SENTENCE_END.fullmatch(cells[-1].text[-3:] + cell.text[0])
                and not has_border(cells[-1].words[-1], cell.words[0])
            ):
                cells[-1] = Cell(cells[-1].words + cell.words)
            else:
                cells.append(cell)
        return cells

    def _cell_gap(self) -> float:
        """Justified lines and typewriters have wide spaces, but these are all alike."""
        gaps = [after.left - before.right for before, after in pairwise(self.words)]
        if len(gaps) > 1 and (space := median(gaps)) < _WIDEST_SPACE * self.height:
            alike = sum(abs(gap - space) < 0.1 * space for gap in gaps)
            if 2 * alike > len(gaps) > 2 * sum(bool(_FIGURE.fullmatch(word.text)) for word in self.words):
                return max(_CELL_GAP * self.height, 1.6 * space)
        return _CELL_GAP * self.height


def has_border(before: Word, after: Word) -> bool:
    """A form may have a box for each digit of one number, and those are no cells."""
    return after.borders[0] > before.left and len(before.text) + len(after.text) > 2


def split_cells(words: Sequence[Word], gap: float) -> list[Cell]:
    groups, right = [[words[0]]], words[0].right
    for before, word in pairwise(words):
        if word.left - right > gap or has_border(before, word):
            groups.append([])
        groups[-1].append(word)
        right = max(right, word.right)
    return [Cell(group) for group in groups]


def rows_of(words: Iterable[Word]) -> list[Row]:
    return [Row(row) for row in group_into_rows(words)]


def group_into_rows(boxes: Iterable[_BoxT]) -> Iterator[list[_BoxT]]:
    """Rows from top to bottom, each from left to right."""
    band: list[_BoxT] = []
    reach = last = -math.inf
    for box in sorted(boxes, key=_middle):
        middle, leeway = (box.top + box.bottom) / 2, _SAME_ROW * (box.bottom - box.top)
        if band and middle > reach and middle - leeway > last:
            yield from _follow_rows(band)
            band = []
        reach, last = max(reach, middle + leeway), middle
        band.append(box)
    if band:
        yield from _follow_rows(band)


def _follow_rows(band: list[_BoxT]) -> list[list[_BoxT]]:
    """Each box continues the row that ends most nearly at its height, so a row may slope or bend."""
    is_level = _middle(band[-1]) - _middle(band[0]) <= _LEVEL * (band[0].bottom - band[0].top)
    band.sort(key=attrgetter("left"))
    if is_level:
        return [band]
    rows: list[list[_BoxT]] = []
    # Each row with its last box that is no superscript, from top to bottom; and the middles of those boxes.
    ends: list[tuple[_BoxT, list[_BoxT]]] = []
    middles: list[float] = []
    for box in band:
        place = bisect_left(middles, middle := _middle(box))
        least, nearest = _SAME_ROW, None
        for at in range(place - 2 if place > 2 else 0, min(place + 2, len(ends))):
            if (offset := _offset(ends[at][0], box, abs(middles[at] - middle))) < least:
                least, nearest = offset, at
        if nearest is None:
            rows.append(row := [box])
        else:
            end, row = ends[nearest]
            row.append(box)
            if _is_script(end, box):
                continue
            del ends[nearest], middles[nearest]
            place = bisect_right(middles, middle)
        ends.insert(place, (box, row))
        middles.insert(place, middle)
    return rows if len(rows) == 1 else sorted(rows, key=lambda row: median(map(_middle, row)))


def _offset(end: Box, box: Box, distance: float) -> float:
    """How far `box` is from continuing the row, in heights. `distance` is between their middles."""
    low, high = end.bottom - end.top, box.bottom - box.top
    if high < low:
        low, high = high, low
    if end.right - box.left > low and distance > _SAME_BASELINE * low:
        return 1
    # Large writing may have several small lines beside it.
    return distance / (min(high, 1.5 * low) or 1)


def _is_script(base: Box, box: Box) -> bool:
    height = base.bottom - base.top
    return box.bottom - box.top < 0.85 * height and box.right - base.right < 3 * height


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2
