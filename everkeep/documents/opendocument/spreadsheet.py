"""The sheets of an ods file."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.errors import DocumentTooLargeError
from everkeep.documents.formatting import PLAIN
from everkeep.documents.opendocument.objects import add_pictures, object_lines
from everkeep.documents.opendocument.text import (
    CELLS,
    OFFICE,
    STYLE,
    TABLE,
    TEXT,
    TextWalker,
    repeats,
)
from everkeep.documents.sheets.cell_fonts import in_font, number_in_font, with_minus
from everkeep.documents.sheets.rows import NumberCell, Row, SheetRows, add_rows, cell_name
from everkeep.documents.xml import Element, release
from everkeep.documents.zip import Archive
from everkeep.messages.message import Message
from everkeep.text.document import LocationKind

_STYLES, _SHEET, _ROW = f"{OFFICE}automatic-styles", f"{TABLE}table", f"{TABLE}table-row"
_PARAGRAPH, _DATE = f"{TEXT}p", f"{OFFICE}date-value"
_CELL_STYLE, _DEFAULT_STYLE = f"{TABLE}style-name", f"{TABLE}default-cell-style-name"
_MAX_COLUMNS = 16_384
MAX_REPEATED_CELLS = 5_000_000


class Spreadsheet:
    """Streams the rows. Each cell is stored with the text that it shows."""

    def __init__(self, archive: Archive, walker: TextWalker, builder: DocumentBuilder) -> None:
        self._archive, self._walker, self._builder = archive, walker, builder
        self._extras: list[str] = []
        self._repeated = 0
        self._column_styles: list[str | None] = []
        self._font_of = cache(lambda name: PLAIN._replace(**walker.styles.resolve(("table-cell", name))))

    def read(self) -> None:
        elements = self._archive.stream("content.xml", _STYLES, _SHEET, _ROW)
        hidden: set[str | None] = set()
        number = 0
        for element in elements:
            if element.tag == _STYLES:
                self._walker.load_styles(element)
                styles = element.iterfind(f"*/*[@{TABLE}display='false']/..")
                hidden = {style.get(f"{STYLE}name") for style in styles}
                continue
            sheet = next(element.iterancestors(_SHEET), element)
            number += 1
            is_hidden = sheet.get(f"{TABLE}style-name", "") in hidden
            self._builder.start(LocationKind.SHEET, number, sheet.get(f"{TABLE}name", ""), hidden=is_hidden)
            for shapes in sheet.iterchildren(f"{TABLE}shapes", f"{OFFICE}forms"):
                self._add_extra(shapes)
            columns = sheet.iter(f"{TABLE}table-column")
            each = (
                column.get(_DEFAULT_STYLE) for column in columns for _ in range(repeats(column, "columns"))
            )
            self._column_styles = list(islice(each, _MAX_COLUMNS))
            add_rows(self._builder, self._rows(element, elements))
            self._builder.add(self._extras)
            self._extras = []

    def _rows(self, row: Element, following: Iterator[Element]) -> Iterator[Row]:
        number = 1
        while row.tag == _ROW:
            cells, count = self._cells(row, number), repeats(row, "rows")
            if cells:
                self._count_repeats(len(cells) * (count - 1))
                yield from ((number + offset, cells) for offset in range(count))
            number += count
            release(row)
            row = next(following)

    def _cells(self, row: Element, number: int) -> dict[int, str]:
        cells: dict[int, str] = {}
        column = 0
        for cell in row.iterchildren(*CELLS):
            count = repeats(cell, "columns")
            if text := self._text(cell, number, column):
                cells[column] = text
                if count > 1:
                    self._count_repeats(count)
                    cells |= dict.fromkeys(range(column, column + count), text)
            column += count
        return cells

    def _text(self, cell: Element, number: int, column: int) -> str:
        lines: list[str] = []
        of_column = self._column_styles[column] if column < len(self._column_styles) else None
        font = self._font_of(cell.get(_CELL_STYLE, of_column))
        value = cell.get(f"{OFFICE}value", "")
        text_font = PLAIN if value or cell.get(_DATE) else font
        for child in cell:
            if child.tag != _PARAGRAPH:
                self._walker.cell = cell_name(number - 1, column)
                self._add_extra(child)
            elif len(child):
                self._walker.font = text_font
                self._walker.visit(child)
                self._walker.font = PLAIN
                lines += self._walker.writer.take()
            elif child.text:
                lines.append(in_font(child.text, text_font))
        text = " ".join(lines).strip()
        if date := cell.get(_DATE):
            return in_font(date.replace("T", " ")[: (10, 16, 19)[min(text.count(":"), 2)]], font)
        if value:
            return number_in_font(with_minus(text) if text and value.startswith("-") else text or value, font)
        return text

    def _add_extra(self, element: Element) -> None:
        self._walker.visit(element)
        lines = self._walker.writer.take()
        self._extras += [line if line.startswith("[") else f"[text box] {line}" for line in lines]
        self._extras += object_lines(self._archive, element, self._walker)
        add_pictures(self._builder, self._archive, element)

    def _count_repeats(self, count: int) -> None:
        self._repeated += count
        if self._repeated > MAX_REPEATED_CELLS:
            raise DocumentTooLargeError(Message("documents.too_many_repeats", limit=MAX_REPEATED_CELLS))


class SpreadsheetValues(Spreadsheet):
    """The cells alone, for a table. No style is loaded, so no font shows."""

    def sheets(self) -> Iterator[SheetRows]:
        elements = self._archive.stream("content.xml", _SHEET, _ROW)
        for element in elements:
            name = next(element.iterancestors(_SHEET), element).get(f"{TABLE}name", "")
            yield name, self._rows(element, elements)

    def _text(self, cell: Element, number: int, column: int) -> str:
        text, value = super()._text(cell, number, column), cell.get(f"{OFFICE}value")
        return NumberCell.of(text, float(value)) if value and not text.startswith(("#", "Err:")) else text

    def _add_extra(self, element: Element) -> None:
        """Comments and drawings are no cells."""
