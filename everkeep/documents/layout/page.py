"""The reading order of a page."""

from collections.abc import Iterable
from itertools import pairwise

from everkeep.documents.layout.words import Word
from everkeep.documents.paragraphs import row_lines


def lines_of(words: Iterable[Word]) -> list[str]:
    """The page's lines as a person reads them. The order of `words` does not matter."""
    rows: list[list[Word]] = []
    for word in sorted((word for word in words if word.text.strip()), key=lambda w: w.top + w.bottom):
        if rows and (word.top + word.bottom) / 2 < rows[-1][0].bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    return [line for row in rows for line in row_lines(_cells(sorted(row, key=lambda word: word.left)))]


def _cells(row: list[Word]) -> list[list[str]]:
    cells = [[row[0].text]]
    for before, word in pairwise(row):
        if word.left - before.right > word.bottom - word.top:
            cells.append([])
        cells[-1].append(word.text)
    return [[" ".join(cell)] for cell in cells]
