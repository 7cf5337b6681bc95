"""Columns of prose and blocks that stand side by side, which are read one after the other.

To split a table would part values from their labels, so a gutter counts only on evidence that the
text on each side is complete in itself.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import groupby, pairwise, starmap
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from everkeep.documents.layout.grid import LIST_MARKER
from everkeep.documents.layout.words import Row, Word, rows_of

_INDEX_ENTRY = re.compile(r"[^\W\d]\S*(?:, | ?(?:\. ?){3,})\d{1,4}(?:(?:, ?|[-\u2013])\d{1,4})*,?$")
_HEADING = re.compile(r"[^\d:]{1,24}")
_LABEL = re.compile(r"[^\W\d][^:\d]{1,30}:(?= |$)")
# All in heights of the text.
_GUTTER, _SECTION_GAP, _PROSE_WIDTH, _LINE_PITCH, _ALIGNED = 0.7, 1.6, 7, 1.8, 0.2
_MAX_GUTTERS = 12
_MAX_OPEN_GUTTERS = 100
"""Each step of a staircase of words would open one more, and none would close."""
_MAX_SPLITS = 40
"""More than a newspaper needs. The labels of a map would yield hundreds, slowly and to no purpose."""


class _Gutter(NamedTuple):
    """White space that runs down through `rows[start:end]`."""

    left: float
    right: float
    start: int
    end: int


def blocks_of(rows: list[Row]) -> Iterator[list[Row]]:
    """In reading order. No block has columns of prose left in it."""
    waiting, splits = [rows], 0
    while waiting:
        block = waiting.pop()
        if splits < _MAX_SPLITS and (parts := _split(block)):
            splits += 1
            waiting += filter(None, reversed(parts))
        else:
            yield block


def _split(rows: list[Row]) -> list[list[Row]] | None:
    """What is above two columns, the columns, and what is below them."""
    if len(rows) < 2:
        return None
    height = median(row.height for row in rows)
    tallest = sorted(_gutters(rows, height), key=lambda gutter: (gutter.start - gutter.end, gutter.left))
    are_records = [len(row.cells) > 3 and any(cell.is_figure for cell in row.cells) for row in rows]
    for gutter in tallest[:_MAX_GUTTERS]:
        if sum(are_records[gutter.start : gutter.end]) > 0.8 * (gutter.end - gutter.start):
            continue
        found: list[range] = []
        for section, is_independent in _judged_sections(rows, gutter, height):
            if is_independent or (
                found and all(row.words[-1].left < gutter.left for row in _rows_in(rows, section))
            ):
                found.append(section)
            elif found:
                break
        if found:
            start, end = found[0].start, found[-1].stop
            if _heads_what_follows(rows, end - 1, gutter):
                end -= 1
            sides = (rows_of(_words(side)) for side in _sides(rows[start:end], gutter))
            return [rows[:start], *sides, rows[end:]]
    return None


def _heads_what_follows(rows: list[Row], at: int, gutter: _Gutter) -> bool:
    if at + 1 == len(rows) or rows[at].words[-1].left >= gutter.right:
        return False
    above, row, below = rows[at - 1 : at + 2]
    return row.top - above.bottom > max(below.top - row.bottom, 0) + row.height / 2


def _gutters(rows: Sequence[Row], height: float) -> Iterator[_Gutter]:
    """Those with text on both sides, each as tall as it can be."""
    starts: dict[tuple[float, float], int] = {}
    narrowest = _GUTTER * height
    for at, row in enumerate([*rows, None]):
        gaps = list(_gaps(row.words, narrowest)) if row else []
        continued, ends = dict.fromkeys(gaps, at), [end for _, end in gaps]
        for (left, right), start in starts.items():
            goes_on = False
            for a, b in gaps[bisect_right(ends, left) :]:
                if a >= right:
                    break
                gap = (max(left, a), min(right, b))
                if (width := gap[1] - gap[0]) >= narrowest:
                    continued[gap] = min(start, continued.get(gap, at))
                    goes_on |= width < math.inf
            if not goes_on and at - start > 1 and right - left < math.inf:
                yield _Gutter(left, right, start, at)
        starts = continued
        if len(starts) > _MAX_OPEN_GUTTERS:
            starts = dict(nsmallest(_MAX_OPEN_GUTTERS, starts.items(), key=itemgetter(1)))


def _gaps(words: Sequence[Word], width: float) -> Iterator[tuple[float, float]]:
    """Between words that are given from left to right, and the two margins."""
    right = -math.inf
    for word in words:
        if word.left - right >= width:
            yield right, word.left
        right = max(right, word.right)
    yield right, math.inf


def _judged_sections(rows: list[Row], gutter: _Gutter, height: float) -> Iterator[tuple[range, bool]]:
    """Each stretch of the gutter, and whether its two sides are independent there.

    A heading or a table may lie across the columns and still leave their gutter free.
    """
    breaks = (
        at
        for at in range(gutter.start + 1, gutter.end)
        if rows[at].top - rows[at - 1].bottom > _SECTION_GAP * height or _is_heading(rows[at])
    )
    for section in starmap(range, pairwise((gutter.start, *breaks, gutter.end))):
        if not _has_two_sides(_rows_in(rows, section), gutter):
            yield section, False
            continue
        if _are_blocks(*_sides(_rows_in(rows, section), gutter), height):
            yield section, True
            continue
        for is_table, group in groupby(section, lambda at: _is_table_row(rows[at], gutter)):
            indexes = list(group)
            part = range(indexes[0], indexes[-1] + 1)
            yield (
                part,
                len(part) > 2
                and not is_table
                and _are_columns(*_sides(_rows_in(rows, part), gutter), height),
            )


def _has_two_sides(rows: list[Row], gutter: _Gutter) -> bool:
    """With two lines or more on each. It costs little, and most gaps between formulas fail it."""
    left = sum(row.words[0].left < gutter.right for row in rows)
    return min(left, sum(row.words[-1].left >= gutter.right for row in rows)) > 1


def _rows_in(rows: list[Row], section: range) -> list[Row]:
    return rows[section.start : section.stop]


def _is_table_row(row: Row, gutter: _Gutter) -> bool:
    """It has a figure, text on both sides, and nothing as long as a line of prose."""
    return (
        row.words[0].left < gutter.left < row.words[-1].left
        and any(cell.is_figure and not LIST_MARKER.fullmatch(cell.text) for cell in row.cells)
        and all(cell.right - cell.left < 2 * _PROSE_WIDTH * row.height for cell in row.cells)
    )


def _is_heading(row: Row) -> bool:
    return len(row.cells) > 3 and all(
        _HEADING.fullmatch(cell.text) and cell.text[0].isupper() for cell in row.cells
    )


def _sides(rows: list[Row], gutter: _Gutter) -> tuple[list[Row], list[Row]]:
    left, right = [], []
    for row in rows:
        count = sum(word.left < gutter.right for word in row.words)
        if 0 < count < len(row.words):
            left.append(Row(row.words[:count]))
            right.append(Row(row.words[count:]))
        else:
            (left if count else right).append(row)
    return left, right


def _are_blocks(left: list[Row], right: list[Row], height: float) -> bool:
    return _may_separate(left, right) and (
        _are_labelled_values(right) or _have_own_baselines(left, right, height)
    )


def _are_columns(left: list[Row], right: list[Row], height: float) -> bool:
    strips = (strip for side in (left, right) for strip in _strips(side, height))
    return _may_separate(left, right) and all(map(_is_running_text, strips))


def _may_separate(left: list[Row], right: list[Row]) -> bool:
    """Not if one side holds the other's figures or labels."""
    if min(len(left), len(right)) < 2:
        return False
    return not (_are_figures(right) or _are_figures(left) or _share_matching(left, ":$") > 0.6)


def _words(rows: list[Row]) -> list[Word]:
    return [word for row in rows for word in row.words]


def _strips(rows: list[Row], height: float) -> Iterator[list[Row]]:
    """The parts between gutters that run all the way down, without those that only number a list."""
    words = _words(rows)
    gaps = list(_gaps(sorted(words, key=lambda word: word.left), _GUTTER * height))
    for (_, left), (_, right) in pairwise(gaps):
        strip = [word for word in words if left <= word.left < right]
        if len(gaps) == 2 or not all(LIST_MARKER.fullmatch(word.text) for word in strip):
            yield rows_of(strip)


def _is_running_text(rows: list[Row]) -> bool:
    """Sentences that go on from one full line to the next, or the entries of an index."""
    if len(rows) > 3 and _share_matching(rows, _INDEX_ENTRY) > 0.5:
        return True
    left, right = min(row.cells[0].left for row in rows), max(row.cells[-1].right for row in rows)
    continued = sum(
        len(row.cells) == 1
        and row.cells[0].right - row.cells[0].left > max(0.7 * (right - left), _PROSE_WIDTH * row.height)
        and below.bottom - row.bottom < 2.5 * row.height
        and (first := below.words[0].text[0]).isalpha()
        and not first.isupper()
        for row, below in pairwise(rows)
    )
    return continued >= max(2, len(rows) / 5)


def _are_figures(rows: list[Row]) -> bool:
    starts = (row.cells[0] for row in rows)
    return 2 * sum(cell.is_figure and not LIST_MARKER.fullmatch(cell.text) for cell in starts) >= len(rows)


def _are_labelled_values(rows: list[Row]) -> bool:
    """Such as "Date: 7 May", where each line has a label of its own and one value."""
    labels = {
        label[0]
        for row in rows
        if (label := _LABEL.match(row.cells[0].text))
        and len(row.cells) == (2 if label[0] == row.cells[0].text else 1)
    }
    return len(labels) > 0.6 * len(rows)


def _have_own_baselines(left: list[Row], right: list[Row], height: float) -> bool:
    """Closely set lines that do not share their baselines, such as an address beside a letterhead."""
    # Two sets of label and value may be loosely set; a table's centred cells look the same without them.
    typical = min if sum(len(row.cells) == 2 for row in right) > 2 else median
    pitches = (typical(b.bottom - a.bottom for a, b in pairwise(rows)) for rows in (left, right))
    fewer, more = sorted((left, right), key=len)
    is_table = any(len(row.cells) > 2 for row in right) and any(row.cells[-1].is_figure for row in right)
    if len(fewer) < 3 or is_table or max(pitches) > _LINE_PITCH * height:
        return False
    baselines = sorted(row.bottom for row in more)
    offsets = [_offset_to_nearest(baselines, row.bottom) for row in fewer]
    # On a tilted page, one side is lower than the other throughout.
    shifts = (0, median(offsets))
    aligned = max(sum(abs(offset - shift) < _ALIGNED * height for offset in offsets) for shift in shifts)
    return aligned < 0.65 * len(fewer)


def _offset_to_nearest(baselines: list[float], baseline: float) -> float:
    at = bisect_left(baselines, baseline)
    return min((other - baseline for other in baselines[max(at - 1, 0) : at + 1]), key=abs)


def _share_matching(rows: list[Row], pattern: str | re.Pattern[str]) -> float:
    """The share of the rows in which the pattern is found."""
    texts = (" ".join(cell.text for cell in row.cells) for row in rows)
    return sum(bool(re.search(pattern, text)) for text in texts) / len(rows)
