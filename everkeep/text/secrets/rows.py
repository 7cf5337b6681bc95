"""A table's rows in plain text, as spans of their cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from everkeep.text.secrets.formats import Span
from everkeep.text.table_rows import ROW_NUMBER

DELIMITERS = {
    "|": re.compile(r"(?:\\\||\[\[[^\[\]\n]{0,200}+\]\]|[^|\n])*+"),
    **{mark: re.compile(rf' ?"(?:[^"]|""){{0,4000}}+"(?![^{mark}\r\n])|[^{mark}\n]*+') for mark in "\t;,"},
    **{mark: re.compile(rf" *+(?:(?!{mark})[^\n])*+") for mark in (" - ", " – ", " / ", "  ")},
}
"""Each with the pattern of a cell."""
_PIECE = re.compile(r"[^\r\n]+")


class TextRow(NamedTuple):
    spans: list[Span]
    """Without padding and quotes."""
    cells: list[str]
    end: int
    """Where the next row starts."""
    has_borders: bool
    """Pipes stand around it, as in Markdown."""

    @property
    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def read_row(text: str, at: int, delimiter: str, *, has_borders: bool = False) -> TextRow:
    """In a document's table, which has no borders, a row that starts with a pipe has an empty first cell."""
    spans = []
    if number := delimiter == "|" and ROW_NUMBER.match(text, at):
        at = number.end()
    padding = ' \r"' if delimiter in ";," else " \r"
    while cell := DELIMITERS[delimiter].match(text, at):
        start = cell.end() - len(cell[0].lstrip(padding))
        spans.append((start, start + len(cell[0].strip(padding))))
        if not text.startswith(delimiter, cell.end()):
            at = cell.end() + 1
            break
        at = cell.end() + len(delimiter)
    cells = [text[start:end] for start, end in spans]
    if has_borders and len(cells) > 1:
        inner = slice(0 if cells[0] else 1, None if cells[-1] else -1)
        spans, cells = spans[inner], cells[inner]
    return TextRow(spans, cells, min(at, len(text)), has_borders)


def within_lines(text: str, cell: Span) -> Iterator[Span]:
    """A quoted cell may have several lines."""
    return (piece.span() for piece in _PIECE.finditer(text, *cell))
