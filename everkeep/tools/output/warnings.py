"""What an answer must say after a document's lines: what is left out, and what OCR has guessed."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from everkeep.extraction.file_kinds import PICTURE
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Location
from everkeep.text.lines import count_lines

_LISTED_PARTS = 10
_LISTED_RANGES = 40
_MISREADS = "read by OCR, which can misread letters and digits."


def warnings_for(
    text: DocumentText, ocr_problem: Message | str | None, pages: range | None = None
) -> list[str]:
    said = [f"⚠ {omission}" for omission in text.omissions[:_LISTED_PARTS]]
    if len(text.omissions) > _LISTED_PARTS:
        said.append(f"⚠ {len(text.omissions) - _LISTED_PARTS} more parts were not read.")
    is_picture = text.format is not None and text.format.reader == PICTURE
    look = "read_media_file shows the picture." if is_picture else "read_pdf_page shows a page as a picture."
    state = f"OCR is limited: {ocr_problem}" if ocr_problem else "OCR is pending; ask again later."
    recognised = [(place, has_lines) for place, has_lines in _places(text, pages) if place.ocr]
    read = [place for place, has_lines in recognised if has_lines]
    blank = [place for place, has_lines in recognised if not has_lines]
    unread = {id(text.locations[number - 1]) for number in text.image_pages}
    waiting = [(place, has_lines) for place, has_lines in _places(text, pages) if id(place) in unread]
    sentences = (
        (f"Page(s) {{}} were {_MISREADS} {look}", _pages(read)),
        (f"These were {_MISREADS[:-1]}: {{}}.", _parts(read)),
        (f"OCR found no writing on page(s) {{}}. {look}", _pages(blank)),
        ("OCR found no writing in: {}.", _parts(blank)),
    )
    said += (sentence.format(listed) for sentence, listed in sentences if listed)
    if listed := _pages(place for place, has_lines in waiting if not has_lines):
        said.append(f"⚠ Image-only page(s), not read yet: {listed}. {look} {state}")
    if listed := _pages(place for place, has_lines in waiting if has_lines):
        said.append(f"⚠ Page(s) that are partly an image, not read yet: {listed}. {look} {state}")
    if listed := _parts(place for place, _ in waiting):
        said.append(f"⚠ Pictures and scans in it, not read yet: {listed}. {state}")
    if is_picture and not text.locations:
        said.append(f"It does not look like a document, so OCR passed it over. {look}")
    return said or ([] if text.text else ["No text was found."])


def _places(text: DocumentText, pages: range | None) -> Iterator[tuple[Location, bool]]:
    """Those that were asked for, and whether each has lines."""
    if text.image_pages or any(place.ocr for place in text.locations):
        ends = [*(place.line for place in text.locations[1:]), count_lines(text.text) + 1]
        for place, end in zip(text.locations, ends, strict=True):
            if pages is None or place.page is None or place.page in pages:
                yield place, place.line < end


def _pages(places: Iterable[Location]) -> str:
    """The file's own pages among them, as ranges."""
    pages = (place.page for place in places if place.page)
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ", ".join(named[:_LISTED_RANGES]) + (" and more" if len(named) > _LISTED_RANGES else "")


def _parts(places: Iterable[Location]) -> str:
    """The others, by name."""
    named = [place.citation for place in places if not place.page]
    more = len(named) - _LISTED_PARTS
    return "; ".join(named[:_LISTED_PARTS]) + (f" and {more} more" if more > 0 else "")
