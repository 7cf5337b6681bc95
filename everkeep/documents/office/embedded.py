"""Embedded files and pictures of Office documents.

The files read as attachments. The pictures go to OCR, since people paste receipts and screenshots.
"""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from everkeep.documents.attachments import attach
from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import DocumentError
from everkeep.documents.formats import OLE_SIGNATURE
from everkeep.messages.message import Message

if TYPE_CHECKING:
    from olefile import OleFileIO

    from everkeep.documents.office.ooxml import Package

_WRAPPER = "\x01Ole10Native"
_FILE_STREAMS = ("Package", "CONTENTS", "package_stream", _WRAPPER)
_DOCUMENT_STREAMS = ("WordDocument", "Workbook", "PowerPoint Document", "Equation Native")
# The length of an OfficeArtBlip record for a JPEG or PNG, then one or two ids and a tag, as in [MS-ODRAW].
_BLIP = re.compile(rb"[\x1d\x1e]\xf0(....)((?:.{17}|.{33})(?=\xff\xd8\xff|\x89PNG))", re.DOTALL)


def attach_object(builder: DocumentBuilder, name: str, fetch: Callable[[], bytes]) -> None:
    attach(builder, posixpath.basename(name), lambda: _unwrap(fetch()))


def attach_objects(builder: DocumentBuilder, package: "Package", parts: Iterable[str]) -> None:
    """Attach the files that were inserted into these parts of a docx, xlsx or pptx file."""
    objects = (found for part in parts for found in package.related(part, "package", "oleObject"))
    for name in dict.fromkeys(objects):
        attach_object(builder, name, partial(package.read, name))


def attach_storages(builder: DocumentBuilder, ole: "OleFileIO") -> None:
    """A doc or xls file keeps each inserted file in a folder of its own."""
    own = (path for path in ole.listdir() if len(path) == (3 if path[0] == "ObjectPool" else 2))
    found = (path for path in own if path[-1] in _FILE_STREAMS + _DOCUMENT_STREAMS)
    for number, path in enumerate(found, 1):
        if path[-1] in _FILE_STREAMS:
            attach(builder, f"object {number}", partial(_stream, ole, path))
        else:
            builder.omit(Message("documents.old_object", number=number))


def packaged_file(wrapper: bytes) -> bytes:
    """A label, the source path, two numbers and a temporary path come before the size and the file."""
    rest = wrapper[2:].split(b"\0", 2)[-1]
    rest = rest[8 + uint(rest, 4, 4) :]
    return rest[4 : 4 + uint(rest, 0, 4)] or wrapper


def _unwrap(data: bytes) -> bytes:
    """Office wraps other programs' files in an OLE container."""
    if not data.startswith(OLE_SIGNATURE):
        return data
    ole = open_ole(data)
    return next((_stream(ole, [name]) for name in _FILE_STREAMS if ole.exists(name)), data)


def _stream(ole: "OleFileIO", path: list[str]) -> bytes:
    data = bytes(ole.openstream(path).read())
    return packaged_file(data[4:]) if path[-1] == _WRAPPER else data


def add_picture(builder: DocumentBuilder, fetch: Callable[[], bytes]) -> None:
    """A picture that cannot be read becomes an omission."""
    with builder.part(Message("documents.picture"), DocumentError):
        builder.add_picture(fetch())


def add_linked_pictures(builder: DocumentBuilder, package: "Package", part: str) -> None:
    """Add the pictures that a part of a docx, xlsx or pptx file shows."""
    for name in package.related(part, "image"):
        if package.is_first_use(name):
            add_picture(builder, partial(package.read, name))


def add_stored_pictures(builder: DocumentBuilder, stream: bytes) -> None:
    """Add the pictures in a stream of a doc, xls or ppt file."""
    at = 0
    while blip := _BLIP.search(stream, at):
        at = max(blip.start(2) + int.from_bytes(blip[1], "little"), blip.end())
        builder.add_picture(stream[blip.end() : at])
