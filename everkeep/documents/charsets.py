"""Text whose container names its character set, as mail and older Office formats do."""

import codecs
from contextlib import suppress

from everkeep.documents.errors import DamagedDocumentError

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


def codec_of(code_page: int) -> str | None:
    """Python's name for a Windows code page."""
    try:
        return codecs.lookup(_CODE_PAGES.get(code_page, f"cp{code_page}")).name
    except LookupError:
        return None


def text_of(data: bytes, charset: str | None = None) -> str:
    """Believe the stated character set where the bytes fit it."""
    if charset or (data.isascii() and b"\0" not in data and b"\x1b" not in data):
        try:
            name = codecs.lookup(charset or "ascii").name
            if name.startswith(_ONE_BYTE):
                # Web shops state their old character set and send UTF-8, which nothing else resembles.
                with suppress(UnicodeDecodeError):
                    return data.decode()
            return data.decode(_SUPERSETS.get(name, name))
        except (LookupError, ValueError):
            pass
    from everkeep.text.decoding import NotTextError, decode

    try:
        return decode(data).text
    except NotTextError as err:
        raise DamagedDocumentError("it holds binary data in place of text") from err
