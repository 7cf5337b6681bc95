"""Letter case and composed accents: the spellings of a text that grep takes for the same."""

import unicodedata
from enum import IntFlag

import regex

from everkeep.text.patterns.literals import RequiredLiterals

_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
HAS_CASE = regex.compile(r"\p{Changes_When_Casemapped}")
_SYNTAX_OR_TEXT = regex.compile(r"\\.|\[(?:\\.|[^\]])*+\]?|(?P<text>[^\\\[]+)")
# The Kelvin sign, the long s, the Turkish i's, and the dot with which one of them is composed.
_TWINS_OF_ASCII = "\u212aſİı\u0307"


class TextFlags(IntFlag):
    """What is known of a text beforehand. Each saves a pass over it."""

    UNKNOWN = 0
    COMPOSED = 1
    WESTERN_DIGITS = 2
    PLAIN_CASE = 4
    """Only ASCII in it matches an ASCII letter of another case."""
    WELL_FORMED = 8
    """No broken byte was replaced in it."""


def flags_of(text: str) -> TextFlags:
    if text.isascii():
        return ~TextFlags.UNKNOWN
    holds = {
        TextFlags.COMPOSED: unicodedata.is_normalized("NFC", text),
        TextFlags.WESTERN_DIGITS: not _OTHER_DIGIT.search(text),
        TextFlags.PLAIN_CASE: not any(twin in text for twin in _TWINS_OF_ASCII),
        TextFlags.WELL_FORMED: "\ufffd" not in text,
    }
    return TextFlags(sum(flag for flag, is_true in holds.items() if is_true))


def spellings(text: str, flags: TextFlags = TextFlags.UNKNOWN) -> tuple[str, ...]:
    """The text, and its composed form if that differs: macOS may store "ü" as "u" and two dots."""
    if text.isascii() or TextFlags.COMPOSED in flags:
        return (text,)
    # Python composes slowly, but passes over a line that needs none of it.
    composed = "\n".join([unicodedata.normalize("NFC", line) for line in text.split("\n")])
    return (text,) if composed == text else (text, composed)


def compose_pattern(pattern: str) -> str:
    """So that a word pasted from macOS finds both spellings too. Escapes and sets stay as they are."""
    return _SYNTAX_OR_TEXT.sub(lambda part: spellings(part[0])[-1] if part["text"] else part[0], pattern)


def is_never_composed(text: str) -> bool:
    """Whether NFC never produces any of its characters, as it does "K" from the Kelvin sign."""
    return text.isascii() and set("K;`").isdisjoint(text)


def casefold_for_grep(text: str) -> str:
    """One form for all letter cases, the Turkish dotted and dotless i included."""
    if text.isascii():
        return text.lower()
    # U+1DF95 is a form of "ß" that Python does not know yet.
    return text.casefold().replace("\u0307", "").replace("ı", "i").replace("\U0001df95", "ss")


def spell_as_written(member: str) -> RequiredLiterals | None:
    return frozenset([member]) if len(member) == 1 else None


def spell_folded(member: str) -> RequiredLiterals | None:
    # `regex` knows a later Unicode than Python does, in which more letters have a second case.
    if len(member) > 1 or (member.upper() == member.lower() and HAS_CASE.match(member)):
        return None
    return frozenset([casefold_for_grep(member)])


def spell_ascii(member: str) -> RequiredLiterals | None:
    return frozenset([member.lower()]) if len(member) == 1 and member.isascii() else None


def with_western_digits(text: str, flags: TextFlags) -> str:
    """With "0" for each digit of another script."""
    return text if text.isascii() or TextFlags.WESTERN_DIGITS in flags else _OTHER_DIGIT.sub("0", text)
