"""Pagination: fitting a list of lines into one answer."""

from collections.abc import Iterable

_CLOSING_CHARS = 300


def lines_that_fit(lines: Iterable[str], max_chars: int) -> list[str]:
    """As many of the lines as leave room for a closing remark. The others are never made."""
    kept: list[str] = []
    max_chars = max_chars - _CLOSING_CHARS
    for line in lines:
        max_chars -= len(line) + 1
        if max_chars < 0 and kept and line:
            break
        kept.append(line)
    return kept


def size_in_words(size: float) -> str:
    for unit in ("B", "KB", "MB", "GB"):
        if size < 1024 or unit == "GB":
            break
        size /= 1024
    return f"{size:.0f} {unit}" if unit == "B" or size >= 100 else f"{size:.1f} {unit}"
