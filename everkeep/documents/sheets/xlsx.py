"""xlsx reader: the cells of every sheet, then its comments, text boxes, charts, headers and footers."""

from collections.abc import Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.office.drawings import alt_text, choose_alternatives, graphic_lines, paragraphs
from everkeep.documents.office.embedded import add_linked_pictures, attach_objects
from everkeep.documents.office.ooxml import Package, R
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.number_formats import Styles
from everkeep.documents.sheets.rows import add_rows, start_sheet
from everkeep.documents.sheets.xlsx_cells import Cells, plain, shared_strings
from everkeep.documents.zip import Element
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText


def read_xlsx(data: bytes) -> DocumentText:
    package, builder = Package(data), DocumentBuilder()
    main = package.main_part()
    workbook = package.xml(main)
    styles = Styles(from_1904=any(e.get("date1904") in ("1", "true") for e in workbook.iter("{*}workbookPr")))
    for part in package.related(main, "styles"):
        with builder.part(Message("documents.number_formats")):
            _read_styles(package.xml(part), styles)
    tables = [part for part in package.related(main, "sharedStrings") if part in package]
    strings = shared_strings(package.chunks(tables[0])) if tables else []
    parts: list[str] = []
    for number, sheet in enumerate(workbook.iterfind("{*}sheets/{*}sheet"), 1):
        name = plain(sheet.get("name", ""))
        start_sheet(builder, number, name, hidden=sheet.get("state", "visible") != "visible")
        if not sheet.get(f"{R}id"):
            continue  # A macro module.
        with builder.part(Message("documents.sheet", name=name)):
            parts.append(part := package.links(main)[sheet.get(f"{R}id", "")].part)
            cells = Cells(strings, styles.format_of)
            add_rows(builder, cells.rows(package.chunks(part)))
            builder.add(_comments(package, main, part))
            add_drawings(package, part, builder)
            builder.add(dict.fromkeys(cells.headers_and_footers))
    attach_objects(builder, package, parts)
    return builder.finish()


def _read_styles(root: Element, styles: Styles) -> None:
    for entry in root.iterfind("{*}numFmts/{*}numFmt"):
        styles.codes[int(entry.get("numFmtId", 0))] = entry.get("formatCode", "")
    styles.cell_formats += (int(style.get("numFmtId", 0)) for style in root.iterfind("{*}cellXfs/{*}xf"))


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
