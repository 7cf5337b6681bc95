"""Splices: replacing ranges of a text while every other character stays."""

from collections.abc import Callable, Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    end: int
    new: str


def apply_splices(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices that do not overlap. Insertions at one offset keep their order."""
    pieces: list[str] = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[done:start], new
        done = end
    return "".join([*pieces, text[done:]])


def common_ends(a: str, b: str) -> tuple[int, int]:
    """How many characters the texts share at their start, and how many more at their end."""
    shortest = min(len(a), len(b))
    head = _common_length(shortest, lambda i, j: a[i:j] == b[i:j])
    tail = _common_length(
        shortest - head, lambda i, j: a[len(a) - j : len(a) - i] == b[len(b) - j : len(b) - i]
    )
    return head, tail


def _common_length(limit: int, agree: Callable[[int, int], bool]) -> int:
    """Compare in shrinking blocks: a loop over characters takes seconds on a long file."""
    length = 0
    for block in (65536, 1024, 32, 1):
        while length + block <= limit and agree(length, length + block):
            length += block
    return length
