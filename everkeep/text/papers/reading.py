"""The values of one paper, by its own lines."""

from dataclasses import replace
from datetime import date

from everkeep.text.papers.currency import find_currency
from everkeep.text.papers.dating import Mention, find_date, mentions_in
from everkeep.text.papers.due_dates import find_due
from everkeep.text.papers.figures import Figure, figures_of
from everkeep.text.papers.issuers import find_issuer
from everkeep.text.papers.models import Detected, PaperValues
from everkeep.text.papers.paid_bills import is_marked_paid
from everkeep.text.papers.paper import Paper, PaperKind, has_cents
from everkeep.text.papers.totals import find_payable, find_total, is_settled, signed_total
from everkeep.text.papers.vocabulary import Meaning

_SIGNS_OF_A_SALE = Meaning.TENDER | Meaning.TAX | Meaning.SUBTOTAL
_STATEMENT_ROWS = 3


def read_paper(paper: Paper, *, may_be_receipt: bool, issued: Detected[date] | None = None) -> PaperValues:
    """Only a bill has a total: a paper with such a title, or one with none that reads like a receipt."""
    mentions = mentions_in(paper)
    may_be_sale = paper.is_bill or (may_be_receipt and _may_be_receipt(paper, mentions))
    figures = figures_of(paper) if may_be_sale else []
    has_total = paper.is_bill or _looks_like_a_sale(paper, figures, mentions)
    total = find_total(paper, figures) if has_total else None
    is_sale = paper.is_bill or bool(total)
    issued = issued or find_date(paper, mentions, is_sale=is_sale)
    if paper.kind is PaperKind.CONTRACT or not (is_sale or issued):
        return PaperValues(date=issued)
    is_owed = not (paper.kind is PaperKind.CREDIT_NOTE or is_settled(figures, total))
    values = PaperValues(
        date=issued,
        due=find_due(paper, mentions, issued) if is_owed else None,
        total=total and signed_total(paper, total),
        payable=find_payable(figures, total) if total and is_owed else None,
        currency=total and find_currency(paper, total),
        issuer=find_issuer(paper, is_sale=is_sale),
    )
    if is_sale and (values.due or values.payable) and is_marked_paid(paper, mentions, values):
        return replace(values, due=None, payable=None)
    return values


def _may_be_receipt(paper: Paper, mentions: list[Mention]) -> bool:
    """A list of costs has no date, and a statement has one on every row."""
    rows = {mention.found.value for mention in mentions if has_cents(mention.line.text)}
    is_dated = bool(mentions) or paper.is_scan
    return (
        paper.kind is PaperKind.UNTITLED
        and is_dated
        and len(rows) < _STATEMENT_ROWS
        and has_cents(paper.text)
    )


def _looks_like_a_sale(paper: Paper, figures: list[Figure], mentions: list[Mention]) -> bool:
    """It asks for money, or is no letter and shows a payment or a tax."""
    if not figures:
        return False
    labels = [
        figure.label
        for figure in figures
        if not figure.is_in_sentence and (figure.line.is_ocr or Meaning.UNKNOWN not in figure.label)
    ]
    if any(label & (Meaning.BILL | Meaning.PAYABLE) for label in labels):
        return True
    if any(Meaning.SALUTATION in line.meaning(" ".join(line.text.split()[:2])) for line in paper.lines):
        return False
    return any(label & _SIGNS_OF_A_SALE for label in labels) or bool(find_due(paper, mentions, None))
