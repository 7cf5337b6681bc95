"""Pages, Numbers and Keynote files, read through the preview that they carry."""

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.dispatch import read_document
from everkeep.documents.errors import PasswordProtectedError, UnsupportedDocumentError
from everkeep.documents.zip import Archive
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText


def read_apple(data: bytes) -> DocumentText:
    archive = Archive(data)

    def find(*paths: str) -> str | None:
        """A package that was zipped for sending has its parts in a folder."""
        return next((name for name in archive.names() if f"/{name}".lower().endswith(paths)), None)

    if find("/.iwph"):
        raise PasswordProtectedError
    # Until 2013, the preview was a PDF of the whole document.
    if pdf := find("/quicklook/preview.pdf"):
        return read_document(archive.read(pdf), pdf)
    if not (picture := find("/preview.jpg", "/quicklook/thumbnail.jpg")):
        raise UnsupportedDocumentError(Message("documents.no_preview"))
    builder = DocumentBuilder()
    builder.add_picture(archive.read(picture))
    builder.omit(Message("documents.only_preview"))
    return builder.finish()
