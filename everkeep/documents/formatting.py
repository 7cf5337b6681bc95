"""Formatting that changes a value, spelled in plain text: ~~900~~, 10^6, 3 1/2 and 80.00 [red].

A reader tags each run with Unicode noncharacters that say how it looks. The tags are rendered once the line
is whole, since a mark depends on what stands around it.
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
PLAIN_SUPERSCRIPT = re.compile(r"(?:st|nd|rd|th|er|re|ère|[eè]?me|lle|\W+)\W*|\[.*\]")
"""Ordinal endings, symbols and references in brackets, which need no "^"."""
_TAKES_ORDINAL_LETTER = re.compile(r"(?:\d|\b[IVX]+|\b[Nn])$")
_SHIFTED_UP = 2
"""Moved up by some distance. That makes a superscript of a short run, and only aligns a longer one."""
_SCRIPT = re.compile(r"\S{1,4}\s*")
_MIN_RISE_POINTS, _MAX_SHIFT_POINTS = 2.5, 15
_MAX_INHERITANCE = 20
_SUM = re.compile(r"\w ?[-+\u2212 /] ?\w")

_SUPER, _SUB, _STRUCK, _RED = ((chr(at), chr(at + 1)) for at in range(0xFDD1, 0xFDD9, 2))
"""The start and the end of each kind of run."""
_TAG = re.compile("[\ufdd1-\ufdd8]")
_ADJACENT_RUNS = [re.compile(rf"{end}([ \t]*){start}") for start, end in (_STRUCK, _SUPER, _SUB, _RED)]
_STRUCK_TEXT, _SUPER_TEXT, _SUB_TEXT, _RED_TEXT = (
    re.compile(f"{start}([^{start}{end}]*){end}") for start, end in (_STRUCK, _SUPER, _SUB, _RED)
)
_FRACTION = re.compile(
    rf"(?<![^\W\d]){_SUPER[0]}(\d+)(?:{_SUPER[1]}[/\u2044]|[/\u2044]{_SUPER[1]}){_SUB[0]}(\d+){_SUB[1]}"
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


def superscript(text: str) -> str:
    return f"^({text})" if _SUM.search(text) and not re.fullmatch(r"\([^()]*\)", text) else f"^{text}"


def render_runs(runs: Iterable[tuple[str, Font]]) -> str:
    return render_tags("".join(tag_run(text, font) for text, font in runs))


def tag_run(text: str, font: Font) -> str:
    if font == PLAIN or not (words := text.strip()):
        return text
    if "\n" in text:
        return "\n".join(tag_run(line, font) for line in text.split("\n"))
    before, _, after = text.partition(words)
    looks = (
        (_RED, font.is_red),
        (_SUPER, font.level == 1 or (font.level == _SHIFTED_UP and _SCRIPT.fullmatch(text))),
        (_SUB, font.level < 0),
        (_STRUCK, font.is_struck),
    )
    for marks, applies in looks:
        if applies:
            words = marks[0] + words + marks[1]
    return before + words + after


def strip_tags(text: str) -> str:
    return _TAG.sub("", text)


def render_tags(line: str) -> str:
    if line.isascii() or not _TAG.search(line):
        return line
    for seam in _ADJACENT_RUNS:
        line = seam.sub(r"\1", line)
    line = _RED_TEXT.sub(_render_red, line)
    line = _FRACTION.sub(_render_fraction, line)
    line = _SUB_TEXT.sub(_render_subscript, _SUPER_TEXT.sub(_render_superscript, line))
    return strip_tags(_STRUCK_TEXT.sub(_render_struck, line))


def _render_struck(found: re.Match[str]) -> str:
    return f"~~{found[1]}~~" if any(map(str.isalnum, found[1])) else found[1]


def _render_fraction(found: re.Match[str]) -> str:
    space = " " if _before(found)[-1:].isdigit() else ""
    return f"{space}{found[1]}/{found[2]}"


def _before(found: re.Match[str]) -> str:
    return strip_tags(found.string[max(found.start() - 12, 0) : found.start()])


def _render_red(found: re.Match[str]) -> str:
    """Red is a debit on a statement but emphasis on an invoice, so no minus is made up."""
    before = _before(found)
    after = strip_tags(found.string[found.end() : found.end() + 4])
    around = before + found[1] + after

    def labelled(amount: re.Match[str]) -> str:
        start, end = amount.span()
        is_red = len(before) <= start and end <= len(around) - len(after)
        return f"{amount[0]} [red]" if is_red and not has_sign(around, start, end) else amount[0]

    return AMOUNT.sub(labelled, around).removeprefix(before).removesuffix(after)


def _render_superscript(found: re.Match[str]) -> str:
    text = found[1]
    if PLAIN_SUPERSCRIPT.fullmatch(text) or (
        text in ("e", "o") and _TAKES_ORDINAL_LETTER.search(_before(found))
    ):
        return text
    return _with_space(superscript(text), found)


def _render_subscript(found: re.Match[str]) -> str:
    joins_number = _before(found)[-1:].isdigit() and found[1][:1].isdigit()
    return _with_space(f"_{found[1]}" if joins_number else found[1], found)


def _with_space(text: str, found: re.Match[str]) -> str:
    """A script's last digit must not start the next number, nor a note's number the note's first word."""
    following = found.string[found.end() : found.end() + 1]
    starts_note = text.startswith("^") and following.isalpha() and not _before(found)[-1:].strip()
    return f"{text} " if text[-1:].isdigit() and (following.isdigit() or starts_note) else text
