"""The door to the readers. Each is imported when it is first needed, since a worker's start counts."""

import hashlib
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentError,
    DocumentTooLargeError,
    UnsupportedDocumentError,
)
from everkeep.documents.formats import OLE_SIGNATURE, ZIP_SIGNATURE, Format, identify
from everkeep.text.places import PlacedText

_LIBRARIES = ("chardet", "extract_msg", "office_oxide", "pdfminer_six", "pypdfium2", "python_calamine")


def read_document(data: bytes, name: str) -> PlacedText:
    """The words of a document, or a `DocumentError`. Call it in a worker with caps on time and memory."""
    found = identify(name, data)
    if found is None:
        raise UnsupportedDocumentError("it is in no known document format")
    try:
        found = _settle(found, data, name)
        reader = getattr(import_module(f"{__package__}.{found.reader}"), f"read_{found.reader}")
        return replace(reader(data), format=found.label)
    except (DocumentError, ImportError):
        raise
    except MemoryError as err:
        raise DocumentTooLargeError("it needs more memory than a reader may use") from err
    except RecursionError as err:
        raise DocumentTooLargeError("its parts are nested too deeply") from err
    except Exception as err:
        # Parsers fail on broken input in more ways than they declare.
        raise DamagedDocumentError(str(err)[:120] or type(err).__name__) from err


def _settle(found: Format, data: bytes, name: str) -> Format:
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        from everkeep.documents.containers import look_inside

        return look_inside(data, name)
    return found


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
