"""PDF page rendering, for viewing and for OCR."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
import pypdfium2.raw as raw
from PIL import Image

from everkeep.documents.errors import DamagedDocumentError, check_page
from everkeep.documents.pdf.reader import open_pdf
from everkeep.documents.pdf.scan_detection import MAX_STAMP_CHARS, is_from_scanner, is_garbled
from everkeep.messages.message import Message

_POINTS_PER_INCH = 72
_MAX_LENGTHS = 6


def render_page(data: bytes, number: int, long_side: int) -> tuple[Image.Image, int]:
    """A page as a viewer shows it, with filled fields and comments, and the number of pages."""
    with _opened_at(data, number) as page:
        return page.render(scale=_scale(page, long_side)).to_pil().convert("RGB"), len(page.pdf)


def render_for_ocr(data: bytes, number: int, long_side: int, max_dpi: int) -> tuple[Image.Image, bool]:
    """A page in grey, without the text that has been read already, and whether it had much of that."""
    with _opened_at(data, number) as page:
        with closing(page.get_textpage()) as layer:
            text = layer.get_text_range()
            is_read = not (is_garbled(text) or is_from_scanner(layer))
        for item in page.get_objects(filter=[raw.FPDF_PAGEOBJ_TEXT]) if is_read else ():
            raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        width, height = page.get_size()
        # A till roll or a printed web page is read in tiles.
        long_side *= min(max(1, round(height / width / 3)), _MAX_LENGTHS)
        bitmap = page.render(scale=min(_scale(page, long_side), max_dpi / _POINTS_PER_INCH))
        return bitmap.to_pil().convert("L"), is_read and len(text) > MAX_STAMP_CHARS


@contextmanager
def _opened_at(data: bytes, number: int) -> Iterator[pdfium.PdfPage]:
    with open_pdf(data) as document:
        check_page(number, len(document))
        document.init_forms()
        try:
            with closing(document[number - 1]) as page:
                yield page
        except pdfium.PdfiumError as err:
            raise DamagedDocumentError(Message("documents.page_not_drawn", number=number)) from err


def _scale(page: pdfium.PdfPage, long_side: int) -> float:
    # The size is rounded up, so aim a hair below it.
    return float((long_side - 0.01) / max(page.get_size()))
