"""The door to the readers. Each is imported when it is first needed, since a worker's start counts."""

import hashlib
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from everkeep.documents.errors import DamagedDocumentError, UnsupportedDocumentError, explained
from everkeep.documents.formats import FORMATS, OLE_SIGNATURE, ZIP_SIGNATURE, Format, identify
from everkeep.text.places import PlacedText

_LIBRARIES = ("chardet", "extract_msg", "office_oxide", "pdfminer_six", "pypdfium2", "python_calamine")


def read_document(data: bytes, name: str) -> PlacedText:
    """The words of a document, or a `DocumentError`. Call it in a worker with caps on time and memory."""
    found = identify(name, data)
    if found is None:
        raise UnsupportedDocumentError("it is in no known document format")
    with explained():
        found = _settle(found, data, name)
        reader = getattr(import_module(f"{__package__}.{found.reader}"), f"read_{found.reader}")
        return replace(reader(data), format=found.label)


def _settle(found: Format, data: bytes, name: str) -> Format:
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        from everkeep.documents.containers import look_inside

        return look_inside(data, name)
    if found.is_text or found.reader == "pdf" or found not in FORMATS.values():
        return found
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
