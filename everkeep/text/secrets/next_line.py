"""The value on the line below its label."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto

from everkeep.text.secrets.candidates import is_value, looks_like_name, looks_like_password
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, Label, is_field_name, words
from everkeep.text.secrets.values import MARKUP, labelled_values, opens_line, value_at

_REACH = 160
_FEW_WORDS = 4
_MAX_LINES = 4

_REST_OF_LINE = re.compile(
    rf"(?!/)(?P<qualifier>[^\n:=：.,;!?|{{}}<>]{{0,60}}+){MARKUP}"
    rf"(?:(?P<colon>[:=：]){MARKUP}(?P<block>[|>][+-]?)?|\?)?(?:\\|<br ?/?>)?\r?\n"
)
_EMPTY_LINES = re.compile(r"(?:[ \t>]{0,40}+(?:(?:```|~~~)\w{0,20}|[=-]{3,80})?[ \t\r]{0,40}+\n){0,8}+")
_LEAD = re.compile(r"(?P<indent>[ \t>]{0,80}+)(?P<bullet>[-*+•:] |\d\d?[.)] )?")
_LINE = re.compile(
    rf"{_LEAD.pattern}(?P<key>[^\n:=]{{1,40}}+(?::[*_]{{0,2}}| ?=)[ \t]++)?(?P<value>[^\r\n]{{0,400}}+).*+\n?"
)
_NO_VALUE = re.compile(
    r"#+ |\[[ x]\]|!\[|[\u3040-\u9fff]{4}|[^\d:]{1,40}:\W*$|[a-z_][\w.-]{0,40}:$|[\w.-]{1,40} ?=$"
)
"""A heading, a checkbox, a picture, prose in a script without spaces, or another label."""
_INDENTED = re.compile(r"([ \t]++)([^\r\n]++)\r?\n?")
_WORD = re.compile(r"(?<!\[!)\b[^\W\d_]+")
_DIGITS = re.compile(r"\d[\d -]*[#*]?")


class _Expected(IntEnum):
    """What counts as the value. Each includes those before it."""

    NOTHING = auto()
    RANDOM_WORD = auto()
    WORD = auto()
    LOWER_CASE_PHRASE = auto()
    PHRASE = auto()


def values_of(text: str, label: Label) -> list[Span]:
    """On its own line, or else below. "Password FritzBox" may be either."""
    own = list(labelled_values(text, label))
    is_name = all(start == label.end + 1 and looks_like_name(text[start:end]) for start, end in own)
    return own + values_below(text, label) if is_name else own


def values_below(text: str, label: Label) -> list[Span]:
    """Of a label that has no value on its own line."""
    if label.kind is Kind.PLURAL or not (rest := _REST_OF_LINE.match(text, label.end)):
        return []
    if rest["block"]:
        return list(_block(text, rest.end()))
    above, before = f"\n{text[max(0, label.start - _REACH) : label.start]}".split("\n")[-2:]
    is_capitalised = (before + text[label.start]).lstrip(" \t#*->")[:1].isupper()
    first, *others = _paragraph(text, rest.end())
    if rest["colon"]:
        expected = _after_colon(text, label, rest["qualifier"])
    elif _is_in_list(above, before, first):
        expected = _Expected.RANDOM_WORD
    else:
        expected = _after_heading(before, rest["qualifier"], is_capitalised=is_capitalised)
    spans = [] if first["key"] else _value(text, first, label.kind, expected)
    # People list an old and a new one. A settings file, in small letters, goes on with its next key.
    if is_capitalised and expected >= _Expected.WORD and (first["key"] or (first["bullet"] and spans)):
        for line in (first, *others):
            if not is_field_name(line["key"] or ""):
                spans += _value(text, line, label.kind, _Expected.RANDOM_WORD)
    return spans


def _after_colon(text: str, label: Label, qualifier: str) -> _Expected:
    if len(qualifier.split()) > _FEW_WORDS or qualifier.startswith("_"):
        return _Expected.RANDOM_WORD
    return _Expected.PHRASE if opens_line(text, label) else _Expected.WORD


def _is_in_list(above: str, before: str, below: re.Match[str]) -> bool:
    """Whether the label is one item among others, such as the fields of a form."""
    lead = _LEAD.match(before)
    is_sibling = lead and lead["bullet"] and below["bullet"] and lead["indent"] == below["indent"]
    return bool(is_sibling) or is_field_name(above) or is_field_name(below["value"])


def _after_heading(before: str, qualifier: str, *, is_capitalised: bool) -> _Expected:
    """More follows "Password for guests" than "Password policy", "Change password" or "1Password"."""
    leading, trailing = _WORD.findall(before.lower()), _WORD.findall(qualifier.lower())
    is_path = before.endswith("/") and not is_field_name(before[:-1].lstrip("#"))
    if is_path or (trailing and len(leading + trailing) > _FEW_WORDS):
        return _Expected.NOTHING
    if (
        len(leading) > _FEW_WORDS
        or before[-1:].isdigit()
        or not words("action").isdisjoint(leading + trailing)
    ):
        return _Expected.RANDOM_WORD
    if trailing:
        says_what_for = qualifier.lstrip("* ").startswith(("(", "- ", "– ")) or trailing[0] in words("of")
        return _Expected.WORD if says_what_for else _Expected.RANDOM_WORD
    return _Expected.LOWER_CASE_PHRASE if is_capitalised else _Expected.WORD


def _paragraph(text: str, at: int) -> Iterator[re.Match[str]]:
    """The first lines of the next one. There is always a line, which may be empty."""
    at = empty.end() if (empty := _EMPTY_LINES.match(text, at)) else at
    for _ in range(_MAX_LINES):
        if line := _LINE.match(text, at):
            yield line
            if not line["value"].strip() or line["value"].startswith("# "):
                return
            at = line.end()


def _value(text: str, line: re.Match[str], kind: Kind, expected: _Expected) -> list[Span]:
    whole = line["value"].rstrip()
    if expected is _Expected.NOTHING or _NO_VALUE.match(whole):
        return []
    spans = value_at(text, line.start("value"), kind, is_sure=True)
    return spans if spans and _fits(text[slice(*spans[0])], whole, kind, expected) else []


def _fits(value: str, line: str, kind: Kind, expected: _Expected) -> bool:
    tokens = value.split()
    is_sentence = (
        line.endswith((".", "?", ",")) and " " in line and (line[0].isupper() or len(tokens) > _FEW_WORDS)
    )
    if expected is _Expected.PHRASE and not is_sentence:
        return True
    if len(line.partition(" (")[0].split()) > len(tokens):
        return expected is _Expected.PHRASE and looks_like_password(value)
    if _DIGITS.fullmatch(value):
        return is_value(value, Kind.PIN) or expected >= _Expected.WORD
    if expected is _Expected.RANDOM_WORD:
        return kind is not Kind.PIN and (looks_like_password(value) or looks_like_name(value))
    if len(tokens) == 1 or (len(tokens) <= _FEW_WORDS and any(map(looks_like_password, tokens))):
        return True
    return expected is _Expected.LOWER_CASE_PHRASE and value.islower() and not is_sentence


def _block(text: str, at: int) -> Iterator[Span]:
    """The lines of a YAML block."""
    indent = ""
    while (row := _INDENTED.match(text, at)) and row[1].startswith(indent):
        yield row.span(2)
        at, indent = row.end(), indent or row[1]
