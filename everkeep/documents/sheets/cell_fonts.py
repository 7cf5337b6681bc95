"""A cell's text in the cell's font, and in the fonts of its runs."""

import re
from collections.abc import Iterable
from typing import Self

from everkeep.documents.formatting import PLAIN, Font, render_runs

_NEGATIVE = re.compile(r"(?<![Ee])[-\u2212\u2013(]")
_NUMBER_START = re.compile(r"[^\w\s]?\d")
RED_INDEXES = frozenset((2, 10))
"""In Excel's standard palette."""


class RichText(str):
    """A string of formatted runs, as it reads in a plain cell. A run without a font has the cell's."""

    __slots__ = ("runs",)
    runs: list[tuple[str, Font | None]]

    @classmethod
    def of(cls, runs: Iterable[tuple[str, Font | None]]) -> Self:
        runs = list(runs)
        text = cls(render_runs((piece, font or PLAIN) for piece, font in runs).strip())
        text.runs = runs
        return text


def in_font(text: str, font: Font) -> str:
    if font == PLAIN:
        return text
    runs = text.runs if isinstance(text, RichText) else [(text, None)]
    # A whole cell that is raised is no exponent of anything.
    return render_runs((piece, own or font._replace(level=0)) for piece, own in runs).strip()


def number_in_font(text: str, font: Font) -> str:
    if font == PLAIN:
        return text
    is_red = font.is_red and any(map(str.isdigit, text)) and not re.search("[-+\u2212(:]", text)
    return in_font(f"{text} [red]" if is_red else text, Font(font.is_struck))


def with_minus(text: str) -> str:
    """A negative number's text, with the sign that its format may leave to a colour."""
    is_plain = _NEGATIVE.search(text) or not re.search("[1-9]", text)
    return text if is_plain else _NUMBER_START.sub(r"-\g<0>", text, count=1)
