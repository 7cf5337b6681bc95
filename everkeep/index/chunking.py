"""Chunking of a text into passages, the unit that is scored."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from everkeep.text.document import DocumentText
from everkeep.text.markdown.outline import Section

PASSAGE_CHARS = 600
"""About a hundred words."""
UNSPACED_PASSAGE_CHARS = 300
MAX_PASSAGES = 60_000
_MIN_CHARS = 200
_HEADING_CHARS = 200
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


class Passage(NamedTuple):
    start: int
    end: int
    headings: str
    """Those that it holds or stands under, and the name of its sheet or attachment."""


def split_passages(document: DocumentText, sections: Sequence[Section] = ()) -> Iterator[Passage]:
    """Cover the whole text, cutting by preference at a heading or page, a paragraph, a line, a sentence."""
    text = document.text
    # Very long texts get longer passages, so that their number stays within MAX_PASSAGES.
    min_chars = max(_MIN_CHARS, 4 * len(text) // MAX_PASSAGES)
    titles = {section.start: section.path for section in sections} | _location_names(document)
    start = 0
    held: dict[str, None] = {}
    for offset in [*sorted(titles), len(text)]:
        is_last = offset == len(text) and offset > start
        if offset - start >= min_chars or is_last:
            headings = "\n".join(title[:_HEADING_CHARS] for title in held)
            yield from (Passage(*span, headings) for span in pairwise(_cuts(text, start, offset, min_chars)))
            start, held = offset, {}
        held |= dict.fromkeys(titles.get(offset, ()))


def _location_names(document: DocumentText) -> dict[int, tuple[str, ...]]:
    """By where each starts."""
    if not document.locations:
        return {}
    lengths = [0, *accumulate(map(len, document.text.split("\n")))]
    return {
        lengths[location.line - 1] + location.line - 1: (location.name,) if location.name else ()
        for location in document.locations
        if location.line < len(lengths)
    }


def _cuts(text: str, start: int, end: int, min_chars: int) -> Iterator[int]:
    while True:
        yield start
        sample = text[start : start + PASSAGE_CHARS]
        is_unspaced = not sample.isascii() and sample.count(" ") * 12 < len(sample)
        size = max(UNSPACED_PASSAGE_CHARS if is_unspaced else PASSAGE_CHARS, min_chars)
        if end - start <= size * 3 // 2:
            yield end
            return
        breaks = ((text.rfind(mark, start + size * 3 // 4, start + size * 5 // 4), mark) for mark in _BREAKS)
        start = next((at + len(mark) for at, mark in breaks if at >= 0), start + size)
