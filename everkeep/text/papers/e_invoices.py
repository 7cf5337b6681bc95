"""The values of a paper that may come with an e-invoice's XML, or be one."""

import re
from dataclasses import replace
from decimal import Decimal

from everkeep.text.papers.dating import mentions_in
from everkeep.text.papers.due_dates import find_due
from everkeep.text.papers.figures import figures_of
from everkeep.text.papers.models import PaperValues
from everkeep.text.papers.paid_bills import is_marked_paid
from everkeep.text.papers.paper import Paper, has_cents
from everkeep.text.papers.parts import BILL_CHARS, Part, paper_of
from everkeep.text.papers.reading import read_paper
from everkeep.text.papers.totals import is_settled
from everkeep.text.values.locales import Locale

_SUMMARY_LINES = 9


def read_pages(part: Part, attachments: list[Part], locale: Locale) -> PaperValues:
    """An e-invoice's XML is exact, but counts only if it belongs to the pages."""
    paper = paper_of(part, locale)
    for xml in (_summary(each) for each in attachments if each.is_xml):
        embedded = read_paper(xml, may_be_receipt=False)
        if not embedded.total:
            continue
        if not _shows(paper, embedded.total.value):
            printed = read_paper(paper, may_be_receipt=part.may_be_receipt)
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
    return read_paper(paper, may_be_receipt=part.may_be_receipt)


def _shows(paper: Paper, amount: Decimal) -> bool:
    whole, cents = f"{abs(amount):,.2f}".split(".")
    ending = r"(?:[.,]00|(?![.,]?\d))" if cents == "00" else f"[.,]{cents}"
    return bool(re.search(r"(?<![\d.,])" + whole.replace(",", r"[.,'’\s]?") + ending, paper.text))


def _summary(xml: Part) -> Paper:
    """An e-invoice's text opens with its main values, labelled. Of the rest, only its terms matter."""
    lines = xml.lines(BILL_CHARS)
    terms = [line for line in lines[_SUMMARY_LINES:] if line.text.startswith("Payment terms:")]
    return Paper(lines[:_SUMMARY_LINES] + terms, Locale(), ".")


def read_xml(part: Part) -> PaperValues:
    return read_paper(_summary(part), may_be_receipt=False)
