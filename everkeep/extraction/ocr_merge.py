"""The merging of OCR results into a document's text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from everkeep.documents.ocr_inputs import DoubtfulText
from everkeep.extraction.cache import RecognisedPage
from everkeep.extraction.serialization import Extract
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.lines import split_lines

_WORD = re.compile(r"\w+")
# Shares of a doubtful text.
_AGREEING_WORDS = 0.5
_RECOGNISED_LETTERS = 0.6
_UNSEEN_LETTERS = 0.01


def with_recognised(
    extract: Extract, pages: Mapping[int, RecognisedPage], done: Collection[int]
) -> DocumentText:
    """Put each location's recognised lines after its own, such as a stamp or a comment.

    Pages that are not `done` come from an earlier engine, and stand in while they wait for the present one.
    """
    text = extract.text
    if not pages:
        return text
    own = [line.removesuffix("\n") for line in split_lines(text.text)]
    lines = own[: text.locations[0].line - 1]
    locations, omissions = [], list(text.omissions)
    ends = [*(location.line for location in text.locations[1:]), len(own) + 1]
    for number, (location, end) in enumerate(zip(text.locations, ends, strict=True), 1):
        kept = own[location.line - 1 : end - 1]
        page = pages.get(number, RecognisedPage())
        merged = _merged(kept, page.text, extract.doubtful.get(number))
        is_ocr = merged != kept or (number in done and not (kept or page.failure))
        locations.append(replace(location, line=len(lines) + 1, ocr=is_ocr))
        lines += merged
        if page.failure:
            omissions.append(Message("extraction.ocr_failed", location=location.heading, reason=page.failure))
    waiting = tuple(page for page in text.image_pages if page not in done)
    return replace(
        text,
        text="\n".join(lines),
        locations=tuple(locations),
        omissions=tuple(omissions),
        image_pages=waiting,
    )


def _merged(own: list[str], recognised: str, doubt: DoubtfulText | None) -> list[str]:
    lines = list(filter(None, recognised.split("\n")))
    if doubt and lines:
        old, new = (_WORD.findall(text.casefold()) for text in ("\n".join(own[: doubt.lines]), recognised))
        if not doubt.is_from_scanner and _agree(old, new):
            return own  # It was no nonsense after all, and OCR would only be less exact.
        if not doubt.is_from_scanner or _covers(new, old):
            return lines + own[doubt.lines :]
    return own + [line for line in lines if line not in own]


def _agree(old: list[str], new: list[str]) -> bool:
    return sum(map(set(new).__contains__, old)) > _AGREEING_WORDS * len(old)


def _covers(new: list[str], old: list[str]) -> bool:
    """False if the scanner read much more than we did, or read well and knew more kinds of letters."""
    new_letters, old_letters = "".join(new), "".join(old)
    if len(new_letters) < _RECOGNISED_LETTERS * len(old_letters):
        return False
    seen = set(new_letters)
    unseen = sum(not letter.isascii() and letter not in seen for letter in old_letters)
    return unseen <= _UNSEEN_LETTERS * len(old_letters) or not _agree(old, new)
