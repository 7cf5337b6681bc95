"""Excel's binary workbooks: the package of an xlsx file, with records in place of XML."""

import struct
from collections.abc import Iterator

from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.formatting import is_red
from everkeep.documents.office.ooxml import Package
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.biff import binary_font, binary_rich_text, boolean_or_error, rk_number
from everkeep.documents.sheets.cell_fonts import in_font
from everkeep.documents.sheets.rows import Row, SheetRows, add_rows, cell_name, header_footer_lines
from everkeep.documents.sheets.styles import Styles
from everkeep.documents.sheets.xlsx import add_drawings
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

_ROW, _RK, _SHARED_STRING, _RICH_STRING = 0, 2, 7, 62
_ERROR, _BOOLEAN, _NUMBER, _STRING = (3, 11), (4, 10), (5, 9), (6, 8)  # As a constant, and as a result.
_STRING_ITEM, _FONT, _FORMAT, _STYLE, _CELL_STYLES = 19, 43, 44, 47, 617
_PROPERTIES, _SHEET, _HEADER_FOOTER = 153, 156, 479
_AUTHOR, _COMMENT, _COMMENT_TEXT = 632, 635, 637


def read_xlsb(data: bytes) -> DocumentText:
    package, builder = Package(data), DocumentBuilder()
    main = package.main_part()
    sheets, strings = _read_workbook(package, main, styles := Styles())
    for number, (name, link, is_hidden) in enumerate(sheets, 1):
        builder.start(LocationKind.SHEET, number, name, hidden=is_hidden)
        with builder.part(Message("documents.sheet", name=name)):
            part = package.links(main)[link].part
            headers_and_footers: list[str] = []
            add_rows(builder, _rows(package.read(part), strings, styles, headers_and_footers))
            for comments in package.related(part, "comments"):
                builder.add(_comments(package.read(comments)))
            add_drawings(package, part, builder)
            builder.add(dict.fromkeys(headers_and_footers))
    return builder.finish()


def xlsb_sheets(data: bytes) -> Iterator[SheetRows]:
    package = Package(data)
    main = package.main_part()
    sheets, strings = _read_workbook(package, main, styles := Styles(for_table=True))
    for name, link, _ in sheets:
        yield name, _rows(package.read(package.links(main)[link].part), strings, styles, [])


def _read_workbook(
    package: Package, main: str, styles: Styles
) -> tuple[list[tuple[str, str, bool]], list[str]]:
    """Fills `styles`. Gives each sheet's name, link and whether it is hidden, and the shared strings."""
    sheets = []
    for kind, body in _records(package.read(main)):
        if kind == _PROPERTIES:
            styles.from_1904 = bool(body[0] & 1)
        elif kind == _SHEET:
            link, end = _string(body, 8)
            sheets.append((_string(body, end)[0], link, bool(body[0])))
    for part in package.related(main, "styles"):
        _read_styles(package.read(part), styles)
    strings = [
        _rich_string(body, styles)
        for part in package.related(main, "sharedStrings")
        for kind, body in _records(package.read(part))
        if kind == _STRING_ITEM
    ]
    return sheets, strings


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The type and the length are each stored seven bits to a byte."""
    at = 0
    while at < len(data):
        kind = data[at]
        if kind & 0x80:
            at += 1
            kind = kind & 0x7F | data[at] << 7
        length = 0
        for shift in (0, 7, 14, 21):
            at += 1
            length |= (data[at] & 0x7F) << shift
            if data[at] < 0x80:
                break
        yield kind, data[at + 1 : at + 1 + length]
        at += 1 + length


def _string(body: bytes, at: int) -> tuple[str, int]:
    """A text and where it ends."""
    end = at + 4 + 2 * max(int.from_bytes(body[at : at + 4], "little", signed=True), 0)
    return body[at + 4 : end].decode("utf-16-le", "replace"), end


def _rich_string(body: bytes, styles: Styles) -> str:
    text, end = _string(body, 1)
    count = uint(body, end, 4) if body[0] & 1 else 0
    runs = struct.iter_unpack("<HH", body[end + 4 : end + 4 + 4 * count])
    return binary_rich_text(text, [(at, styles.font(font)) for at, font in runs])


def _read_styles(data: bytes, styles: Styles) -> None:
    are_cell_styles = False
    for kind, body in _records(data):
        are_cell_styles |= kind == _CELL_STYLES
        if kind == _FORMAT:
            styles.codes[uint(body, 0)] = _string(body, 2)[0]
        elif kind == _STYLE and are_cell_styles:
            styles.cell_formats.append(uint(body, 2))
            styles.cell_fonts.append(uint(body, 4))
        elif kind == _FONT:
            styles.fonts.append(binary_font(body, 6, is_red=is_red(body[16:19])))


def _rows(data: bytes, strings: list[str], styles: Styles, headers_and_footers: list[str]) -> Iterator[Row]:
    number, column = 0, -1
    cells: dict[int, str] = {}
    for kind, body in _records(data):
        if kind == _ROW:
            yield number, cells
            number, column, cells = uint(body, 0, 4) + 1, -1, {}
        elif kind == _HEADER_FOOTER:
            at = 2
            for label in ("header", "footer") * 3:
                code, at = _string(body, at)
                headers_and_footers += header_footer_lines(label, code)
        elif kind <= 18 or kind == _RICH_STRING:
            if 12 <= kind <= 18:  # The short form of a cell, which takes the next column.
                kind, body = kind - 11, (column + 1).to_bytes(4, "little") + body  # noqa: PLW2901
            column = uint(body, 0, 4)
            if text := _cell(kind, body, strings, styles):
                cells[column] = text
    yield number, cells


def _cell(kind: int, body: bytes, strings: list[str], styles: Styles) -> str:
    style = uint(body, 4, 3)
    if kind == _SHARED_STRING:
        return in_font(strings[uint(body, 8, 4)], styles.font_of(style))
    if kind == _RK or kind in _NUMBER:
        value = rk_number(body[8:12]) if kind == _RK else struct.unpack_from("<d", body, 8)[0]
        return styles.number(style, value)
    if kind in _STRING or kind == _RICH_STRING:
        text = _rich_string(body[8:], styles) if kind == _RICH_STRING else _string(body, 8)[0].strip()
        return in_font(text, styles.font_of(style))
    return boolean_or_error(body[8], is_error=kind in _ERROR) if kind in _BOOLEAN + _ERROR else ""


def _comments(data: bytes) -> Iterator[str]:
    authors: dict[int, str] = {}
    label = "comment"
    for kind, body in _records(data):
        if kind == _AUTHOR:
            authors[len(authors)] = _string(body, 0)[0]
        elif kind == _COMMENT:
            author, row, _, column = struct.unpack_from("<4I", body)
            label = comment_label(authors.get(author), cell_name(row, column))
        elif kind == _COMMENT_TEXT:
            yield from labelled(label, [_string(body, 1)[0]])
