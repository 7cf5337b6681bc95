"""Format detection for zip and OLE containers, by their content and whatever their name says."""

import io
from itertools import chain
from typing import TYPE_CHECKING

from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError, UnsupportedDocumentError
from everkeep.documents.formats import (
    APPLE_FORMATS,
    FORMATS,
    ZIP_SIGNATURE,
    by_media_type,
    keep_variant,
    suffix_of,
)
from everkeep.messages.message import Message
from everkeep.text.document import Format

if TYPE_CHECKING:
    from olefile import OleFileIO

_OLE_STREAMS = {
    "WordDocument": "doc",
    "Workbook": "xls",
    "Book": "xls",
    "PowerPoint Document": "ppt",
    "__properties_version1.0": "msg",
}
_MAIN_FOLDERS = {"word": "docx", "xl": "xlsx", "ppt": "pptx"}


def identify_container(data: bytes, name: str) -> Format:
    found = _zip_format(data, suffix_of(name)) if data.startswith(ZIP_SIGNATURE) else _ole_format(data)
    if found is None:
        raise UnsupportedDocumentError(Message("documents.unknown_container"))
    return keep_variant(found, FORMATS.get(suffix_of(name)))


def open_ole(data: bytes) -> "OleFileIO":
    from olefile import STGTY_STREAM, OleFileIO

    try:
        ole = OleFileIO(io.BytesIO(data))
    except (OSError, ValueError, IndexError) as err:
        raise DamagedDocumentError(Message("documents.no_directory")) from err
    # The allocation table is cut to the file's length, so a link past its end leads to a lost sector.
    # Small streams lie inside the root's, whose entry holds rubbish in files that have none.
    streams = (entry for entry in ole.direntries if entry and entry.entry_type == STGTY_STREAM and entry.size)
    links = chain(ole.fat, ((ole.root if entry.is_minifat else entry).isectStart for entry in streams))
    if any(len(ole.fat) <= sector < 0xFFFFFFFA for sector in links):
        raise DamagedDocumentError(Message("documents.truncated"))
    return ole


def _zip_format(data: bytes, suffix: str) -> Format | None:
    from everkeep.documents.office.ooxml import Package

    package = Package(data)
    if "mimetype" in package and (found := by_media_type(package.read("mimetype").strip())):
        return found
    for part in package.related("", "officeDocument"):
        kind = _MAIN_FOLDERS.get(part.lower().partition("/")[0])
        return FORMATS.get("xlsb" if part.endswith(".bin") else kind or "")
    if "META-INF/container.xml" in package:
        return FORMATS["epub"]
    books = [name.lower().endswith(".fb2") for name in package.names()]
    if suffix == "zip" and books != [True]:
        return FORMATS["zip"]
    return FORMATS["fb2.zip"] if any(books) else APPLE_FORMATS.get(suffix)


def _ole_format(data: bytes) -> Format | None:
    ole = open_ole(data)
    # An encrypted docx, xlsx or pptx is no zip, but an OLE file around one.
    if ole.exists("EncryptedPackage"):
        raise PasswordProtectedError
    return next((FORMATS[kind] for stream, kind in _OLE_STREAMS.items() if ole.exists(stream)), None)
