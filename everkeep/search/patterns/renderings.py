"""Simplified forms of a text, each with the way that a pattern's characters look in it."""

import string
import unicodedata
from dataclasses import dataclass

import regex

from everkeep.search.patterns.needs import Need
from everkeep.search.patterns.syntax import ANY, DIGIT, SPACE

_OTHER_DIGIT = regex.compile(r"[^\D0-9]")
_HAS_CASE = regex.compile(r"\p{Changes_When_Casemapped}")


def spellings(text: str) -> tuple[str, ...]:
    """The text, and its composed form if that differs: macOS may store "ü" as "u" and two dots."""
    composed = text if text.isascii() else unicodedata.normalize("NFC", text)
    return (text,) if composed == text else (text, composed)


def fold(text: str) -> str:
    """One form for all letter cases, the Turkish dotted and dotless i included."""
    if text.isascii():
        return text.lower()
    # U+1DF95 is a form of "ß" that Python does not know yet.
    return text.casefold().replace("\u0307", "").replace("ı", "i").replace("\U0001df95", "ss")


def spell_as_written(member: str) -> Need | None:
    return frozenset([member]) if len(member) == 1 else None


def spell_folded(member: str) -> Need | None:
    # `regex` knows a later Unicode than Python does, in which more letters have a second case.
    if len(member) > 1 or (member.upper() == member.lower() and _HAS_CASE.match(member)):
        return None
    return frozenset([fold(member)])


@dataclass(frozen=True, slots=True)
class Shape:
    """A text with "0" for each digit or other chosen character, and "x" for the rest."""

    name: str
    chosen: str

    def render(self, text: str) -> bytes:
        plain = text if text.isascii() else _OTHER_DIGIT.sub("0", text)
        return plain.encode("ascii", "replace").translate(self._table())

    def spell(self, member: str, *, ignores_case: bool) -> Need:
        if member == ANY or (ignores_case and not self.chosen.isdigit() and _is_letter(member)):
            return frozenset("0x")
        return frozenset({DIGIT: "0", SPACE: "x"}.get(member) or self.render(member).decode())

    def _table(self) -> bytes:
        table = bytearray(b"x" * 256)
        for code in self.chosen.encode():
            table[code] = ord("0")
        return bytes(table)


def _is_letter(member: str) -> bool:
    return len(member) == 1 and member.isalpha()


SHAPES = (Shape("n", string.digits), Shape("c", string.digits + string.ascii_uppercase))
"""Numbers such as dates, and codes such as IBANs."""
