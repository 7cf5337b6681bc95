"""PDF: the text of each page, with its comments, form fields and bookmarks; then the embedded files."""

import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from itertools import chain

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.attachments import attach
from everkeep.documents.builder import DocumentBuilder, collapse_spaces
from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError
from everkeep.documents.layout import EarlierTables
from everkeep.documents.ocr_inputs import Scan
from everkeep.documents.pdf.annotations import pinned_files
from everkeep.documents.pdf.glyphs import HYPHEN_BREAK
from everkeep.documents.pdf.hyphens import dehyphenator
from everkeep.documents.pdf.page_text import page_lines
from everkeep.documents.pdf.scan_detection import doubtful_text, is_from_scanner, needs_ocr
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

# Web servers append a page of their own to some downloads.
_TAIL_BYTES = 64 * 1024


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as err:
        if err.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise PasswordProtectedError from err
        raise DamagedDocumentError(Message("documents.no_pages")) from err
    with closing(document):
        yield document


def read_pdf(data: bytes) -> DocumentText:
    builder = DocumentBuilder()
    scans: dict[int, Scan] = {}
    has_pictures = b"/Image" in data
    pages: list[list[str]] = []
    pinned: list[pdfium.PdfAttachment] = []
    tables = EarlierTables()
    with open_pdf(data) as document:
        for number in range(1, len(document) + 1):
            try:
                with closing(document[number - 1]) as page:
                    lines, scan = _read_page(page, Scan(data, number), tables, has_pictures=has_pictures)
                    pinned += pinned_files(page)
            except pdfium.PdfiumError:
                lines, scan = [], None
                builder.omit(Message("documents.page_damaged", number=number))
            pages.append(lines)
            if scan:
                scans[number] = scan
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            builder.omit(Message("documents.xfa_form"))
        if document.get_formtype() != raw.FORMTYPE_NONE:
            with builder.part(Message("documents.form")):
                _add_fields(data, pages)
        with builder.part(Message("documents.bookmarks")):
            _add_bookmarks(document, pages)
        dehyphenate = dehyphenator(chain.from_iterable(pages))
        for number, lines in enumerate(pages, 1):
            builder.start(LocationKind.PAGE, number, scan=scans.get(number))
            builder.add(map(dehyphenate, lines))
        for embedded in (*map(document.get_attachment, range(document.count_attachments())), *pinned):
            attach(builder, embedded.get_name(), partial(_content, embedded))
    if b"%%EOF" not in data.rstrip(b"\0")[-_TAIL_BYTES:]:
        builder.omit(Message("documents.pdf_truncated"))
    text = builder.finish()
    numbered = (
        replace(location, page=number) for number, location in enumerate(text.locations[: len(pages)], 1)
    )
    return replace(text, locations=(*numbered, *text.locations[len(pages) :]))


def _content(embedded: pdfium.PdfAttachment) -> bytes:
    return bytes(embedded.get_data())


def _read_page(
    page: pdfium.PdfPage, scan: Scan, tables: EarlierTables, *, has_pictures: bool
) -> tuple[list[str], Scan | None]:
    """The page's lines, and its `scan` if it has words that only OCR can read."""
    with closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        if has_pictures and is_from_scanner(layer):
            tables.start_scan()
        lines, comments = page_lines(page, layer, tables)
        if not needs_ocr(page, layer, text, has_pictures=has_pictures):
            return lines + comments, None
        return lines + comments, scan._replace(doubtful=doubtful_text(layer, text, len(lines)))


def _add_fields(data: bytes, pages: list[list[str]]) -> None:
    from everkeep.documents.pdf.forms import filled_fields

    for index, name, value in filled_fields(data):
        pages[index].append(collapse_spaces(f"[Field] {name}: {value}"))


def _add_bookmarks(document: pdfium.PdfDocument, pages: list[list[str]]) -> None:
    letters = cache(lambda index: _letters("".join(pages[index])))
    for bookmark in document.get_toc():
        title, target = bookmark.get_title(), bookmark.get_dest()
        index = min((target and target.get_index()) or 0, len(pages) - 1)
        # Most bookmarks repeat a heading of their page, which would then be found twice.
        if _letters(title) not in letters(index):
            pages[index].append(collapse_spaces(f"[Bookmark] {title}"))


def _letters(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace(HYPHEN_BREAK, "").split())
