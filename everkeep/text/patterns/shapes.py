"""Shapes and skeletons: forms of a text in which a pattern's character classes become literal text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_letters, ascii_uppercase, digits, hexdigits

from everkeep.text.patterns.folding import HAS_CASE, TextFlags, casefold_for_grep, with_western_digits
from everkeep.text.patterns.literals import RequiredLiterals
from everkeep.text.patterns.parser import ANY, DIGIT, SPACE, WORD

# In a shape, "?" stands for every character beyond ASCII.
_ASCII_OF = {
    DIGIT: digits.encode(),
    SPACE: b" \t\v\f\r\x1c\x1d\x1e\x1f?",
    WORD: f"{digits}{ascii_letters}_?".encode(),
    ANY: bytes(range(128)).replace(b"\n", b""),
}
_CURRENCY_SIGNS = "€£¥₽₴₹"
_SKELETON = bytes.maketrans(f"{digits}{ascii_letters}".encode(), b"0" * 10 + b" " * 52)
_BLANKS = bytes(range(33)).replace(b"\n", b"")


@dataclass(frozen=True, slots=True)
class Shape:
    """A text with one mark for each character, which is the same for all of one class."""

    name: str
    table: bytes
    run: re.Pattern[bytes]
    """The stretches that are indexed, in pieces of these `lengths`."""
    lengths: Sequence[int]

    def spell(self, member: str, *, ignores_case: bool) -> RequiredLiterals:
        return frozenset(_ascii_of(member, ignores_case=ignores_case).translate(self.table).decode())

    def grams(self, rendered: bytes) -> set[bytes]:
        """The n-grams to index. Those of a part of a text are among those of the whole."""
        if not (runs := set(self.run.findall(rendered))):
            return set()
        window = b"(?=([^x\n].{%d,%d}))" % (self.lengths[0] - 1, self.lengths[-1] - 1)
        windows = set(re.findall(window, b"\n".join(runs)))
        return {each[:length] for each in windows for length in self.lengths if length <= len(each)}


def shape_grams(text: str, flags: TextFlags) -> set[str]:
    """The n-grams of all shapes of a text, each after its shape's name."""
    plain = _as_ascii(text, flags)
    return {
        shape.name + gram.decode() for shape in SHAPES for gram in shape.grams(plain.translate(shape.table))
    }


def _as_ascii(text: str, flags: TextFlags = TextFlags.UNKNOWN) -> bytes:
    return with_western_digits(text, flags).encode("ascii", "replace")


def _ascii_of(member: str, *, ignores_case: bool) -> bytes:
    """What the characters that a member of a `Char` matches may become in `_as_ascii`."""
    if len(member) > 1:
        return _ASCII_OF[member]
    if not ignores_case:
        return _as_ascii(member)
    folded = casefold_for_grep(member)
    # These three have forms beyond ASCII, such as the Kelvin sign.
    return _as_ascii(member + folded + folded.upper() + ("?" if folded in ("i", "k", "s") else ""))


def _marking(classes: dict[str, str]) -> bytes:
    """Given the characters for each mark. All others become "x", except the line feed."""
    marks = {char: mark for mark, chars in classes.items() for char in chars} | {"\n": "\n"}
    return "".join(marks.get(chr(code), "x") for code in range(256)).encode()


SHAPES = (
    # Dates and phone numbers.
    Shape("n", _marking({"0": digits}), re.compile(b"0(?:x?0){3}0*(?:x0+)*"), (6, 8, 10, 12, 16)),
    # Long codes, such as IBANs and licence keys.
    Shape(
        "c", _marking({"0": digits + ascii_uppercase}), re.compile(b"0000(?:x?0){4}0*(?:x0+)*"), (8, 12, 16)
    ),
    # Capitals before a number, as in an invoice number or on a number plate.
    Shape("p", _marking({"a": ascii_uppercase, "0": digits}), re.compile(b"aa{0,2}x?0{1,5}"), range(3, 10)),
    # Hashes, UUIDs and MAC addresses.
    Shape("h", _marking({"0": hexdigits, "s": ":-"}), re.compile(b"00s?0s?0s?0s?0+(?:s0+)*"), (8, 12, 16)),
    # Keys, and long words of any script.
    Shape("w", _marking({"0": digits + ascii_letters + "_?"}), re.compile(b"0" * 16 + b"0*"), (16, 24, 32)),
)


def skeleton(text: str, flags: TextFlags = TextFlags.UNKNOWN) -> bytes:
    """Punctuation, "0" for each digit and "$" for a currency sign: "9,50 €" gives "0,00$".

    ASCII letters become spaces. Blanks and all other characters are left out.
    """
    for sign in _CURRENCY_SIGNS:
        text = text.replace(sign, "$")
    return with_western_digits(text, flags).encode("ascii", "ignore").translate(_SKELETON, _BLANKS)


def spell_skeleton(member: str) -> RequiredLiterals | None:
    member = {DIGIT: "0", SPACE: " "}.get(member, member)
    if len(member) > 1 or member == "\n" or HAS_CASE.match(member):
        return None
    return frozenset([skeleton(member).decode()])
