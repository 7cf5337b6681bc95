"""The values of a mail: those of its bill, and its date and sender."""

import re
from dataclasses import replace
from datetime import date

from everkeep.text.document import FILED_HEADER, LocationKind
from everkeep.text.papers.dating import find_issue_date, mentions_in
from everkeep.text.papers.e_invoices import read_pages, read_xml
from everkeep.text.papers.figures import figures_of
from everkeep.text.papers.mail_subjects import charges_nothing, is_forward, kind_by_subject, without_prefixes
from everkeep.text.papers.models import Detected, PaperValues
from everkeep.text.papers.paper import NO_LINE, Paper, PaperKind, PaperLine
from everkeep.text.papers.parts import RECEIPT_CHARS, Part
from everkeep.text.papers.reading import read_paper
from everkeep.text.papers.vocabulary import Meaning
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", FILED_HEADER, "Attachments")
_QUOTED_SENDER = re.compile(r"[>* ]*(?:From|Von|De|Van|Da|Från|Fra|Od|От(?: кого)?) ?:[* |]*")
_QUOTED_DATE = re.compile(
    r"[>* ]*(?:Date|Sent|Datum|Gesendet|Envoyé|Verzonden|Fecha|Enviad[oa](?: e[lm])?|Data|Inviato"
    r"|Skickat|Sendt|Дата|Отправлено) ?:"
)
_QUOTED_SUBJECT = re.compile(
    r"[>* ]*(?:Subject|Betreff|Objet|Sujet|Onderwerp|Asunto|Assunto|Oggetto|Ämne|Emne|Temat|Тема)"
    r" ?:[* |]*(.*)"
)
_QUOTED_LINES = 6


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
    subject, below = headers.get("Subject", NO_LINE), lines[len(headers) :]
    origin = _forwarded(below, sent, locale) if is_forward(subject.text) else sent
    title = subject._replace(text=without_prefixes(subject.text))
    body = Paper([title, *below], locale, kind=kind_by_subject(title.text))
    if bills and body.kind is PaperKind.REMINDER:
        # The bill that a reminder attaches has the day that was missed.
        extended = read_paper(body, may_be_receipt=False, issued=origin.date).due
        return _merged(PaperValues(due=extended), *bills, origin)
    if bills:
        return _merged(*bills, origin)
    if charges_nothing(title.text) or not (body.is_bill or _asks_for_money(body)):
        return sent
    if body.kind is not PaperKind.REMINDER:
        origin = replace(origin, date=find_issue_date(mentions_in(body)) or origin.date)
    return _merged(origin, read_paper(body, may_be_receipt=False, issued=origin.date))


def _asks_for_money(body: Paper) -> bool:
    """As a card's statement or a reminder does. They fall due, but have no total."""
    owed = [figure for figure in figures_of(body) if figure.value > 0]
    return any(body.kind is PaperKind.REMINDER or Meaning.PAYABLE in figure.label for figure in owed)


def _forwarded(body: list[PaperLine], sent: PaperValues, locale: Locale) -> PaperValues:
    """By the quoted headers. Who forwards a bill, or a forward of it, has not issued it."""
    subjects = ((at, _QUOTED_SUBJECT.match(line.text)) for at, line in enumerate(body))
    subject = next((at for at, found in subjects if found and not is_forward(found[1])), None)
    if subject is None or (sender := _nearest(_QUOTED_SENDER, body, subject)) is None:
        return PaperValues(date=sent.date)
    dated = _nearest(_QUOTED_DATE, body, sender)
    mentions = [] if dated is None else mentions_in(Paper([body[dated]], locale))
    name = _name_in(_QUOTED_SENDER.sub("", body[sender].text, count=1))
    return PaperValues(
        date=mentions[0].found if mentions else sent.date,
        issuer=body[sender].detected(name) if name else None,
    )


def _nearest(header: re.Pattern[str], body: list[PaperLine], to: int) -> int | None:
    """Each mail program has its own order of headers."""
    near = range(max(to - _QUOTED_LINES, 0), min(to + _QUOTED_LINES, len(body)))
    return min((at for at in near if header.match(body[at].text)), key=lambda at: abs(at - to), default=None)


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
    return header and Detected(_name_in(header.text), header.number, f"From: {header.text}")


def _name_in(sender: str) -> str:
    name, _, address = sender.replace("[mailto:", "<").partition("<")
    return name.strip('"* ') or address.strip(">] ")


def _merged(*sources: PaperValues) -> PaperValues:
    """Each value from the first source that has it."""
    return PaperValues(
        **{key: found for source in reversed(sources) for key, found in source.known().items()}
    )
