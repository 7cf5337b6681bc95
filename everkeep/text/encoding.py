"""Character encodings: decoding a file, and encoding edited text the way the file was."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from everkeep.errors import EverkeepError
from everkeep.text.lines import with_line_ends

_BOM = "\ufeff"
# Those in use today. With every DOS and Mac code page in the running, "850 €" reads as Hebrew.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("iso8859-2", "cp866", "koi8-r", "koi8-u"),
    *("big5hkscs", "gb18030", "cp949", "cp932", "shift_jis_2004", "euc_jis_2004", "iso2022_jp_2"),
)
_MIN_NON_ASCII = 20
"""With fewer characters outside ASCII than this, a file's code page is little more than a guess."""
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_COLOUR_CODE = re.compile(rb"\x1b(?:\(B\x1b)?\[")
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
_SUPERSETS = {"iso8859-1": "cp1252", "iso8859-9": "cp1254", "gb2312": "gb18030", "shift_jis": "cp932"}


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
    bom: str
    _original: bytes = field(repr=False)
    _ends_lines_in_cr: bool

    def encode(self, text: str) -> bytes:
        """Encode `text` as this file is encoded, or refuse if bytes outside an edit could change."""
        if self._as_stored(self.text).encode(self.encoding, "replace") != self._original:
            raise EverkeepError("text.irreversible_encoding", encoding=self.encoding)
        data = encode(self._as_stored(text), self.encoding)
        if not self.encoding.startswith("utf"):
            self._check_new_characters(text)
        return data

    def _as_stored(self, text: str) -> str:
        return self.bom + (with_line_ends(text, "\r") if self._ends_lines_in_cr else text)

    def _check_new_characters(self, text: str) -> None:
        """A short Western note can pass for another code page, and must not get that page's bytes."""
        known = [found[0] for found in islice(_NOT_ASCII.finditer(self.text), _MIN_NON_ASCII)]
        if len(known) < _MIN_NON_ASCII:
            for character in sorted(set(text) - set(known)):
                western = character.encode("cp1252", "ignore")
                if not character.isascii() and western not in (b"", character.encode(self.encoding)):
                    raise EverkeepError(
                        "text.uncertain_encoding", character=character, encoding=self.encoding
                    )


def encode(text: str, encoding: str = "utf-8") -> bytes:
    """Turn text into bytes, naming the character that stands in the way."""
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as err:
        character = text[err.start]
        if "\ud800" <= character <= "\udfff":
            raise EverkeepError("text.lone_surrogate", code_point=ord(character)) from err
        raise EverkeepError(
            "text.unencodable", encoding=encoding, character=character, code_point=ord(character)
        ) from err


def decode(data: bytes) -> Decoded:
    """Read a file of any common encoding. Raises NotTextError for binary data."""
    import chardet

    detected = chardet.detect(
        # chardet counts the colour codes of a terminal log as signs of binary data.
        _COLOUR_CODE.sub(b" [", data),
        max_bytes=len(data) or 1,
        include_encodings=_ENCODINGS,
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    if detected is None:
        raise NotTextError
    encoding = _keeping_bom(detected, data)
    text = data.decode(encoding, "replace")
    if text.isascii() and len(text) == len(data):
        encoding = "utf-8"  # The same bytes, and room for any character that an edit brings.
    bom = _BOM if text.startswith(_BOM) else ""
    if ends_lines_in_cr := "\n" not in text and "\r" in text:
        text = text.replace("\r", "\n")
    return Decoded(text.removeprefix(bom), encoding, bom, data, ends_lines_in_cr)


def decode_as(data: bytes, charset: str | None = None) -> str:
    """Believe the character set that a container declares, where the bytes fit it. Raises NotTextError."""
    if charset or (data.isascii() and b"\0" not in data and b"\x1b" not in data):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(charset or "ascii").name
            if name.startswith(_ONE_BYTE):
                # Web shops state their old character set and send UTF-8, which nothing else resembles.
                with suppress(UnicodeDecodeError):
                    return data.decode()
            return data.decode(_SUPERSETS.get(name, name))
    return decode(data).text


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


def _keeping_bom(encoding: str, data: bytes) -> str:
    """Python's BOM codecs write the machine's byte order, so name the file's own."""
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_LE) else "-be")
    return encoding.removesuffix("-sig")
