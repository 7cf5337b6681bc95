"""A long text in portions that a page shows quickly."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from everkeep.text.document import DocumentText, Location
from everkeep.text.lines import count_lines, line_numbers
from everkeep.text.markdown.blocks import blocks

PORTION_CHARS = 30_000
PAGES_A_PORTION = 5


@dataclass(frozen=True, slots=True)
class TextPage:
    number: int
    """From 0."""
    count: int
    first_line: int
    text: str


@dataclass(frozen=True, slots=True)
class PageSection:
    place: Location | None
    first_line: int
    lines: list[str]


def portion_of(text: str, number: int, line: int = 0, *, is_markdown: bool = False) -> TextPage:
    """The portion that holds `line`, or else the one with that number."""
    starts = list(_starts(text, is_markdown))
    lines = list(line_numbers(text, starts))
    number = bisect_right(lines, line) - 1 if line else min(number, len(starts) - 1)
    end = starts[number + 1] if number + 1 < len(starts) else len(text)
    return TextPage(number, len(starts), lines[number], text[starts[number] : end])


def sections_of(document: DocumentText, number: int, line: int = 0) -> tuple[TextPage, list[PageSection]]:
    """A portion, split where its pages, sheets or slides begin. Pages come whole, also those without text."""
    if not (document.locations and document.locations[0].page):
        portion = portion_of(document.text, number, line)
        end = portion.first_line + count_lines(portion.text)
        within = [place for place in document.locations if portion.first_line < place.line < end]
        return portion, list(_split(portion, [document.location_of(portion.first_line), *within]))
    groups = [
        document.locations[at : at + PAGES_A_PORTION]
        for at in range(0, len(document.locations), PAGES_A_PORTION)
    ]
    firsts = [group[0].line for group in groups]
    number = max(bisect_right(firsts, line) - 1, 0) if line else min(number, len(groups) - 1)
    last = firsts[number + 1] - 1 if number + 1 < len(groups) else None
    lines = document.text.split("\n", -1 if last is None else last)[firsts[number] - 1 : last]
    portion = TextPage(number, len(groups), firsts[number], "\n".join(lines))
    return portion, list(_split(portion, list(groups[number])))


def _split(portion: TextPage, places: list[Location | None]) -> Iterator[PageSection]:
    lines = portion.text.removesuffix("\n").split("\n")
    starts = [max(place.line - portion.first_line, 0) if place else 0 for place in places]
    for place, start, end in zip(places, starts, [*starts[1:], None], strict=True):
        yield PageSection(place, portion.first_line + start, lines[start:end])


def _starts(text: str, is_markdown: bool) -> Iterator[int]:
    """Between Markdown's blocks if possible, else between lines, else anywhere."""
    is_long = len(text) > 2 * PORTION_CHARS
    # Finding the blocks of a note of many megabytes would keep the page waiting.
    seams = [block.start for block in blocks(text[: 20 * PORTION_CHARS])] if is_markdown and is_long else []
    start = 0
    yield start
    while len(text) - start > 2 * PORTION_CHARS:
        least, most = start + PORTION_CHARS, start + 2 * PORTION_CHARS
        seam = next(iter(seams[bisect_right(seams, least) :][:1]), most)
        start = seam if seam < most else text.find("\n", least, most) + 1 or most
        yield start
