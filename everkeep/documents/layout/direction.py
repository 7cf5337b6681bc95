"""Right-to-left writing: from the order on the page to the order of reading."""

import re
from collections.abc import Sequence

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u06fa-\u07b1\ufb1d-\ufdff\ufe70-\ufefc]")
_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")
_SIGNS = {
    "%": "%",
    **dict.fromkeys("$€£₪", "$"),
    **dict.fromkeys("-+", "-"),
    **dict.fromkeys(".,:/\u066b\u066c", "."),
}
# Over what `_kind` gives for each piece.
_LEFT_TO_RIGHT_SPAN = re.compile(r"L(?:[^R]*[L1#])?|(?:(?<!\S)-)?\$?1(?:[-.]?1)*[%$]?")
_RIGHT_TO_LEFT_SPAN = re.compile(r"R(?:[^L]*R)?")


def is_right_to_left(text: str) -> bool:
    if text.isascii() or not RIGHT_TO_LEFT.search(text):
        return False
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > len(_LETTER.findall(text))


def in_reading_order(pieces: Sequence[str], *, right_to_left: bool) -> list[str]:
    """Letters or words, given from left to right. Numbers and Latin names keep their own direction."""
    ordered = list(pieces)
    kinds = "".join(map(_kind, pieces))
    for span in (_LEFT_TO_RIGHT_SPAN if right_to_left else _RIGHT_TO_LEFT_SPAN).finditer(kinds):
        inner = ordered[span.start() : span.end()]
        ordered[span.start() : span.end()] = (
            inner[::-1] if right_to_left else in_reading_order(inner, right_to_left=True)
        )
    return ordered[::-1] if right_to_left else ordered


def _kind(piece: str) -> str:
    """R or L for letters, 1 for a digit, # for a number, or one of `_SIGNS`."""
    if RIGHT_TO_LEFT.search(piece):
        return "R"
    if _LETTER.search(piece):
        return "L"
    if _DIGIT.search(piece):
        return "1" if len(piece) == 1 else "#"
    return _SIGNS.get(piece, " ")
