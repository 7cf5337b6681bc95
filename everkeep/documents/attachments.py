"""Attachments, read recursively within limits. Whatever cannot be read becomes an omission."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from everkeep.documents.builder import DocumentBuilder, collapse_spaces, plain_document
from everkeep.documents.dispatch import read_document
from everkeep.documents.errors import DocumentError, DocumentTooLargeError
from everkeep.documents.formats import ZIP_SIGNATURE, identify
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.encoding import NotTextError, decode

if TYPE_CHECKING:
    from everkeep.documents.zip import Unpacked

MAX_DEPTH = 8
MAX_COUNT = 2000
MAX_BYTES = 256 * 1024 * 1024
"""The last two count everything that is packed within one attachment or archive."""

_SAMPLE_BYTES = 16 * 1024
_HIDDEN = re.compile(r"(?:^|/)(?:__MACOSX/|\.[^./]|Thumbs\.db$)")


@dataclass(slots=True)
class _Usage:
    """What one outermost attachment has used of the limits."""

    depth: int = 0
    count: int = 0
    size: int = 0
    unpacked: "Unpacked | None" = None

    @property
    def is_spent(self) -> bool:
        return self.count >= MAX_COUNT or self.size > MAX_BYTES


_USAGE: ContextVar[_Usage | None] = ContextVar("usage", default=None)


def attach(builder: DocumentBuilder, name: str, content: bytes | Callable[[], bytes | DocumentText]) -> None:
    """Add an attachment as a location. `content` is its bytes, or a function that fetches or reads it."""
    name = collapse_spaces(name)[:200] or "unnamed"
    with builder.part(Message("documents.attachment", name=name), DocumentError), _nested() as usage:
        found = content() if callable(content) else content
        if isinstance(found, bytes):
            usage.size += len(found)
        inner = _read(found, name) if isinstance(found, bytes) else found
        if inner is None:
            builder.omit(Message("documents.attachment_without_text", name=name))
        else:
            builder.include(inner, LocationKind.ATTACHMENT, name=name)


def read_zip(data: bytes) -> DocumentText:
    """The files in an archive, as attachments that share one set of limits."""
    from everkeep.documents.zip import Archive, names_of

    builder = DocumentBuilder()
    with _shared_usage() as usage:
        archive = Archive(data, usage.unpacked)
        usage.unpacked = archive.unpacked
        members = [member for member in archive.members() if not _HIDDEN.search(member.filename)]
        for done, (member, name) in enumerate(names_of(members).items()):
            if usage.is_spent:
                left = len(members) - done
                builder.omit(Message("documents.archive_too_full", count=left, name=name))
                break
            attach(builder, name, partial(archive.read_member, member))
    return builder.finish()


@contextmanager
def _shared_usage() -> Iterator[_Usage]:
    token = _USAGE.set(usage := _USAGE.get() or _Usage())
    try:
        yield usage
    finally:
        _USAGE.reset(token)


@contextmanager
def _nested() -> Iterator[_Usage]:
    with _shared_usage() as usage:
        if usage.depth >= MAX_DEPTH:
            raise DocumentTooLargeError(Message("documents.attachments_too_deep", limit=MAX_DEPTH))
        if usage.is_spent:
            raise DocumentTooLargeError(Message("documents.attachment_too_full"))
        usage.depth += 1
        usage.count += 1
        try:
            yield usage
        finally:
            usage.depth -= 1


def _read(data: bytes, name: str) -> DocumentText | None:
    if identify(name, data):
        return read_document(data, name)
    if data.startswith(ZIP_SIGNATURE):
        return read_zip(data)
    try:
        decode(data[:_SAMPLE_BYTES])  # Guessing at the encoding of a whole video takes many seconds.
        return plain_document([decode(data).text.strip("\r\n")])
    except NotTextError:
        from everkeep.documents.images.pictures import may_hold_text, picture_pages

        return picture_pages(data) if may_hold_text(data) else None
