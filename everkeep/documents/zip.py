"""Reading zip files, with limits against zip bombs."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote

from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentTooLargeError,
    PasswordProtectedError,
    UnsupportedDocumentError,
)
from everkeep.documents.xml import Element, parse_xml, stream_xml
from everkeep.messages.message import Message
from everkeep.text.encoding import NotTextError, decode

MB = 1024 * 1024
MAX_UNPACKED = 1024 * MB
MAX_WHOLE_PART = 128 * MB
"""For a part that is held in memory at once. Sheets in XML and document bodies are streamed."""
MAX_RATIO = 300
"""The most repetitive real sheets pack about a hundredfold."""
MAX_ABOVE_RATIO = 32 * MB
"""For all the parts together that pack better than that."""
_UTF8_NAME = 0x800
_CHUNK = 256 * 1024


def names_of(members: list[zipfile.ZipInfo]) -> dict[zipfile.ZipInfo, str]:
    """Without the flag for UTF-8, macOS still writes UTF-8, and a Russian Windows writes cp866."""
    names = {member: member.filename for member in members}
    unflagged = {}
    for member in members:
        with suppress(UnicodeError):
            if not (member.flag_bits & _UTF8_NAME or member.filename.isascii()):
                unflagged[member] = member.filename.encode("cp437")
    with suppress(NotTextError):
        # The guess knows no other DOS code page, so any other answer leaves the standard's cp437.
        if unflagged and (encoding := decode(b"\n".join(unflagged.values())).encoding) in ("utf-8", "cp866"):
            for member, name in unflagged.items():
                with suppress(UnicodeError):
                    names[member] = name.decode(encoding)
    return names


@dataclass(slots=True)
class Unpacked:
    """The bytes unpacked so far. An archive shares the count with those inside it."""

    total: int = 0
    above_ratio: int = 0


class Archive:
    def __init__(self, data: bytes, unpacked: Unpacked | None = None) -> None:
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile as err:
            raise DamagedDocumentError(Message("documents.truncated")) from err
        # Part names ignore letter case, and some programs on Windows write backslashes.
        self._members = {
            member.filename.replace("\\", "/").lstrip("/").lower(): member for member in self.members()
        }
        self.unpacked = unpacked or Unpacked()
        self._used: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return self._find(name) is not None

    def members(self) -> list[zipfile.ZipInfo]:
        """Every file, even those whose names differ only in letter case."""
        return [member for member in self._zip.infolist() if not member.is_dir()]

    def names(self) -> list[str]:
        return [member.filename for member in self._members.values()]

    def is_first_use(self, name: str) -> bool:
        """Many slides share one layout or logo, which is read once."""
        is_first = name not in self._used
        self._used.add(name)
        return is_first

    def read(self, name: str) -> bytes:
        return b"".join(self.chunks(name, MAX_WHOLE_PART))

    def read_member(self, member: zipfile.ZipInfo) -> bytes:
        return b"".join(self._unpack(member, MAX_WHOLE_PART))

    def xml(self, name: str) -> Element:
        return parse_xml(self.read(name))

    def chunks(self, name: str, limit: int = MAX_UNPACKED) -> Iterator[bytes]:
        member = self._find(name)
        if member is None:
            raise DamagedDocumentError(Message("documents.no_part", name=name))
        yield from self._unpack(member, limit)

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        return stream_xml(self.chunks(name), *tags)

    def _unpack(self, member: zipfile.ZipInfo, limit: int) -> Iterator[bytes]:
        if member.flag_bits & 1:
            raise PasswordProtectedError
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Only deflate is unpacked a bounded piece at a time.
            raise UnsupportedDocumentError(Message("documents.unknown_compression"))
        # The stated size can be trusted: zipfile never hands out more than that.
        size = member.file_size
        total = self.unpacked.total + size
        above_ratio = self.unpacked.above_ratio + (size if size > MAX_RATIO * member.compress_size else 0)
        if size > limit or above_ratio > MAX_ABOVE_RATIO or total > MAX_UNPACKED:
            megabytes = (total if total > MAX_UNPACKED else size) // MB
            raise DocumentTooLargeError(Message("documents.unpacks_too_large", megabytes=megabytes))
        # A refused member counts for nothing, so that the others are still read.
        self.unpacked.total, self.unpacked.above_ratio = total, above_ratio
        with self._zip.open(member) as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk

    def _find(self, name: str) -> zipfile.ZipInfo | None:
        name = name.replace("\\", "/").lstrip("/")
        return self._members.get(name.lower()) or self._members.get(unquote(name).lower())
