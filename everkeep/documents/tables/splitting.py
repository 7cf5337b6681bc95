"""Splitting a sheet that holds several tables, side by side or one below the other.

It is split only where each has a header of its own. `other_tables.py` reports the doubtful cases.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter

from everkeep.documents.tables.cells import VALUES, CellKind, count_filled, kind_of
from everkeep.documents.tables.keywords import TOTAL
from everkeep.documents.tables.layout import HEAD_ROWS
from everkeep.documents.tables.sheet import Line, Sheet

_MAX_TABLES = 50
_TITLE_ROWS = 30


def split_sheet(sheet: Sheet) -> Iterator[Sheet]:
    """Each part's rows must be read to their end before the next part is taken."""
    if sheet.header:
        yield sheet
        return
    for side in _side_by_side(sheet.rows):
        for _, rows in groupby(_numbered(side, is_grid=sheet.has_number_cells), itemgetter(0)):
            yield replace(sheet, rows=map(itemgetter(1), rows))


def _side_by_side(rows: Iterator[Line]) -> Iterator[Iterator[Line]]:
    for _ in range(_MAX_TABLES):
        head = list(islice(rows, HEAD_ROWS))
        rows = chain(head, rows)
        if (gap := _gap_column(head)) is None:
            break
        rest: list[Line] = []
        yield _left_of(rows, gap + 1, rest)
        rows = iter(rest)
    yield rows


def _left_of(rows: Iterator[Line], column: int, rest: list[Line]) -> Iterator[Line]:
    for line, cells in rows:
        rest.append((line, cells[column:]))
        yield line, cells[:column]


def _gap_column(head: list[Line]) -> int | None:
    """An empty one between two tables. Their headers or their ends show that it is no mere spacer."""
    used = sorted({at for _, cells in head for at, cell in enumerate(cells) if cell.strip()})
    for gap in islice((left + 1 for left, right in pairwise(used) if right > left + 1), _MAX_TABLES):
        left = [(line, cells[:gap]) for line, cells in head if count_filled(cells[:gap])]
        right = [(line, cells[gap:]) for line, cells in head if count_filled(cells[gap:])]
        if not ((first := _header_of_list(left)) and (second := _header_of_list(right))):
            continue
        has_own_header = first[0] != second[0] or set(_names(first[1])) & set(_names(second[1]))
        if has_own_header or _runs_longer(left, right) or _runs_longer(right, left):
            return gap
    return None


def _header_of_list(rows: list[Line]) -> Line | None:
    """The header of the first records, if they are numbers with a label or a date."""
    for (line, header), (_, record) in pairwise(rows[:_TITLE_ROWS]):
        kinds = set(map(kind_of, record)) - {CellKind.EMPTY}
        if _is_header_of(header, record) and kinds > {CellKind.NUMBER}:
            return line, header
    return None


def _runs_longer(rows: list[Line], others: list[Line]) -> bool:
    """Not so where the others are columns that few records fill, or where only totals follow."""
    lines = [line for line, cells in others if count_filled(cells) > 1]
    later = (cells for line, cells in rows if line > others[-1][0] and count_filled(cells) > 1)
    is_unbroken = len(lines) > 2 and lines[2] == lines[0] + 2
    return is_unbroken and any(not any(map(TOTAL.search, cells)) for cells in later)


def _numbered(rows: Iterator[Line], *, is_grid: bool) -> Iterator[tuple[int, Line]]:
    """Each row with the number of its table. Those after an empty row are held until a value follows."""
    number, previous = 0, 0
    header: list[str] = []
    held: list[Line] = []
    for row in rows:
        line, cells = row
        # A workbook has no empty rows. In a CSV, it is a line break in a cell that skips a number.
        may_open = held or not any(cells) or (is_grid and line > previous + 1)
        previous = line
        if not (may_open or (not header and line <= _TITLE_ROWS)):
            yield number, row
            continue
        held.append(row)
        if len(held) < _TITLE_ROWS and not (_is_record(cells) and _is_decided(held, is_first=not header)):
            continue
        start = _table_start(held, header) if number < _MAX_TABLES else None
        for at, each in enumerate(held):
            if start and at == start[0]:
                if header:
                    number += 1
                header = start[1]
            yield number, each
        held = []
    yield from ((number, row) for row in held)


def _is_decided(held: list[Line], *, is_first: bool) -> bool:
    """The first table must show two records, since an account's details above it can look like one."""
    return not is_first or (len(held) > 1 and _is_record(held[-2][1]))


def _table_start(held: list[Line], header: list[str]) -> tuple[int, list[str]] | None:
    """Where a table starts among them, with its titles, and its header. `header` is the last table's."""
    records = [cells for _, cells in held[-1 if header else -2 :]]
    if (at := len(held) - len(records) - 1) < 0 or held[at + 1][0] != held[at][0] + 1:
        return None
    own = held[at][1]
    if not all(_is_header_of(own, record) for record in records):
        return None
    if not header:
        is_list = len(_names(own)) > 2 or all(CellKind.NUMBER in map(kind_of, each) for each in records)
        return (0, own) if is_list else None
    has_title = False
    while at and (filled := count_filled(held[at - 1][1])) <= 1:
        at, has_title = at - 1, has_title or bool(filled)
    # A statement repeats its header for each month or page. "Income" and "Expenses" are two tables.
    is_dated = CellKind.DATE in map(kind_of, records[0])
    goes_on = _names(own) == _names(header) and (is_dated or not has_title)
    return None if goes_on else (at, own)


def _is_header_of(header: list[str], record: list[str]) -> bool:
    """Whether it is all names, with one above each of the record's values."""
    names = _names(header)
    if len(names) < 2 or names[0].endswith(":") or any(kind_of(name) is not CellKind.TEXT for name in names):
        return False
    places = [at for at, cell in enumerate(record) if kind_of(cell) in VALUES]
    return bool(places) and all(at < len(header) and header[at].strip() for at in places)


def _is_record(cells: list[str]) -> bool:
    return count_filled(cells) > 1 and any(kind_of(cell) in VALUES for cell in cells)


def _names(header: list[str]) -> list[str]:
    return [name.lower() for name in map(str.strip, header) if name]
