"""Scans as grey pictures, ready for an OCR engine. None stands for a picture without writing."""

from PIL import Image

from everkeep.documents.images.pictures import decode_for_reading, is_worth_ocr, may_hold_text
from everkeep.documents.images.text_detection import shows_text
from everkeep.documents.ocr_inputs import Scan

_DPI = 300
_LONG_SIDE = 3508
"""Pixels: a sheet of A4 at that resolution."""


def picture_of_part(scan: Scan) -> Image.Image | None:
    """An attached PDF's page, or a picture inside a document, which has not been checked for text yet."""
    if not may_hold_text(scan.data):
        return picture_of_page(scan.data, scan.page)
    return picture_of_image(scan.data, scan.page) if is_worth_ocr(scan.data) else None


def picture_of_page(data: bytes, page: int) -> Image.Image | None:
    from everkeep.documents.pdf.page_images import render_for_ocr

    picture, has_text = render_for_ocr(data, page, _LONG_SIDE, _DPI)
    # Beside real text, a picture is more often a photo than a scan.
    return None if has_text and not shows_text(picture) else picture


def picture_of_image(data: bytes, page: int) -> Image.Image:
    return decode_for_reading(data, _LONG_SIDE, page).convert("L")
