"""Whether the rows that were appended to a CSV file have its columns."""

from contextlib import suppress
from itertools import islice
from statistics import mode

from everkeep.documents.tables.delimited import rows_in_text
from everkeep.errors import EverkeepError

_ROWS_COMPARED = 100


def first_misfit(before: str, after: str) -> int | None:
    """The first new line that has neither the usual number of cells nor the highest."""
    end = len(before.rstrip())
    last_line = after.count("\n", 0, end) + 1
    with suppress(EverkeepError):  # An open quote, which no query passes over in silence.
        head = islice(rows_in_text(after, 0), _ROWS_COMPARED)
        if end and (widths := [len(cells) for line, cells in head if cells and line <= last_line]):
            fitting, added = (mode(widths), max(widths)), rows_in_text(after, end)
            return next((line for line, cells in added if any(cells) and len(cells) not in fitting), None)
    return None
