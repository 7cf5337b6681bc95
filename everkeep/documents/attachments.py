"""Documents inside documents. Whatever cannot be read is named among the omissions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial

from everkeep.documents.builder import DocumentBuilder, collapse_spaces, transcribe
from everkeep.documents.dispatch import read_document
from everkeep.documents.errors import DocumentError, DocumentTooLargeError, translate_errors
from everkeep.documents.formats import ZIP_SIGNATURE, identify
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.encoding import NotTextError, decode

MAX_DEPTH = 8
MAX_COUNT = 2000
MAX_BYTES = 256 * 1024 * 1024
"""The last two count everything that is packed within one attachment."""


@dataclass(slots=True)
class _Allowance:
    depth: int = 0
    count: int = 0
    size: int = 0


_ALLOWANCE: ContextVar[_Allowance | None] = ContextVar("allowance", default=None)


def attach(
    transcript: DocumentBuilder, name: str, content: bytes | Callable[[], bytes | DocumentText]
) -> None:
    """Add an attachment as a place. `content` is its bytes, or a function that fetches or reads it."""
    name = collapse_spaces(name)[:200] or "unnamed"
    try:
        with _nested() as allowance, translate_errors():
            found = content() if callable(content) else content
            if isinstance(found, bytes):
                allowance.size += len(found)
            inner = _read(found, name) if isinstance(found, bytes) else found
    except DocumentError as err:
        transcript.omit(err.as_omission(Message("documents.attachment", name=name)))
        return
    if inner is None:
        transcript.omit(Message("documents.attachment_without_text", name=name))
        return
    transcript.include(inner, LocationKind.ATTACHMENT, name=name)


@contextmanager
def _nested() -> Iterator[_Allowance]:
    allowance = _ALLOWANCE.get() or _Allowance()
    if allowance.depth >= MAX_DEPTH:
        raise DocumentTooLargeError(Message("documents.attachments_too_deep", limit=MAX_DEPTH))
    if allowance.count >= MAX_COUNT or allowance.size > MAX_BYTES:
        raise DocumentTooLargeError(Message("documents.attachment_too_full"))
    token = _ALLOWANCE.set(allowance)
    allowance.depth += 1
    allowance.count += 1
    try:
        yield allowance
    finally:
        allowance.depth -= 1
        _ALLOWANCE.reset(token)


def _read(data: bytes, name: str) -> DocumentText | None:
    if identify(name, data):
        return read_document(data, name)
    if data.startswith(ZIP_SIGNATURE):
        return _read_zip(data)
    try:
        return transcribe([decode(data).text.strip("\r\n")])
    except NotTextError:
        from everkeep.documents.images.pictures import may_hold_writing, picture_pages

        return picture_pages(data) if may_hold_writing(data) else None


def _read_zip(data: bytes) -> DocumentText:
    from everkeep.documents.zip import Archive

    archive, transcript = Archive(data), DocumentBuilder()
    for name in archive.names():
        if not name.startswith("__MACOSX/"):
            attach(transcript, name, partial(archive.read, name))
    return transcript.finish()
