"""PDF: the text of each page, with its comments, form fields and bookmarks."""

import ctypes
import re
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError
from everkeep.text.places import Place, PlacedText

# A scan often carries a little real text: a page number, a stamp, the scanner app's name.
_STAMP_CHARS = 200
_SCAN_COVERAGE = 0.25
# Letters that were turned into outlines are drawn one path each.
_OUTLINED_TEXT_OBJECTS = 20
# U+FFFE stands where PDFium joined a word that was hyphenated at the end of a line.
_INVISIBLE = re.compile("[\ufffe\xad\0-\x08\x0b-\x1f]")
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
    omissions: list[str] = []
    image_pages: list[int] = []
    pages: list[list[str]] = []
    with open_pdf(data) as document:
        for number in range(1, len(document) + 1):
            try:
                page_lines, is_image = _read_page(document, number)
            except pdfium.PdfiumError:
                page_lines, is_image = [], False
                omissions.append(f"Page {number} is damaged and was not read.")
            pages.append(page_lines)
            if is_image:
                image_pages.append(number)
        omissions += _add_structure(data, document, pages)
    lines: list[str] = []
    places = []
    for number, page_lines in enumerate(pages, 1):
        places.append(Place(len(lines) + 1, f"page {number}", f"p.{number}", page=number))
        lines += page_lines
    return PlacedText(
        "\n".join(lines), places=tuple(places), omissions=tuple(omissions), image_pages=tuple(image_pages)
    )


def _read_page(document: pdfium.PdfDocument, number: int) -> tuple[list[str], bool]:
    """The page's lines, and whether its words are only to be had by looking at it."""
    with closing(document[number - 1]) as page, closing(page.get_textpage()) as layer:
        text = layer.get_text_range()
        # A font without a character map shows letters and yields nonsense.
        is_garbled = 2 * len(_UNMAPPED.findall(text, 0, 400)) > min(len(text), 400)
        return [*([] if is_garbled else _lines(text)), *_comments(page)], is_garbled or _is_scan(page, text)


def _lines(text: str) -> list[str]:
    text = _INVISIBLE.sub("", text.replace("\r", "\n"))
    if not text.isascii():
        text = _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), text)
        text = unicodedata.normalize("NFC", text)
    return [stripped for line in text.split("\n") if (stripped := line.strip())]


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
        if is_comment and (words := " ".join(_lines(_string(annotation, b"Contents")))):
            author = " ".join(_lines(_string(annotation, b"T")))
            yield f"[Comment by {author}] {words}" if author else f"[Comment] {words}"
        raw.FPDFPage_CloseAnnot(annotation)


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "replace")


def _add_structure(data: bytes, document: pdfium.PdfDocument, pages: list[list[str]]) -> list[str]:
    """Add form fields and bookmarks to their pages, and say what stays unread."""
    omissions = [
        f"The embedded file {document.get_attachment(index).get_name()} was not read."
        for index in range(document.count_attachments())
    ]
    form = document.get_formtype()
    if form == raw.FORMTYPE_XFA_FULL:
        omissions.append("This is a dynamic (XFA) form. Print it to PDF to have all of its content read.")
    if form == raw.FORMTYPE_NONE and not raw.FPDFBookmark_GetFirstChild(document, None):
        return omissions
    from everkeep.documents.pdf_structure import Structure

    try:
        structure = Structure(data)
        for index, name, value in structure.fields():
            pages[index].append(" ".join(_lines(f"[Field] {name}: {value}")))
        for index, title in structure.bookmarks():
            # Most bookmarks repeat a heading of their page, which would then be found twice.
            if _letters(title := " ".join(_lines(title))) not in _letters("".join(pages[index])):
                pages[index].append(f"[Bookmark] {title}")
    except Exception:  # noqa: BLE001 - pdfminer trips over files that PDFium repairs, in many ways
        omissions.append("The form fields or bookmarks are damaged, and some may be missing.")
    return omissions


def _letters(text: str) -> str:
    return "".join(text.casefold().split())
