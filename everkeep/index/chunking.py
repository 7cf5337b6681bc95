"""Cutting a text into passages, the unit that is scored."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from everkeep.text.document import DocumentText
from everkeep.text.markdown.outline import Section

PASSAGE_CHARS = 600
"""About a hundred words."""
UNSPACED_PASSAGE_CHARS = 300
MAX_PASSAGES = 60_000
_SHORTEST_CHARS = 200
_HEADING_CHARS = 200
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


class Passage(NamedTuple):
    start: int
    end: int
    headings: str
    """Those that it holds or stands under, and the name of its sheet or attachment."""


def split_passages(placed: DocumentText, sections: Sequence[Section] = ()) -> Iterator[Passage]:
    """Cover the whole text, cutting by preference at a heading or page, a paragraph, a line, a sentence."""
    text = placed.text
    # Very long texts get longer passages, so that their number stays within MAX_PASSAGES.
    shortest = max(_SHORTEST_CHARS, 4 * len(text) // MAX_PASSAGES)
    titles = {section.start: section.path for section in sections} | _names_of_places(placed)
    start = 0
    held: dict[str, None] = {}
    for offset in [*sorted(titles), len(text)]:
        if offset - start >= shortest or offset == len(text) > start:
            headings = "\n".join(title[:_HEADING_CHARS] for title in held)
            yield from (Passage(*span, headings) for span in pairwise(_cuts(text, start, offset, shortest)))
            start, held = offset, {}
        held |= dict.fromkeys(titles.get(offset, ()))


def _names_of_places(placed: DocumentText) -> dict[int, tuple[str, ...]]:
    """By where each starts."""
    if not placed.locations:
        return {}
    lengths = [0, *accumulate(map(len, placed.text.split("\n")))]
    return {
        lengths[place.line - 1] + place.line - 1: (place.name,) if place.name else ()
        for place in placed.locations
        if place.line < len(lengths)
    }


def _cuts(text: str, start: int, end: int, shortest: int) -> Iterator[int]:
    while True:
        yield start
        sample = text[start : start + PASSAGE_CHARS]
        is_unspaced = not sample.isascii() and sample.count(" ") * 12 < len(sample)
        size = max(UNSPACED_PASSAGE_CHARS if is_unspaced else PASSAGE_CHARS, shortest)
        if end - start <= size * 3 // 2:
            yield end
            return
        breaks = ((text.rfind(mark, start + size * 3 // 4, start + size * 5 // 4), mark) for mark in _BREAKS)
        start = next((at + len(mark) for at, mark in breaks if at >= 0), start + size)
