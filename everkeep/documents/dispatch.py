"""Reader registry and dispatch. Readers are imported on first use, since a worker's start counts."""

from collections.abc import Iterable
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from everkeep.documents.errors import (
    DamagedDocumentError,
    PasswordProtectedError,
    UnsupportedDocumentError,
    translate_errors,
)
from everkeep.documents.formats import FORMATS, OLE_SIGNATURE, ZIP_SIGNATURE, identify
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Format


class ReaderSpec(NamedTuple):
    function: str
    version: int
    """Raise it when the reader would give another text. What it has read is then extracted again."""
    needs: str
    """The libraries and other readers that it calls, whose versions count too."""


READERS = {
    "apple": ReaderSpec("everkeep.documents.apple:read_apple", 1, "pillow"),
    "calendar": ReaderSpec("everkeep.documents.exports.calendar:read_calendar", 1, "html"),
    "contacts": ReaderSpec("everkeep.documents.exports.contacts:read_contacts", 1, ""),
    "doc": ReaderSpec("everkeep.documents.word.doc:read_doc", 3, "office_oxide olefile python_docx"),
    "docx": ReaderSpec("everkeep.documents.word.docx:read_docx", 3, "lxml olefile openpyxl python_docx"),
    "eml": ReaderSpec("everkeep.documents.mail.eml:read_eml", 1, "html"),
    "enex": ReaderSpec("everkeep.documents.exports.evernote:read_enex", 1, "html"),
    "epub": ReaderSpec("everkeep.documents.markup.epub:read_epub", 2, "html"),
    "fb2": ReaderSpec("everkeep.documents.markup.fb2:read_fb2", 2, "html"),
    "html": ReaderSpec("everkeep.documents.markup.html:read_html", 3, "lxml tinycss2"),
    "invoice": ReaderSpec("everkeep.documents.invoices.reader:read_invoice", 2, "lxml"),
    "json": ReaderSpec("everkeep.documents.exports.json:read_json", 1, ""),
    "mbox": ReaderSpec("everkeep.documents.mail.mbox:read_mbox", 1, "eml"),
    "msg": ReaderSpec("everkeep.documents.mail.msg:read_msg", 1, "html rtf compressed_rtf extract_msg"),
    "odf": ReaderSpec("everkeep.documents.opendocument.reader:read_odf", 2, "lxml"),
    "pdf": ReaderSpec("everkeep.documents.pdf.reader:read_pdf", 5, "pdfminer_six pypdfium2"),
    "picture": ReaderSpec("everkeep.documents.images.pictures:read_picture", 2, "pillow pillow_heif"),
    "ppt": ReaderSpec("everkeep.documents.slides.ppt:read_ppt", 3, "office_oxide olefile"),
    "pptx": ReaderSpec("everkeep.documents.slides.pptx:read_pptx", 2, "lxml olefile openpyxl python_pptx"),
    "rtf": ReaderSpec("everkeep.documents.word.rtf:read_rtf", 3, "olefile"),
    "spreadsheetml": ReaderSpec(
        "everkeep.documents.sheets.spreadsheetml:read_spreadsheetml", 2, "lxml openpyxl"
    ),
    "xls": ReaderSpec("everkeep.documents.sheets.xls:read_xls", 2, "olefile openpyxl"),
    "xlsb": ReaderSpec("everkeep.documents.sheets.xlsb:read_xlsb", 2, "xlsx"),
    "xlsx": ReaderSpec("everkeep.documents.sheets.xlsx:read_xlsx", 2, "lxml olefile openpyxl"),
    "zip": ReaderSpec("everkeep.documents.attachments:read_zip", 2, ""),
}
_SHARED_VERSION = 4
"""Of what all readers share: telling formats apart, decoding, attachments and the builder."""
_MAY_BE_BLANK = ("pdf", "calendar", "contacts", "enex", "json", "zip")
"""Readers that pass over no drawing in silence: where they find no text, there is none."""
_TRIED: ContextVar[set[str]] = ContextVar("tried")
_EMPTY_ZIP = b"PK\x05\x06"
_OBSOLETE_SIGNATURES = (b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\xdb\xa5", b"\x9b\xa5", b"\xffWPC")


def read_document(data: bytes, name: str) -> DocumentText:
    """The words of a document, or a `DocumentError`. Call it in a worker with caps on time and memory."""
    found = identify(name, data)
    if found is None:
        raise UnsupportedDocumentError(Message("documents.unknown_format"))
    if not (data or found.is_text):
        raise DamagedDocumentError(Message("documents.empty"))
    # An attachment adds its reader to the outer document's set, even if that reader fails.
    token = _TRIED.set(tried := _TRIED.get(set()))
    try:
        with translate_errors():
            found, data = resolve_format(found, data, name)
            tried.add(found.reader)
            document = read_as(found, data)
    finally:
        _TRIED.reset(token)
    is_blank = not (document.text or document.omissions or document.image_pages)
    if is_blank and found.reader not in _MAY_BE_BLANK:
        document = replace(document, omissions=(Message("documents.no_text"),))
    return replace(document, readers=tuple(sorted(tried)))


def read_as(found: Format, data: bytes) -> DocumentText:
    document: DocumentText = resolve_name(READERS[found.reader].function)(data)
    return replace(document, format=found, readers=(found.reader,))


def resolve_format(found: Format, data: bytes, name: str) -> tuple[Format, bytes]:
    """The real format and the decrypted bytes. Only the whole file tells what a container holds."""
    if data.startswith((ZIP_SIGNATURE, OLE_SIGNATURE)):
        from everkeep.documents.containers import identify_container
        from everkeep.documents.office.decrypt import decrypt_with_default_password

        try:
            return identify_container(data, name), data
        except PasswordProtectedError:
            if found.reader not in ("xlsx", "xlsb"):
                raise
            data = decrypt_with_default_password(data)
            return identify_container(data, name), data
    if found.is_text or found.reader == "pdf" or found not in FORMATS.values():
        return found, data
    if found.reader == "zip" and data.startswith(_EMPTY_ZIP):
        return found, data
    if data.startswith(_OBSOLETE_SIGNATURES):
        raise UnsupportedDocumentError(Message("documents.obsolete_format"))
    raise DamagedDocumentError(Message("documents.wrong_signature"))


def reader_versions(names: Iterable[str] = READERS) -> set[str]:
    """A version tag, such as "pdf-1", for each of these readers and for all that they need."""
    versions = {f"shared-{_SHARED_VERSION}", _library_version("chardetng_py")}
    for name in names:
        if reader := READERS.get(name):
            versions |= {f"{name}-{reader.version}", *reader_versions(reader.needs.split())}
        else:
            versions.add(_library_version(name))
    return versions


@cache
def _library_version(name: str) -> str:
    """The folder names hold the versions, and importlib.metadata is slow to import."""
    spec = find_spec("lxml")
    folders = Path(spec.origin).parents[1].glob(f"{name}-*.dist-info") if spec and spec.origin else ()
    return max((folder.stem for folder in folders), default=name)
