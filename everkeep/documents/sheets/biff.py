"""Values and fonts as Excel's binary formats store them, in xls and xlsb alike."""

import struct
from collections.abc import Sequence
from itertools import pairwise

from everkeep.documents.formatting import Font
from everkeep.documents.sheets.cell_fonts import RichText

_STRUCK_FLAG = 8
_LEVELS = {1: 1, 2: -1}
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}


def rk_number(data: bytes) -> float:
    """An integer or half a double, perhaps in hundredths."""
    bits = int.from_bytes(data, "little", signed=True)
    value: float = bits >> 2 if bits & 2 else struct.unpack("<d", struct.pack("<4xi", bits & ~3))[0]
    return value / 100 if bits & 1 else value


def binary_rich_text(text: str, starts: Sequence[tuple[int, Font]]) -> str:
    """`starts` says at which UTF-16 unit each font begins."""
    if not starts:
        return text.strip()
    units = text.encode("utf-16-le")
    edges = pairwise([(0, None), *starts, (len(units), None)])
    return RichText.of(
        (units[2 * a : 2 * b].decode("utf-16-le", "replace"), font) for (a, font), (b, _) in edges
    )


def binary_font(record: bytes, level_at: int, *, is_red: bool) -> Font:
    return Font(bool(record[2] & _STRUCK_FLAG), _LEVELS.get(record[level_at], 0), is_red)


def boolean_or_error(value: int, *, is_error: bool) -> str:
    if is_error:
        return _ERRORS.get(value, "#N/A")
    return "TRUE" if value else "FALSE"
