"""Which of a paper's amounts is its total."""

import re
from collections import Counter
from decimal import Decimal
from enum import IntEnum
from itertools import combinations

from everkeep.text.papers.figures import SUMS, Figure
from everkeep.text.papers.models import Detected
from everkeep.text.papers.paper import Paper, PaperKind, is_misread
from everkeep.text.papers.vocabulary import Meaning

_OTHER_ACCOUNTS = Meaning.PAID | Meaning.CARRIED
_NO_TOTAL = Meaning.PARTIAL | Meaning.SUBTOTAL | Meaning.ROUNDING | Meaning.CHANGE | Meaning.CARRIED
_COMES_TO = re.compile(
    r"\b(?:is|comes to|beträgt|s.élève à|est de|bedraagt|asciende a|es de) \S{0,3} ?\d(?:[.,' ]?\d)*+"
    r" ?(?:[A-Z]{3}|[Ee]uros?|[€£$])? ?(?:$|[.,!]|(?:and|und|et|en|y) )"
)
"""As in "Your bill this month is £18.00", but not "... is £18.00 lower"."""
_MOST_STEPS = 6
_HIGHEST_TAX = Decimal("0.25")
"""As a share of the total."""
_LARGEST_ROUNDING = Decimal(1)


class _TotalRank(IntEnum):
    """How plainly a label says that its amount is the total."""

    NONE = 0
    VAGUE = 1
    PLAIN = 3
    GROSS = 4


def find_total(paper: Paper, figures: list[Figure]) -> Figure | None:
    """Candidates score by their label, by having been paid and by adding up. One must clearly lead."""
    refunds = [figure for figure in figures if Meaning.REFUND in figure.label and _rank(figure)]
    if paper.kind is PaperKind.CREDIT_NOTE and len({abs(figure.value) for figure in refunds}) == 1:
        return refunds[0]
    paid, counts = _paid_values(figures), Counter(abs(figure.value) for figure in figures)
    scores: dict[Figure, int] = {}
    for index, rank in _candidates(figures).items():
        figure, value = figures[index], abs(figures[index].value)
        adds_up = _is_sum(value, index, figures) or (len(counts) == 1 and Meaning.UNKNOWN not in figure.label)
        scores[figure] = rank + 2 * (value in paid) + adds_up
    best = max(scores.values(), default=0)
    if best < (_TotalRank.PLAIN - 1 if paper.is_bill else _TotalRank.PLAIN):
        return _paid_on_a_receipt(figures, paid) or _requested(paper, figures)
    total, *rivals = [figure for figure, score in scores.items() if score == best]
    if rivals:
        return _break_tie([total, *rivals], paper, counts)
    return None if _is_only_a_part(total, figures, paid) else _rounded(total, figures, paid)


def signed_total(paper: Paper, total: Figure) -> Detected[Decimal]:
    is_credit = paper.kind is PaperKind.CREDIT_NOTE or Meaning.CREDIT_NOTE in total.label
    value = -abs(total.value) if is_credit else total.value
    return total.line.detected(
        value, is_assumed=total.is_ambiguous and paper.numbers.is_assumed and not paper.origin
    )


def find_payable(figures: list[Figure], total: Figure) -> Detected[Decimal] | None:
    """The one amount that is asked for, where earlier payments or debts are set against the total."""
    asked = [each for each in figures if _is_balance(each) and _rank(each) is _TotalRank.GROSS]
    is_clear = len({each.value for each in asked}) == 1 and 0 < asked[0].value != total.value
    return asked[0].line.detected(asked[0].value) if is_clear and _has_other_accounts(figures) else None


def is_settled(figures: list[Figure], total: Figure | None) -> bool:
    """Whether the paper says that nothing is left to pay."""
    left = [
        each.value for each in figures if each.label & (Meaning.PAYABLE | Meaning.CARRIED) == Meaning.PAYABLE
    ]
    return max(left) <= 0 if left else bool(total and total.value < 0)


def _candidates(figures: list[Figure]) -> dict[int, _TotalRank]:
    """By their place among the figures: the best labelled of each amount that is not part of another."""
    ranks = {index: rank for index, figure in enumerate(figures) if (rank := _rank(figure))}
    if _has_other_accounts(figures):
        ranks = {index: rank for index, rank in ranks.items() if not _is_balance(figures[index])}
    totals = {figures[index].value for index, rank in ranks.items() if rank >= _TotalRank.PLAIN}
    dropped = _parts_of_a_sum(totals)
    dropped |= {figures[index].value for index in ranks if _is_subtotal(index, ranks, figures)}
    # "VAT amount included" has the words of "Amount, VAT included".
    taxes = {
        figures[index].value for index in ranks if figures[index].label & (SUMS | Meaning.TAX) == Meaning.TAX
    }
    most_tax = _HIGHEST_TAX * max(map(abs, totals), default=0)
    dropped |= {value for value in taxes if abs(value) < most_tax}
    candidates = {}
    for index in sorted(ranks, key=ranks.__getitem__, reverse=True):
        if figures[index].value not in dropped:
            candidates[index] = ranks[index]
            dropped.add(figures[index].value)
    return candidates


def _rank(figure: Figure) -> _TotalRank:
    label = figure.label
    if figure.is_in_sentence or not label & (SUMS | Meaning.AMOUNT):
        return _TotalRank.NONE
    is_inclusive = Meaning.INCLUDING in label
    if label & _NO_TOTAL or (Meaning.TAX in label and not is_inclusive):
        return _TotalRank.NONE
    if label & (Meaning.UNKNOWN | Meaning.TENDER | Meaning.PAID) and not (
        is_inclusive and Meaning.TAX in label
    ):
        return _TotalRank.VAGUE
    if Meaning.GROSS in label or (is_inclusive and label & (SUMS | Meaning.TAX)):
        return _TotalRank.GROSS
    if Meaning.PAYABLE in label:
        return _TotalRank.GROSS if figure.value else _TotalRank.NONE
    return _TotalRank.PLAIN if label & Meaning.REFUND == Meaning.TOTAL else _TotalRank.VAGUE


def _has_other_accounts(figures: list[Figure]) -> bool:
    """Whether earlier debts or payments, which do not cancel out, went into what is left to pay."""
    last = max((index for index, figure in enumerate(figures) if _is_balance(figure)), default=0)
    earlier = [figure for figure in figures[:last] if figure.value and not figure.is_in_sentence]
    debts = {abs(figure.value) for figure in earlier if Meaning.CARRIED in figure.label}
    return debts != {
        abs(figure.value) for figure in earlier if figure.label & _OTHER_ACCOUNTS == Meaning.PAID
    }


def _is_balance(figure: Figure) -> bool:
    return Meaning.PAYABLE in figure.label and Meaning.GROSS not in figure.label


def _is_subtotal(index: int, ranks: dict[int, _TotalRank], figures: list[Figure]) -> bool:
    """Whether a later total is this one with tax, a fee or a discount."""
    value, steps = figures[index].value, Decimal(0)
    is_gross = Meaning.GROSS in figures[index].label
    for later, figure in enumerate(figures[index + 1 : index + 1 + _MOST_STEPS], index + 1):
        if (
            ranks.get(later, _TotalRank.NONE) >= _TotalRank.PLAIN
            and steps
            and abs(figure.value - value) == abs(steps)
        ):
            # What is taken off the bill's sum is a payment, unless it is called a discount.
            is_discounted = figures[later - 1].label & (Meaning.PARTIAL | Meaning.ROUNDING)
            return not is_gross or figure.value > value or bool(is_discounted)
        if figure.label & (_OTHER_ACCOUNTS | Meaning.TENDER):
            return False
        if figure.value != value:
            steps += figure.value
    return False


def _parts_of_a_sum(totals: set[Decimal]) -> set[Decimal]:
    """The totals of sections, if another total is their sum."""
    largest = max(totals, key=abs, default=Decimal(0))
    return totals - {largest} if sum(totals) == 2 * largest else set()


def _paid_values(figures: list[Figure]) -> set[Decimal]:
    """What was handed over, less any change."""
    given = {abs(figure.value) for figure in figures if _is_tender(figure)}
    change = {abs(figure.value) for figure in figures if Meaning.CHANGE in figure.label} or {Decimal(0)}
    return {value - back for value in given for back in change}


def _is_tender(figure: Figure) -> bool:
    return Meaning.TENDER in figure.label and not (figure.is_in_sentence or figure.label & _NO_TOTAL)


def _is_sum(value: Decimal, index: int, figures: list[Figure]) -> bool:
    """Whether a tax nearby and one or two other amounts add up to it."""
    near = figures[max(index - _MOST_STEPS, 0) : index + _MOST_STEPS]
    taxes = [abs(figure.value) for figure in near if Meaning.TAX in figure.label and figure.value]
    others = {abs(figure.value) for figure in near} - {0}
    return any(value - tax in others for tax in (*taxes, *map(sum, combinations(taxes, 2))))


def _break_tie(tied: list[Figure], paper: Paper, counts: Counter[Decimal]) -> Figure | None:
    """The bill's sum, where less is left to pay. On a scan, which OCR may misread, the most repeated."""
    largest = max(tied, key=lambda figure: abs(figure.value))
    if all(figure is largest or _is_balance(figure) for figure in tied) and Meaning.GROSS in largest.label:
        return largest
    first, second, *_ = sorted(tied, key=lambda figure: -counts[abs(figure.value)])
    if not paper.is_scan:
        return None
    if counts[abs(first.value)] > counts[abs(second.value)]:
        return first
    return (
        max(first, second, key=lambda figure: figure.line) if is_misread(first.value, second.value) else None
    )


def _rounded(total: Figure, figures: list[Figure], paid: set[Decimal]) -> Figure:
    """Where small coins are gone, the amount after the rounding may have no label."""
    later = figures[figures.index(total) + 1 :][:_MOST_STEPS]
    roundings = {abs(figure.value) for figure in later if Meaning.ROUNDING in figure.label}
    for figure in later if roundings else ():
        difference = abs(figure.value - total.value)
        if 0 < difference < _LARGEST_ROUNDING and (difference in roundings or figure.value in paid):
            return figure
    return total


def _is_only_a_part(total: Figure, figures: list[Figure], paid: set[Decimal]) -> bool:
    """What was handed over, less the change, shows that this is only a part."""
    has_change = any(Meaning.CHANGE in figure.label and figure.value for figure in figures)
    return has_change and bool(paid) and min(paid) > 2 * abs(total.value)


def _paid_on_a_receipt(figures: list[Figure], paid: set[Decimal]) -> Figure | None:
    """With no word for the total: the one payment, if the receipt has that amount again and none higher."""
    sold = [figure for figure in figures if not figure.label & (Meaning.TENDER | Meaning.CHANGE)]
    has_sums = any(figure.label & (Meaning.TAX | Meaning.SUBTOTAL) for figure in sold)
    if len(paid) == 1 and has_sums and paid == {max(figure.value for figure in sold)}:
        return next(figure for figure in reversed(figures) if abs(figure.value) in paid)
    return None


def _requested(paper: Paper, figures: list[Figure]) -> Figure | None:
    """A bill in the form of a letter: "Please pay the amount of 45.00 EUR by ..."."""
    priced = [figure for figure in figures if figure.amount.currency]
    asked = [each for each in priced if _is_asked_for(each) and not each.label & (_NO_TOTAL | Meaning.TAX)]
    if not paper.is_bill or any(figure.label & _OTHER_ACCOUNTS for figure in figures):
        return None
    is_clear = asked and {figure.value for figure in asked} == {max(figure.value for figure in priced)}
    return asked[0] if is_clear else None


def _is_asked_for(figure: Figure) -> bool:
    line = figure.line
    if line.meaning(line.text) & (Meaning.PAYABLE | Meaning.DUE | Meaning.COLLECTED):
        return True
    return Meaning.BILL in figure.label and bool(_COMES_TO.search(line.text))
