"""Text boxes as an OCR engine finds them, and their straightening for the page layout."""

from cmath import rect
from collections.abc import Iterable
from itertools import pairwise
from math import radians
from statistics import median
from typing import NamedTuple

from everkeep.documents.layout import Word


class TextBox(NamedTuple):
    """Points and directions are complex numbers, in pixels, so that a product turns them."""

    text: str
    confidence: float
    """From 0 to 1."""
    middle: complex
    length: float
    height: float


def refine_direction(boxes: list[TextBox], direction: complex) -> complex:
    """The direction, within a degree of a rough one, in which most boxes share a row with another."""
    tolerance = median(box.height for box in boxes) / 2

    def alignment(way: complex) -> float:
        heights = sorted((box.middle / way).imag for box in boxes)
        return sum(max(0, tolerance - (below - above)) for above, below in pairwise(heights))

    tenths = sorted(range(-10, 11), key=abs)
    return max((direction * rect(1, radians(tenth / 10)) for tenth in tenths), key=alignment)


def upright_words(boxes: Iterable[TextBox], direction: complex) -> list[Word]:
    """Turn a page whose writing runs in `direction`, which has the length 1."""
    words = []
    for box in boxes:
        middle, half = box.middle / direction, complex(box.length, box.height) / 2
        start, end = middle - half, middle + half
        words.append(Word(box.text, start.real, start.imag, end.real, end.imag))
    return words
