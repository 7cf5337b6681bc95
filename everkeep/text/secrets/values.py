"""The value that belongs to a label: after a colon or in a sentence."""

import re
from collections.abc import Iterator
from functools import cache

from everkeep.text.secrets.candidates import (
    CODE,
    PHRASE_WORDS,
    PLACEHOLDER,
    PUNCTUATION,
    SEED_WORDS,
    is_value,
    looks_like_name,
    looks_random,
)
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, Label, words

# Every look around a label is bounded, which keeps the time linear.
_REACH = 400

MARKUP = r"(?:[*_`\"'»”\]) \t\xa0]|</?[a-z]{1,8}>|&nbsp;){0,40}+"
_QUALIFIER = r"(?P<qualifier>(?:[^\n:=：.,;!?|{}<>]|\.(?=\w)){0,60}?)"
_COLON = r"(?:=>|:=|::(?= )|[:=：])(?![:=]|//|(?<=\d:)\d\d\b)(?:[*_]{1,2}(?=\s)|</[a-z]{1,8}>)?"
_ASSIGNMENT = re.compile(rf"{MARKUP}{_QUALIFIER}{_COLON}[ \t\xa0]{{0,200}}+")
_COMPOUND = re.compile(r"-[^\W\d]")  # "PIN-Brief" is a letter, and no PIN.
_ELEMENT = re.compile(r">([^<\n]{1,200})</")
_VALUE_FIELD = re.compile(r"[\"']?(?:,|: ?\{?)?\s{0,80}+[\"']?value[\"']?: *+(?:\s{1,200}+(?=\"))?")
_SPACE = re.compile(r"[*_]{0,2}[ \t\xa0]{1,200}+")
_QUOTED = re.compile(
    r'"((?:[^"\\\n]|\\.){0,4000}+)\\?"|\'((?:[^\'\n]|\'\'){0,4000}+)\'|`([^`\n]{1,4000}+)`'
    r"|[„“«‘‚]([^“”»’‘\n]{1,400}+)[“”»’‘]|\*\*([^\n]{1,400}?)\*\*"
)
_TOKEN = re.compile(r"\S+")
_DIGITS = re.compile(r"\d{1,12}(?:[ -]\d{1,12}){0,11}(?=[.,;)]?(?:\s|$)|[\"'}<])")
_KEYPAD_CODE = re.compile(
    r"(?:[#*A-Z]{0,2}+\d{1,12}+){1,4}+(?:[ -]\d{1,12}+|[,/]\d{4,12}+){0,11}+[#A-Z]{0,2}+"
    r"(?![^\W_]|[%€-]|[.,:/]\d|,-)"
)
"""Before any sign, as in "4711!", or with a keypad's other keys, as in "C1234#". No amount, date or time."""
_VALUE_END = re.compile(r"[\r\n\t]|</|<br| [(#|]|[,;]? [\"']?[^\W\d][\w-]{0,30}[\"']?(?:=|: )")
_PARTICIPLE = re.compile(r"[a-z]{4,}ed")
LINE_END = re.compile(rf"{MARKUP}(?:[|>][+-]?|\\)?\r?\n")
_AFTER_QUOTED_KEY = re.compile(r"[\"']\s{0,80}+:\s{0,200}+(?=\"(?:[^\"\\\n]|\\.){0,4000}+\"(?!\s?:))")


def labelled_values(text: str, label: Label) -> Iterator[Span]:
    end = label.end
    if label.kind is Kind.PLURAL or (label.kind is Kind.PIN and _COMPOUND.match(text, end)):
        return
    if (element := _ELEMENT.match(text, end)) and text[label.start - 1 : label.start] != "/":
        yield from [element.span(1)] if is_value(element[1], label.kind) else ()
    # As in "name: PIN" above "value: 4711". JSON may break its line anywhere.
    elif field := _VALUE_FIELD.match(text, end) or _AFTER_QUOTED_KEY.match(text, end):
        yield from value_at(text, field.end(), label.kind, is_sure=True)
    else:
        yield from _in_sentence(text, label) or _assigned(text, label)


def _assigned(text: str, label: Label) -> list[Span]:
    """As in "Password: x", "PIN (Visa) = 1234" or a JSON key."""
    if not (found := _ASSIGNMENT.match(text, label.end)) or LINE_END.match(text, found.end()):
        return []
    qualifier = found["qualifier"].strip()
    is_sure = not qualifier or (
        qualifier[0] != "_" and len(qualifier.split()) <= 4 and opens_line(text, label)
    )
    return value_at(text, found.end(), label.kind, is_sure=is_sure)


def _in_sentence(text: str, label: Label) -> list[Span]:
    """As in "the PIN of my card is 4711" or "Passwort hunter2"."""
    if (space := _SPACE.match(text, label.end)) and (spans := _word(text, space.end(), label.kind)):
        start, end = spans[0]
        if looks_random(text[start:end]) and not text.startswith((":", "):"), end) and text[start] != "(":
            # The word may be a name, as in "password 5GHz is x" or "Password PayPal Ann: x".
            assigned = _assigned(text, label) if looks_like_name(text[start:end]) else []
            return spans + (_after_verb(text, label) or assigned)
    return _after_verb(text, label)


def _after_verb(text: str, label: Label) -> list[Span]:
    at = label.end
    for _ in range(3):
        if not (found := _verb().match(text, at)):
            break
        at = found.end()
        if (is_to := found["verb"].lower() == "to") and label.kind is Kind.KEY:
            break
        may_be_plain = not is_to and len(found["qualifier"].split()) <= 4
        if spans := _word(text, at, label.kind, may_be_plain=may_be_plain):
            return spans
        if label.kind is Kind.PIN and (spans := keypad_code(text, at)):
            return spans
        at = found.end("verb")
    return []


@cache
def _verb() -> re.Pattern[str]:
    verbs = "|".join(map(re.escape, sorted(words("is"), key=len, reverse=True)))
    dash = r"(?<= )(?:[-–—]|->)|→"  # At the start of a line, it is a list's bullet.
    return re.compile(rf"(?![\w/]){_QUALIFIER},?[ \n](?P<verb>{verbs}|{dash})\s{{1,8}}", re.IGNORECASE)


def _word(text: str, at: int, kind: Kind, *, may_be_plain: bool = False) -> list[Span]:
    """A quotation, a number or a random-looking word. A plain word counts only at the end of its sentence."""
    if quoted := quoted_at(text, at):
        return [quoted] if is_value(text[slice(*quoted)], kind) else []
    if digits := _DIGITS.match(text, at):
        return [digits.span()] if is_value(digits[0], Kind.PIN) and kind is not Kind.KEY else []
    if kind is Kind.PIN or not (token := _TOKEN.match(text, at, at + _REACH)):
        return []
    word, after = token[0].rstrip(PUNCTUATION), text[token.end() : token.end() + 3]
    is_last = token[0].endswith((".", ",")) or not after.strip(" ") or after.lstrip(" ")[0] in "\r\n"
    is_plain = may_be_plain and is_last and len(word) >= 4 and not _PARTICIPLE.fullmatch(word)
    if is_value(word, kind) and (is_plain or looks_random(word)):
        return [(at, _token_end(text, at + len(word)) if len(token[0]) == _REACH else at + len(word))]
    return []


def value_at(text: str, at: int, kind: Kind, *, is_sure: bool) -> list[Span]:
    """Where a value `is_sure` to stand, it may be several plain words."""
    if quoted := quoted_at(text, at):
        value = text[slice(*quoted)]
        return [quoted] if is_value(value, kind) and (is_sure or looks_random(value)) else []
    ending = _VALUE_END.search(text, at, at + _REACH)
    value = text[at : ending.start() if ending else at + _REACH].rstrip()
    parts = value.split()
    is_phrase = len(parts) <= PHRASE_WORDS or (len(parts) in SEED_WORDS and "".join(parts).isalpha())
    if PLACEHOLDER.fullmatch(value) or CODE.fullmatch(value):
        return []
    if kind is Kind.PASSWORD and is_sure and is_phrase:
        end = _token_end(text, at + _REACH) if len(value) == _REACH else at + len(value)
        return [(at, end)] if is_value(value, kind) else []
    if spans := _word(text, at, kind):
        return spans
    if kind is not Kind.PIN:
        return []
    is_code = parts and is_sure and is_value(parts[0], kind)
    return [(at, at + len(parts[0]))] if is_code else keypad_code(text, at)


def keypad_code(text: str, at: int) -> list[Span]:
    found = _KEYPAD_CODE.match(text, at)
    return [found.span()] if found and is_value(found[0], Kind.PIN) else []


def opens_line(text: str, label: Label) -> bool:
    """Whether at most three words stand before it."""
    before = text[max(0, label.start - 60) : label.start].rpartition("\n")[2]
    return len(before.strip(" \t#*->").split()) <= 3


def quoted_at(text: str, at: int) -> Span | None:
    found = _QUOTED.match(text, at)
    if not found or text[found.end() : found.end() + 1].isalnum():
        return None
    return found.span(found.lastindex or 0)


def _token_end(text: str, at: int) -> int:
    return token.end() if (token := _TOKEN.match(text, at)) else at
