"""Annotations: comments, marked text and files that are pinned to a page."""

import ctypes
from collections.abc import Callable, Iterator

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.builder import collapse_spaces
from everkeep.documents.pdf.glyphs import Rectangle

_NOT_COMMENTS = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_WIDGET)
_MARKERS = {
    raw.FPDF_ANNOT_HIGHLIGHT: "Highlight",
    raw.FPDF_ANNOT_UNDERLINE: "Underline",
    raw.FPDF_ANNOT_SQUIGGLY: "Underline",
}


def pinned_files(page: pdfium.PdfPage) -> list[pdfium.PdfAttachment]:
    """The files behind a paper clip on the page, which the document's own list does not have."""
    files = filter(None, map(raw.FPDFAnnot_GetFileAttachment, _annotations(page)))
    return [pdfium.PdfAttachment(file, page.pdf) for file in files]


def struck_areas(page: pdfium.PdfPage) -> list[Rectangle]:
    return [
        area
        for annotation in _annotations(page)
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_STRIKEOUT
        for area in _areas(annotation)
    ]


def comments(page: pdfium.PdfPage, text_within: Callable[[list[Rectangle]], str]) -> Iterator[str]:
    """A highlight gives the text that it marks, and then its comment."""
    for annotation in _annotations(page):
        if (kind := raw.FPDFAnnot_GetSubtype(annotation)) in _NOT_COMMENTS:
            continue
        author = _string(annotation, b"T")
        by_author = f" by {author}" if author else ""
        marked = text_within(_areas(annotation)) if kind in _MARKERS else ""
        if marked:
            yield f"[{_MARKERS[kind]}{by_author}] {marked}"
        # Some viewers copy the marked text into the comment.
        if (words := _string(annotation, b"Contents")) and words != marked:
            yield f"[Comment{by_author}] {words}"


def _annotations(page: pdfium.PdfPage) -> Iterator[object]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _areas(annotation: object) -> list[Rectangle]:
    """One for each line that the annotation marks."""
    areas = []
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad := raw.FS_QUADPOINTSF())
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        areas.append((min(xs), max(ys), max(xs), min(ys)))
    raw.FPDFAnnot_GetRect(annotation, whole := raw.FS_RECTF())
    return areas or [(whole.left, whole.top, whole.right, whole.bottom)]


def _string(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return collapse_spaces(buffer.raw.decode("utf-16-le", "replace"))
