"""Excel 2003's XML workbooks, which web applications still export under the name .xls."""

from collections.abc import Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.formatting import HTML_TAGS, PLAIN, Font, is_red, render_runs
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.cell_fonts import in_font, number_in_font
from everkeep.documents.sheets.number_formats import NumberFormat, exact_format, iso_moment, number_format
from everkeep.documents.sheets.rows import Row, SheetRows, add_rows, cell_name
from everkeep.documents.xml import Element, chunks_of, local_name, release, stream_xml
from everkeep.text.document import DocumentText, LocationKind

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_STYLE, _SHEET, _ROW = f"{_SS}Style", f"{_SS}Worksheet", f"{_SS}Row"
_NAMED_FORMATS = {
    "General Number": "General",
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Currency": "#,##0.00",
    "Euro Currency": "€#,##0.00",
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    "Short Date": "yyyy-mm-dd",
}


def read_spreadsheetml(data: bytes) -> DocumentText:
    workbook, builder = _XmlWorkbook(for_table=False), DocumentBuilder()
    for number, (name, rows) in enumerate(workbook.sheets(data), 1):
        builder.start(LocationKind.SHEET, number, name)
        add_rows(builder, rows)
        builder.add(workbook.comments)
    return builder.finish()


def spreadsheetml_sheets(data: bytes) -> Iterator[SheetRows]:
    return _XmlWorkbook(for_table=True).sheets(data)


class _XmlWorkbook:
    """Streams the rows. `for_table` leaves out the fonts, and has numbers keep their value."""

    def __init__(self, *, for_table: bool) -> None:
        self._for_table = for_table
        self._codes: dict[str | None, str] = {}
        self._fonts: dict[str | None, Font] = {}
        self.comments: list[str] = []
        """Of the sheet whose rows were read last."""

    def sheets(self, data: bytes) -> Iterator[SheetRows]:
        elements = stream_xml(chunks_of(data), _STYLE, _SHEET, _ROW)
        for element in elements:
            if element.tag == _STYLE:
                self._add_style(element)
            else:
                self.comments = []
                sheet = next(element.iterancestors(_SHEET), element)
                yield sheet.get(f"{_SS}Name", ""), self._rows(element, elements)

    def _add_style(self, style: Element) -> None:
        name = style.get(f"{_SS}ID")
        for rule in style.iterfind(f"{_SS}NumberFormat"):
            code = rule.get(f"{_SS}Format", "General")
            self._codes[name] = _NAMED_FORMATS.get(code, code)
        if not self._for_table and (font := style.find(f"{_SS}Font")) is not None:
            is_struck = font.get(f"{_SS}StrikeThrough") == "1"
            self._fonts[name] = Font(is_struck, is_red=is_red(font.get(f"{_SS}Color")))

    def _rows(self, row: Element, following: Iterator[Element]) -> Iterator[Row]:
        number = 0
        while row.tag == _ROW:
            number = int(row.get(f"{_SS}Index", number + 1))
            yield number, self._cells(row, number)
            number += int(row.get(f"{_SS}Span", 0))
            release(row)
            row = next(following)

    def _cells(self, row: Element, number: int) -> dict[int, str]:
        compiled = exact_format if self._for_table else number_format
        cells, column = {}, -1
        for cell in row.iterchildren(f"{_SS}Cell"):
            column = int(cell.get(f"{_SS}Index", column + 2)) - 1
            style = cell.get(f"{_SS}StyleID")
            shown_as, font = compiled(self._codes.get(style, "General")), self._fonts.get(style, PLAIN)
            for value in cell.iterchildren(f"{_SS}Data"):
                if text := _cell_text(value, shown_as, font):
                    cells[column] = text
            for comment in cell.iterchildren(f"{_SS}Comment"):
                label = comment_label(comment.get(f"{_SS}Author"), cell_name(number - 1, column))
                self.comments += labelled(label, ["".join(comment.itertext())])
            column += int(cell.get(f"{_SS}MergeAcross", 0))
        return cells


def _cell_text(value: Element, shown_as: NumberFormat, font: Font) -> str:
    text, kind = "".join(value.itertext()).strip(), value.get(f"{_SS}Type")
    if kind == "DateTime":
        return in_font(iso_moment(text).removeprefix("1899-12-31 "), font)
    if kind == "Boolean":
        return "TRUE" if text == "1" else "FALSE"
    if kind == "Number":
        return number_in_font(shown_as.of_text(text), font)
    return render_runs(_runs(value, font)).strip()


def _runs(element: Element, font: Font) -> Iterator[tuple[str, Font]]:
    """Formatting within a cell is written in HTML's tags."""
    yield element.text or "", font
    for child in element:
        yield from _runs(child, font._replace(**HTML_TAGS.get(local_name(child).lower(), {})))
        yield child.tail or "", font
