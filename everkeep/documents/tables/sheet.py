"""A sheet: rows of text cells as a file has them, before its header and types are known."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from everkeep.messages.message import Message
from everkeep.text.values.locales import DecimalMark

Line = tuple[int, list[str]]
"""A row's line, from 1, and its cells. A cell whose number is known exactly is a `NumberCell`."""

_LISTED_LINES = 5


@dataclass(frozen=True, slots=True)
class TableNote:
    """Something that was skipped or guessed. It quotes no cell."""

    message: Message
    column: str = ""
    """If it concerns only those who read that column."""


@dataclass(slots=True)
class Sheet:
    name: str
    rows: Iterator[Line]
    """Unless it `has_number_cells`, no cell holds a NUL."""
    has_number_cells: bool = False
    header: list[str] | None = None
    """Given if the format fixes it. Every row is then a record."""
    text_columns: frozenset[str] = frozenset()
    """Those that stay text, whatever they look like."""
    notes: list[TableNote] = field(default_factory=list)
    usual_mark: DecimalMark | None = None
    """For numbers that can be read both ways, if the format knows better than the locale."""


@dataclass(slots=True)
class LineCount:
    """How often something was met, and the first few lines."""

    count: int = 0
    lines: list[int] = field(default_factory=list)

    def add(self, line: int) -> None:
        self.count += 1
        if self.count <= _LISTED_LINES:
            self.lines.append(line)

    def notes(self, code: str, column: str = "") -> list[TableNote]:
        if not self.count:
            return []
        lines = [*self.lines, "…"] if self.count > _LISTED_LINES else self.lines
        return [TableNote(Message(code, count=self.count, lines=lines, column=column), column)]
