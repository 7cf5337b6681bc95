"""Going through UTF-8 text by the offsets at which its lines start, without decoding or splitting it."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import AnyStr, NamedTuple

NO_MATCH = -1
_CHUNK_LENGTH = 250_000


class FoundLine(NamedTuple):
    number: int
    """Of the line, from 1."""
    start: int
    """The byte at which the line starts in the text."""
    column: int = NO_MATCH
    """The character at which its first match starts. A line of context has none."""


def chunks(text: AnyStr, line_feed: AnyStr) -> Iterator[tuple[int, AnyStr]]:
    """Runs of whole lines with their offsets, so that no form of a huge text is all in memory."""
    start = 0
    while start < len(text):
        end = text.find(line_feed, start + _CHUNK_LENGTH) + 1 or len(text)
        yield start, text[start:end]
        start = end


def line_start(data: bytes, offset: int) -> int:
    return data.rfind(b"\n", 0, offset) + 1


def next_line_start(data: bytes, offset: int) -> int:
    """After the last line, the end of the text."""
    return data.find(b"\n", offset) + 1 or len(data)


def line_at(data: bytes, start: int) -> str:
    """Without its line end."""
    end = data.find(b"\n", start)
    return (data[start:] if end < 0 else data[start:end].removesuffix(b"\r")).decode()


def every_line(data: bytes) -> Iterator[int]:
    start = 0
    while start < len(data):
        yield start
        start = next_line_start(data, start)


def lines_where(data: bytes, find: Callable[[int], int]) -> Iterator[int]:
    """The start of each line in which `find`, given an offset to begin at, finds something."""
    at = 0
    while at < len(data) and (found := find(at)) >= 0 and (start := line_start(data, found)) < len(data):
        yield start
        at = next_line_start(data, found)


def same_lines(data: bytes, form: bytes, starts: Iterable[int]) -> Iterator[int]:
    """Where lines start in the text, given their `starts` in a form of it with the same line feeds."""
    lengths: list[int] = []
    lines_before = counted = 0
    for start in starts:
        lengths = lengths or list(accumulate(map(len, data.split(b"\n")), initial=0))
        lines_before += form.count(b"\n", counted, start)
        counted = start
        yield lengths[lines_before] + lines_before


def with_context(data: bytes, hits: list[FoundLine], before: int, after: int) -> Iterator[FoundLine]:
    """The hits and the lines around them, each once."""
    by_number = {hit.number: hit for hit in hits}
    number, start = 1, 0
    for hit in hits:
        if hit.number - before > number:
            number, start = hit.number - before, hit.start
            for _ in range(before):
                start = line_start(data, start - 1)
        while number <= hit.number + after and start < len(data):
            yield by_number.get(number) or FoundLine(number, start)
            number, start = number + 1, next_line_start(data, start)
