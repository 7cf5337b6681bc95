"""One paper's lines, with what holds for all of them: its kind, its country and its decimal mark."""

import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import takewhile
from operator import ne
from typing import NamedTuple, TypeVar

from everkeep.text.papers.models import Detected
from everkeep.text.papers.vocabulary import Meaning, meaning_of, phrases_of, words_of
from everkeep.text.values.amounts import NumberStyle, find_amounts, settle_numbers_in
from everkeep.text.values.currencies import find_currencies
from everkeep.text.values.locales import DecimalMark, Locale

_Value = TypeVar("_Value")

_QUOTE_CHARS = 200
_TITLE_LINES = 45
_FIELD_LINES = 10
_PRICES_IN_A_HEAD = 3
_TITLE_WORDS, _TITLE_CHARS = 6, 60
_REMINDER_WORDS = 3
_BILLS = Meaning.BILL | Meaning.CREDIT_NOTE
_KINDS = _BILLS | Meaning.NO_BILL | Meaning.CONTRACT
_IN_A_TITLE = _BILLS | Meaning.FILLER | Meaning.LINK | Meaning.NUMBER | Meaning.DATE
_CENTS = re.compile(r"(?<![\d.,])\d[\d.,']{0,12}[.,]\d\d(?![.,]?\d)")
_NUMBER = re.compile(r":.*|(?<=\w\w) [A-Z]{1,4}[-/_]?$")
"""Or the letters that it begins with."""
_DIGIT = re.compile(r"\d")
_STATES = """A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]
    |UT|V[AT]|W[AIVY]|California|Texas|Florida|New.York|Nevada|Washington|Illinois|Ohio|Oregon
    |Arizona|Colorado"""
_ADDRESSES = {
    # A German address may run "DE 12345 Town", and an Italian one "MI 20121".
    "US": re.compile(rf"[A-Za-z],?\ (?:{_STATES}),?\ \d{{5}}(?:-\d{{4}})?(?!\d|\ ?[^\W\dU])", re.VERBOSE),
    "CA": re.compile(r"\b(?:AB|BC|MB|N[BLS]|ON|PE|QC|SK),? {1,2}[A-Z]\d[A-Z] ?\d[A-Z]\d\b"),
    "AU": re.compile(r"\b(?:NSW|VIC|QLD|TAS|ACT) \d{4}\b|\bABN:? \d\d ?\d{3}"),
    "JP": re.compile("[〒ぁ-ゖ]"),
}


class PaperLine(NamedTuple):
    number: int
    text: str
    is_ocr: bool = False
    is_sheet_row: bool = False
    """A spreadsheet's numbers may have lost their cents."""

    @property
    def cells(self) -> list[str]:
        return self.text.split("|")

    def meaning(self, part: str) -> Meaning:
        return meaning_of(part.strip(), self.is_ocr)

    def detected(self, value: _Value, *, is_assumed: bool = False) -> Detected[_Value]:
        return Detected(value, self.number, self.text.strip("| ")[:_QUOTE_CHARS], is_assumed)


NO_LINE = PaperLine(0, "")
"""What stands above the first line and below the last."""


class PaperKind(Enum):
    BILL = auto()
    CREDIT_NOTE = auto()
    REMINDER = auto()
    CONTRACT = auto()
    OTHER = auto()
    """A statement, a quote, a manual."""
    UNTITLED = auto()
    """A letter, or a receipt."""


class Paper:
    def __init__(
        self,
        lines: list[PaperLine],
        locale: Locale,
        mark: DecimalMark | None = None,
        kind: PaperKind | None = None,
    ) -> None:
        """`mark` and `kind` are given where something other than the lines tells them."""
        self.lines = lines
        self.locale = locale
        self._mark = mark
        self._kind = kind

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def kind(self) -> PaperKind:
        """By its first title. Among a receipt's prices, "Offer" or "Manual" is none."""
        if self._kind:
            return self._kind
        prices = 0
        for at, line in enumerate(self.lines[:_TITLE_LINES]):
            if has_cents(line.text):
                prices += 1
                continue
            for kind in _titles(line):
                if kind is PaperKind.BILL and _is_field(line):
                    return self._kind_below_a_field(self.lines[at + 1 : at + _FIELD_LINES])
                if kind in (PaperKind.BILL, PaperKind.CREDIT_NOTE) or prices < _PRICES_IN_A_HEAD:
                    return kind
        return PaperKind.UNTITLED

    def _kind_below_a_field(self, lines: list[PaperLine]) -> PaperKind:
        """A credit note or a reminder may have "Invoice number" above its title.

        The heading of a column is no title, nor that of the credits among a bill's items.
        """
        head = list(takewhile(_is_in_head, lines))
        titles = (line for line in head if not {":", "|"} & {*line.text} and not _is_field(line))
        line, kind = next(((line, kind) for line in titles for kind in _titles(line)), (NO_LINE, None))
        if kind is PaperKind.REMINDER and len(words_of(line.text)) <= _REMINDER_WORDS:
            return kind
        if kind is not PaperKind.CREDIT_NOTE:
            return PaperKind.BILL
        amounts = find_amounts([*lines, NO_LINE][len(head)].text, self.numbers.mark)
        return PaperKind.BILL if any(each.amount.value < 0 for each in amounts) else kind

    @property
    def is_bill(self) -> bool:
        return self.kind in (PaperKind.BILL, PaperKind.CREDIT_NOTE)

    @property
    def is_scan(self) -> bool:
        return any(line.is_ocr for line in self.lines)

    @cached_property
    def currencies(self) -> Counter[str]:
        return Counter(find_currencies(self.text))

    @cached_property
    def origin(self) -> Locale | None:
        """Where the paper is from, if its currency or an address tells."""
        named = (Locale.of_currency(currency) for currency, _ in self.currencies.most_common(1))
        countries = (country for country, address in _ADDRESSES.items() if address.search(self.text))
        return next(filter(None, named), None) or next((Locale("en", each) for each in countries), None)

    @cached_property
    def numbers(self) -> NumberStyle:
        return (
            NumberStyle(self._mark)
            if self._mark
            else settle_numbers_in(self.text, self.origin or self.locale)
        )


def is_misread(first: object, second: object) -> bool:
    """Whether two values differ in one digit. A scanner's own text comes before ours, and is less exact."""
    return len(str(first)) == len(str(second)) and sum(map(ne, str(first), str(second))) == 1


def has_cents(text: str) -> bool:
    return bool(_CENTS.search(text))


def _is_in_head(line: PaperLine) -> bool:
    return not (has_cents(line.text) or Meaning.ITEMS in line.meaning(line.text))


def _is_field(line: PaperLine) -> bool:
    meaning = line.meaning(line.text)
    return Meaning.BILL in meaning and (Meaning.NUMBER in meaning or ":" in line.text)


def _titles(line: PaperLine) -> Iterator[PaperKind]:
    """A short cell that names a kind of paper, perhaps with its number."""
    for cell in line.cells:
        name = _DIGIT.split(cell.strip(" 0123456789"), maxsplit=1)[0].strip()
        if not name or len(name) > _TITLE_CHARS or not (meaning := line.meaning(name)) & _KINDS:
            continue
        words = len(words_of(name))
        if words > _TITLE_WORDS or (words > 2 and name.endswith((".", ",")) and name.split()[-1][3:]):
            continue
        # Across two cells, "Zahlungsart | Rechnung" is a way to pay.
        if Meaning.REFUND in meaning or not line.meaning(line.text) & _KINDS:
            continue
        if Meaning.CREDIT_NOTE in meaning and Meaning.UNKNOWN not in line.meaning(_NUMBER.sub("", name)):
            yield PaperKind.CREDIT_NOTE
        elif meaning & _BILLS and _is_title(phrases_of(name, line.is_ocr)):
            yield PaperKind.BILL
        elif Meaning.NO_BILL in meaning and not _is_reference(name, line):
            yield PaperKind.REMINDER if Meaning.REMINDER in meaning else PaperKind.OTHER
        elif Meaning.CONTRACT in meaning and not (
            Meaning.NUMBER in meaning or ":" in name or _DIGIT.search(line.text)
        ):
            yield PaperKind.CONTRACT


def _is_title(phrases: tuple[Meaning, ...]) -> bool:
    """Not so in "Objection to your invoice of", the subject of a letter, or in "Reminder: invoice"."""
    if phrases[0] & (Meaning.NO_BILL | _BILLS) == Meaning.NO_BILL:
        return False
    others = [phrase for phrase in phrases if not phrase & _IN_A_TITLE]
    return bool((phrases[0] | phrases[-1]) & _BILLS) or len(others) <= 1


def _is_reference(name: str, line: PaperLine) -> bool:
    """As "Your quote: 123" on the bill that follows it."""
    return Meaning.NO_BILL not in phrases_of(name, line.is_ocr)[0] and bool(
        ":" in name or Meaning.NUMBER in line.meaning(name)
    )
