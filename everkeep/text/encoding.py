"""Character encodings: decoding a file, and encoding edited text the way the file was."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field

import chardetng_py

from everkeep.errors import EverkeepError
from everkeep.text.kept_bytes import added_outside_ascii, with_broken_bytes
from everkeep.text.lines import with_line_ends

_BOM, _REPLACEMENT = "\ufeff", "\ufffd"
# A BOM, or for UTF-16 without one the high bytes of the first letters.
_SIGNATURES = {
    "utf-8": re.compile(rb"\xef\xbb\xbf"),
    "utf-32-le": re.compile(rb"\xff\xfe\0\0"),
    "utf-32-be": re.compile(rb"\0\0\xfe\xff"),
    "utf-16-le": re.compile(rb"\xff\xfe|(?:[^\0][\0\x01\x04]){4}"),
    "utf-16-be": re.compile(rb"\xfe\xff|(?:[\0\x01\x04][^\0]){4}"),
}
_CONTROLS = bytes((*range(9), *range(14, 27), *range(28, 32)))
_POUNDS = re.compile(rb"(?<![\x80-\xff])\xa3 ?\d")
_CODE_PAGES = {
    1200: "utf-16-le",
    10000: "mac-roman",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso-2022-jp",
    51932: "euc-jp",
    54936: "gb18030",
    **{28590 + part: f"iso-8859-{part}" for part in range(1, 16)},
}
_ONE_BYTE = ("cp125", "iso8859", "koi8")
# Senders say Latin-1 and write Windows' extension of it, with "€" and curly quotes.
_SUPERSETS = {
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}


class NotTextError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("text.binary")


@dataclass(frozen=True, slots=True)
class Decoded:
    """A file's text, without its BOM.

    Line ends are untouched, except in a file that has only carriage returns: those read as line feeds.
    """

    text: str
    encoding: str
    is_guess: bool
    bom: str
    _original: bytes = field(repr=False)
    _ends_lines_in_cr: bool

    def encode(self, text: str) -> bytes:
        """Encode `text` as this file is encoded, or refuse if bytes outside an edit could change."""
        if self.encoding == "utf-8":
            return with_broken_bytes(encode(self._as_stored(text)), self._original)
        if self._as_stored(self.text).encode(self.encoding, "replace") != self._original:
            raise EverkeepError("text.irreversible_encoding", encoding=self.encoding)
        if self.is_guess and (added := added_outside_ascii(self.text, text)):
            raise EverkeepError("text.guessed_encoding", character=added[0], encoding=self.encoding)
        return encode(self._as_stored(text), self.encoding)

    def encode_as_utf8(self, text: str) -> bytes:
        """Leave the file's encoding behind, but not its BOM and line ends."""
        return encode(self._as_stored(text))

    def _as_stored(self, text: str) -> str:
        return self.bom + (with_line_ends(text, "\r") if self._ends_lines_in_cr else text)


def encode(text: str, encoding: str = "utf-8") -> bytes:
    """Turn text into bytes. Only half a surrogate pair can stand in the way of Unicode."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as err:
        raise EverkeepError("text.lone_surrogate", code_point=ord(text[err.start])) from err


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Read text in the encoding that a container has `declared`, or in any common one.

    Raises NotTextError for binary data.
    """
    known = _known_encoding(data, declared)
    encoding = known or _guess(data)
    text = data.decode(encoding, "replace")
    is_wide = encoding.startswith(("utf-16", "utf-32"))
    if not (declared and known) and _is_binary(text.encode() if is_wide else data):
        raise NotTextError
    bom = _BOM if text.startswith(_BOM) else ""
    if ends_lines_in_cr := "\n" not in text and "\r" in text:
        text = text.replace("\r", "\n")
    return Decoded(text.removeprefix(bom), encoding, not known, bom, data, ends_lines_in_cr)


def _known_encoding(data: bytes, declared: str | None) -> str | None:
    for encoding, signature in _SIGNATURES.items():
        if signature.match(data):
            return encoding
    with suppress(LookupError, ValueError):
        # Web shops state their old character set and send UTF-8, which nothing else resembles.
        if declared and not ((name := _codec(declared)).startswith(_ONE_BYTE) and is_utf8(data, 5)):
            data.decode(name)
            return name
    # Japanese in ISO-2022 is all ASCII, with this escape before it.
    return "utf-8" if is_utf8(data) and b"\x1b$B" not in data else None


def _guess(data: bytes) -> str:
    # Without the hint, the pound signs of an English table pass for the Polish letter with that byte.
    return _codec(chardetng_py.detect(data, tld=b"uk" if _POUNDS.search(data) else None))


def is_utf8(data: bytes, whole_per_broken: int = 1) -> bool:
    """Whether it is UTF-8 but for a few broken characters, counting those outside ASCII."""
    if data.isascii() or _REPLACEMENT not in (text := data.decode(errors="replace")):
        return True
    broken = text.count(_REPLACEMENT) - data.count(_REPLACEMENT.encode())
    return len(text) - len(text.encode("ascii", "ignore")) - broken >= whole_per_broken * broken


def _is_binary(data: bytes) -> bool:
    controls = len(data) - len(data.translate(None, _CONTROLS))
    return controls > len(data) / 100 and (controls > 2 or b"\0" in data)


def _codec(label: str) -> str:
    name = codecs.lookup(label.lower().replace("windows-874", "cp874")).name
    return _SUPERSETS.get(name, name)


def code_page_named(name: str) -> str:
    """Python's name for an encoding that a caller asks for. It must spell ASCII as ASCII does."""
    sample = "a+b- \\u0041 ~{"
    with suppress(LookupError, ValueError):
        if sample.encode().decode(codec := _codec(name), "replace") == sample:
            return codec
    raise EverkeepError("text.unknown_encoding", name=name[:50])


def declared_charset(markup: bytes, among: bytes = rb"[\w-]+") -> str | None:
    """What a meta tag or an XML declaration names, unless a BOM overrules it."""
    declaration = rb"""<(?:meta|\?xml)[^>]+?(?:charset|encoding)\s*=\s*["']?(%b)""" % among
    found = re.search(declaration, markup[:4096], re.IGNORECASE)
    return found[1].decode() if found and not markup.startswith(codecs.BOM_UTF8) else None


def has_wide_bom(data: bytes) -> bool:
    return data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))


def codec_of(code_page: int) -> str | None:
    """Python's name for a Windows code page."""
    try:
        return codecs.lookup(_CODE_PAGES.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return None
