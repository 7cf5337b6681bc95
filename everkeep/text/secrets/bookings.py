"""The rows of a statement or a budget, where a payee such as "1Password" is no label for what follows it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter

from everkeep.text.lines import end_of_line, start_of_line
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.jotted import jotted_values
from everkeep.text.secrets.labels import Label
from everkeep.text.secrets.next_line import values_below, values_of
from everkeep.text.secrets.rows import read_row
from everkeep.text.secrets.values import labelled_values
from everkeep.text.values.amounts import parse_any_amount
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale

_REACH = 3000
_FIGURE = re.compile(r"\d[-.,/ ]|[-−]\d")
"""What an amount or a date has. Reading one takes far longer."""
_SETTING = re.compile(r"""["']:|[:=] ?["'][^\t;,\r\n]|^\s*+[^\d\t;,:]++:\s""")
"""As in JSON, a log or a line that opens with "Password:", where a value may hold the delimiter."""


def booking_columns(cells: Sequence[str]) -> set[int]:
    """Where a row with an amount has amounts and dates. Beside "Chip and PIN" they are no secrets."""
    amounts = {column for column, cell in enumerate(cells) if is_money(cell)}
    return amounts and amounts | {column for column, cell in enumerate(cells) if read_date(cell, Locale())}


def is_money(cell: str) -> bool:
    """With cents or a leading minus, since "4711" and "4711D" may be PINs."""
    amount = parse_any_amount(cell)
    return amount is not None and (cell[0] in "-−" or amount.value.as_tuple().exponent in (-1, -2))


class Booking:
    """A row in which a value ends with its cell."""

    def __init__(self, text: str, spans: list[Span], end: int) -> None:
        self._text, self._spans, self.end = text, spans, end

    def values(self, label: Label) -> list[Span]:
        return self._in_cell(label, values_of) or list(self._beyond(label))

    def jotted(self, label: Label) -> list[Span]:
        return self._in_cell(label, jotted_values)

    def _cell_of(self, label: Label) -> Span:
        return self._spans[bisect_left(self._spans, label.start, key=itemgetter(1))]

    def _in_cell(self, label: Label, find: Callable[[str, Label], list[Span]]) -> list[Span]:
        first, last = self._cell_of(label)
        found = find(self._text[first:last], Label(label.start - first, label.end - first, label.kind))
        return [(first + start, first + end) for start, end in found]

    def _beyond(self, label: Label) -> Iterator[Span]:
        """In a later cell that is no amount or date, or on a line below that is no booking."""
        text, (_, cell_end) = self._text, self._cell_of(label)
        for start, end in labelled_values(text, label):
            column = bisect_right(self._spans, start, key=itemgetter(1))
            if start >= cell_end and column < len(self._spans) and column not in self._booking_columns:
                first, last = self._spans[column]
                if first < min(end, last):
                    yield max(start, first), min(end, last)
        if (below := values_below(text, label)) and not booking_at(text, start_of_line(text, below[0][0])):
            yield from below

    @cached_property
    def _booking_columns(self) -> set[int]:
        return booking_columns([self._text[first:last] for first, last in self._spans])


def booking_at(text: str, start: int) -> Booking | None:
    """The row that starts there, if it has an amount or a date, and as many cells as a row next to it."""
    line = text[start : end_of_line(text, start)]
    # In prose, a space follows every comma.
    delimiters = [each for each in "\t;," if line.count(each) > line.count(f"{each} ")]
    if not (delimiters and _FIGURE.search(line)) or len(line) > _REACH or _SETTING.search(line):
        return None
    above = start_of_line(text, max(start - 1, 0))
    near, at = text[above : start + _REACH], start - above
    for delimiter in delimiters:
        row = read_row(near, at, delimiter)
        neighbours = (read_row(near, other, delimiter) for other in (0, row.end) if other != at)
        is_regular = any(len(other.cells) == len(row.cells) > 1 for other in neighbours)
        if is_regular and any(map(_is_amount_or_date, filter(_FIGURE.search, row.cells))):
            spans = [(above + first, above + last) for first, last in row.spans]
            return Booking(text, spans, above + row.end)
    return None


@lru_cache(maxsize=1000)
def _is_amount_or_date(cell: str) -> bool:
    return is_money(cell) or bool(read_date(cell, Locale()))
