"""The amounts on a paper, each with the label that it stands behind or beneath."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from everkeep.text.papers.paper import NO_LINE, Paper, PaperLine
from everkeep.text.papers.vocabulary import Meaning, words_of
from everkeep.text.values.amounts import Amount, FoundAmount, find_amounts
from everkeep.text.values.currencies import currency_of, find_currencies
from everkeep.text.values.dates import DateStyle, find_dates
from everkeep.text.values.locales import DateOrder

_DIGIT = re.compile(r"\d")
_LETTERS = re.compile(r"[^\W\d]{3}|[\u4e00-\u9fff]")
_SPLIT_CENTS = re.compile(r"(?<=\d)(?:([.,]) | ([.,]))(?=\d\d(?![\d.,%]))")
_CENTS = re.compile(r"[.,](?:\d\d(?![\d.,]?\d)|[-–—])")
_CODE = re.compile(r"\d{8}(?![\d.,])")
_YEAR = re.compile(r"(?:19|20)\d\d|\d[-./]\d\d?[-./]\d")
_UNIT = re.compile(
    r" ?(?:/ ?[^\W\d]|(?:kwh|mwh|kg|km|m3|m³|gb|mb|min|ltr|litres?|stk|pcs|l|h)\b)", re.IGNORECASE
)
SUMS = Meaning.GROSS | Meaning.TOTAL | Meaning.PAYABLE
_LABEL_WORDS = 9
_SMALLEST_WHOLE = 100


class Figure(NamedTuple):
    line: PaperLine
    label: Meaning
    amount: Amount
    is_in_sentence: bool = False
    is_ambiguous: bool = False

    @property
    def value(self) -> Decimal:
        """On a bill, "CR" marks what the issuer owes."""
        return -self.amount.value if self.amount.is_credit else self.amount.value


def figures_of(paper: Paper) -> list[Figure]:
    """In reading order. Of a row such as "net | tax | gross", only the sum has the row's label."""
    figures: list[Figure] = []
    above = NO_LINE
    for line in paper.lines:
        text = _SPLIT_CENTS.sub(r"\1\2", line.text) if line.is_ocr else line.text
        if _DIGIT.search(text) and (line.is_sheet_row or _may_have_money(text)):
            figures += _figures_in(line, without_dates(text), above, paper)
        # A table's headings also hold for its further rows of bare numbers.
        if "|" not in line.text or "|" not in above.text or _LETTERS.search(without_currencies(line.text)):
            above = line
    return figures


def _may_have_money(text: str) -> bool:
    return bool(_CENTS.search(text)) or any(find_currencies(text))


def _figures_in(line: PaperLine, text: str, above: PaperLine, paper: Paper) -> Iterator[Figure]:
    amounts = [found for found in find_amounts(text, paper.numbers.mark) if _is_money(found, text, line)]
    runs: list[list[FoundAmount]] = []
    for found in amounts:
        if runs and not _LETTERS.search(without_currencies(text[runs[-1][-1].end : found.start])):
            runs[-1].append(found)
        else:
            runs.append([found])
    start = 0
    for run in runs:
        before, after = text[start : run[0].start], text[run[-1].end :].partition("|")[0]
        start = run[-1].end
        label = _label(before)
        words = words_of(without_currencies(label))
        is_in_sentence = len(words) > _LABEL_WORDS or (run is runs[-1] and len(words_of(after)) > 3)
        largest = max(run, key=lambda found: abs(found.amount.value))
        is_sum = largest is run[-1] or sum(found.amount.value for found in run) == 2 * largest.amount.value
        for found in run:
            meaning = line.meaning(label) if found is largest and is_sum else Meaning.UNKNOWN
            if not words or not _LETTERS.search(without_currencies(text[: found.start])):
                meaning = _heading(above, text, found) or meaning
            yield Figure(line, meaning, found.amount, is_in_sentence, found.is_ambiguous)


def _label(before: str) -> str:
    """The nearest cell that has words. What lies further left belongs to another column."""
    cells = [cell for cell in before.split("|") if _LETTERS.search(without_currencies(cell))]
    if len(cells) > 1 and len(cells[-2].split()) == 1:
        return " ".join(cells[-2:])
    return cells[-1] if cells else before


def _heading(above: PaperLine, text: str, found: FoundAmount) -> Meaning | None:
    """The label on the line above, in the same column. "Total" over the items of a table is none."""
    if _DIGIT.search(above.text[-4:]) or _CENTS.search(without_dates(above.text)):
        return None
    headings, cells = [cell for cell in above.cells if cell.strip()], text.strip("| ").split("|")
    if len(headings) == 1:
        return above.meaning(headings[0]) if len(cells) == 1 else None
    if not headings or Meaning.ITEMS in above.meaning(above.text):
        return None
    if len(headings) == len(cells):
        meaning = above.meaning(headings[text[: found.start].lstrip("| ").count("|")])
    elif "|" not in text[found.end :]:
        meaning = above.meaning(headings[-1])
    else:
        return None
    return Meaning.AMOUNT if meaning & SUMS == Meaning.TOTAL and Meaning.TAX not in meaning else meaning


def _is_money(found: FoundAmount, text: str, line: PaperLine) -> bool:
    """A whole number may be a count or a code, unless a currency goes with it."""
    if _UNIT.match(text, found.end) or _CODE.search(text, found.start, found.end):
        return False
    if found.amount.currency or _CENTS.search(text, found.start, found.end):
        return True
    is_last = not text[found.end :].strip("| ")
    return is_last and (
        line.is_sheet_row or (found.amount.value >= _SMALLEST_WHOLE and any(find_currencies(text)))
    )


def without_dates(text: str) -> str:
    if _YEAR.search(text):
        for found in find_dates(text, DateStyle(DateOrder.DAY_FIRST)):
            text = text[: found.start].ljust(found.end) + text[found.end :]
    return text


@lru_cache(maxsize=256)
def without_currencies(text: str) -> str:
    return " ".join(word for word in text.split() if not currency_of(word.strip(".:()[]")))
