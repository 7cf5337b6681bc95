"""Phone numbers, IBANs and amounts as search tokens that do not depend on how their digits are grouped."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from everkeep.text.tokenizer import tokens_of_word
from everkeep.text.values.amounts import SPACES, parse_amount

_DASH = r"\-‐‑–"
_MIN_PHONE_DIGITS = 7
_MAX_DIGITS = 20
_MIN_IBAN_CHARS = 15

# These two pass over every text. Each starts with a digit, which `regex` finds three times as fast as `re`.
_STRETCH = regex.compile(rf"[0-9](?:[{SPACES}{_DASH}.,'’/()]{{0,3}}[0-9]){{2,200}}")
_IBAN = regex.compile(
    rf"[0-9](?<=(?<![A-Za-z0-9])[A-Za-z]{{2}}[0-9])[0-9](?:[{SPACES}{_DASH}]?[A-Za-z0-9]){{11,34}}"
)
_AMOUNT = re.compile(
    rf"(?<![0-9.])(?P<whole>[1-9][0-9]{{0,2}}(?:(?:,[0-9]{{2}})*[{SPACES}.,'’][0-9]{{3}}){{1,5}}|[0-9]{{1,15}})"
    r"(?:(?P<mark>[.,])[0-9]{1,2})?(?![0-9]|\.[0-9])"
)
# Dots, slashes and single digits join only in what is dialled, or 10.0.1.11 would be 10.0.11.1.
_PHONE = re.compile(
    rf"(?<![0-9])(?<![0-9][.,])(?:(?:\+|0(?=[0-9]))[0-9]+(?:[{SPACES}{_DASH}./()]{{1,3}}[0-9]+)*"
    rf"|[0-9]{{3}}\.[0-9]{{3}}\.[0-9]{{4}}|[0-9]+(?:[{SPACES}{_DASH}()]{{1,3}}[0-9]{{2,}})*)"
)
_GROUP = re.compile("[A-Za-z0-9]+")
_COUNTRY_CODE = re.compile("[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|...")


class GroupedNumber(NamedTuple):
    start: int
    end: int
    tokens: tuple[str, ...]
    """Two spellings of one number share one of them."""


def find_grouped_numbers(text: str, start: int = 0, end: int | None = None) -> Iterator[GroupedNumber]:
    """Nothing tells where a number ends and the next begins, so each is also given up to each of its gaps."""
    end = len(text) if end is None else end
    for stretch in _STRETCH.finditer(text, start, end):
        first = stretch.start()
        if text[first - 1 : first] == "+":
            first -= 1
        for number in _numbers_in(text[first : stretch.end()]):
            yield GroupedNumber(first + number.start, first + number.end, number.tokens)
    for account in _IBAN.finditer(text, start, end):
        first, joined = account.start() - 2, ""
        for group in _GROUP.finditer(text, first, account.end()):
            joined += group[0]
            if not group[0].isalpha() and len(joined) >= _MIN_IBAN_CHARS:
                yield GroupedNumber(first, group.end(), tokens_of_word(joined))


@lru_cache(2000)
def _numbers_in(stretch: str) -> tuple[GroupedNumber, ...]:
    return (*_amounts(stretch), *_phone_numbers(stretch))


def _amounts(stretch: str) -> Iterator[GroupedNumber]:
    """The whole part by itself, and with the cents. Three digits after a mark are thousands."""
    for match in _AMOUNT.finditer(stretch):
        if match[0].isdigit():
            continue
        has_comma = match["mark"] == "," if match["mark"] else "." in match[0]
        if amount := parse_amount(match[0], "," if has_comma else "."):
            if not match["whole"].isdigit():
                yield GroupedNumber(*match.span("whole"), (str(int(amount.value)),))
            if match["mark"]:
                yield GroupedNumber(*match.span(), (f"{amount.value:.2f}".removesuffix(".00"),))


def _phone_numbers(stretch: str) -> Iterator[GroupedNumber]:
    """Also other long numbers, such as those of accounts and parcels."""
    for match in _PHONE.finditer(stretch):
        groups = list(_GROUP.finditer(stretch, *match.span()))
        yield from _from_the_first(groups, match.start(), "+" if match[0][0] == "+" else "")
        for index, group in enumerate(groups[1:], 1):
            if group[0][0] == "0" and len(group[0]) > 2:
                yield from _from_the_first(groups[index:], group.start(), "")


def _from_the_first(groups: list[re.Match[str]], start: int, digits: str) -> Iterator[GroupedNumber]:
    for group in groups:
        digits += group[0]
        if len(digits) > _MAX_DIGITS:
            return
        if tokens := tuple(each for each in _dialled(digits) if len(each) >= _MIN_PHONE_DIGITS):
            yield GroupedNumber(start, group.end(), tokens)


def _dialled(digits: str) -> list[str]:
    """Without leading zeros, and without what is dialled only from afar."""
    bare = digits.lstrip("+0")
    if digits.startswith(("+", "00")) and (code := _COUNTRY_CODE.match(bare)):
        national = bare[code.end() :].lstrip("0")
        return [national, code[0] + national]
    # North America dials 1, and Russia 8, before ten digits.
    if len(digits) == 11 and digits[0] in "178":
        return [bare[1:], bare]
    return [bare]
