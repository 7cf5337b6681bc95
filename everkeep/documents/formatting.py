"""Formatting that changes a value, spelled in plain text: ~~900~~, 10^6, 3 1/2 and 80.00 [red].

A reader encloses each run in noncharacters that say how it looks. They are spelled out once the line is
whole, since a mark depends on what stands around it.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypedDict

AMOUNT = re.compile(
    r"\d(?<![\w.,/]\d)"
    r"(?:[\d.,']*[.,]\d\d"  # With cents,
    r"|\d{0,2}(?:[.,']\d{3})+"  # with thousands,
    r"|(?:(?<=[$€£].)|(?<=[$€£]\s.))\d*|\d*(?=\s?[€£]))"  # or beside a currency's sign.
    r"(?![\w/]|[.,]\d)"
)
_SIGN = re.compile(r"[-+\u2212\u2013(] ?(?:[$€£]|[A-Z]{3})? ?$")
RAISED_BY_CUSTOM = re.compile(r"(?:st|nd|rd|th|er|re|ère|[eè]?me|lle|\W+)\W*|\[.*\]")
_TAKES_ORDINAL_LETTER = re.compile(r"(?:\d|\b[IVX]+|\b[Nn])$")
_SHIFTED_UP = 2
"""Moved up by some distance. That makes a superscript of a short run, and only aligns a longer one."""
_SCRIPT = re.compile(r"\S{1,4}\s*")
_MIN_RISE_POINTS, _MAX_SHIFT_POINTS = 2.5, 15
_MAX_INHERITANCE = 20
_SUM = re.compile(r"\w ?[-+\u2212 /] ?\w")

_RAISED, _LOWERED, _STRUCK, _RED = ((chr(at), chr(at + 1)) for at in range(0xFDD1, 0xFDD9, 2))
"""The start and the end of each kind of run."""
_MARK = re.compile("[\ufdd1-\ufdd8]")
_SEAMS = [re.compile(rf"{end}([ \t]*){start}") for start, end in (_STRUCK, _RAISED, _LOWERED, _RED)]
_STRUCK_TEXT, _RAISED_TEXT, _LOWERED_TEXT, _RED_TEXT = (
    re.compile(f"{start}([^{start}{end}]*){end}") for start, end in (_STRUCK, _RAISED, _LOWERED, _RED)
)
_FRACTION = re.compile(
    rf"(?<![^\W\d]){_RAISED[0]}(\d+)(?:{_RAISED[1]}[/\u2044]|[/\u2044]{_RAISED[1]}){_LOWERED[0]}(\d+){_LOWERED[1]}"
)


class Font(NamedTuple):
    is_struck: bool = False
    level: int = 0
    """1 for a superscript, -1 for a subscript, or `_SHIFTED_UP`."""
    is_red: bool = False


class FontChange(TypedDict, total=False):
    """What a style sets. The rest is inherited."""

    is_struck: bool
    level: int
    is_red: bool


class StyleSheet:
    """Named styles, each of which may be based on another."""

    def __init__(self) -> None:
        self._styles: dict[Hashable, tuple[Hashable, FontChange]] = {}

    def add(self, name: Hashable, parent: Hashable, change: FontChange) -> None:
        self._styles[name] = parent, change

    def resolve(self, name: Hashable, depth: int = 0) -> FontChange:
        """What a style sets or inherits."""
        if name not in self._styles or depth > _MAX_INHERITANCE:
            return {}
        parent, change = self._styles[name]
        return self.resolve(parent, depth + 1) | change


PLAIN = Font()
LEVELS = {"superscript": 1, "subscript": -1}
"""As Office names them."""
HTML_TAGS: dict[str, FontChange] = {
    **dict.fromkeys(("del", "s", "strike"), FontChange(is_struck=True)),
    "sup": {"level": 1},
    "sub": {"level": -1},
}


def is_red(colour: Sequence[float] | str | None) -> bool:
    """Takes red, green and blue up to 255, or hexadecimal digits that end in them."""
    if isinstance(colour, str):
        colour = bytes.fromhex(colour[-6:]) if re.fullmatch("#?[0-9a-fA-F]{6,8}", colour) else None
    return bool(colour and colour[0] > 140 and 2.5 * max(colour[1], colour[2]) < colour[0])


def level_of_shift(points: float) -> int:
    """For text that is moved up, or down if negative. LibreOffice saves some superscripts that way."""
    if abs(points) > _MAX_SHIFT_POINTS or -0.9 < points < _MIN_RISE_POINTS:
        return 0
    return _SHIFTED_UP if points > 0 else -1


def has_sign(text: str, start: int, end: int) -> bool:
    return bool(_SIGN.search(text, max(start - 6, 0), start)) or text.startswith("-", end)


def raised(text: str) -> str:
    return f"^({text})" if _SUM.search(text) and not re.fullmatch(r"\([^()]*\)", text) else f"^{text}"


def marked(runs: Iterable[tuple[str, Font]]) -> str:
    return spelled("".join(enclosed(text, font) for text, font in runs))


def enclosed(text: str, font: Font) -> str:
    if font == PLAIN or not (words := text.strip()):
        return text
    if "\n" in text:
        return "\n".join(enclosed(line, font) for line in text.split("\n"))
    before, _, after = text.partition(words)
    looks = (
        (_RED, font.is_red),
        (_RAISED, font.level == 1 or (font.level == _SHIFTED_UP and _SCRIPT.fullmatch(text))),
        (_LOWERED, font.level < 0),
        (_STRUCK, font.is_struck),
    )
    for marks, applies in looks:
        if applies:
            words = marks[0] + words + marks[1]
    return before + words + after


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


def spelled(line: str) -> str:
    """Spell out the enclosed runs of a line."""
    if line.isascii() or not _MARK.search(line):
        return line
    for seam in _SEAMS:
        line = seam.sub(r"\1", line)
    line = _RED_TEXT.sub(_red, line)
    line = _FRACTION.sub(lambda found: f"{' ' * _before(found)[-1:].isdigit()}{found[1]}/{found[2]}", line)
    line = _LOWERED_TEXT.sub(_lowered, _RAISED_TEXT.sub(_raised, line))
    return unmarked(
        _STRUCK_TEXT.sub(
            lambda found: f"~~{found[1]}~~" if any(map(str.isalnum, found[1])) else found[1], line
        )
    )


def _before(found: re.Match[str]) -> str:
    return unmarked(found.string[max(found.start() - 12, 0) : found.start()])


def _red(found: re.Match[str]) -> str:
    """Red is a debit on a statement but emphasis on an invoice, so no minus is made up."""
    before = _before(found)
    after = unmarked(found.string[found.end() : found.end() + 4])
    around = before + found[1] + after

    def labelled(amount: re.Match[str]) -> str:
        start, end = amount.span()
        is_red = len(before) <= start and end <= len(around) - len(after)
        return f"{amount[0]} [red]" if is_red and not has_sign(around, start, end) else amount[0]

    return AMOUNT.sub(labelled, around).removeprefix(before).removesuffix(after)


def _raised(found: re.Match[str]) -> str:
    text = found[1]
    if RAISED_BY_CUSTOM.fullmatch(text) or (
        text in ("e", "o") and _TAKES_ORDINAL_LETTER.search(_before(found))
    ):
        return text
    return _apart(raised(text), found)


def _lowered(found: re.Match[str]) -> str:
    joins_number = _before(found)[-1:].isdigit() and found[1][:1].isdigit()
    return _apart("_" * joins_number + found[1], found)


def _apart(text: str, found: re.Match[str]) -> str:
    """A script's last digit must not start the next number, nor a note's number the note's first word."""
    following = found.string[found.end() : found.end() + 1]
    starts_note = text.startswith("^") and following.isalpha() and not _before(found)[-1:].strip()
    return f"{text} " if text[-1:].isdigit() and (following.isdigit() or starts_note) else text
