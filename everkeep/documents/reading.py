"""The door to the readers. Each is imported when it is first needed, since a worker's start counts."""

import hashlib
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from everkeep.documents.errors import (
    DamagedDocumentError,
    HeicError,
    PasswordProtectedError,
    UnsupportedDocumentError,
    explained,
)
from everkeep.documents.formats import FORMATS, HEIC, OLE_SIGNATURE, ZIP_SIGNATURE, Format, identify
from everkeep.text.places import PlacedText

_LIBRARIES = ("chardet", "extract_msg", "office_oxide", "pdfminer_six", "pypdfium2", "python_pptx")
_ANCIENT = (b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\xdb\xa5", b"\x9b\xa5", b"\xffWPC")


def read_document(data: bytes, name: str) -> PlacedText:
    """The words of a document, or a `DocumentError`. Call it in a worker with caps on time and memory."""
    found = identify(name, data)
    if found is None:
        raise UnsupportedDocumentError("it is in no known document format")
    if not (data or found.is_text):
        raise DamagedDocumentError("the file is empty")
    if found == HEIC:
        raise HeicError
    with explained():
        found, data = _settle(found, data, name)
        reader = getattr(import_module(f"{__package__}.{found.reader}"), f"read_{found.reader}")
        document: PlacedText = reader(data)
    if not (document.text or document.omissions or document.image_pages) and found.reader != "pdf":
        document = replace(document, omissions=("No text was found. It may hold only pictures or drawings.",))
    return replace(document, format=found.label)


def _settle(found: Format, data: bytes, name: str) -> tuple[Format, bytes]:
    """Only the whole file tells what a container holds."""
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        from everkeep.documents.containers import look_inside
        from everkeep.documents.unlocking import unlock

        try:
            return look_inside(data, name), data
        except PasswordProtectedError:
            if found.reader not in ("xlsx", "xlsb"):
                raise
            data = unlock(data)
            return look_inside(data, name), data
    if found.is_text or found.reader == "pdf" or found not in FORMATS.values():
        return found, data
    if data.startswith(_ANCIENT):
        raise UnsupportedDocumentError("it is from WordPerfect, or from an Office older than 1993")
    raise DamagedDocumentError("it does not start as such a file does")


@cache
def readers_version() -> str:
    """A fingerprint that changes whenever a reader, or a library that reads for it, does."""
    from importlib.util import find_spec

    here = Path(__file__).parent
    digest = hashlib.sha256()
    for source in (*sorted(here.rglob("*.py")), here.parent / "text" / "decoding.py"):
        digest.update(source.read_bytes())
    # The folder names hold the versions, and importlib.metadata is slow to import.
    if (spec := find_spec("lxml")) and spec.origin:
        installed = sorted(path.name.lower() for path in Path(spec.origin).parents[1].glob("*.dist-info"))
        digest.update(" ".join(name for name in installed if name.startswith(_LIBRARIES)).encode())
    return digest.hexdigest()[:16]
