"""Tables: the rows of a block get shared columns, so that an empty cell keeps its place."""

import math
from collections.abc import Iterator
from itertools import chain, filterfalse, pairwise

from everkeep.documents.layout.continuation import EarlierTables
from everkeep.documents.layout.grid import (
    MIN_COLUMNS,
    ROW_GAP,
    ColumnSpan,
    Record,
    UnalignedRecord,
    columns_of,
    columns_under,
    first_with_value,
    has_value,
    is_aligned,
    is_tabular,
    widen,
)
from everkeep.documents.layout.words import Cell, Row, has_border, split_cells

# All in heights of the text.
_LONE_GAP, _TIGHT_GAP, _LEADING, _PADDING, _BORDER = 1.5, 0.4, 0.6, 0.3, 0.2

_MAX_SPARSE_COLUMNS = 60
"""Where every row adds a column, as on a chart, the empty cells would outgrow the text."""


def records_of(rows: list[Row], earlier: EarlierTables) -> Iterator[Record]:
    _widen_to_borders(rows)
    start = 0
    while start < len(rows):
        table = rows[start : _table_end(rows, start)]
        length, earlier_rows, expected_columns = earlier.continuation(table)
        table = table[:length]
        start += length
        whole = [*earlier_rows, *table]
        records = _records_in_columns(whole) if len(whole) > 1 else [_single_record(whole[0])]
        if len(records[0]) < expected_columns:
            yield from map(UnalignedRecord, _join_wrapped_lines(table, records))
        elif len(whole) > 1:
            earlier.remember(whole, records)
            yield from _join_wrapped_lines(table, records[len(earlier_rows) :])
        else:
            yield from records


def _single_record(row: Row) -> Record:
    """With no other row to go by, only a wide gap, a border or two figures part its cells."""
    if not is_tabular(row):
        return [row.cells]
    record = [[row.cells[0]]]
    for last, cell in pairwise(row.cells):
        if (
            cell.left - last.right > _LONE_GAP * row.height
            or (last.is_figure and cell.is_figure)
            or has_border(last.words[-1], cell.words[0])
        ):
            record.append([])
        record[-1].append(cell)
    return record


def _widen_to_borders(rows: list[Row]) -> None:
    """Between two drawn lines, a heading and its amounts share a column however they are aligned."""
    enclosed = [
        [(cell, borders) for cell in row.cells if math.isfinite(sum(borders := cell.words[0].borders))]
        for row in rows
    ]
    # A frame may hold several columns.
    frames = {a for cells in enclosed for (_, a), (_, b) in pairwise(cells) if a == b}
    for row, cells in zip(rows, enclosed, strict=True):
        for cell, (left, right) in cells if len(row.cells) > 1 else ():
            if (left, right) not in frames:
                inset = _BORDER * row.height
                cell.left, cell.right = min(cell.left, left + inset), max(cell.right, right - inset)


def _table_end(rows: list[Row], start: int) -> int:
    """A table runs over wrapped cells and subheadings for as long as further rows fit it."""
    # A cell of two lines starts above the cells that are centred beside it.
    is_lead = not is_tabular(rows[start]) and start + 1 < len(rows) and _overlap(*rows[start : start + 2])
    first = start + 1 if is_lead else start
    if not is_tabular(rows[first]):
        return start + 1
    columns, end, prose, is_apart = columns_of([rows[first]]), first + 1, 0, False
    for at in range(end, len(rows)):
        row = rows[at]
        is_apart |= row.top - rows[at - 1].bottom > ROW_GAP * row.height
        is_next = at == end and not is_apart
        if not is_tabular(row):
            under = columns_under(row.cells[0], columns)
            if len(under) > 1 and under[0] == 0 and (prose := prose + 1) > 1:
                break
            is_value = row.cells[0].is_figure and under != [0]
            if is_next and len(under) == 1 and (is_value or _is_close(rows[at - 1], row)):
                end = at + 1
        elif _continues(row, columns, is_next=is_next, is_apart=is_apart, follows=rows[end - 1]):
            widen(columns, row)
            end, prose, is_apart = at + 1, 0, False
        else:
            break
    return end


def _continues(row: Row, columns: list[ColumnSpan], *, is_next: bool, is_apart: bool, follows: Row) -> bool:
    """The next row has only to avoid a clash. After a gap, most of its cells must line up."""
    if len(columns) > max(_MAX_SPARSE_COLUMNS, 2 * len(follows.cells)):
        return False
    places = [columns_under(cell, columns) for cell in row.cells]
    firsts = [under[0] for under in places if under]
    clashes = len(firsts) - len(set(firsts))
    has_figures = any(cell.is_figure for cell in row.cells)
    if 3 * clashes >= len(row.cells) or (len(row.cells) > len(columns) and not has_figures):
        return False
    if clashes and not has_figures and len(row.cells) > MIN_COLUMNS and has_value([follows.cells]):
        return False  # The heading of another table.
    if is_next:
        return True
    aligned = sum(
        is_aligned(cell, columns[under[0]], row)
        for cell, under in zip(row.cells, places, strict=True)
        if len(under) == 1
    )
    if not has_figures:
        return aligned == len(row.cells)
    fits = not clashes and all(len(under) == 1 for under in places)
    return 2 * aligned > len(row.cells) or (fits and (len(row.cells) > 2 or not is_apart))


def _records_in_columns(rows: list[Row]) -> list[Record]:
    columns = columns_of(rows)
    records = [_place(row, columns) for row in rows]
    _put_under_headings(records)
    return records


def _join_wrapped_lines(rows: list[Row], records: list[Record]) -> Iterator[Record]:
    """The records, with the lines of wrapped cells put together."""
    gaps = [below.top - above.bottom for above, below in pairwise(rows)]
    full = max(map(_filled, records))
    mains = [at for at, record in enumerate(records) if _is_main(record, full)]
    # The lines of a wrapped cell stand clearly closer than any two rows of the table do.
    row_gap = min((max(gaps[above:below]) for above, below in pairwise(mains)), default=0)

    def continues_row(at: int) -> bool:
        if _overlap(rows[at - 1], rows[at]) and not any(
            map(all, zip(records[at - 1], records[at], strict=True))
        ):
            return True
        return gaps[at - 1] < min(_LEADING * rows[at].height, row_gap - _PADDING * rows[at].height)

    breaks = filterfalse(continues_row, range(1, len(rows)))
    for start, end in pairwise((0, *breaks, len(rows))):
        if any(_is_main(record, full) and _filled(record) > 1 for record in records[start:end]):
            yield [list(chain.from_iterable(column)) for column in zip(*records[start:end], strict=True)]
        else:
            yield from records[start:end]


def _place(row: Row, columns: list[ColumnSpan]) -> Record:
    record: Record = [[] for _ in columns]
    for cell in row.cells:
        parts = [cell]
        if len(cell.words) > 1 and len(columns_under(cell, columns)) > 1:
            tight = split_cells(cell.words, _TIGHT_GAP * row.height)
            if all(len(columns_under(part, columns)) == 1 for part in tight) and is_tabular(row):
                parts = tight
        for part in parts:
            record[_column_of(part, columns)].append(part)
    return record


def _column_of(cell: Cell, columns: list[ColumnSpan]) -> int:
    """Text that spans columns belongs to the first, and a bare figure to the one that it covers most."""
    under = columns_under(cell, columns)
    is_merged = cell.left < cell.words[0].left and cell.text[0].isalpha()
    if len(under) == 1 or (under and (is_merged or not cell.is_figure)):
        return under[0]
    overlaps = [min(cell.right, column.right) - max(cell.left, column.left) for column in columns]
    return overlaps.index(max(overlaps))


def _put_under_headings(records: list[Record]) -> None:
    """In a wide column, a heading that is set flush left misses amounts that are set flush right."""
    first = first_with_value(records) or 1
    at = 0
    while at + 1 < len(records[0]):
        headed = [any(record[index] for record in records[:first]) for index in (at, at + 1)]
        filled = [any(record[index] for record in records[first:]) for index in (at, at + 1)]
        if headed[0] != headed[1] and headed == filled[::-1]:
            for record in records:
                record[at] += record.pop(at + 1)
        at += 1


def _overlap(above: Row, below: Row) -> bool:
    return above.bottom - below.top > _PADDING * below.height


def _is_close(above: Row, below: Row) -> bool:
    return below.top - above.bottom < _LEADING * below.height


def _is_main(record: Record, full: int) -> bool:
    """The one line of its row that is not just the rest of a wrapped cell."""
    return has_value(record) or _filled(record) >= (max(full - 1, 2) if record[0] else full)


def _filled(record: Record) -> int:
    return sum(map(bool, record))
