"""OpenDocument texts, spreadsheets, presentations and drawings."""

from collections.abc import Iterator

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.errors import PasswordProtectedError
from everkeep.documents.opendocument.objects import add_pictures, inline_equations, object_lines
from everkeep.documents.opendocument.spreadsheet import Spreadsheet, SpreadsheetValues
from everkeep.documents.opendocument.text import (
    DRAW,
    OFFICE,
    PRESENTATION,
    STYLE,
    TEXT,
    TextWalker,
)
from everkeep.documents.paragraphs import labelled
from everkeep.documents.sheets.rows import SheetRows
from everkeep.documents.xml import Element, local_name
from everkeep.documents.zip import Archive
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind


def read_odf(data: bytes) -> DocumentText:
    archive, builder, walker = _open(data), DocumentBuilder(), TextWalker()
    kind = archive.read("mimetype")
    if b".presentation" in kind:
        walker.bullet = ""  # Slides keep all their text in lists, whether it shows bullets or not.
    master_lines: dict[str, list[str]] = {"header": [], "footer": [], "layout": []}
    if "styles.xml" in archive:
        with builder.part(Message("documents.styles")):
            _read_master_pages(archive.xml("styles.xml"), walker, master_lines)
    if b".spreadsheet" in kind:
        Spreadsheet(archive, walker, builder).read()
    else:
        content = archive.xml("content.xml")
        walker.load_styles(content)
        inline_equations(archive, content)
        pages = content.findall(f"{OFFICE}body/*/{DRAW}page")
        for number, page in enumerate(pages, 1):
            builder.start(LocationKind.PAGE if b".graphics" in kind else LocationKind.SLIDE, number)
            builder.add(walker.lines(page))
            builder.add(object_lines(archive, page, walker))
            add_pictures(builder, archive, page)
            declared = content.iterfind("{*}body/*/{*}footer-decl") if number == 1 else ()
            builder.add(labelled("footer", (footer.text or "" for footer in declared)))
            builder.add(labelled("layout", dict.fromkeys(master_lines.pop("layout", ()))))
        if not pages:
            builder.add(labelled("header", dict.fromkeys(master_lines.pop("header"))))
            builder.add(line for body in content.iterfind(f"{OFFICE}body") for line in walker.lines(body))
            builder.add(object_lines(archive, content, walker))
            add_pictures(builder, archive, content)
    for label, lines in master_lines.items():
        builder.add(labelled(label, dict.fromkeys(lines)))
    return builder.finish()


def ods_sheets(data: bytes) -> Iterator[SheetRows]:
    return SpreadsheetValues(_open(data), TextWalker(), DocumentBuilder()).sheets()


def _open(data: bytes) -> Archive:
    archive = Archive(data)
    if "META-INF/manifest.xml" in archive and b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise PasswordProtectedError
    return archive


def _read_master_pages(styles: Element, walker: TextWalker, master_lines: dict[str, list[str]]) -> None:
    walker.load_styles(styles)
    # A sheet's headers and footers hold stale samples in place of these values.
    for field in styles.iter(f"{TEXT}sheet-name", f"{TEXT}title", f"{TEXT}date", f"{TEXT}time"):
        if field.text in ("???", "00:00:00") or field.get(f"{STYLE}data-style-name") == "N2":
            field.text = ""
    for part in styles.iterfind(f".//{STYLE}master-page/*"):
        kind = local_name(part).partition("-")[0]
        if kind in ("header", "footer"):
            if part.get(f"{STYLE}display") != "false":
                master_lines[kind] += (line for line in walker.lines(part) if any(map(str.isalnum, line)))
        elif str(part.tag).startswith(DRAW) and part.get(f"{PRESENTATION}class") in (None, "footer"):
            master_lines["layout"] += walker.lines(part)
