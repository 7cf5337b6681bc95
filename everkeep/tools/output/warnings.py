"""Warnings after a document's lines: what is left out, and what OCR has guessed."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from everkeep.extraction.file_kinds import PICTURE
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Location
from everkeep.text.lines import count_lines

_LISTED_PARTS = 10
_LISTED_RANGES = 40
_MISREADS = "read by OCR, which can misread letters and digits."


def warnings_for(text: DocumentText, ocr_problem: Message | None, pages: range | None = None) -> list[str]:
    warnings = [f"⚠ {omission}" for omission in text.omissions[:_LISTED_PARTS]]
    if len(text.omissions) > _LISTED_PARTS:
        warnings.append(f"⚠ {len(text.omissions) - _LISTED_PARTS} more parts were not read.")
    is_picture = text.format is not None and text.format.reader == PICTURE
    hint = "read_media_file shows the picture." if is_picture else "read_pdf_page shows a page as a picture."
    state = f"OCR is limited: {ocr_problem}" if ocr_problem else "OCR is pending; ask again later."
    recognised = [(location, has_lines) for location, has_lines in _locations(text, pages) if location.ocr]
    read = [location for location, has_lines in recognised if has_lines]
    blank = [location for location, has_lines in recognised if not has_lines]
    unread = {id(text.locations[number - 1]) for number in text.image_pages}
    waiting = [
        (location, has_lines) for location, has_lines in _locations(text, pages) if id(location) in unread
    ]
    outdated = [location for location, _ in waiting if location.ocr]
    waiting = [(location, has_lines) for location, has_lines in waiting if not location.ocr]
    sentences = (
        (f"Page(s) {{}} were {_MISREADS} {hint}", _pages(read)),
        (f"These were {_MISREADS[:-1]}: {{}}.", _parts(read)),
        (f"OCR found no writing on page(s) {{}}. {hint}", _pages(blank)),
        ("OCR found no writing in: {}.", _parts(blank)),
    )
    warnings += (sentence.format(listed) for sentence, listed in sentences if listed)
    if listed := _pages(location for location, has_lines in waiting if not has_lines):
        warnings.append(f"⚠ Image-only page(s), not read yet: {listed}. {hint} {state}")
    if listed := _pages(location for location, has_lines in waiting if has_lines):
        warnings.append(f"⚠ Page(s) that are partly an image, not read yet: {listed}. {hint} {state}")
    if listed := _parts(location for location, _ in waiting):
        warnings.append(f"⚠ Pictures and scans in it, not read yet: {listed}. {state}")
    if outdated:
        warnings.append(f"⚠ Some of this is from an earlier OCR run, and will be read again. {state}")
    if is_picture and not text.locations:
        warnings.append(f"It does not look like a document, so OCR passed it over. {hint}")
    if not warnings and not text.text:
        warnings.append("No text was found.")
    return warnings


def _locations(text: DocumentText, pages: range | None) -> Iterator[tuple[Location, bool]]:
    """The locations that were asked for, and whether each has lines."""
    if text.image_pages or any(location.ocr for location in text.locations):
        ends = [*(location.line for location in text.locations[1:]), count_lines(text.text) + 1]
        for location, end in zip(text.locations, ends, strict=True):
            if pages is None or location.page is None or location.page in pages:
                yield location, location.line < end


def _pages(locations: Iterable[Location]) -> str:
    """The file's own pages among the locations, as ranges."""
    pages = (location.page for location in locations if location.page)
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])]
    named = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return ", ".join(named[:_LISTED_RANGES]) + (" and more" if len(named) > _LISTED_RANGES else "")


def _parts(locations: Iterable[Location]) -> str:
    """The locations that are not pages, by name."""
    named = [location.citation for location in locations if not location.page]
    more = len(named) - _LISTED_PARTS
    return "; ".join(named[:_LISTED_PARTS]) + (f" and {more} more" if more > 0 else "")
