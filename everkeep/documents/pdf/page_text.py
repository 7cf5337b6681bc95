"""The text of one page, in reading order, followed by its comments."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

import pypdfium2 as pdfium

from everkeep.documents.builder import collapse_spaces
from everkeep.documents.layout import lines_of
from everkeep.documents.pdf.annotations import comments, struck_areas
from everkeep.documents.pdf.formatting import crossed_out, mark_red_amounts, mark_struck_out, rules_of
from everkeep.documents.pdf.glyphs import SLANTED, Glyphs, Rectangle, Run
from everkeep.documents.pdf.hyphens import join_broken_lines
from everkeep.documents.pdf.phrases import phrases_of


def page_lines(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> list[str]:
    glyphs = Glyphs(layer)
    letters = list(glyphs.text)
    groups = _by_direction(glyphs.runs(glyphs.text))
    mark_red_amounts(glyphs, letters)
    rules = rules_of(page) if groups else []
    annotated = glyphs.within(areas) if (areas := struck_areas(page)) else ""
    for runs in groups:
        struck = {index for index, letter in enumerate(annotated) if letter != "\n"}
        if struck := struck.union(*crossed_out(rules, runs, glyphs)):
            mark_struck_out(struck, glyphs, runs, letters)

    def text_within(areas: list[Rectangle]) -> str:
        return " ".join(_lines(_by_direction(glyphs.runs(glyphs.within(areas))), glyphs, letters))

    return [*_lines(groups, glyphs, letters), *comments(page, text_within)]


def _by_direction(runs: list[Run]) -> list[list[Run]]:
    """The page's main text first, then what is turned against it: a note in the margin, a watermark."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.style.direction].append(run)
    return sorted(groups.values(), key=lambda group: sum(run.start - run.end for run in group))


def _lines(groups: list[list[Run]], glyphs: Glyphs, letters: list[str]) -> list[str]:
    lines = chain.from_iterable(
        _as_drawn(runs, glyphs, letters)
        if runs[0].style.direction == SLANTED or _is_vertical_writing(runs, glyphs)
        else lines_of(phrases_of(runs, glyphs, letters))
        for runs in groups
    )
    # PDFium gives the two halves of a surrogate pair as two characters.
    whole = (line.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace") for line in lines)
    return join_broken_lines(filter(None, map(collapse_spaces, whole)))


def _is_vertical_writing(runs: list[Run], glyphs: Glyphs) -> bool:
    """Chinese or Japanese, with each character under the last."""
    stacked = sum(
        abs(below.left - above.left) < above.style.size / 2 < below.top - above.top
        for above, below in pairwise(runs)
        if above.end - above.start == 1 and unicodedata.east_asian_width(glyphs.text[above.start]) == "W"
    )
    return 2 * stacked > len(runs)


def _as_drawn(runs: list[Run], glyphs: Glyphs, letters: list[str]) -> Iterator[str]:
    line, last = "", runs[0]
    for run in runs:
        if abs(run.left - last.left) + abs(run.top - last.top) > 3 * run.style.size * (last.end - last.start):
            yield line
            line = ""
        line += " " * (glyphs.text[run.start - 1] == " ") + "".join(letters[run.start : run.end])
        last = run
    yield line
