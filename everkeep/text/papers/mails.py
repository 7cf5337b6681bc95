"""The values of a mail: those of its bill, and its date and sender."""

from dataclasses import replace
from datetime import date

from everkeep.text.document import FILED_HEADER, LocationKind
from everkeep.text.papers.dating import find_issue_date, mentions_in
from everkeep.text.papers.e_invoices import read_pages, read_xml
from everkeep.text.papers.models import Detected, PaperValues
from everkeep.text.papers.paper import Paper, PaperLine
from everkeep.text.papers.parts import RECEIPT_CHARS, Part
from everkeep.text.papers.reading import read_paper
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", FILED_HEADER, "Attachments")


def read_mail(own: Part, attachments: list[Part], locale: Locale) -> PaperValues:
    """The bill that is attached, else the one in the body. The headers give what those leave out."""
    lines = own.lines(RECEIPT_CHARS)
    headers: dict[str, PaperLine] = {}
    for line in lines:
        name, _, text = line.text.partition(": ")
        if name not in _HEADERS or name in headers:
            break
        headers[name] = line._replace(text=text)
    sent = PaperValues(date=_sent(headers.get("Date")), issuer=_sender(headers.get("From")))
    xml_first = sorted(attachments, key=lambda part: not part.is_xml)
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
    return _merged(sent, read_paper(body, may_be_receipt=False, issued=sent.date))


def _is_filed(part: Part, headers: dict[str, PaperLine]) -> bool:
    """Whether an attachment, or the one that holds it, is also a file, which then has the bill's values."""
    if not (header := headers.get(FILED_HEADER)):
        return False
    names = part.document.text.split("\n", header.number)[header.number - 1]
    return any(name in names for name in part.name.split(f", {LocationKind.ATTACHMENT}: "))


def _read_attached(part: Part, locale: Locale) -> PaperValues:
    return read_xml(part) if part.is_xml else read_pages(part, [], locale)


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
