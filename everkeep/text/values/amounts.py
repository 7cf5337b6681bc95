"""Amounts in a cell or in running text, and the decimal mark of a whole column or document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from everkeep.text.values.currencies import CURRENCY, currency_of
from everkeep.text.values.locales import DecimalMark, Locale

_MARKS: tuple[DecimalMark, ...] = (".", ",")
SPACES = " \xa0\u2009\u202f"
_APOSTROPHES = "'’‘`´"
_DASHES = "-−–—‐‑－"
_FULL_WIDTH = {0xFEE0 + ord(character): character for character in "0123456789.,+()"}
_AS_TYPED = _FULL_WIDTH | dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202c"), "")
"""Phones and browsers put invisible marks of direction around an amount."""
_MAX_LENGTH = 64
SHAPES = str.maketrans("23456789", "1" * 8)
"""A long column has few shapes, and a cell's shape tells which marks read it."""


def _grammar(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"(?!0)\d{{1,3}}(?:[{other}{SPACES}{_APOSTROPHES}]\d{{3}})+"
    lakhs = rf"(?!0)\d\d?(?:[{other}]\d\d)+[{other}]\d{{3}}"
    return re.compile(rf"(?:\d+|{thousands}|{lakhs})(?:[{mark}]\d+)?(?:[eE][-+]\d\d?)?|[{mark}]\d+")


_NUMBERS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("", "", f",{SPACES}{_APOSTROPHES}"),
    ",": str.maketrans(",", ".", f".{SPACES}{_APOSTROPHES}"),
}
_PLAIN = {mark: re.compile(rf"-?\d{{1,20}}(?:[{mark}]\d{{1,20}})?").fullmatch for mark in _MARKS}
# The dot of "Fr.50" belongs to the currency, and that of "$.50" to the number.
_CELL = re.compile(r"(\D*?)((?:(?<![^\W\d])[.,])?\d(?:.*\d)?)(\D*)")
_NO_CENTS = re.compile(rf"^(?:[.,][{_DASHES}=]{{1,2}}|:-|/-)")
_AFFIX = re.compile(rf"\s*(?:((?:{CURRENCY})(?![^\W\d]))\.?|([{_DASHES}+()]|(?i:[cd]r|db)\b|[SHCD]\b)\.?)\s*")
_DEBITS = frozenset(("DR", "DB", "D", "S"))
_CREDITS = frozenset(("CR", "C", "H"))

_IN_TEXT = re.compile(
    rf"\d{{1,3}}(?:[{SPACES}]\d{{3}}(?!\d)){{1,4}}(?:[.,]\d+)?|\d+(?:[.,{_APOSTROPHES}]\d+)*|(?<![^\s$-])\.\d\d\b"
)
_SIGN = rf"(?<![{_DASHES}\w])[{_DASHES}]|(?<=[:|]\s)[{_DASHES}][ \xa0]"
"""With a space after it, it is a minus only at the start of a value, and elsewhere a dash."""
_BEFORE = re.compile(rf"\(?(?:(?:{_SIGN})?(?<![^\W\d]){CURRENCY}\.? {{0,2}}[{_DASHES}(]?|{_SIGN})?$")
_AFTER = re.compile(
    rf"(?:[.,][{_DASHES}]{{1,2}}|:-|/-|[{_DASHES}](?!\S)|(?<=[.,]\d\d)-(?={CURRENCY}(?![\w-])(?!\.? ?\d)))?"
    rf"(?:\s?{CURRENCY}(?![^\W\d])(?!\.? ?\d)(?:\.?-(?!\S)|\.(?=\)| [CD]R\b))?)?"
    r"\)?(?: ?(?:CR|DR|Cr|Dr)\b(?!\. ?\w))?"
)
_JOINED = re.compile(r"[^\W\d]$|\d[:/]$|\w-$")
_NOT_MONEY = re.compile(r" ?%|[:/-]\d|[^\W\d]")


class Amount(NamedTuple):
    value: Decimal
    currency: str = ""
    """Its code, a sign that several currencies share (see `currency_code`), or empty."""
    is_credit: bool = False
    """Marked "CR". That is money in on a bank statement, and so positive, but a refund on a bill."""


class FoundAmount(NamedTuple):
    start: int
    end: int
    amount: Amount
    is_ambiguous: bool
    """The other decimal mark would give another value, as with "1,250"."""


class NumberStyle(NamedTuple):
    mark: DecimalMark
    is_assumed: bool = False
    """The numbers can be read both ways, and the locale chose."""


def parse_amount(cell: str, mark: DecimalMark) -> Amount | None:
    """A text that is one amount and nothing else. "12,50" is none where the mark is a point."""
    if _PLAIN[mark](cell):
        return Amount(Decimal(cell.replace(",", ".")))
    parts = _split(cell)
    return parts and _amount(*parts, mark)


def read_amount(text: str, locale: Locale) -> Amount | None:
    """An amount that stands alone, with no column to tell its decimal mark."""
    return parse_amount(text, settle_numbers([text], locale).mark)


def parse_any_amount(cell: str) -> Amount | None:
    """With either decimal mark, for its sign, cents or currency. Its size may be misread."""
    return parse_amount(cell, ".") or parse_amount(cell, ",")


def currency_in(cell: str) -> str | None:
    """That of an amount with either decimal mark."""
    amount = parse_any_amount(cell)
    return (amount and amount.currency) or None


def settle_numbers(cells: Iterable[str], locale: Locale) -> NumberStyle:
    """The decimal mark that reads the most cells. Those that are no amounts have no say."""
    survey = NumberSurvey()
    for cell in cells:
        survey.add(cell)
    return survey.settle(locale)


class NumberSurvey:
    """What `settle_numbers` does, for cells that arrive one by one."""

    def __init__(self) -> None:
        self._votes: Counter[tuple[DecimalMark, ...]] = Counter()

    def add(self, cell: str) -> bool:
        """Whether it is an amount with either mark."""
        marks = _marks_of_shape(cell.translate(SHAPES)) if len(cell) <= _MAX_LENGTH else None
        if marks:
            self._votes[marks] += 1
        return marks is not None

    def settle(self, locale: Locale) -> NumberStyle:
        points, commas = self._votes[(".",)], self._votes[(",",)]
        if points != commas:
            return NumberStyle("." if points > commas else ",")
        return NumberStyle(locale.decimal_mark, is_assumed=bool(points or self._votes[_MARKS]))


@lru_cache(maxsize=4096)
def _marks_of_shape(cell: str) -> tuple[DecimalMark, ...] | None:
    """The marks that read it: none if both give the same value, and None if it is no amount."""
    amounts = {mark: amount for mark in _MARKS if (amount := parse_amount(cell, mark))}
    if not amounts:
        return None
    return () if amounts.get(".") == amounts.get(",") else tuple(amounts)


def find_amounts(text: str, mark: DecimalMark) -> Iterator[FoundAmount]:
    """The numbers in running text, but for percentages, times and parts of words.

    `mark` decides only those that can be read both ways, since OCR often takes one mark for the other.
    """
    for match in _IN_TEXT.finditer(text):
        start, end = match.span()
        if end - start > _MAX_LENGTH:
            continue
        before = found[0] if (found := _BEFORE.search(text, max(start - 12, 0), start)) else ""
        after = found[0] if (found := _AFTER.match(text, end)) else ""
        if ("(" in before) != (")" in after):
            before, after = before.replace("(", " "), after.partition(")")[0]
        if not before and _JOINED.search(text, max(start - 2, 0), start):
            continue
        if not after and _NOT_MONEY.match(text, end):
            continue
        amounts = {each: amount for each in _MARKS if (amount := _amount(before, match[0], after, each))}
        if amounts:
            amount = amounts.get(mark) or next(iter(amounts.values()))
            yield FoundAmount(start - len(before), end + len(after), amount, len(set(amounts.values())) > 1)


def settle_numbers_in(text: str, locale: Locale) -> NumberStyle:
    """The decimal mark of a document."""
    return settle_numbers(_IN_TEXT.findall(text), locale)


def _split(cell: str) -> tuple[str, str, str] | None:
    cell = cell.strip() if cell.isascii() else cell.translate(_AS_TYPED).strip()
    match = _CELL.fullmatch(cell) if len(cell) <= _MAX_LENGTH else None
    return match and (match[1], match[2], match[3])


def _amount(before: str, number: str, after: str, mark: DecimalMark) -> Amount | None:
    affixes = _affixes(before, after)
    if not affixes or not _NUMBERS[mark].fullmatch(number):
        return None
    is_negative, currency, is_credit = affixes
    value = Decimal(number.translate(_TO_PLAIN[mark]))
    return Amount(value.copy_negate() if is_negative and value else value, currency, is_credit)


@lru_cache(maxsize=1024)
def _affixes(before: str, after: str) -> tuple[bool, str, bool] | None:
    """What stands around the digits: whether it negates them, the currency, and whether it is a credit."""
    rest = f"{before} {_NO_CENTS.sub('', after)}".strip()
    currencies, signs, position = set(), [], 0
    while position < len(rest):
        if not (match := _AFFIX.match(rest, position)):
            return None
        if match[1]:
            currencies.add(currency_of(match[1]))
        else:
            signs.append("-" if match[2] in _DASHES else match[2].upper())
        position = match.end()
    sign = "".join(signs)
    if sign not in ("", "+", "-", "()", "(-)", *_DEBITS, *_CREDITS):
        return None
    # "USD $5" names its currency twice, and the code says more.
    codes = {currency for currency in currencies if currency.isupper()} or currencies
    if len(codes) > 1:
        return None
    return sign not in ("", "+", *_CREDITS), next(iter(codes), ""), sign in _CREDITS
