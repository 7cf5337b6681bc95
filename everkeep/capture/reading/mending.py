"""Faults that sites really publish, and that would spoil a whole page or feed."""

import html
import re

_WHOLE_PER_BROKEN = 5
_PAIR = re.compile(rb"&#(5[56]\d{3});&#(5[67]\d{3});")
_REFERENCE = re.compile(rb"&#(?:\d{5,}|[xX][\da-fA-F]{4,});")


def mend_utf8(data: bytes) -> bytes:
    """A teaser that was cut in the middle of a character must not make all the rest read as a code page."""
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text.encode() if broken and whole >= _WHOLE_PER_BROKEN * broken else data


def mend_references(data: bytes) -> bytes:
    """Some programs spell an emoji as its two halves in UTF-16, which XML does not allow."""

    def joined(pair: re.Match[bytes]) -> bytes:
        halves = "".join(chr(int(half)) for half in pair.groups())
        return _spelled(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def valid(reference: re.Match[bytes]) -> bytes:
        return _spelled(html.unescape(reference[0][:20].decode()))

    return _REFERENCE.sub(valid, _PAIR.sub(joined, data))


def _spelled(text: str) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in text)
