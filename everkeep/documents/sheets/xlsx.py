"""xlsx reader: the cells of every sheet, then its comments, text boxes, charts, headers and footers."""

from collections.abc import Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.office.drawings import alt_text, choose_alternatives, graphic_lines, paragraphs
from everkeep.documents.office.embedded import add_linked_pictures, attach_objects
from everkeep.documents.office.ooxml import Package, R
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.rows import SheetRows, add_rows
from everkeep.documents.sheets.styles import Styles
from everkeep.documents.sheets.xlsx_cells import SheetCells, cell_text, font_of, shared_strings
from everkeep.documents.xml import Element, local_name
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind


def read_xlsx(data: bytes) -> DocumentText:
    package, builder = Package(data), DocumentBuilder()
    main = package.main_part()
    workbook = package.xml(main)
    styles = Styles(from_1904=_is_from_1904(workbook))
    for part in package.related(main, "styles"):
        with builder.part(Message("documents.number_formats")):
            _read_styles(package.xml(part), styles)
    strings = _strings_of(package, main)
    parts: list[str] = []
    for number, sheet in enumerate(workbook.iterfind("{*}sheets/{*}sheet"), 1):
        name = cell_text(sheet.get("name", ""))
        builder.start(LocationKind.SHEET, number, name, hidden=sheet.get("state", "visible") != "visible")
        if not sheet.get(f"{R}id"):
            continue  # A macro module.
        with builder.part(Message("documents.sheet", name=name)):
            parts.append(part := package.links(main)[sheet.get(f"{R}id", "")].part)
            cells = SheetCells(strings, styles)
            add_rows(builder, cells.rows(package.chunks(part)))
            builder.add(_comments(package, main, part))
            add_drawings(package, part, builder)
            builder.add(dict.fromkeys(cells.headers_and_footers))
    attach_objects(builder, package, parts)
    return builder.finish()


def xlsx_sheets(data: bytes) -> Iterator[SheetRows]:
    package = Package(data)
    main = package.main_part()
    workbook = package.xml(main)
    styles, strings = Styles(for_table=True, from_1904=_is_from_1904(workbook)), _strings_of(package, main)
    for part in package.related(main, "styles"):
        _read_styles(package.xml(part), styles)
    for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
        if link := sheet.get(f"{R}id"):
            chunks = package.chunks(package.links(main)[link].part)
            yield cell_text(sheet.get("name", "")), SheetCells(strings, styles).rows(chunks)


def _is_from_1904(workbook: Element) -> bool:
    return any(element.get("date1904") in ("1", "true") for element in workbook.iter("{*}workbookPr"))


def _strings_of(package: Package, main: str) -> list[str]:
    tables = [part for part in package.related(main, "sharedStrings") if part in package]
    return shared_strings(package.chunks(tables[0])) if tables else []


def _read_styles(root: Element, styles: Styles) -> None:
    for entry in root.iterfind("{*}numFmts/{*}numFmt"):
        styles.codes[int(entry.get("numFmtId", 0))] = entry.get("formatCode", "")
    styles.cell_formats += (int(style.get("numFmtId", 0)) for style in root.iterfind("{*}cellXfs/{*}xf"))
    styles.cell_fonts += (int(style.get("fontId", 0)) for style in root.iterfind("{*}cellXfs/{*}xf"))
    for font in root.iterfind("{*}fonts/{*}font"):
        styles.fonts.append(font_of({local_name(setting): dict(setting.items()) for setting in font}))


def add_drawings(package: Package, sheet: str, builder: DocumentBuilder) -> None:
    for part in package.related(sheet, "drawing"):
        with builder.part(Message("documents.drawing", name=part)):
            drawing = choose_alternatives(package.xml(part))
            builder.add(labelled("text box", paragraphs(drawing)))
            builder.add(line for properties in drawing.iter("{*}cNvPr") for line in alt_text(properties))
            for link in package.links(part).values():
                builder.add(graphic_lines(package, link, builder))
            add_linked_pictures(builder, package, part)


def _comments(package: Package, main: str, sheet: str) -> Iterator[str]:
    threaded: set[str] = set()
    for part in package.related(sheet, "threadedComment"):
        people = {
            person.get("id"): person.get("displayName")
            for listing in package.related(main, "person")
            for person in package.xml(listing)
        }
        for comment in package.xml(part).iterfind("{*}threadedComment"):
            threaded.add(cell := comment.get("ref", ""))
            label = comment_label(people.get(comment.get("personId")), cell)
            yield from labelled(label, [comment.findtext("{*}text") or ""])
    for part in package.related(sheet, "comments"):
        root = package.xml(part)
        authors = {str(index): author.text for index, author in enumerate(root.iter("{*}author"))}
        for comment in root.iter("{*}comment"):
            # Each thread is stored a second time, as a note for older versions of Excel.
            if (cell := comment.get("ref", "")) not in threaded:
                text = "".join(run.text or "" for run in comment.iter("{*}t")).replace("_x000D_", "")
                yield from labelled(comment_label(authors.get(comment.get("authorId", "")), cell), [text])
