"""OCR with the PP-OCR models that RapidOCR ships. Import it only in a heavy worker."""

import cmath
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from rapidocr import RapidOCR
from rapidocr.main import RapidOCRError

from everkeep.documents.images.boxes import TextBox, refine_direction, upright_words
from everkeep.documents.images.tiles import tile_spans
from everkeep.documents.layout import Word

_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_DETECTION_PIXELS = 750_000
"""Memory grows with this. Lines are found in a picture so small, and then read from the full one."""
_MAX_SCALE = 1.5
_TILE_WIDTH = 480
"""Pixels that are enough for the short lines of a till roll or a phone's screen."""
_LINE_PIXELS = 48
_MIN_LINE_RATIO = 2
# A gap is a space if it is this many of the model's columns, and this many usual steps from letter to letter.
_SPACE_COLUMNS = 7
_SPACE_PITCHES = 2.3
_MIN_CONFIDENCE = 0.5
_VOTING_LINES = 9
_CROSSWISE_RATIO = 3
_LETTERS_SHARE = 0.7
"""Of a detected line's height. The rest is margin."""


class _Region(NamedTuple):
    """A rectangle around a line of text: its middle, and two of its sides as vectors."""

    middle: complex
    along: complex
    down: complex

    def turned(self) -> "_Region":
        return _Region(self.middle, self.down, -self.along)

    def facing(self, direction: complex) -> "_Region":
        """The same rectangle, with the side as its top that runs most nearly in `direction`."""
        turns = [self, self.turned(), self.turned().turned(), self.turned().turned().turned()]
        return min(turns, key=lambda region: abs(cmath.phase(region.along / direction)))


def recognise(picture: Image.Image) -> list[Word]:
    """The phrases on a page, however the picture is turned."""
    regions = list(_detect(picture))
    if not regions:
        return []
    direction = _direction(picture, regions)
    boxes = (_read(picture, region.facing(direction)) for region in regions)
    legible = [box for box in boxes if box.text and box.confidence >= _MIN_CONFIDENCE]
    # Detected lines slope less than the real ones, and over a page's width that would mix up rows.
    return upright_words(legible, refine_direction(legible, direction)) if legible else []


@cache
def alphabet() -> frozenset[str]:
    """Every character that the model can read."""
    return frozenset(_engine().text_rec.postprocess_op.character)


@cache
def _engine() -> Any:
    # RapidOCR downloads any model that it is not given a path for.
    paths = {f"{step}.model_path": str(files("rapidocr") / "models" / name) for step, name in _MODELS.items()}
    engine = RapidOCR(
        params={
            **paths,
            "Global.log_level": "critical",
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 32,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
    engine.recognize_txt([np.zeros((_LINE_PIXELS, _LINE_PIXELS, 3), np.uint8)])  # This loads `text_rec`.
    return engine


def _detect(picture: Image.Image) -> Iterator[_Region]:
    spans = tile_spans(picture.size)
    max_scale = (
        _MAX_SCALE if len(spans) == 1 else _TILE_WIDTH / min(max(picture.width, _TILE_WIDTH), 2 * _TILE_WIDTH)
    )
    # A line where two tiles overlap belongs to the one in which it is further from the edge.
    seams = [0, *((above[1] + below[0]) / 2 for above, below in pairwise(spans)), picture.height]
    for (top, bottom), (first, last) in zip(spans, pairwise(seams), strict=True):
        for region in _detect_in(picture.crop((0, top, picture.width, bottom)), max_scale):
            if first <= region.middle.imag + top < last:
                yield region._replace(middle=region.middle + top * 1j)


def _detect_in(tile: Image.Image, max_scale: float) -> Iterator[_Region]:
    scale = min(sqrt(_DETECTION_PIXELS / (tile.width * tile.height)), max_scale)
    # The model takes multiples of 32.
    width, height = (32 * max(1, round(side * scale / 32)) for side in tile.size)
    try:
        _, found = _engine().detect_and_crop(_array(tile.resize((width, height))), {})
    except RapidOCRError:  # It found nothing.
        return
    for corners in found.boxes:
        a, b, c, d = (complex(x * tile.width / width, y * tile.height / height) for x, y in corners.tolist())
        yield _Region((a + b + c + d) / 4, (b - a + c - d) / 2, (d - a + c - b) / 2)


def _direction(picture: Image.Image, regions: list[_Region]) -> complex:
    """Which way the writing runs. The lines' long sides give the axis, and the longest are read both ways."""
    sides = [max(region.along, region.down, key=abs) for region in regions]
    # Squares of opposite vectors are equal, and those of long ones count most.
    axis = cmath.sqrt(sum(side**2 for side in sides)) or 1
    lines = sorted((region.facing(axis) for region in regions), key=lambda line: -abs(line.along / line.down))
    lines = lines[:_VOTING_LINES]
    # The median of the slopes, since a stamp or a signature would tilt their mean.
    axis = sorted((line.along for line in lines), key=lambda side: cmath.phase(side / axis))[len(lines) // 2]
    axis /= abs(axis)
    _, votes = _engine().cls_and_rotate([_crop(picture, line) for line in lines])
    if sum(label == "0" for label, _ in votes.cls_res) > 0.75 * _VOTING_LINES:
        return axis
    # The classifier is quick, but too often wrong to be believed when it doubts.
    return max(
        axis, -axis, key=lambda way: sum(_read(picture, line.facing(way)).confidence for line in lines[:3])
    )


def _read(picture: Image.Image, region: _Region) -> TextBox:
    length, height = abs(region.along), abs(region.down)
    ways = [region]
    if height > _CROSSWISE_RATIO * length:  # A note that runs up or down the margin.
        ways = [region.facing(region.down), region.facing(-region.down)]
        height = length
    confidence, text = max(_decode_line(_crop(picture, way)) for way in ways)
    margin = (1 - _LETTERS_SHARE) * min(length, height)
    return TextBox(text, confidence, region.middle, length - margin, height - margin)


def _decode_line(line: Any) -> tuple[float, str]:
    """A line's confidence and text, by greedy CTC decoding.

    RapidOCR's own decoding forgets where the characters stood. The model often leaves out a wide
    space, and then a quantity of 1 beside a price of 55.90 would read "155.90".
    """
    model = _engine().text_rec
    [odds] = model.session(
        model.resize_norm_img(line, max(line.shape[1] / _LINE_PIXELS, _MIN_LINE_RATIO))[None]
    )
    best = odds.argmax(axis=1)
    columns = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    if not columns.size:
        return 0, ""
    gaps = np.diff(columns, prepend=columns[0])
    wide = max(_SPACE_COLUMNS, _SPACE_PITCHES * np.median(gaps))
    characters = (model.postprocess_op.character[index] for index in best[columns])
    text = "".join(" " + char if gap >= wide else char for char, gap in zip(characters, gaps, strict=True))
    return float(odds[columns, best[columns]].mean()), " ".join(text.split())


def _crop(picture: Image.Image, region: _Region) -> Any:
    middle, along, down = region
    corners = (middle + (x * along + y * down) / 2 for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1)))
    size = max(1, round(abs(along))), max(1, round(abs(down)))
    quad = [number for corner in corners for number in (corner.real, corner.imag)]
    line = picture.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC, fillcolor="white")
    return _array(line.resize((max(1, round(_LINE_PIXELS * size[0] / size[1])), _LINE_PIXELS)))


def _array(picture: Image.Image) -> Any:
    return np.asarray(picture.convert("RGB"))
