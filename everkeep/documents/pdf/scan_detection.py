"""Scan detection: which pages of a PDF need OCR."""

import re

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from everkeep.documents.ocr_inputs import DoubtfulText
from everkeep.documents.pdf.page_objects import matrix_of, objects_of

MAX_STAMP_CHARS = 200
"""A scan often carries a little real text: a page number, a stamp, the scanner app's name."""
# A signing service's footer is longer than a stamp. A letter on a background picture is longer still.
_SPARSE_CHARS = 1000
_FULL_PAGE_CHARS = 2000
_SCAN_COVERAGE = 0.1
# Letters that were turned into outlines are drawn one path each.
_OUTLINED_TEXT_OBJECTS = 20
_SAMPLE_CHARS = 400
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]{4,}")
_COMMON_LETTER = re.compile("[aeinorstà-ɏ]", re.IGNORECASE)
_OTHER_SCRIPT = re.compile("[Ͱ-᷿가-힣]")
_MIN_LETTERS = 40
# The common letters are over half of a text in Latin script, and a third of shuffled letters.
_MIN_COMMON_SHARE = 0.42


def is_garbled(text: str) -> bool:
    """A font with no character map, or a wrong one, shows letters and yields nonsense."""
    sample = text[:_SAMPLE_CHARS]
    if 2 * len(_UNMAPPED.findall(sample)) > len(sample):
        return True
    letters = "".join(_LATIN_WORD.findall(sample))
    if len(letters) < max(_MIN_LETTERS, len(sample) / 3):
        return False
    return len(_COMMON_LETTER.findall(letters)) < _MIN_COMMON_SHARE * len(letters)


def is_from_scanner(layer: pdfium.PdfTextPage) -> bool:
    """Scanners that do their own OCR lay invisible text over the picture. A few characters tell."""
    count = layer.count_chars()
    items = (raw.FPDFText_GetTextObject(layer, index) for index in range(0, count, count // 16 + 1))
    modes = [raw.FPDFTextObj_GetTextRenderMode(item) for item in items if item]
    return 2 * modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) > len(modes)


def doubtful_text(layer: pdfium.PdfTextPage, text: str, lines: int) -> DoubtfulText | None:
    """For a page that needs OCR: None if its own text is sound, as a stamp or a footer is."""
    if is_from_scanner(layer):
        return DoubtfulText(lines, is_from_scanner=True)
    return DoubtfulText(lines, is_from_scanner=False) if is_garbled(text) else None


def needs_ocr(page: pdfium.PdfPage, layer: pdfium.PdfTextPage, text: str, *, has_pictures: bool) -> bool:
    """`has_pictures` is false if the file has none, which spares a look at each object of a full page."""
    if is_garbled(text):
        return True
    if has_pictures and is_from_scanner(layer):
        # For Cyrillic, Arabic and the like, the scanner was set to the language, and we may not be.
        return 3 * len(_OTHER_SCRIPT.findall(text)) <= sum(map(str.isalpha, text))
    if len(text) > (_FULL_PAGE_CHARS if has_pictures else MAX_STAMP_CHARS):
        return False
    pictures = _pictures(page)
    if not text.strip():
        return bool(pictures) or sum(1 for _ in page.get_objects()) >= _OUTLINED_TEXT_OBJECTS
    width, height = page.get_size()
    share = min(sum(map(_area, pictures)) / max(width * height, 1), 1)
    if share < _SCAN_COVERAGE or len(text) <= MAX_STAMP_CHARS:
        return share >= _SCAN_COVERAGE
    on_pictures = len(layer.get_text_bounded(*max(pictures, key=_area).on_rect(0, 0, 1, 1)))
    return on_pictures <= share * _SPARSE_CHARS


def _pictures(page: pdfium.PdfPage) -> list[pdfium.PdfMatrix]:
    """A picture is a unit square, stretched by its own matrix and by those of the forms around it."""
    forms = objects_of(page, raw.FPDF_PAGEOBJ_IMAGE)
    return [matrix_of(picture).multiply(outer) for pictures, outer in forms for picture in pictures]


def _area(picture: pdfium.PdfMatrix) -> float:
    return float(abs(picture.a * picture.d - picture.b * picture.c))
