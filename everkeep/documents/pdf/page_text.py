"""The text of one page, in reading order, followed by its comments."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, pairwise

import pypdfium2 as pdfium

from everkeep.documents.builder import collapse_spaces
from everkeep.documents.layout import EarlierTables, lines_of
from everkeep.documents.pdf.annotations import comments, struck_areas
from everkeep.documents.pdf.formatting import mark_red_amounts, mark_struck_out, rules_of, struck_glyphs
from everkeep.documents.pdf.glyphs import SLANTED, Glyphs, Rectangle, Run
from everkeep.documents.pdf.hyphens import join_broken_lines
from everkeep.documents.pdf.phrases import phrases_of

# Fewer characters under each other are a table's narrow heading.
_VERTICAL_LINE = 7


def page_lines(
    page: pdfium.PdfPage, layer: pdfium.PdfTextPage, tables: EarlierTables
) -> tuple[list[str], list[str]]:
    glyphs = Glyphs(layer)
    letters = list(glyphs.text)
    groups = _by_direction(glyphs, glyphs.text)
    mark_red_amounts(page, glyphs, letters)
    rules = rules_of(page) if groups else []
    annotated = glyphs.within(areas) if (areas := struck_areas(page)) else ""
    for runs in groups:
        struck = {index for index, letter in enumerate(annotated) if letter != "\n"}
        if struck := struck.union(*struck_glyphs(rules, runs, glyphs)):
            mark_struck_out(struck, glyphs, runs, letters)

    def text_within(areas: list[Rectangle]) -> str:
        return " ".join(
            _lines(_by_direction(glyphs, glyphs.within(areas)), glyphs, letters, [], EarlierTables())
        )

    return _lines(groups, glyphs, letters, rules, tables), list(comments(page, text_within))


def _by_direction(glyphs: Glyphs, text: str) -> list[list[Run]]:
    """The page's main text first, then what is turned against it: a note in the margin, a watermark."""
    groups = defaultdict(list)
    runs = glyphs.runs(text)
    vertical = set() if text.isascii() else _vertical_writing(runs, text)
    for run in runs:
        if run.start in vertical:
            groups[SLANTED].append(run._replace(style=run.style._replace(direction=SLANTED)))
        else:
            groups[run.style.direction].append(run)
    return sorted(groups.values(), key=lambda group: sum(run.start - run.end for run in group))


def _lines(
    groups: list[list[Run]], glyphs: Glyphs, letters: list[str], rules: list[Rectangle], tables: EarlierTables
) -> list[str]:
    lines = chain.from_iterable(
        _as_drawn(runs, glyphs, letters)
        if runs[0].style.direction == SLANTED
        else lines_of(phrases_of(runs, glyphs, letters, rules), tables)
        for runs in groups
    )
    # PDFium gives the two halves of a surrogate pair as two characters.
    whole = (line.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore") for line in lines)
    return join_broken_lines(filter(None, map(collapse_spaces, whole)))


def _vertical_writing(runs: list[Run], text: str) -> set[int]:
    """The starts of Chinese or Japanese runs in which each character is set under the last."""

    def is_stacked(pair: tuple[Run, Run]) -> bool:
        above, below = pair
        size = above.style.size
        return (
            above.end - above.start == 1
            and unicodedata.east_asian_width(text[above.start]) in "WF"
            and abs(below.left - above.left) < size / 2
            and size / 2 < below.top - above.top < 1.2 * size
        )

    stacks = [list(pairs) for stacked, pairs in groupby(pairwise(runs), is_stacked) if stacked]
    if all(len(stack) < _VERTICAL_LINE for stack in stacks):
        return set()
    return {run.start for stack in stacks for pair in stack for run in pair}


def _as_drawn(runs: list[Run], glyphs: Glyphs, letters: list[str]) -> Iterator[str]:
    line, last = "", runs[0]
    for run in runs:
        if abs(run.left - last.left) + abs(run.top - last.top) > 3 * run.style.size * (last.end - last.start):
            yield line
            line = ""
        space = " " if glyphs.text[run.start - 1] == " " else ""
        line += space + "".join(letters[run.start : run.end])
        last = run
    yield line
