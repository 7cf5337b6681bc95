"""Excel number formats: cell values as a spreadsheet shows them. Dates come out in ISO form."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from fractions import Fraction
from functools import lru_cache
from operator import eq, ge, gt, le, lt, ne

from everkeep.documents.sheets.cell_fonts import with_minus
from everkeep.documents.sheets.rows import NumberCell

Formatter = Callable[[float], str]

_TOKEN = re.compile(r'"[^"]*"?|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|e[+-]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)\s*(-?\d+\.?\d*)\]")
_COMPARISONS = {"<=": le, ">=": ge, "<>": ne, "<": lt, ">": gt, "=": eq}
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
_COLOUR = re.compile(r"\[(?:black|blue|cyan|green|magenta|red|white|yellow|color ?\d+)\]", re.IGNORECASE)
_DIGITS = ("0", "#", "?")
# 1.005 is stored a hair below itself, and Excel still rounds it up.
_NUDGE = 1 + 5e-16


def iso_moment(stored: str) -> str:
    """A date that XML stores in ISO form, with its time unless that is midnight."""
    return stored[:19].replace("T", " ").removesuffix(" 00:00:00")


def general(value: float) -> str:
    return f"{value + 0.0:.15G}"


class NumberFormat:
    """A compiled format code. Its sections are for positive, negative and zero, or have conditions."""

    def __init__(self, code: str, *, from_1904: bool = False) -> None:
        sections: list[list[str]] = [[]]
        for token in _TOKEN.findall(code[:255]):
            if token == ";":
                sections.append([])
            else:
                sections[-1].append(token)
        sections = [tokens for tokens in sections[:3] if "@" not in tokens] or [["General"]]
        self._sections = [_compile(tokens, from_1904) for tokens in sections]
        self._is_coloured = any(_COLOUR.fullmatch(token) for tokens in sections for token in tokens)
        self._conditions = [_CONDITION.search("".join(tokens)) for tokens in sections]
        self._is_conditional = any(self._conditions)
        self._is_date = _is_date(sections[0])
        self.is_general = self._sections == [general]

    def __call__(self, value: float) -> str:
        text = self._shown(value)
        return with_minus(text) if value < 0 and self._is_coloured else text

    def _shown(self, value: float) -> str:
        if not math.isfinite(value) or (self._is_date and value < 0):
            return general(value)
        if self._is_conditional:
            return self._by_condition(value)
        sections = self._sections
        if value > 0:
            # A format that shows nothing hides the value from the eye, but should not from a search.
            return sections[0](value) or general(value)
        if value == 0:
            return sections[2 if len(sections) > 2 else 0](0.0)
        return (sections[1](-value) or general(value)) if len(sections) > 1 else _signed(sections[0], value)

    def of_text(self, text: str) -> str:
        """Format a number that XML stores as text. Anything else stays as it is."""
        if self.is_general and len(text) < 16 and text.isdigit():
            return text
        try:
            return self(float(text))
        except ValueError:
            return text

    def _by_condition(self, value: float) -> str:
        for formatter, condition in zip(self._sections, self._conditions, strict=True):
            if condition is None or _COMPARISONS[condition[1]](value, float(condition[2])):
                is_for_negatives = condition and condition[1] in ("<", "<=") and float(condition[2]) <= 0
                return formatter(abs(value)) if is_for_negatives else _signed(formatter, value)
        return general(value)


class ExactFormat(NumberFormat):
    """Gives a `NumberCell`, except for dates."""

    def __init__(self, code: str, *, from_1904: bool = False) -> None:
        super().__init__(code, from_1904=from_1904)
        self.is_general = False

    def __call__(self, value: float) -> str:
        text = super().__call__(value)
        return text if self._is_date else NumberCell.of(text, value)


number_format = lru_cache(maxsize=1024)(NumberFormat)
exact_format = lru_cache(maxsize=1024)(ExactFormat)


def _signed(formatter: Formatter, value: float) -> str:
    text = formatter(abs(value))
    return f"-{text}" if value < 0 and text != formatter(0.0) else text


def _is_date(tokens: list[str]) -> bool:
    has_digits = "#" in tokens or ("0" in tokens and not {"s", "S"} & set(tokens))
    return not has_digits and any(t.lower() in ("y", "m", "d", "h", "s") or _ELAPSED.match(t) for t in tokens)


def _literal(tokens: list[str]) -> str:
    text = ""
    for token in tokens:
        if token.startswith("[$"):
            text += token[2:-1].partition("-")[0]
        elif token[0] == '"':
            text += token[1:].removesuffix('"')
        elif token[0] == "\\":
            text += token[1:]
        elif token[0] not in "[_*" and token not in _DIGITS:
            text += token
    return text


def _compile(tokens: list[str], from_1904: bool) -> Formatter:
    if _is_date(tokens):
        return _compile_date(tokens, from_1904)
    digit_positions = [
        index for index, token in enumerate(tokens) if token in _DIGITS or token.lower() == "general"
    ]
    if not digit_positions or (
        {"0", "#"}.isdisjoint(tokens) and "-" in _literal(tokens) and "/" not in tokens
    ):
        text = _literal(tokens).strip()
        return lambda _: text
    first, last = digit_positions[0], digit_positions[-1] + 1
    if first > 0 and tokens[first - 1] == ".":
        first -= 1
    scale = 100.0 ** min(tokens.count("%"), 4)
    while "/" in tokens[first:] and tokens[last : last + 1] and tokens[last] in "/123456789":
        last += 1
    while tokens[last : last + 1] == [","]:
        scale, last = scale / 1000, last + 1
    before, after = _literal(tokens[:first]).lstrip(), _literal(tokens[last:]).rstrip()
    digits = _compile_digits(tokens[first:last])
    if not before and not after and scale == 1:
        return digits
    return lambda value: before + digits(value * scale) + after


def _compile_digits(tokens: list[str]) -> Formatter:
    pattern = "".join(tokens).lower()
    if "general" in pattern:
        return general
    if fraction := re.fullmatch(r"([#0?,]+\\? +)?[#0?]+/([#0?]+|\d+)", pattern):
        return lambda value: _fraction(value, fraction[2], is_mixed=bool(fraction[1]))
    point = tokens.index(".") if "." in tokens else len(tokens)
    whole, decimals = tokens[:point], re.split("e[+-]", "".join(tokens[point + 1 :]).lower())[0]
    places, required = sum(map(decimals.count, _DIGITS)), decimals.count("0")
    if "e+" in pattern or "e-" in pattern:
        return lambda value: f"{value:.{places}E}"
    is_mask = any(token not in (*_DIGITS, ",") for token in whole)
    spec = f"{',' if ',' in whole and not is_mask else ''}.{places}f"
    exact_below, width = 1e14 / 10.0**places, whole.count("0")

    def rounded(value: float) -> str:
        return format(value * _NUDGE if value < exact_below else value, spec)

    def padded(value: float) -> str:
        integer, _, rest = rounded(value).partition(".")
        integer, rest = integer.zfill(width), rest.rstrip("0").ljust(required, "0")
        return (_fill_mask(whole, integer) if is_mask else integer) + (f".{rest}" if rest else "")

    return padded if is_mask or width > 1 or required < places else rounded


def _fill_mask(mask: list[str], digits: str) -> str:
    """Spread digits over a pattern such as a telephone number's, from the right."""
    text = ""
    for token in reversed(mask):
        if token in _DIGITS:
            text, digits = digits[-1:] + text, digits[:-1]
        elif token != ",":
            text = _literal([token]) + text
    return (digits + text).lstrip()


def _fraction(value: float, denominator: str, *, is_mixed: bool) -> str:
    if denominator.isdigit() and int(denominator):
        above, below = round(value * int(denominator)), int(denominator)
    else:
        above, below = Fraction(value).limit_denominator(10 ** len(denominator) - 1).as_integer_ratio()
    whole, above = divmod(above, below) if is_mixed else (0, above)
    return f"{whole or ''} {above}/{below}".strip() if above else str(whole)


def _compile_date(tokens: list[str], from_1904: bool) -> Formatter:
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    elapsed = next((match[1][0].lower() for match in map(_ELAPSED.match, tokens) if match), "")
    letters = {token.lower() for token in tokens} | {elapsed}
    has_time = bool(letters & {"h", "s"} or elapsed)
    has_date = bool(letters & {"y", "d"}) or not has_time
    epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
    end = 19 if "s" in letters else 16

    @lru_cache(maxsize=4096)
    def formatter(value: float) -> str:
        if value >= 2_950_000:
            return general(value)
        seconds = round(value * 86400)
        if elapsed or not has_date or (value < 1 and has_time):
            hours, rest = divmod(seconds if elapsed else seconds % 86400, 3600)
            return f"{hours:02}:{rest // 60:02}" + (f":{rest % 60:02}" if "s" in letters else "")
        days, seconds = divmod(seconds, 86400)
        day = from_excel(days, epoch)
        if not isinstance(day, datetime):
            return general(value)
        return (day + timedelta(seconds=seconds)).isoformat(" ")[: end if has_time else 10]

    return formatter
