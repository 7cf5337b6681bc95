"""Masking the cells of a database or a table file. A cell that holds no secret stays the same object."""

from collections.abc import Sequence
from typing import Any

from everkeep.text.secrets.bookings import booking_columns
from everkeep.text.secrets.candidates import is_value
from everkeep.text.secrets.labels import Kind
from everkeep.text.secrets.masking import MASK, holds_secret, mask, may_hold_secret
from everkeep.text.secrets.tables import kind_of_name


def mask_row(row: Sequence[Any], kinds: Sequence[Kind | None]) -> list[Any]:
    """`kinds` says what each column holds by its name. In a table of settings, the cell before names it."""
    named = [None, *(kind_of_name(cell) if isinstance(cell, str) else None for cell in row)]
    for at in booking_columns(list(map(str, row))) if any(named) else ():
        named[at] = None
    return [_masked(cell, kind or name) for cell, kind, name in zip(row, kinds, named, strict=False)]


def mask_rows(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    kinds = list(map(kind_of_name, columns))
    if not (any(kinds) or may_hold_secret("\n".join(map("\n".join, rows)))):
        return rows
    return [mask_row(row, kinds) for row in rows]


def mask_sheet(rows: list[list[str]]) -> list[list[str]]:
    """Rows whose header is not known yet, masked as they would be in a file's text."""
    flat = [[" ".join(cell.split()) for cell in row] for row in rows]
    shown = [line.split("\t") for line in mask("\n".join(map("\t".join, flat))).split("\n")]
    return [
        [
            cell if text == seen else seen
            for cell, text, seen in zip(row, texts, line + [MASK] * len(row), strict=False)
        ]
        for row, texts, line in zip(rows, flat, shown, strict=True)
    ]


def _masked(cell: Any, kind: Kind | None) -> Any:
    if cell is None:
        return None
    text = cell.decode(errors="replace") if isinstance(cell, bytes) else str(cell)
    if kind and is_value(text, kind):
        return MASK
    if isinstance(cell, bytes):
        return MASK if holds_secret(text) else cell
    return mask(cell) if isinstance(cell, str) and holds_secret(cell) else cell
