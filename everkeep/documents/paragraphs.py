"""Paragraph layout: one line for each paragraph or table row, followed by its notes."""

from collections.abc import Iterable, Sequence

from everkeep.documents.errors import DocumentTooLargeError
from everkeep.documents.formatting import PLAIN, Font, render_tags, tag_run
from everkeep.messages.message import Message
from everkeep.text.table_rows import CELL_MARK

CELL_SEPARATOR = f" {CELL_MARK} "
MAX_NESTING = 200
_MAX_ROW_CHARS = 1500
"""A row with more characters than this, in several paragraphs, arranges a page and is no record."""


def labelled(label: str, lines: Iterable[str]) -> list[str]:
    """Mark lines that stand outside the running text: "[footnote 1] See above"."""
    return [f"[{label}] {line.strip()}" for text in lines for line in text.split("\n") if line.strip()]


def field_lines(fields: Iterable[tuple[str, object]]) -> list[str]:
    """A line "Label: value" for each value that is not empty."""
    return [f"{label}: {value}" for label, value in fields if value]


def comment_label(author: str | None, cell: str = "") -> str:
    return "comment" + (f" on {cell}" if cell else "") + (f" by {author}" if author else "")


def row_lines(cells: Sequence[Sequence[str]]) -> list[str]:
    """A table row, given the lines of each cell. Empty cells keep their column."""
    filled = [cell for cell in cells if cell]
    if any(len(cell) > 1 for cell in filled):
        lines = [line for cell in filled for line in cell]
        holds_table = any(CELL_SEPARATOR in line for line in lines)
        if len(filled) == 1 or holds_table or sum(map(len, lines)) > _MAX_ROW_CHARS:
            return lines
    texts = [" ".join(cell) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    row = " ".join(f"{text} {CELL_MARK}".lstrip() for text in texts)
    return [row.removesuffix(f" {CELL_MARK}")] if texts else []


class ParagraphWriter:
    """Keeps each sentence whole: a footnote or a text box waits until its paragraph or row has ended."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._pieces: list[str] = []
        self._deferred: list[str] = []
        self._prefix = ""
        self._outer: list[tuple[list[str], list[str], list[str], str]] = []

    def write(self, text: str, font: Font = PLAIN) -> None:
        self._pieces.append(tag_run(text, font))

    def number(self, label: str) -> None:
        """Put a list number or bullet before the next line that has words."""
        self._prefix = f"{label} " if label else ""

    def break_line(self) -> None:
        if self._pieces:
            if line := render_tags("".join(self._pieces)).strip():
                self._lines.append(self._prefix + line)
                self._prefix = ""
            self._pieces.clear()

    def end_paragraph(self) -> None:
        self.break_line()
        if self._deferred:
            self._lines += self._deferred
            self._deferred.clear()

    def defer(self, lines: Iterable[str]) -> None:
        """Hold these lines until the paragraph has ended."""
        self._deferred += lines

    def add_lines(self, lines: Iterable[str]) -> None:
        self.break_line()
        self._lines += lines
        self.end_paragraph()

    def enter(self) -> None:
        """Set the current line aside, to collect a cell, a note or a text box until `leave`."""
        if len(self._outer) >= MAX_NESTING:
            raise DocumentTooLargeError(Message("documents.too_deep"))
        self._outer.append((self._lines, self._pieces, self._deferred, self._prefix))
        self._lines, self._pieces, self._deferred, self._prefix = [], [], [], ""

    def leave(self) -> list[str]:
        lines = self.take()
        self._lines, self._pieces, self._deferred, self._prefix = self._outer.pop()
        return lines

    def take(self) -> list[str]:
        """The lines so far, which the writer then forgets."""
        self.end_paragraph()
        lines, self._lines = self._lines, []
        return lines
