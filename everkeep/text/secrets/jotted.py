"""A value that no colon or verb announces, as in "PIN Visa 4711"."""

import re

from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, Label, words
from everkeep.text.secrets.values import keypad_code, opens_line

_GAP = re.compile(r"[12]?[*_]{0,2}[ \t\xa0]{1,200}+|#|['’]s |-(?=\d)")
_NAMES = r"[12]?\*{0,2}(?P<names>(?: \(?[^\W\d][\w'’!&.-]{0,24}+\)?){0,3})\*{0,2} {1,9}+\*{0,2}"
_END = r"\*{0,2}(?:\.?[ \t]{0,9}+(?![^\r\n])|[,;] | [^\w\s€$£%])"
"""Of the line, or a remark follows."""
_JOTTED = {
    Kind.PIN: re.compile(rf"{_NAMES}(?P<value>[#A-D]?\d{{4,8}}#?|\d\d \d\d){_END}"),
    Kind.PASSWORD: re.compile(
        rf"{_NAMES}(?P<value>\d{{6,8}}|(?=\S{{0,40}}\d)(?=\S{{0,40}}[^\W\d_]{{2}})[\w!?#$%&*+@.-]{{6,40}}+){_END}"
    ),
}
_BANKING_PIN = re.compile(rf":? (?=\w{{0,12}}\d)(?=\w{{0,12}}[a-z])([A-Za-z][^\W_]{{4,11}}+){_END}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_FILE_OR_ADDRESS = re.compile(r".*\.[a-z]{2,4}\.?")
_DIGITS_OF_A_PIN = 4


def jotted_values(text: str, label: Label) -> list[Span]:
    """Each may as well be a name, as in "Password for Office365", with the real value still to come."""
    return _code(text, label) + _after_names(text, label)


def _code(text: str, label: Label) -> list[Span]:
    """A card's security code or a padlock has three digits, but "pin 100" is on a circuit board."""
    name = text[label.start : label.end]
    if name == "PIN" and (found := _BANKING_PIN.match(text, label.end)):
        return [found.span(1)]
    if label.kind is not Kind.PIN or not (gap := _GAP.match(text, label.end)):
        return []
    spans = keypad_code(text, gap.end())
    if name.lower() != "pin":
        return spans
    return [span for span in spans if sum(map(str.isdigit, text[slice(*span)])) >= _DIGITS_OF_A_PIN]


def _after_names(text: str, label: Label) -> list[Span]:
    pattern = _JOTTED.get(label.kind)
    if not (pattern and (found := pattern.match(text, label.end)) and opens_line(text, label)):
        return []
    return [] if _is_remark(found["names"].split(), found["value"]) else [found.span("value")]


def _is_remark(names: list[str], value: str) -> bool:
    """As "PIN changed 2024", "PIN valid until 2027" or "Password kept in 1Password"."""
    folded = [name.lower() for name in names]
    if _FILE_OR_ADDRESS.fullmatch(value) or not (words("not") | words("action")).isdisjoint(folded):
        return True
    if _YEAR.fullmatch(value) and any(map(str.islower, names)) and folded[0] not in words("of"):
        return True
    return not (words("of") | words("other")).isdisjoint(folded[-1:])
