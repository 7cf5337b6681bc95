"""The entry point: the values of a document, from its pages, its e-invoice XML or its mail headers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from everkeep.text.document import FILED_HEADER, DocumentText, Location, LocationKind
from everkeep.text.papers.dating import find_issue_date, mentions_in
from everkeep.text.papers.due_dates import find_due
from everkeep.text.papers.figures import figures_of
from everkeep.text.papers.models import Detected, PaperValues
from everkeep.text.papers.paid_bills import is_marked_paid
from everkeep.text.papers.paper import Paper, PaperLine, has_cents
from everkeep.text.papers.reading import read_paper
from everkeep.text.papers.totals import is_settled
from everkeep.text.table_rows import ROW_NUMBER
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale

VERSION = 17
"""Raise it when the same text would give other values. The index then finds them again."""

_PLAIN = "text"
_MAIL = ("eml", "msg")
_PAGES = ("pdf", "picture", "doc", "docx", "odf", "rtf", "html", "apple")
_SHEETS = ("xls", "xlsx", "xlsb", "spreadsheetml")
"""Readers. What the others read, such as books, slides and archives, is not one paper."""
_WEB_ARCHIVES = ("mht", "mhtml")
"""Built like mail, but their headers tell only of the browser that saved them."""

_HEAD_CHARS = 2500
_SLIP_CHARS = 6000
_BILL_CHARS = 16_000
_END_CHARS = 4000
"""A long bill has its total on its first page or its last."""
_LINE_CHARS = 400
_MAX_ATTACHMENTS = 10
_MAX_OFFSET = 2_000_000
_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", FILED_HEADER, "Attachments")
_SUMMARY_LINES = 9
_ATTACHED_XML = re.compile(r"\.xml$", re.IGNORECASE)
_PAGE = re.compile(r", (?:page|sheet) \d+.*$")


class _TextSpan(NamedTuple):
    """The document's own text, or that of one attachment."""

    document: DocumentText
    name: str
    first_line: int
    start: int
    end: int

    @property
    def may_be_slip(self) -> bool:
        """A scan may hold its text twice: the scanner's, and ours."""
        location = self.document.location_of(self.first_line)
        return self.end - self.start <= _SLIP_CHARS * (2 if location and location.ocr else 1)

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


def detect_values(document: DocumentText, locale: Locale) -> PaperValues:
    """Only what the document clearly states. Of a long one, only the ends are read."""
    reader, suffix = (document.format.reader, document.format.suffix) if document.format else (_PLAIN, "")
    layouts = {location.kind for location in document.locations[:1]}
    is_paper = reader in (*_MAIL, *_PAGES, *_SHEETS, "invoice", _PLAIN) and suffix not in _WEB_ARCHIVES
    if not is_paper or LocationKind.SLIDE in layouts:
        return PaperValues()
    own, *attachments = _parts(document)
    if reader == "invoice":
        return _read_xml(own)
    if reader in _MAIL:
        return _read_mail(own, attachments, locale)
    needs_title = reader == _PLAIN or LocationKind.SHEET in layouts
    if needs_title and not Paper(own.lines(_HEAD_CHARS)[:10], locale).is_bill:
        return PaperValues()
    return _read_pages(own, attachments, locale)


def _parts(document: DocumentText) -> Iterator[_TextSpan]:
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
        yield _TextSpan(document, name, first_line, start, end)
        if count == _MAX_ATTACHMENTS:
            return
        name, first_line, start = next_name, line, end
    yield _TextSpan(document, name, first_line, start, len(document.text))


def _paper(part: _TextSpan, locale: Locale) -> Paper:
    """More than the head is read only of a bill, or of what is short enough to be a till's slip."""
    if part.may_be_slip:
        return Paper(part.lines(_BILL_CHARS), locale)
    head = Paper(part.lines(_HEAD_CHARS), locale)
    if not head.is_bill:
        return head
    return Paper(part.lines(_BILL_CHARS) + part.last_lines(_END_CHARS, after=_BILL_CHARS), locale)


def _read_pages(part: _TextSpan, attachments: list[_TextSpan], locale: Locale) -> PaperValues:
    """An e-invoice's XML is exact, but counts only if it belongs to the pages."""
    paper = _paper(part, locale)
    for xml in (_summary(each) for each in attachments if _ATTACHED_XML.search(each.name)):
        embedded = read_paper(xml, may_be_slip=False)
        if not embedded.total:
            continue
        if not _shows(paper, embedded.total.value):
            printed = read_paper(paper, may_be_slip=part.may_be_slip)
            number = xml.lines[0].text.partition(": ")[2]
            if has_cents(paper.text) and not re.search(rf"(?<!\w){re.escape(number)}(?!\w)", paper.text):
                return printed
            if printed.total:
                # The same invoice with two totals: neither can be trusted.
                return replace(embedded, total=None, payable=None, currency=None)
        mentions = mentions_in(paper)
        is_owed = embedded.total.value >= 0 and not is_settled(figures_of(xml), None)
        if is_owed and not embedded.due:
            embedded = replace(embedded, due=find_due(paper, mentions, embedded.date))
        if is_marked_paid(paper, mentions, embedded):
            return replace(embedded, due=None, payable=None)
        return embedded
    return read_paper(paper, may_be_slip=part.may_be_slip)


def _shows(paper: Paper, amount: Decimal) -> bool:
    whole, cents = f"{abs(amount):,.2f}".split(".")
    ending = r"(?:[.,]00|(?![.,]?\d))" if cents == "00" else f"[.,]{cents}"
    return bool(re.search(r"(?<![\d.,])" + whole.replace(",", r"[.,'’\s]?") + ending, paper.text))


def _summary(xml: _TextSpan) -> Paper:
    """An e-invoice's text opens with its main values, labelled. Of the rest, only its terms matter."""
    lines = xml.lines(_BILL_CHARS)
    terms = [line for line in lines[_SUMMARY_LINES:] if line.text.startswith("Payment terms:")]
    return Paper(lines[:_SUMMARY_LINES] + terms, Locale(), ".")


def _read_xml(part: _TextSpan) -> PaperValues:
    return read_paper(_summary(part), may_be_slip=False)


def _read_mail(own: _TextSpan, attachments: list[_TextSpan], locale: Locale) -> PaperValues:
    """The bill that is attached, else the one in the body. The headers give what those leave out."""
    lines = own.lines(_SLIP_CHARS)
    headers: dict[str, PaperLine] = {}
    for line in lines:
        name, _, text = line.text.partition(": ")
        if name not in _HEADERS or name in headers:
            break
        headers[name] = line._replace(text=text)
    sent = PaperValues(date=_sent(headers.get("Date")), issuer=_sender(headers.get("From")))
    xml_first = sorted(attachments, key=lambda part: not _ATTACHED_XML.search(part.name))
    found = [(part, _read_attached(part, locale)) for part in xml_first]
    if any((values.total or values.due) and _is_filed(part, headers) for part, values in found):
        return sent
    bills = [values for _, values in found if values.total]
    if len({bill.total.value for bill in bills if bill.total}) > 1:
        return sent
    if bills:
        return _merged(*bills, sent)
    subject = [headers["Subject"]] if "Subject" in headers else []
    body = Paper(subject + lines[len(headers) :], locale)
    if not body.is_bill:
        return sent
    sent = replace(sent, date=find_issue_date(mentions_in(body)) or sent.date)
    return _merged(sent, read_paper(body, may_be_slip=False, issued=sent.date))


def _is_filed(part: _TextSpan, headers: dict[str, PaperLine]) -> bool:
    """Whether an attachment, or the one that holds it, is also a file, which then has the bill's values."""
    if not (header := headers.get(FILED_HEADER)):
        return False
    names = part.document.text.split("\n", header.number)[header.number - 1]
    return any(name in names for name in part.name.split(f", {LocationKind.ATTACHMENT}: "))


def _read_attached(part: _TextSpan, locale: Locale) -> PaperValues:
    return _read_xml(part) if _ATTACHED_XML.search(part.name) else _read_pages(part, [], locale)


def _sent(header: PaperLine | None) -> Detected[date] | None:
    if header and (day := read_date(header.text, Locale())):
        return Detected(day, header.number, f"Date: {header.text}")
    return None


def _sender(header: PaperLine | None) -> Detected[str] | None:
    if not header:
        return None
    name, _, address = header.text.partition("<")
    return Detected(name.strip('" ') or address.strip("> "), header.number, f"From: {header.text}")


def _merged(*sources: PaperValues) -> PaperValues:
    """Each value from the first source that has it."""
    return PaperValues(
        **{key: found for source in reversed(sources) for key, found in source.known().items()}
    )
