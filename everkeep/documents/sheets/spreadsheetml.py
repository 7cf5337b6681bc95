"""Excel 2003's XML workbooks, which web applications still export under the name .xls."""

from collections.abc import Callable, Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.formatting import HTML_TAGS, PLAIN, Font, is_red, render_runs
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.cell_fonts import in_font, number_in_font
from everkeep.documents.sheets.number_formats import NumberFormat, exact_format, iso_moment, number_format
from everkeep.documents.sheets.rows import Row, SheetRows, add_rows, cell_name
from everkeep.documents.xml import Element, local_name, parse_xml
from everkeep.text.document import DocumentText, LocationKind

_FormatOfStyle = Callable[[str | None], NumberFormat]

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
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
    root, builder = parse_xml(data), DocumentBuilder()
    format_of = _formats(root, number_format)
    fonts = {
        style.get(f"{_SS}ID"): Font(
            font.get(f"{_SS}StrikeThrough") == "1", 0, is_red(font.get(f"{_SS}Color"))
        )
        for style in root.iter(f"{_SS}Style")
        for font in style.iterfind(f"{_SS}Font")
    }
    for number, sheet in enumerate(root.iter(f"{_SS}Worksheet"), 1):
        builder.start(LocationKind.SHEET, number, sheet.get(f"{_SS}Name", ""))
        comments: list[str] = []
        add_rows(builder, _rows(sheet, format_of, fonts, comments))
        builder.add(comments)
    return builder.finish()


def spreadsheetml_sheets(data: bytes) -> Iterator[SheetRows]:
    root = parse_xml(data)
    format_of = _formats(root, exact_format)
    for sheet in root.iter(f"{_SS}Worksheet"):
        yield sheet.get(f"{_SS}Name", ""), list(_rows(sheet, format_of, {}, []))


def _formats(root: Element, compiled: Callable[[str], NumberFormat]) -> _FormatOfStyle:
    codes = {
        style.get(f"{_SS}ID"): _NAMED_FORMATS.get(code := rule.get(f"{_SS}Format", "General"), code)
        for style in root.iter(f"{_SS}Style")
        for rule in style.iterfind(f"{_SS}NumberFormat")
    }
    return lambda style: compiled(codes.get(style, "General"))


def _rows(
    sheet: Element, format_of: _FormatOfStyle, fonts: dict[str | None, Font], comments: list[str]
) -> Iterator[Row]:
    number = 0
    for row in sheet.iter(f"{_SS}Row"):
        number, column = int(row.get(f"{_SS}Index", number + 1)), -1
        cells: dict[int, str] = {}
        for cell in row.iterfind(f"{_SS}Cell"):
            column = int(cell.get(f"{_SS}Index", column + 2)) - 1
            style = cell.get(f"{_SS}StyleID")
            for value in cell.iterfind(f"{_SS}Data"):
                if text := _cell_text(value, format_of(style), fonts.get(style, PLAIN)):
                    cells[column] = text
            for comment in cell.iterfind(f"{_SS}Comment"):
                label = comment_label(comment.get(f"{_SS}Author"), cell_name(number - 1, column))
                comments += labelled(label, ["".join(comment.itertext())])
            column += int(cell.get(f"{_SS}MergeAcross", 0))
        yield number, cells
        number += int(row.get(f"{_SS}Span", 0))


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
