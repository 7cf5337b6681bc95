"""The web pages that banks hand out under a workbook's name.

No tree is built: unclosed tags would pile up in it, and libxml2 drops all that follows a depth of 256.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from everkeep.documents.markup.html import BLOCKS, ROW_GROUPS, parse_html
from everkeep.documents.merged_cells import MergedCell, SpanGrid
from everkeep.documents.sheets.rows import SheetRows
from everkeep.documents.tables.cells import VALUES, kind_of
from everkeep.text.encoding import declared_charset, decode


def html_sheets(data: bytes) -> Iterator[SheetRows]:
    """One sheet: the rows of all the page's tables, one below the other."""
    parse_html(decode(data, declared_charset(data)).text, page := _Page())
    yield "", enumerate(page.rows, 1)


@dataclass(slots=True)
class _Cell:
    attributes: Mapping[str, str]
    pieces: list[str] = field(default_factory=list)
    inner_rows: list[dict[int, str]] = field(default_factory=list)

    def merged(self) -> MergedCell:
        words = "".join(self.pieces).split()
        return MergedCell.of_html([" ".join(words)] if words else [], self.attributes)


@dataclass(slots=True)
class _Table:
    rows: list[dict[int, str]] = field(default_factory=list)
    grid: SpanGrid = field(default_factory=SpanGrid)
    cells: list[_Cell] | None = None
    """Of the row that is open."""

    def end_row(self) -> None:
        """A row without a date or number of its own only lays out the tables in it.

        In any other row, such a table is its cell's text, unless it has records too.
        """
        cells, self.cells = self.cells, None
        if cells is None:
            return
        inner_rows = [row for cell in cells for row in cell.inner_rows]
        is_layout = inner_rows and not _count_values("".join(cell.pieces) for cell in cells)
        if not is_layout:
            if inner_rows and all(_count_values(row.values()) < 2 for row in inner_rows):
                for cell in cells:
                    cell.pieces += (f" {text}" for row in cell.inner_rows for text in row.values())
                inner_rows = []
            placed = self.grid.place(map(_Cell.merged, cells))
            self.rows.append({column: lines[0] for column, lines in enumerate(placed) if lines})
        self.rows += inner_rows


def _count_values(texts: Iterable[str]) -> int:
    return sum(kind_of(text) in VALUES for text in texts)


class _Page:
    """Takes the parser's events. As in a browser, a cell or row also ends where the next one starts."""

    def __init__(self) -> None:
        self._tables = [_Table()]
        self.rows = self._tables[0].rows
        self._cell: _Cell | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        table = self._tables[-1]
        if tag == "table":
            self._tables.append(_Table())
            self._cell = None
        elif tag == "tr":
            table.end_row()
            table.cells = []
        elif tag in ("td", "th"):
            self._cell = _Cell(attributes)
            table.cells = table.cells or []
            table.cells.append(self._cell)
        elif tag in BLOCKS or tag == "br":
            self.data(" ")

    def end(self, tag: str) -> None:
        table = self._tables[-1]
        if tag in ("td", "th"):
            self._cell = None
        elif tag == "tr":
            table.end_row()
        elif tag in ROW_GROUPS:
            table.end_row()
            table.grid = SpanGrid()
        elif tag in BLOCKS:
            self.data(" ")
        if tag == "table":
            self._tables.pop()
            if len(table.rows) > 1:  # An empty row sets it apart. A lone row is often the next one's header.
                table.rows.append({})
            outer = self._tables[-1]
            self._cell = outer.cells[-1] if outer.cells else None
            (self._cell.inner_rows if self._cell else outer.rows).extend(table.rows)

    def data(self, text: str) -> None:
        if self._cell:
            self._cell.pieces.append(text)

    def close(self) -> None:
        self._tables[0].end_row()
