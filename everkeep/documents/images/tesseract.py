"""OCR with the Tesseract program."""

import os
import subprocess
from collections import defaultdict
from io import BytesIO
from statistics import fmean, median
from typing import NamedTuple

from PIL import Image

from everkeep.documents.images.pictures import is_worth_ocr, may_hold_writing, shows_writing, upright
from everkeep.documents.ocr_inputs import Scan
from everkeep.documents.pdf.page_images import render_unread
from everkeep.documents.table_rows import in_rows
from everkeep.errors import EverkeepError

_DPI = 300
_LONG_SIDE = 3508
"""Pixels: a sheet of A4 at that resolution."""
_SMALL_SIDE = 1500
_NOISE_CONFIDENCE = 35
_GOOD_CONFIDENCE = 70
_FEW_WORDS = 40


class _Word(NamedTuple):
    text: str
    confidence: float
    middle: complex
    height: int


_Line = list[_Word]


def recognise_scan(scan: Scan, languages: str) -> str:
    """An attached PDF's page, or a picture inside a document, which has not been checked for text yet."""
    if not may_hold_writing(scan.data):
        return recognise_pdf_page(*scan, languages)
    return recognise_picture(*scan, languages) if is_worth_ocr(scan.data) else ""


def recognise_pdf_page(data: bytes, page: int, languages: str) -> str:
    picture, has_text = render_unread(data, page, _LONG_SIDE, _DPI)
    # Beside real text, a picture is more often a photo than a scan.
    return "" if has_text and not shows_writing(picture) else _recognise(picture, languages)


def recognise_picture(data: bytes, page: int, languages: str) -> str:
    picture = upright(data, _LONG_SIDE, page).convert("L")
    if max(picture.size) <= _SMALL_SIDE:
        # Screenshots have letters too small for Tesseract.
        picture = picture.resize((picture.width * 2, picture.height * 2), Image.Resampling.BICUBIC)
    return _recognise(picture, languages)


def _recognise(picture: Image.Image, languages: str) -> str:
    """The lines of text, whichever way up the picture is."""
    lines = _tesseract(picture, languages)
    # Tesseract finds the right way up only when there is enough text.
    for angle in (180, 90, 270):
        confidences = [word.confidence for line in lines for word in line]
        if not 0 < len(confidences) < _FEW_WORDS or fmean(confidences) >= _GOOD_CONFIDENCE:
            break
        lines = max(lines, _tesseract(picture.rotate(angle, expand=True), languages), key=_confident_letters)
    lines = [line for line in lines if max(word.confidence for word in line) >= _NOISE_CONFIDENCE]
    return "\n".join(filter(None, _rows(lines))) if lines else ""


def _confident_letters(lines: list[_Line]) -> int:
    return sum(len(word.text) for line in lines for word in line if word.confidence >= _GOOD_CONFIDENCE)


def _rows(lines: list[_Line]) -> list[str]:
    """Tesseract reads a statement's amounts as a column of their own. The page may be askew or turned."""
    direction = sum(line[-1].middle - line[0].middle for line in lines) or 1
    starts = [line[0].middle * abs(direction) / direction for line in lines]
    texts = [" ".join(word.text for word in line) for line in lines]
    height = median(word.height for line in lines for word in line)
    return in_rows(texts, lambda at: (starts[at].imag, starts[at].real), 0.7 * height)


def _tesseract(picture: Image.Image, languages: str) -> list[_Line]:
    picture.save(encoded := BytesIO(), "PPM")
    # A threshold for each neighbourhood (Sauvola's) keeps the words that lie in a photo's shadow.
    options = ("--psm", "1", "--dpi", str(_DPI), "-c", "thresholding_method=2", "-c", "tessedit_create_tsv=1")
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", languages, *options],
        input=encoded.getvalue(),
        capture_output=True,
        env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        check=False,
    )
    if done.returncode:
        if complaints := done.stderr.decode(errors="replace").strip().splitlines():
            raise EverkeepError("documents.ocr_failed", detail=complaints[-1][:200])
        raise EverkeepError("documents.ocr_stopped")
    lines: dict[tuple[str, ...], _Line] = defaultdict(list)
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        if len(cells := row.split("\t")) == 12 and cells[11].strip():
            left, top, width, height = map(int, cells[6:10])
            middle = complex(left + width / 2, top + height / 2)
            word = _Word(cells[11].strip(), float(cells[10]), middle, min(width, height))
            lines[tuple(cells[2:5])].append(word)
    return list(lines.values())
