"""OCR with the Tesseract program."""

import csv
import subprocess
from io import BytesIO
from statistics import fmean
from unicodedata import bidirectional

from PIL import Image, ImageOps

from everkeep.documents.images.boxes import TextBox
from everkeep.documents.images.homoglyphs import repair_homoglyphs
from everkeep.documents.images.preprocessing import deskewed, without_background
from everkeep.documents.images.tiles import tile_spans
from everkeep.errors import EverkeepError

_DPI = 300
_SMALL_SIDE = 1500
_NOISE_CONFIDENCE = 0.35
_GOOD_CONFIDENCE = 0.7
_FEW_WORDS = 40
_LINE_LEVEL = "4"
_AUTOMATIC, _ONE_BLOCK = "1", "6"
"""Page segmentation modes. The first finds the way up, but may overlook a column of prices."""

_Row = dict[str, str]


class Recognition:
    """One run of Tesseract over a picture."""

    def __init__(self, picture: Image.Image, languages: str, mode: str = _AUTOMATIC) -> None:
        lines = _run(picture, languages, mode)
        self.direction = _direction(lines)
        self.words: list[TextBox] = []
        for line, *words in lines:
            for word, text in zip(words, repair_homoglyphs([word["text"] for word in words]), strict=True):
                word["text"] = text
            boxes = [_box(word, line, is_sideways=not self.direction.real) for word in words]
            if any(box.confidence >= _NOISE_CONFIDENCE for box in boxes):
                self.words += boxes

    @property
    def confident_words(self) -> list[str]:
        return [word.text for word in self.words if word.confidence >= _GOOD_CONFIDENCE]

    @property
    def is_good(self) -> bool:
        return bool(self.words) and fmean(word.confidence for word in self.words) >= _GOOD_CONFIDENCE


def recognise(picture: Image.Image, languages: str) -> Recognition:
    """The best of as many runs as it takes, whichever way up the picture is."""
    if max(picture.size) <= _SMALL_SIDE:
        # Screenshots have letters too small for Tesseract.
        picture = picture.resize((picture.width * 2, picture.height * 2), Image.Resampling.BICUBIC)
    picture = ImageOps.autocontrast(picture)
    if len(tile_spans(picture.size)) == 1:
        picture = deskewed(picture)
    best = Recognition(picture, languages)
    if not best.is_good or len(best.words) < _FEW_WORDS:
        mode = _ONE_BLOCK if best.direction == 1 else _AUTOMATIC
        best = max(best, Recognition(without_background(picture), languages, mode), key=_confident_letters)
    # Tesseract finds the right way up only when there is enough text.
    for angle in (180, 90, 270):
        if best.is_good or not 0 < len(best.words) < _FEW_WORDS:
            break
        best = max(best, Recognition(picture.rotate(angle, expand=True), languages), key=_confident_letters)
    return best


def _confident_letters(recognition: Recognition) -> int:
    return sum(map(len, recognition.confident_words))


def _direction(lines: list[list[_Row]]) -> complex:
    """Which of the four ways the writing runs. Boxes come as they lie, even if Tesseract turned the page."""
    run = 0j
    for _, *words in lines:
        is_right_to_left = any(bidirectional(char) in ("R", "AL") for word in words for char in word["text"])
        step = _middle(words[-1]) - _middle(words[0])
        run += -step if is_right_to_left else step
    return max((1, 1j, -1, -1j), key=lambda way: (run / way).real)


def _box(word: _Row, line: _Row, *, is_sideways: bool) -> TextBox:
    """A word gets its line's height, so that "was" and "-" stand level with "Paid"."""
    confidence = float(word["conf"]) / 100
    if is_sideways:
        middle = complex(_middle(line).real, _middle(word).imag)
        return TextBox(word["text"].strip(), confidence, middle, int(word["height"]), int(line["width"]))
    middle = complex(_middle(word).real, _middle(line).imag)
    return TextBox(word["text"].strip(), confidence, middle, int(word["width"]), int(line["height"]))


def _middle(row: _Row) -> complex:
    return complex(int(row["left"]) + int(row["width"]) / 2, int(row["top"]) + int(row["height"]) / 2)


def _run(picture: Image.Image, languages: str, mode: str) -> list[list[_Row]]:
    """For each line, its own row of Tesseract's table and then those of its words."""
    picture.save(encoded := BytesIO(), "PPM")
    # A threshold for each neighbourhood (Sauvola's) keeps the words that lie in a photo's shadow.
    options = f"--psm {mode} --dpi {_DPI} -c thresholding_method=2 -c tessedit_create_tsv=1".split()
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", languages, *options],
        input=encoded.getvalue(),
        capture_output=True,
        check=False,
    )
    if done.returncode:
        if complaints := done.stderr.decode(errors="replace").strip().splitlines():
            raise EverkeepError("documents.ocr_failed", detail=complaints[-1][:200])
        raise EverkeepError("documents.ocr_stopped")
    lines: list[list[_Row]] = []
    table = done.stdout.decode(errors="replace").split("\n")
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""):
        if row["level"] == _LINE_LEVEL:
            lines.append([row])
        elif row["text"].strip():
            lines[-1].append(row)
    return [line for line in lines if len(line) > 1]
