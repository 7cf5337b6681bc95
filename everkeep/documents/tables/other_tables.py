"""Signs that a sheet holds more than one table, whose rows would then be summed together."""

from everkeep.documents.tables.cells import CellKind, kind_of
from everkeep.documents.tables.keywords import TOTAL
from everkeep.documents.tables.sheet import LineCount, TableNote


class OtherTables:
    def __init__(self, header: list[str], *, is_dated: bool) -> None:
        self._is_dated = is_dated
        named = [at for at, name in enumerate(header) if name]
        self._has_gap_column = bool(named) and named[-1] - named[0] >= len(named)
        self._rows, self._starts, self._totals = 0, LineCount(), LineCount()

    def add_row(self, line: int, cells: list[str], *, is_apart: bool, is_plain: bool) -> None:
        """Each row that is kept but the first. It `is_apart` below an empty one."""
        self._rows += 1
        if self._is_dated:
            if not is_plain and (is_apart or _is_header(cells)):
                self._starts.add(line)
        elif is_apart:
            self._starts.add(line)
        if self._has_gap_column and any(map(TOTAL.fullmatch, cells)):
            self._totals.add(line)

    def notes(self) -> list[TableNote]:
        """Some programs write an empty row after each."""
        is_spaced = not self._is_dated and self._starts.count == self._rows > 1
        starts = [] if is_spaced else self._starts.notes("documents.other_table_rows")
        return [*starts, *self._totals.notes("documents.side_rows")]


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(kind_of(cell) is CellKind.TEXT for cell in cells)
