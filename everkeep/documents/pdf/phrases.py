"""Runs of glyphs become phrases for the page layout: with spaces, superscripts and right-to-left order."""

import math
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import add
from statistics import median

from everkeep.documents.formatting import PLAIN_SUPERSCRIPT, superscript
from everkeep.documents.layout import Word
from everkeep.documents.layout.direction import RIGHT_TO_LEFT, in_reading_order, is_right_to_left
from everkeep.documents.layout.words import NO_BORDERS, group_into_rows
from everkeep.documents.pdf.glyphs import Glyphs, Rectangle, Run, upright

_KNOWN_LIGATURE = re.compile("\u0644[\u0622\u0623\u0625\u0627]|\u0627?\u0644\u0644\u0647")
_MIXED_NUMBER = re.compile(r"(?<=\d)\^(\d+)[/\u2044](?=\d)")
_BACKWARD_BRACKET = re.compile(r"(?<!\S)[)\]](?=\w)|(?<=\S)[(\[](?!\w)")
_MIRRORED = {"(": ")", ")": "(", "[": "]", "]": "["}
# All in ems.
_WORD_GAP, _PHRASE_GAP, _MAX_SPACING, _RAISED, _LOWERED = 0.16, 0.4, 0.5, 0.2, 0.08
_SCRIPT_SIZE, _CENTS_SIZE, _X_HEIGHT, _SPACE = 0.87, 0.75, 0.6, 0.22
_SPACED_OUT_LETTERS = 4
_TOUCHING_POINTS = 0.5


def phrases_of(runs: list[Run], glyphs: Glyphs, letters: list[str], rules: list[Rectangle]) -> Iterator[Word]:
    """The runs share one direction. `letters` has the text for each of the glyphs."""
    right_to_left = is_right_to_left(glyphs.text)
    verticals = _verticals(rules, runs[0].style.direction)
    for row in group_into_rows(runs):
        borders = _borders(row, verticals)
        for phrase, spaces in _split(row, glyphs, borders):
            texts = ["".join(letters[run.start : run.end]) for run in phrase]
            if RIGHT_TO_LEFT.search(plain := "".join(texts)):
                pieces = _clusters(phrase, texts, spaces)
                text = "".join(
                    in_reading_order(pieces, right_to_left=right_to_left or is_right_to_left(plain))
                )
                # Some programs store the bracket that is meant, and others the one that is seen.
                text = _BACKWARD_BRACKET.sub(lambda bracket: _MIRRORED[bracket[0]], text)
            elif len(phrase) == 1:
                text = plain
            elif all(run.style == phrase[0].style for run in phrase):
                text = "".join(map(add, spaces, texts))
            else:
                _join_fractions(phrase, texts, spaces)
                text = _with_scripts(_levels(phrase, spaces, glyphs), texts, spaces)
            main = max(phrase, key=lambda run: run.style.size * (run.right - run.left))
            right = max(run.right for run in phrase)
            yield Word(
                text, phrase[0].left, main.top, right, main.bottom, _enclosing_borders(phrase[0], borders)
            )


def _verticals(rules: list[Rectangle], direction: int) -> list[tuple[float, float, float]]:
    """The place, top and bottom of each rule that may be a table's border, from left to right."""
    boxes = (upright(rule, direction) for rule in rules)
    return sorted(
        ((left + right) / 2, top, bottom) for left, top, right, bottom in boxes if bottom - top > right - left
    )


def _borders(row: list[Run], verticals: list[tuple[float, float, float]]) -> list[float]:
    """The lines that cross this row, between two infinities. None if one runs through a word."""
    low = row[0].style.baseline
    high = low - _X_HEIGHT * row[0].style.size
    if crossing := [x for x, top, bottom in verticals if top < high and low < bottom]:
        borders = [-math.inf, *crossing, math.inf]
        if all(run.right - _TOUCHING_POINTS < _enclosing_borders(run, borders)[1] for run in row):
            return borders
    return list(NO_BORDERS)


def _enclosing_borders(run: Run, borders: list[float]) -> tuple[float, float]:
    at = bisect_left(borders, run.left + _TOUCHING_POINTS, 1)
    return borders[at - 1], borders[at]


def _has_border_between(before: Run, after: Run, borders: list[float], glyphs: Glyphs) -> bool:
    """By a border. A form may have a box for each digit of one number."""
    return (
        _enclosing_borders(before, borders) != _enclosing_borders(after, borders)
        and before.end - before.start + after.end - after.start > 2
        and not (before.end + 1 == after.start and glyphs.is_drawn_space(before.end))
    )


def _split(row: list[Run], glyphs: Glyphs, borders: list[float]) -> Iterator[tuple[list[Run], list[str]]]:
    """Each phrase's runs, and the space, or nothing, that comes before each run."""
    phrase, spaces, last = [row[0]], [""], row[0]
    for run, spacing in zip(row[1:], _letter_spacing(row, glyphs), strict=True):
        size, last_size = run.style.size, last.style.size
        gap = (run.left - last.right) / (max(last_size, size))
        follows = phrase[-1].end == run.start
        if gap - spacing > (_MAX_SPACING if follows else _PHRASE_GAP) or (
            len(borders) > 2 and gap > _WORD_GAP and _has_border_between(last, run, borders, glyphs)
        ):
            yield phrase, spaces
            phrase, spaces = [run], [""]
        else:
            is_overlaid = gap < -1 and run.end - run.start > 1
            has_space = (
                last.end + 1 == run.start
                and glyphs.text[last.end] == " "
                and (not spacing or glyphs.is_drawn_space(last.end))
            )
            # PDFium drops a small space before large writing.
            is_new_word = size > 1.6 * last_size and run.left - last.right > _SPACE * last_size
            phrase.append(run)
            spaces.append(
                " "
                if is_new_word or (not follows and (gap - spacing > _WORD_GAP or has_space or is_overlaid))
                else ""
            )
        if run.right > last.right:
            last = run
    yield phrase, spaces


def _letter_spacing(row: list[Run], glyphs: Glyphs) -> list[float]:
    """For each pair of neighbours, how far a heading such as "I N V O I C E" is spaced out there."""
    spacings: list[float] = []
    for are_single, group in groupby(pairwise(row), _are_lone_letters):
        pairs = list(group)
        spacing = 0.0
        if are_single and len(pairs) >= _SPACED_OUT_LETTERS - 1:
            letters = sum(
                glyphs.text[a.start].isalpha() and not glyphs.is_drawn_space(a.end) for a, _ in pairs
            )
            if 3 * letters > 2 * len(pairs):
                spacing = median((b.left - a.right) / a.style.size for a, b in pairs)
        spacings += [spacing if 0 < spacing < _MAX_SPACING else 0] * len(pairs)
    return spacings


def _are_lone_letters(pair: tuple[Run, Run]) -> bool:
    before, after = pair
    return before.end - before.start == after.end - after.start == 1 and before.end != after.start


def _with_scripts(levels: Iterator[int], texts: list[str], spaces: list[str]) -> str:
    """A raised or lowered figure must not become the last digit of a number."""
    line = ""
    for level, group in groupby(zip(levels, spaces, texts, strict=True), lambda part: part[0]):
        if not (text := "".join(space + text for _, space, text in group)):
            continue
        if level > 0 and not PLAIN_SUPERSCRIPT.fullmatch(text):
            text = superscript(text)
        elif level < 0 and line[-1:].isdigit() and text[0].isdigit():
            text = f"_{text}"
        elif line[-1:].isdigit() and text[0].isdigit():
            text = f" {text}"
        line += text
    return _MIXED_NUMBER.sub(r" \1/", line)


def _join_fractions(phrase: list[Run], texts: list[str], spaces: list[str]) -> None:
    """A figure over a figure. Directly after a letter, they are its exponent and its index."""
    for at, (first, second) in enumerate(pairwise(phrase)):
        if not (texts[at].isdigit() and texts[at + 1].isdigit()):
            continue
        is_stacked = second.right <= first.right + 0.1 and abs(first.top - second.top) > first.style.size / 2
        follows_letter = at and not spaces[at] and texts[at - 1][-1:].isalpha()
        if is_stacked and not follows_letter:
            parts = texts[at : at + 2] if first.top < second.top else (texts[at + 1], texts[at])
            texts[at : at + 2], spaces[at : at + 2] = ["/".join(parts), ""], [" " if at else "", ""]


def _levels(phrase: list[Run], spaces: list[str], glyphs: Glyphs) -> Iterator[int]:
    """1 for a superscript, -1 for a subscript, otherwise 0."""
    base, previous = phrase[0].style, phrase[0]
    for run, space in zip(phrase, spaces, strict=True):
        rise = (base.baseline - run.style.baseline) / base.size
        # A scanner's hidden text has a size and a baseline of its own for each word.
        is_attached = not space or run.style == previous.style
        may_be_script = is_attached and run.style.size < _SCRIPT_SIZE * base.size
        is_script = may_be_script and (not -_LOWERED < rise < _RAISED or _are_cents(previous, run, glyphs))
        previous = run
        if is_script and glyphs.is_visible(run.start):
            yield 1 if rise > -_LOWERED else -1
        else:
            base = run.style
            yield 0


def _are_cents(whole: Run, run: Run, glyphs: Glyphs) -> bool:
    """A price tag sets them small and with no point, at any height."""
    is_small = run.style.size < _CENTS_SIZE * whole.style.size
    return is_small and (glyphs.text[whole.end - 1] + glyphs.text[run.start]).isdigit()


def _clusters(phrase: list[Run], texts: list[str], spaces: list[str]) -> list[str]:
    """Arabic or Hebrew from left to right: each letter or ligature with its vowel marks."""
    clusters: list[tuple[float, str]] = []
    marks: list[tuple[float, str]] = []
    parts = zip(phrase, texts, spaces, strict=True)
    for (left, right), group in groupby(parts, lambda part: (part[0].left, part[0].right)):
        _, same_place, before = zip(*group, strict=True)
        text, middle = "".join(same_place), (left + right) / 2
        if before[0] or (clusters and _changes_script(clusters[-1][1], text)):
            clusters.append((-1e9, " "))
        if all(map(unicodedata.combining, text)):
            marks.append((middle, text))
        elif not RIGHT_TO_LEFT.search(text):
            clusters += ((middle, letter) for letter in text)
        else:
            # PDFium turns the letters of most ligatures around.
            clusters.append((middle, text if _KNOWN_LIGATURE.fullmatch(text) else "".join(same_place[::-1])))
    ordered = [text for _, text in clusters]
    for middle, mark in marks:
        ordered[min((abs(x - middle), at) for at, (x, _) in enumerate(clusters))[1]] += mark
    return ordered


def _changes_script(before: str, after: str) -> bool:
    return bool(RIGHT_TO_LEFT.search(before)) and after[0].isascii() and after[0].isalpha()
