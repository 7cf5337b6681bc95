"""Lines with places: the one form in which notes and documents are read, searched and ranked."""

from bisect import bisect_right
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Place:
    """A page, sheet, slide or attachment. It runs until the next place starts."""

    line: int
    """Its first line, from 1. An empty place shares that number with the next."""
    heading: str
    """As a reader sees it: "page 3", "sheet 1: Data", "attachment: a.pdf"."""
    citation: str
    """As a search hit cites it: "p.3", "sheet Data", "attachment a.pdf"."""
    page: int | None = None
    """The page number, if this is a page of the file itself."""
    ocr: bool = False


@dataclass(frozen=True, slots=True)
class PlacedText:
    """The words of one file. Only a line feed ends a line."""

    text: str
    format: str | None = None
    """Such as "PDF document (.pdf)". None for a note, whose text is the file's own."""
    places: tuple[Place, ...] = ()
    omissions: tuple[str, ...] = ()
    """A sentence for each part that could not be read."""
    image_pages: tuple[int, ...] = ()
    """The places, from 1, with a picture that has not been through OCR. In a PDF these are its pages."""

    def place_of(self, line: int) -> Place | None:
        index = bisect_right(self.places, line, key=lambda place: place.line)
        return self.places[index - 1] if index else None
