"""When a paper falls due: the day that it names, or its date and the days of its terms."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from everkeep.text.papers.dating import Mention
from everkeep.text.papers.models import Detected
from everkeep.text.papers.paper import Paper, PaperKind, PaperLine, has_cents
from everkeep.text.papers.vocabulary import Meaning, phrases_of

_CLAUSE = re.compile(r"[;,]\s|\.\s(?=[A-ZÄÖÜ])|\s(?=to avoid |(?:pour |afin d.)éviter )")
_TERM = re.compile(r"(?<![\d.,])(\d{1,3}) ?([^\W\d]+)|\b(?i:net) ?(\d{1,3})\b(?![.,]\d| ?%)")
_OF_SOMETHING_ELSE = re.compile(r"\b(?:vom|of|from|dated|du|seit|since|due to\b.*)\W*$", re.IGNORECASE)
_ON = re.compile(r"\b(?:am|zum|op|le)$")
_REQUEST = re.compile(
    r"\b(?:please|must|bitten?|fordern|sie|veuillez|merci|prions|gelieve|verzoeken|rogamos|preghiamo|просим)\b",
    re.IGNORECASE,
)
_PAYMENTS = Meaning.TENDER | Meaning.PAID | Meaning.COLLECTED
_LABEL_WORDS = 14
_QUARTER, _LATEST = timedelta(days=92), timedelta(days=400)
"""From the paper's date."""


def find_due(paper: Paper, mentions: list[Mention], issued: Detected[date] | None) -> Detected[date] | None:
    """Of several instalments, the first that is to come, unless it is as far off as next year's premium.

    A reminder also names the day that was missed. If it sets no new one, it is due at once.
    """
    named = [each.found for each in mentions if not each.is_in_period and _is_due(each, paper)]
    if not issued:
        return next(iter(named), None)

    def first_within(earliest: timedelta, latest: timedelta) -> Detected[date] | None:
        return next((each for each in named if earliest <= each.value - issued.value <= latest), None)

    if paper.kind is PaperKind.REMINDER:
        # It may also repeat the terms of its bill, which have run out.
        requests = [line for line in paper.lines if _REQUEST.search(line.text)]
        is_late = named and (paper.currencies or has_cents(paper.text))
        return (
            first_within(timedelta(), _LATEST) or _by_terms(requests, issued) or (issued if is_late else None)
        )
    found = first_within(timedelta(), _QUARTER) or first_within(-_QUARTER, _LATEST)
    if found or not paper.is_bill:
        return found
    return _by_terms(paper.lines, issued)


def _by_terms(lines: list[PaperLine], issued: Detected[date]) -> Detected[date] | None:
    terms = {days: line for line in lines for days in _terms(line)}
    # Shops and hotels print "payable at once" also on a bill that was paid by card.
    if (
        not terms
        and (at_once := next(filter(_is_at_once, lines), None))
        and not any(map(_tells_of_payment, lines))
    ):
        terms = {0: at_once}
    if len(terms) != 1:
        return None
    [(days, line)] = terms.items()
    return line.detected(issued.value + timedelta(days), is_assumed=issued.is_assumed)


def _is_due(mention: Mention, paper: Paper) -> bool:
    line = mention.line
    lead = " ".join(_CLAUSE.split(mention.before)[-1].split()[-_LABEL_WORDS:])
    before, after = line.meaning(lead), line.meaning(_CLAUSE.split(mention.after)[0])
    if Meaning.OTHER_TERM in before | after or before & (Meaning.ISSUED | Meaning.CARRIED):
        return False
    if before & (Meaning.DUE | Meaning.COLLECTED | Meaning.AT_ONCE):
        return not _OF_SOMETHING_ELSE.search(lead)
    if lead in ("bis", "bis zum") and Meaning.DUE in line.meaning(line.text):
        return True  # The second term, after the one with a discount.
    # The verb follows the date, perhaps on the next line: "wird am 20.03.2026 von Ihrem Konto abgebucht".
    if not _ON.search(lead):
        return False
    rest = " ".join([mention.after, *(each.text for each in paper.lines if each.number == line.number + 1)])
    return Meaning.COLLECTED in line.meaning(rest.partition(". ")[0])


def _terms(line: PaperLine) -> Iterator[int]:
    """The days of "payable within 14 days" or "Net 30"."""
    for clause in _CLAUSE.split(line.text):
        for match in _TERM.finditer(clause):
            if match[3] or Meaning.DAYS in line.meaning(match[2]):
                meaning = line.meaning(clause)
                if meaning & (Meaning.TERMS | Meaning.DUE) and Meaning.OTHER_TERM not in meaning:
                    yield int(match[1] or match[3])


def _is_at_once(line: PaperLine) -> bool:
    meaning = line.meaning(line.text)
    return Meaning.AT_ONCE in meaning and not meaning & (Meaning.OTHER_TERM | Meaning.CARRIED)


def _tells_of_payment(line: PaperLine) -> bool:
    """By cash, a card or a direct debit. The word "payment" alone does not."""
    phrases = phrases_of(line.text, line.is_ocr)
    return any(each & _PAYMENTS and not each & (Meaning.TERMS | Meaning.DUE) for each in phrases)
