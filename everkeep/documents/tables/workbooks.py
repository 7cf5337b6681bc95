"""The sheets of a workbook, in any of its formats."""

from collections.abc import Iterator
from pkgutil import resolve_name

from everkeep.documents.dispatch import resolve_format
from everkeep.documents.errors import DocumentTooLargeError, UnsupportedDocumentError
from everkeep.documents.formats import identify
from everkeep.documents.sheets.cell_fonts import RichText
from everkeep.documents.sheets.rows import NumberCell, Row
from everkeep.documents.tables.sheet import Line, Sheet
from everkeep.messages.message import Message

_READERS = {
    "xlsx": "everkeep.documents.sheets.xlsx:xlsx_sheets",
    "xlsb": "everkeep.documents.sheets.xlsb:xlsb_sheets",
    "xls": "everkeep.documents.sheets.xls:xls_sheets",
    "spreadsheetml": "everkeep.documents.sheets.spreadsheetml:spreadsheetml_sheets",
    "odf": "everkeep.documents.opendocument.reader:ods_sheets",
    "html": "everkeep.documents.tables.html:html_sheets",
}
_MAX_CELLS = 2_500_000
"""They are all held in memory, at up to 300 bytes each."""


def workbook_sheets(data: bytes, name: str) -> list[Sheet]:
    """Those that have any cell."""
    found = identify(name, data) or identify("workbook.xls", data)
    if found:
        found, data = resolve_format(found, data, name)
    if not found or found.reader not in _READERS:
        raise UnsupportedDocumentError(Message("documents.no_workbook"))
    sheets, count = [], 0
    for title, rows in resolve_name(_READERS[found.reader])(data):
        filled = []
        for number, cells in rows:
            count += len(cells)
            if count > _MAX_CELLS:
                raise DocumentTooLargeError(Message("documents.too_many_cells", limit=_MAX_CELLS))
            if cells:
                filled.append((number, cells))
        if filled:
            sheets.append(Sheet(title, _lines(filled), has_number_cells=True))
    return sheets


def _lines(rows: list[Row]) -> Iterator[Line]:
    left = min(min(cells) for _, cells in rows)
    for number, cells in rows:
        yield number, [_plain(cells.get(column, "")) for column in range(left, max(cells) + 1)]


def _plain(cell: str) -> str:
    if isinstance(cell, RichText):
        return "".join(piece for piece, _ in cell.runs)
    # A postal code or an account number that its format pads with zeros.
    is_code = isinstance(cell, NumberCell) and len(cell) > 1 and cell.startswith("0") and cell.isdigit()
    return str(cell) if is_code else cell
