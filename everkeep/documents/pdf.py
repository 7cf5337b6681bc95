"""PDF: the text of each page, with its comments, form fields and bookmarks; then the embedded files."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.attachments import attach
from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError
from everkeep.documents.pdf_rows import in_rows
from everkeep.documents.transcript import Transcript, one_line
from everkeep.text.places import PlacedText

# A scan often carries a little real text: a page number, a stamp, the scanner app's name.
_STAMP_CHARS = 200
_SCAN_COVERAGE = 0.25
# Letters that were turned into outlines are drawn one path each.
_OUTLINED_TEXT_OBJECTS = 20
# This stands where PDFium joined a word that was hyphenated at the end of a line.
_JOINT = "\ufffe"
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)


@contextmanager
def open_pdf(data: bytes) -> Iterator[pdfium.PdfDocument]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as err:
        if err.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise PasswordProtectedError from err
        raise DamagedDocumentError("its pages cannot be found") from err
    with closing(document):
        yield document


def read_pdf(data: bytes) -> PlacedText:
    transcript = Transcript()
    image_pages: list[int] = []
    pages: list[list[str]] = []
    with open_pdf(data) as document:
        for number in range(1, len(document) + 1):
            try:
                lines, is_image = _read_page(document, number)
            except pdfium.PdfiumError:
                lines, is_image = [], False
                transcript.omit(f"Page {number} is damaged and was not read.")
            pages.append(lines)
            if is_image:
                image_pages.append(number)
        if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
            transcript.omit("This is a dynamic (XFA) form. Print it to PDF to have all of its content read.")
        if document.get_formtype() != raw.FORMTYPE_NONE:
            with transcript.part("The form"):
                _add_fields(data, pages)
        with transcript.part("The list of bookmarks"):
            _add_bookmarks(document, pages)
        for number, lines in enumerate(pages, 1):
            transcript.start(f"page {number}", f"p.{number}")
            transcript.add(lines)
        for embedded in map(document.get_attachment, range(document.count_attachments())):
            attach(transcript, embedded.get_name(), partial(_content, embedded))
    text = transcript.finish()
    numbered = (replace(place, page=number) for number, place in enumerate(text.places[: len(pages)], 1))
    return replace(text, places=(*numbered, *text.places[len(pages) :]), image_pages=tuple(image_pages))


def _content(embedded: pdfium.PdfAttachment) -> bytes:
    return bytes(embedded.get_data())


def _read_page(document: pdfium.PdfDocument, number: int) -> tuple[list[str], bool]:
    """The page's lines, and whether its words are only to be had by looking at it."""
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        # A font without a character map shows letters and yields nonsense.
        is_garbled = 2 * len(_UNMAPPED.findall(text, 0, 400)) > min(len(text), 400)
        lines = [*_lines(in_rows(layer, text)), *_comments(page)]
        return lines, is_garbled or _is_scan(page, text)


def _lines(text: str) -> list[str]:
    text = text.replace(_JOINT, "").replace("\r", "\n")
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        text = unicodedata.normalize("NFC", text)
    return list(filter(None, map(one_line, text.split("\n"))))


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    if len(text) > _STAMP_CHARS:
        return False
    covered, drawn = 0.0, 0
    for item in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]):
        drawn += 1
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            covered += _area(item)
    if not text.strip():
        return covered > 0 or drawn >= _OUTLINED_TEXT_OBJECTS
    width, height = page.get_size()
    return bool(covered >= _SCAN_COVERAGE * width * height)


def _area(picture: pdfium.PdfObject) -> float:
    """A picture is a unit square, stretched by its own matrix and by those of the forms around it."""
    area = 1.0
    while picture is not None:
        matrix = picture.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        picture = picture.container
    return area


def _comments(page: pdfium.PdfPage) -> Iterator[str]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        is_comment = raw.FPDFAnnot_GetSubtype(annotation) not in _NOT_COMMENTS
        if is_comment and (words := one_line(_string(annotation, b"Contents"))):
            author = one_line(_string(annotation, b"T"))
            yield f"[Comment by {author}] {words}" if author else f"[Comment] {words}"
        raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace")


def _add_fields(data: bytes, pages: list[list[str]]) -> None:
    from everkeep.documents.pdf_fields import filled_fields

    for index, name, value in filled_fields(data):
        pages[index].append(one_line(f"[Field] {name}: {value}"))


def _add_bookmarks(document: pdfium.PdfDocument, pages: list[list[str]]) -> None:
    letters = cache(lambda index: _letters("".join(pages[index])))
    for bookmark in document.get_toc():
        title, target = bookmark.get_title(), bookmark.get_dest()
        index = min((target and target.get_index()) or 0, len(pages) - 1)
        # Most bookmarks repeat a heading of their page, which would then be found twice.
        if _letters(title) not in letters(index):
            pages[index].append(one_line(f"[Bookmark] {title}"))


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
