"""Attachments, read recursively within limits. Whatever cannot be read becomes an omission."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial

from everkeep.documents.builder import DocumentBuilder, collapse_spaces, plain_document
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
class _Usage:
    """What one outermost attachment has used of the limits."""

    depth: int = 0
    count: int = 0
    size: int = 0


_USAGE: ContextVar[_Usage | None] = ContextVar("usage", default=None)


def attach(builder: DocumentBuilder, name: str, content: bytes | Callable[[], bytes | DocumentText]) -> None:
    """Add an attachment as a location. `content` is its bytes, or a function that fetches or reads it."""
    name = collapse_spaces(name)[:200] or "unnamed"
    try:
        with _nested() as usage, translate_errors():
            found = content() if callable(content) else content
            if isinstance(found, bytes):
                usage.size += len(found)
            inner = _read(found, name) if isinstance(found, bytes) else found
    except DocumentError as err:
        builder.omit(err.as_omission(Message("documents.attachment", name=name)))
        return
    if inner is None:
        builder.omit(Message("documents.attachment_without_text", name=name))
        return
    builder.include(inner, LocationKind.ATTACHMENT, name=name)


@contextmanager
def _nested() -> Iterator[_Usage]:
    usage = _USAGE.get() or _Usage()
    if usage.depth >= MAX_DEPTH:
        raise DocumentTooLargeError(Message("documents.attachments_too_deep", limit=MAX_DEPTH))
    if usage.count >= MAX_COUNT or usage.size > MAX_BYTES:
        raise DocumentTooLargeError(Message("documents.attachment_too_full"))
    token = _USAGE.set(usage)
    usage.depth += 1
    usage.count += 1
    try:
        yield usage
    finally:
        usage.depth -= 1
        _USAGE.reset(token)


def _read(data: bytes, name: str) -> DocumentText | None:
    if identify(name, data):
        return read_document(data, name)
    if data.startswith(ZIP_SIGNATURE):
        return _read_zip(data)
    try:
        return plain_document([decode(data).text.strip("\r\n")])
    except NotTextError:
        from everkeep.documents.images.pictures import may_hold_writing, picture_pages

        return picture_pages(data) if may_hold_writing(data) else None


def _read_zip(data: bytes) -> DocumentText:
    from everkeep.documents.zip import Archive

    archive, builder = Archive(data), DocumentBuilder()
    for name in archive.names():
        if not name.startswith("__MACOSX/"):
            attach(builder, name, partial(archive.read, name))
    return builder.finish()
