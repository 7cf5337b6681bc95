"""Word repair from glyph positions, for words that PDFium breaks up or jumbles."""

import ctypes
import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

HYPHEN_BREAK = "\ufffe"
"""This stands where PDFium joined a word that had a hyphen at the end of a line."""

_MARKS = "\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670"
_LETTERS = "\u05d0-\u05ea\u0620-\u064a\u066e\u066f\u0671-\u06d3"
_RTL_WORD = re.compile(f"[{_LETTERS}](?:[{_LETTERS}]| ?[{_MARKS}])+")
_CHANGE_OF_DIRECTION = re.compile(f"(?<=[A-Za-z0-9])(?=[{_LETTERS}]{{2}})")
_KNOWN_LIGATURE = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627?\u0644\u0644\u0647")
_SPACED_OUT = re.compile(r"(?<!\S)(?:[^\W\d] ){3}\S(?: \S)*(?!\S)")
_MAY_BE_SPACED_OUT = re.compile(r" \S \S ")
_LATE_LETTER = re.compile(r" [^\0-\x7f]\Z")
_RAISED_ENDS = (*"0123456789*®™", "st", "nd", "rd", "th")
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*+){HYPHEN_BREAK}(?=([\w-]*+))")
_HYPHEN = re.compile(r"-(?<=\w\w-)(\w+)")
# All in ems.
_WORD_GAP, _MAX_SPACING, _SAME_LINE = 0.16, 0.5, 0.6


class _Glyph(NamedTuple):
    text: str
    x: float
    y: float
    left: float
    right: float
    em: float
    """Zero unless the letter stands upright."""
    is_drawn: bool
    """False for a space that PDFium has made of a gap."""


def repair_lines(layer: pdfium.PdfTextPage, lines: list[str], offsets: list[int]) -> list[str]:
    """As many lines as were given. One that continues the line before it is moved there."""
    repaired: list[str] = []
    whole = 0
    for at, (line, offset) in enumerate(zip(lines, offsets, strict=True)):
        text = _repair(layer, line, offset)
        if at and (gap := _continues(layer, lines[at - 1], line, offset)) is not None:
            repaired[whole], text = repaired[whole].removesuffix("\u2010") + gap + text, ""
        else:
            whole = at
        repaired.append(text)
    return repaired


def dehyphenator(lines: Iterable[str]) -> Callable[[str], str]:
    """A function that joins "pay-able" but keeps "Anne-Marie", going by these lines' other hyphens."""
    text = "\n".join(lines).lower()
    hyphens = _HYPHEN.finditer(text if HYPHEN_BREAK in text else "")
    known = {(text[found.start() - 2 : found.start()], found[1]) for found in hyphens}

    def join(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        is_name = end[:1].isupper() and not (start + end).isupper()
        is_usual = (start[-2:].lower(), end.lower()) in known and (start + end).lower() not in text
        keeps_hyphen = is_name or is_usual or end[:1].isdigit() or "-" in start
        return f"{start}-" if keeps_hyphen else start

    return lambda line: _BROKEN_WORD.sub(join, line) if HYPHEN_BREAK in line else line


def start_of(layer: pdfium.PdfTextPage, offset: int) -> tuple[float, float]:
    """Where a letter stands, across and along the direction of its writing."""
    glyph = _glyph(layer, "", offset)
    angle = raw.FPDFText_GetCharAngle(layer, raw.FPDFText_GetCharIndexFromTextIndex(layer, offset))
    sine, cosine = math.sin(angle), math.cos(angle)
    return glyph.x * sine + glyph.y * cosine, glyph.x * cosine - glyph.y * sine


def _repair(layer: pdfium.PdfTextPage, line: str, offset: int) -> str:
    def glyphs(start: int, end: int) -> list[_Glyph]:
        return [_glyph(layer, line[at], offset + at) for at in range(start, end)]

    if not line.isascii():
        if max(line) > "\uffff":  # PDFium counts these twice.
            return line
        if _RTL_WORD.search(line):
            words = _RTL_WORD.sub(lambda word: _right_to_left(glyphs(*word.span())) or word[0], line)
            return _CHANGE_OF_DIRECTION.sub(" ", words)
        # Letters that the font lacks may be drawn from another one, after the rest of their line.
        if _LATE_LETTER.search(line, 1):
            before, _, last = glyphs(len(line) - 3, len(line))
            if last.x < before.x or before.text > "\x7f":
                return _reordered(glyphs(0, len(line))) or line
    if _MAY_BE_SPACED_OUT.search(line):
        return _SPACED_OUT.sub(lambda run: _without_letter_spacing(glyphs(*run.span())) or run[0], line)
    return line


def _glyph(layer: pdfium.PdfTextPage, text: str, offset: int) -> _Glyph:
    index = raw.FPDFText_GetCharIndexFromTextIndex(layer, offset)
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    raw.FPDFText_GetLooseCharBox(layer, index, box)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    em = raw.FPDFText_GetFontSize(layer, index) * matrix.a if abs(matrix.b) < 0.1 * matrix.a else 0
    return _Glyph(text, x.value, y.value, box.left, box.right, em, not raw.FPDFText_IsGenerated(layer, index))


def _are_in_line(glyphs: list[_Glyph]) -> bool:
    em = max(glyph.em for glyph in glyphs)
    return all(glyph.em > 0 and abs(glyph.y - glyphs[0].y) < _SAME_LINE * em for glyph in glyphs)


def _continues(layer: pdfium.PdfTextPage, above: str, line: str, offset: int) -> str | None:
    """What to put between two lines that are one. PDFium ends a line around raised text, as in "1st"."""
    if not (above.strip() and line.strip()):
        return None
    if above[-1] == "\u2010":  # Browsers hyphenate with this character, which PDFium does not know.
        return ""
    if above.endswith(_RAISED_ENDS) or len(line) <= 3 or len(above) <= 3 or line[0] in " ,.;:)":
        last, first = _glyph(layer, above[-1], offset - 3), _glyph(layer, line[0], offset)
        if _are_in_line([last, first]):
            gap = (first.left - last.right) / max(last.em, first.em)
            if -_MAX_SPACING < gap < _MAX_SPACING:
                # A raised figure must not become the last digit of a number.
                joins_digits = (above.rstrip(".,")[-1:] + line[0]).isdigit()
                return " " if gap > _WORD_GAP or joins_digits else ""
    return None


def _right_to_left(word: list[_Glyph]) -> str | None:
    """Arabic or Hebrew. PDFium turns ligatures around, and whole words in PDFs that browsers print."""
    letters = [glyph for glyph in word if glyph.text.isalpha()]
    if not _are_in_line(letters):
        return None
    shapes: dict[tuple[float, float], str] = {}
    for position, group in groupby(letters, lambda glyph: (glyph.x, (glyph.left + glyph.right) / 2)):
        text = "".join(glyph.text for glyph in group)
        shapes[position] = shapes.get(position, "") + (
            text if _KNOWN_LIGATURE.fullmatch(text) else text[::-1]
        )
    for mark in (glyph for glyph in word if unicodedata.combining(glyph.text)):
        middle = (mark.left + mark.right) / 2
        shapes[min((abs(position[1] - middle), position) for position in shapes)[1]] += mark.text
    return "".join(shapes[position] for position in sorted(shapes, reverse=True))


def _reordered(line: list[_Glyph]) -> str | None:
    """The line from left to right, if letters at its end belong in gaps before them."""
    drawn = [glyph for glyph in line if glyph.text != " "]
    ordered = sorted(drawn, key=lambda glyph: glyph.x)
    fits = all(a.x == b.x or a.right - b.left < 2 * _WORD_GAP * a.em for a, b in pairwise(ordered))
    return _join_glyphs(ordered, 0) if ordered != drawn and fits and _are_in_line(drawn) else None


def _without_letter_spacing(run: list[_Glyph]) -> str | None:
    """A heading that was set with wide spacing: "I N V O I C E"."""
    letters = run[::2]
    if not _are_in_line(letters) or 2 * sum(space.is_drawn for space in run[1::2]) >= len(letters):
        return None
    spacing = median((b.left - a.right) / a.em for a, b in pairwise(letters))
    return _join_glyphs(letters, spacing) if 0 < spacing < _MAX_SPACING else None


def _join_glyphs(letters: list[_Glyph], spacing: float) -> str:
    gaps = (-math.inf, *((b.left - a.right) / a.em for a, b in pairwise(letters)))
    return "".join(
        f" {glyph.text}" if gap > spacing + _WORD_GAP else glyph.text
        for gap, glyph in zip(gaps, letters, strict=True)
    )
