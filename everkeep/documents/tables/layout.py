"""Where a table lies in a sheet: its header, and which rows are records rather than titles or totals."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice, pairwise
from math import isclose
from statistics import median

from everkeep.documents.tables.cells import VALUES, CellKind, count_filled, kind_of, number_in
from everkeep.documents.tables.keywords import BALANCES, TOTAL
from everkeep.documents.tables.other_tables import OtherTables
from everkeep.documents.tables.sheet import Line, LineCount, TableNote

HEAD_ROWS = 300
"""How many rows `SheetLayout` wants to see."""
_SUMMED_ROWS = 300
_YEAR = re.compile(r"(?:19|20)\d\d")


class SheetLayout:
    def __init__(self, head: list[Line], *, is_grid: bool) -> None:
        """In a grid, as opposed to a CSV, a cell beyond the header is no sign that others are shifted."""
        rows = [(line, cells) for line, cells in head if count_filled(cells)]
        self._is_grid = is_grid
        self._kinds = _column_kinds([cells for _, cells in rows])
        # The export of a month without payments has values only in its titles.
        if rows and not any(kind_of(cell) in VALUES for cell in rows[-1][1]) and _is_widest(rows):
            self._kinds = []
        self._dates = [at for at, kind in enumerate(self._kinds) if kind is CellKind.DATE]
        self._numbers = [at for at, kind in enumerate(self._kinds) if kind is CellKind.NUMBER]
        header, self._first_line = self._find_start(rows)
        body = [cells for line, cells in rows if line >= self._first_line]
        self.header = [" ".join(cell.split()) for cell in header]
        self._header_key = [name for name in self.header if name]
        self.width = max(map(_extent, [header, *body]))
        self._fitting = min(len(header), self.width) if header and not is_grid else self.width
        self.header += [""] * (self.width - len(header))
        del self.header[self.width :]
        self._dates = [at for at in self._dates if at < self.width]
        self._numbers = [at for at in self._numbers if at < self.width]
        valued = [cells for cells in body if self._matches(cells)] or body
        usual = [at for at in range(self.width) if 2 * sum(_has(cells, at) for cells in valued) > len(valued)]
        self._date = next((at for at in self._dates if at in usual), None)
        self._label = next((at for at in usual if at not in self._numbers), None)
        self._recent: deque[list[str]] = deque(maxlen=_SUMMED_ROWS)
        self._titles, self._doubtful = LineCount(), LineCount()
        for line, cells in rows:
            if line < self._first_line and cells is not header:
                self._titles.add(line)
        self._others = OtherTables(self.header, is_dated=self._date is not None)
        self.notes: list[TableNote] = []
        """Complete once `records` has run to its end."""

    def records(self, rows: Iterable[Line]) -> Iterator[Line]:
        """Each with `width` cells. A continuation's text joins the record above it."""
        totals, others, joined, ragged = LineCount(), LineCount(), LineCount(), LineCount()
        width, above = self.width, None
        fitting, recent, other_tables = self._fitting, self._recent, self._others
        previous, is_apart = 0, False
        for line, cells in rows:
            if line < self._first_line:
                continue
            # A workbook has no empty rows. In a CSV, it is a line break in a cell that skips a number.
            is_apart, previous = is_apart or (self._is_grid and line > previous + 1), line
            length = len(cells)
            if length > fitting and any(map(str.strip, cells[fitting:])):
                ragged.add(line)
            if length != width:
                cells = (cells + [""] * width)[:width]  # noqa: PLW2901
            if is_plain := self._is_plain_record(cells):
                skipped = None
            elif not count_filled(cells):
                is_apart = True
                continue
            elif self._is_total(line, cells):
                skipped = totals
            elif above and not is_apart and self._is_continuation(cells):
                above = above[0], _join_cells(above[1], cells)
                skipped = joined
            else:
                skipped = others if self._is_remark(cells) else None
            if skipped:
                skipped.add(line)
                continue
            if above:
                other_tables.add_row(line, cells, is_apart=is_apart, is_plain=is_plain)
                yield above
            above, is_apart = (line, cells), False
            recent.append(cells)
        if above:
            yield above
        self.notes = [
            *self._titles.notes("documents.title_rows"),
            *totals.notes("documents.total_rows"),
            *self._doubtful.notes("documents.doubtful_totals"),
            *other_tables.notes(),
            *others.notes("documents.remark_rows"),
            *joined.notes("documents.continuation_rows"),
            *ragged.notes("documents.ragged_rows"),
        ]

    def _find_start(self, rows: list[Line]) -> tuple[list[str], int]:
        """The header, which is empty if there is none, and the line at which the records start."""
        fills = [count_filled(cells) for _, cells in rows if self._matches(cells)]
        if not fills:
            widest = max((count_filled(cells) for _, cells in rows), default=0)
            return next(
                ((cells, line + 1) for line, cells in rows if count_filled(cells) > 0.6 * widest), ([], 1)
            )
        usual = median(sorted(fills)[len(fills) // 2 :])
        best: Line | None = None
        fitted = 0
        for line, cells in rows:
            fill = count_filled(cells)
            if best and fitted > best[0] and cells == best[1]:
                break  # The header again, after records that are too sparse to have ended the search.
            if self._is_heading(cells):
                # Of two that are as wide, the second is a header only below a gap or "Account:;Savings".
                is_new_start = best and (line > best[0] + 1 or best[1][0].endswith(":"))
                if not best or fill + bool(is_new_start) > count_filled(best[1]):
                    best = line, cells
            elif self._fits(cells):
                fitted = line
                if fill > 0.6 * usual:
                    break
        if best and count_filled(best[1]) > usual / 2:
            return best[1], best[0] + 1
        return [], next((line for line, cells in rows if self._fits(cells)), 1)

    def _is_heading(self, cells: list[str]) -> bool:
        years = [int(cells[at]) for at in self._numbers if _has(cells, at) and _YEAR.fullmatch(cells[at])]
        if len(years) > 1 and all(abs(a - b) == 1 for a, b in pairwise(years)):
            return self._matches(cells) == len(years)
        return not self._matches(cells)

    def _matches(self, cells: list[str]) -> int:
        """How many dates and numbers it has where the table has them."""
        return sum(
            kind in VALUES and kind_of(cell) is kind for cell, kind in zip(cells, self._kinds, strict=False)
        )

    def _fits(self, cells: list[str]) -> bool:
        misfits = sum(
            kind_of(cells[at]) is CellKind.TEXT for at in (*self._dates, *self._numbers) if at < len(cells)
        )
        return self._matches(cells) > misfits

    def _is_plain_record(self, cells: list[str]) -> bool:
        """A quick test that nearly all records pass. The other rows get the thorough ones."""
        if self._date is not None:
            day = cells[self._date]
            is_dated = day[:1].isdigit() or kind_of(day) is CellKind.DATE
            return is_dated and cells.count("") < self.width - 1 and BALANCES.isdisjoint(cells)
        if self._label is None:
            return cells[0][-1:].isdigit()
        label = cells[self._label].strip()
        return label[:1].isalnum() and label != self.header[self._label] and not TOTAL.search(label)

    def _is_total(self, line: int, cells: list[str]) -> bool:
        if not any(kind_of(cells[at]) is CellKind.NUMBER for at in self._numbers):
            return False
        if self._date is not None and kind_of(cells[self._date]) is CellKind.DATE:
            return not BALANCES.isdisjoint(cells)
        texts = [cell.strip() for cell in cells if kind_of(cell) is CellKind.TEXT]
        if not texts:
            return self._label is not None and not any(_has(cells, at) for at in self._dates)
        if self._date is None:
            if len(texts) == 1 and TOTAL.fullmatch(texts[0]):
                return True
            # "Total expenses" is one, and "Total Recall" is a film.
            if len(texts) > 1 or not TOTAL.search(texts[0]):
                return False
            if not (is_sum := any(self._sums_up(cells[at], at) for at in self._numbers)):
                self._doubtful.add(line)
            return is_sum
        return len(texts) <= 2 and any(map(TOTAL.match, texts))

    def _sums_up(self, cell: str, at: int) -> bool:
        """Whether it is the sum of two or more of the records just above."""
        sums = accumulate(number_in(cells[at]) for cells in reversed(self._recent))
        return bool(total := number_in(cell)) and any(isclose(each, total) for each in islice(sums, 1, None))

    def _is_continuation(self, cells: list[str]) -> bool:
        taken = (0, *self._dates, *self._numbers)
        return bool(self._date is not None and self._numbers) and not any(_has(cells, at) for at in taken)

    def _is_remark(self, cells: list[str]) -> bool:
        """A footer, a heading between the records, a row of units, or the header again."""
        if [" ".join(cell.split()) for cell in cells if cell.strip()] == self._header_key:
            return True
        if self._matches(cells):
            return False
        filled = {at for at, cell in enumerate(cells) if cell.strip()}
        if self.width > 1 and filled <= {*self._numbers, *self._dates}:
            return True
        if self._date is not None and kind_of(cells[self._date]) is CellKind.TEXT:
            return len(filled) <= self.width // 2
        return bool(self._numbers) and filled == {0} and cells[0].startswith("#")


def _column_kinds(rows: list[list[str]]) -> list[CellKind]:
    """Full rows count for more, since a short export has more title rows than records."""
    votes: list[Counter[CellKind]] = [Counter() for _ in range(max(map(len, rows), default=0))]
    texts, values = Counter[int](), Counter[int]()
    for cells in rows:
        kinds = list(map(kind_of, cells))
        texts.update(at for at, kind in enumerate(kinds) if kind is CellKind.TEXT)
        values.update(at for at, kind in enumerate(kinds) if kind in VALUES)
        if any(kind in VALUES for kind in kinds):
            weight = count_filled(cells) ** 2
            for vote, kind in zip(votes, kinds, strict=False):
                vote[kind] += 0 if kind is CellKind.EMPTY else weight
    # The rows without any value did not vote, so a lone number among names must not decide.
    return [
        vote.most_common(1)[0][0] if vote.total() and texts[at] <= 10 + 3 * values[at] else CellKind.TEXT
        for at, vote in enumerate(votes)
    ]


def _join_cells(record: list[str], continuation: list[str]) -> list[str]:
    return [f"{a.strip()} {b.strip()}" if b.strip() else a for a, b in zip(record, continuation, strict=True)]


def _is_widest(rows: list[Line]) -> bool:
    """Whether the last row is far fuller than all above it."""
    return count_filled(rows[-1][1]) > 1.5 * max((count_filled(cells) for _, cells in rows[:-1]), default=0)


def _has(cells: list[str], at: int) -> bool:
    return at < len(cells) and bool(cells[at].strip())


def _extent(cells: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)
