"""The words in a picture, by way of the Tesseract program."""

import os
import subprocess
from collections import defaultdict
from io import BytesIO
from statistics import fmean

from PIL import Image

from everkeep.documents.pdf_pages import render_page
from everkeep.documents.pictures import upright
from everkeep.errors import EverkeepError

_DPI = 300
_LONG_SIDE = 3508
"""Pixels: a sheet of A4 at that resolution."""
_SMALL_SIDE = 1500
_NOISE_CONFIDENCE = 35
_GOOD_CONFIDENCE = 70
_FEW_WORDS = 40

_Line = list[tuple[str, float]]


class OcrError(EverkeepError):
    def __init__(self, complaint: bytes) -> None:
        lines = complaint.decode(errors="replace").strip().splitlines() or ["it was stopped"]
        super().__init__(f"Tesseract failed: {lines[-1][:200]}")


def recognise_pdf_page(data: bytes, page: int, languages: str) -> str:
    return _recognise(render_page(data, page, _LONG_SIDE, _DPI)[0].convert("L"), languages)


def recognise_picture(data: bytes, page: int, languages: str) -> str:
    picture = upright(data, _LONG_SIDE, page).convert("L")
    if max(picture.size) <= _SMALL_SIDE:
        # Screenshots have letters too small for Tesseract.
        picture = picture.resize((picture.width * 2, picture.height * 2), Image.Resampling.BICUBIC)
    return _recognise(picture, languages)


def _recognise(picture: Image.Image, languages: str) -> str:
    """The lines of text, whichever way up the picture is."""
    lines = _tesseract(picture, languages)
    confidences = [confidence for line in lines for _, confidence in line]
    if 0 < len(confidences) < _FEW_WORDS and fmean(confidences) < _GOOD_CONFIDENCE:
        # Tesseract finds the right way up only when there is enough text.
        turned = (_tesseract(picture.rotate(angle, expand=True), languages) for angle in (180, 90, 270))
        lines = max((lines, *turned), key=_sure_letters)
    return "\n".join(
        " ".join(word for word, _ in line)
        for line in lines
        if max(confidence for _, confidence in line) >= _NOISE_CONFIDENCE
    )


def _sure_letters(lines: list[_Line]) -> int:
    return sum(len(word) for line in lines for word, confidence in line if confidence >= _GOOD_CONFIDENCE)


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
        raise OcrError(done.stderr)
    lines: dict[tuple[str, ...], _Line] = defaultdict(list)
    for row in done.stdout.decode(errors="replace").split("\n")[1:]:
        if len(cells := row.split("\t")) == 12 and cells[11].strip():
            lines[tuple(cells[2:5])].append((cells[11].strip(), float(cells[10])))
    return list(lines.values())
