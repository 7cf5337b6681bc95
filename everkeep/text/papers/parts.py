"""A document's own text and that of each attachment, and how much of each is read."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from everkeep.text.document import DocumentText, Location, LocationKind
from everkeep.text.papers.paper import Paper, PaperLine
from everkeep.text.table_rows import ROW_NUMBER
from everkeep.text.values.locales import Locale

HEAD_CHARS = 2500
RECEIPT_CHARS = 6000
BILL_CHARS = 16_000
_END_CHARS = 4000
"""A long bill has its total on its first page or its last."""
_LINE_CHARS = 400
_MAX_ATTACHMENTS = 10
_MAX_OFFSET = 2_000_000
_PAGE = re.compile(r", (?:page|sheet) \d+.*$")


class Part(NamedTuple):
    """The document's own text, or that of one attachment."""

    document: DocumentText
    name: str
    first_line: int
    start: int
    end: int

    @property
    def is_xml(self) -> bool:
        return self.name.lower().endswith(".xml")

    @property
    def may_be_receipt(self) -> bool:
        """A scan may hold its text twice: the scanner's, and ours."""
        location = self.document.location_of(self.first_line)
        return self.end - self.start <= RECEIPT_CHARS * (2 if location and location.ocr else 1)

    def lines(self, limit: int) -> list[PaperLine]:
        """The whole lines among its first `limit` characters."""
        texts = self.document.text[self.start : min(self.end, self.start + limit)].split("\n")
        if self.end - self.start > limit:
            texts.pop()
        return [
            self._line(number, text) for number, text in enumerate(texts, self.first_line) if text.strip()
        ]

    def last_lines(self, limit: int, *, after: int) -> list[PaperLine]:
        """Those that end within its last `limit` characters, and beyond its first `after`."""
        text = self.document.text
        start = text.rfind("\n", self.start, max(self.start + after, self.end - limit)) + 1
        first_line = self.first_line + text.count("\n", self.start, start)
        rest = self._replace(first_line=first_line, start=start)
        return rest.lines(limit + _LINE_CHARS) if start and self.end - self.start > after else []

    def _line(self, number: int, text: str) -> PaperLine:
        location = self.document.location_of(number)
        is_ocr = bool(location and location.ocr)
        row = ROW_NUMBER.match(text) if location and LocationKind.SHEET in location.heading else None
        return PaperLine(number, text[row.end() if row else 0 : _LINE_CHARS], is_ocr, is_sheet_row=bool(row))


def parts_of(document: DocumentText) -> Iterator[Part]:
    def name_of(location: Location) -> str:
        return _PAGE.sub("", location.name)

    attached = (location for location in document.locations if location.kind is LocationKind.ATTACHMENT)
    name, first_line, start = "", 1, 0
    for count, (next_name, locations) in enumerate(groupby(attached, name_of)):
        line = next(locations).line
        pieces = document.text[start : start + _MAX_OFFSET].split("\n", line - first_line)
        if len(pieces) <= line - first_line:
            break
        end = start + sum(map(len, pieces[:-1])) + len(pieces) - 1
        yield Part(document, name, first_line, start, end)
        if count == _MAX_ATTACHMENTS:
            return
        name, first_line, start = next_name, line, end
    yield Part(document, name, first_line, start, len(document.text))


def paper_of(part: Part, locale: Locale) -> Paper:
    """More than the head is read only of a bill, or of what is short enough to be a receipt."""
    if part.may_be_receipt:
        return Paper(part.lines(BILL_CHARS), locale)
    head = Paper(part.lines(HEAD_CHARS), locale)
    if not head.is_bill:
        return head
    return Paper(part.lines(BILL_CHARS) + part.last_lines(_END_CHARS, after=BILL_CHARS), locale)
