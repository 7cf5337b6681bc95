"""Whether a paid mark is meant for the bill that it stands on, and not for a deposit or the bill before.

In doubt it is not: a paid bill on the agenda costs a tick, and an unpaid one that is missing costs a fee.
"""

from everkeep.text.papers.dating import Mention
from everkeep.text.papers.figures import SUMS, figures_of, without_currencies, without_dates
from everkeep.text.papers.models import PaperValues
from everkeep.text.papers.paid_marks import PAID_WORDS, PaidMark, find_marks, may_have_marks
from everkeep.text.papers.paper import NO_LINE, Paper, PaperLine
from everkeep.text.papers.vocabulary import Meaning, words_of
from everkeep.text.values.date_spellings import months

_LINES_OF_A_SECTION = 3
_WORDS_OF_A_HEADING = 5
_OTHER_AMOUNTS = Meaning.PAID | Meaning.CARRIED


def is_marked_paid(paper: Paper, mentions: list[Mention], values: PaperValues) -> bool:
    if not may_have_marks(paper):
        return False
    bill = _Bill(paper, mentions, values)
    return any(map(bill.is_settled_by, find_marks(paper, bill.priced)))


class _Bill:
    def __init__(self, paper: Paper, mentions: list[Mention], values: PaperValues) -> None:
        self._lines, self._mentions, self._values = paper.lines, mentions, values
        self._figures = figures = figures_of(paper)
        self.priced = {figure.line for figure in figures}
        self._owed = {each.value for each in (values.total, values.payable) if each}
        sums = [each for each in figures if each.label & SUMS and Meaning.PAID not in each.label]
        self._sums = {each.line for each in sums if each.value in self._owed}
        self._asks_for_money = any(Meaning.PAYABLE in each.label for each in sums)
        self._title = next((line for line in paper.lines if Meaning.BILL in line.meaning(line.text)), None)
        self._has_other_amounts = any(
            Meaning.CARRIED in each.label
            or (Meaning.PAID in each.label and abs(each.value) not in self._owed)
            for each in figures
        )
        self._tells_of_earlier_bills = PAID_WORDS.found_in(paper.text, "earlier")

    def is_settled_by(self, mark: PaidMark) -> bool:
        lines = self._lines_of(mark)
        amounts = {abs(each.value) for each in self._figures if each.line in lines}
        days = [mention.found for mention in self._mentions if mention.line in lines]
        issued, payable = self._values.date, self._values.payable
        is_deducted = bool(amounts and payable and lines[0].number < payable.line)
        if is_deducted or not amounts <= self._owed or self._is_about_something_else(mark):
            return False
        if PAID_WORDS.found_in(self._line_at(mark.position + len(lines)).text, "doubts"):
            return False
        if issued and any(day.value < issued.value for day in days):
            return False
        if mark.beside:
            return not mark.is_payment and self._may_be_stamped(mark.position, mark.beside)
        if issued and days:
            if mark.is_payment and any(day.is_assumed for day in days) and not issued.is_assumed:
                return False
            # Last month's payment may be booked on this bill's own date.
            if not mark.is_payment or days[0].value > issued.value:
                return True
        return self._is_settled_by_undated(mark, has_amount=bool(amounts))

    def _is_settled_by_undated(self, mark: PaidMark, *, has_amount: bool) -> bool:
        """A monthly bill lists last month's payment, often of the same amount, before it asks for its own."""
        if mark.stands_out and not (mark.is_payment or has_amount):
            return True
        if self._has_other_amounts:
            return False
        if mark.is_payment and (self._tells_of_earlier_bills or (has_amount and self._asks_for_money)):
            return False
        if self._follows_total(mark.position):
            return True
        return not has_amount and (mark.names_bill or (mark.is_bare and self._is_in_head(mark.position)))

    def _lines_of(self, mark: PaidMark) -> list[PaperLine]:
        """With the line below, if that is only its date or its amount."""
        line, below = self._lines[mark.position], self._line_at(mark.position + 1)
        is_value = not (mark.beside or words_of(without_currencies(without_dates(below.text))))
        return [line, below] if is_value else [line]

    def _line_at(self, position: int) -> PaperLine:
        return self._lines[position] if 0 <= position < len(self._lines) else NO_LINE

    def _is_about_something_else(self, mark: PaidMark) -> bool:
        """By the lines above it. A heading holds for three, and a row with an amount up to the bill's sum."""
        is_below_sum = False
        for line in reversed(self._lines[max(0, mark.position - _LINES_OF_A_SECTION) : mark.position]):
            if line in self._sums:
                is_below_sum = True
            elif line not in self.priced:
                if self._names_something_else(line):
                    return True
            elif not is_below_sum and self._is_other_amount(line):
                return True
        return False

    def _names_something_else(self, line: PaperLine) -> bool:
        """As "Your last bill", "Your February bill" or "U.S. postage"."""
        words = words_of(without_dates(line.text))
        is_heading = line != self._title and len(words) <= _WORDS_OF_A_HEADING
        has_month = not months().keys().isdisjoint(words)
        if is_heading and has_month and line.meaning(line.text) & (Meaning.BILL | Meaning.PAID):
            return True
        return PAID_WORDS.found_in(line.text, "earlier") or PAID_WORDS.found_in(line.text, "parts")

    def _is_other_amount(self, line: PaperLine) -> bool:
        is_labelled = any(each.line == line and each.label & _OTHER_AMOUNTS for each in self._figures)
        return is_labelled or self._names_something_else(line)

    def _may_be_stamped(self, position: int, text: str) -> bool:
        """Beside an item, a deposit or another bill, the mark is that row's. `text` is the line's own."""
        line = self._lines[position]
        if line in self._sums or line == self._title:
            return not PAID_WORDS.found_in(text, "earlier")
        if line in self.priced or self._names_something_else(line) or PAID_WORDS.found_in(text, "shipping"):
            return False
        if any(each and each.line == line.number for each in (self._values.date, self._values.due)):
            return True
        meaning = line.meaning(text)
        if meaning & (_OTHER_AMOUNTS | Meaning.BILL):
            return False
        is_footer = len(words_of(text)) >= _WORDS_OF_A_HEADING and self._follows_total(position)
        return is_footer or Meaning.ITEMS in meaning or self._is_in_head(position)

    def _is_in_head(self, position: int) -> bool:
        """Above the first amount, and not the heading of a list of them."""
        below = self._line_at(position + 1)
        return self.priced.isdisjoint(self._lines[: position + 1]) and below not in self.priced - self._sums

    def _follows_total(self, position: int) -> bool:
        """Where nothing is asked for, a later total only repeats the first, as a table of taxes does."""
        if self._sums.isdisjoint(self._lines[position + 1 :]):
            return True
        return self._line_at(position - 1) in self._sums and not self._asks_for_money
