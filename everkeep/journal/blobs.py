"""Content-addressed store of file versions: each once, in compressed chunks."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator

import apsw

from everkeep.errors import EverkeepError


class VersionGoneError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("journal.version_gone")


class UnsteadyFileError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("journal.unsteady_file")


def holds_version(db: apsw.Connection, digest: bytes) -> bool:
    return db.execute("SELECT 1 FROM chunks WHERE digest = ? AND position = 0", (digest,)).get is not None


def store_version(db: apsw.Connection, digest: bytes, chunks: Iterable[bytes]) -> None:
    if holds_version(db, digest):
        return
    actual, position = hashlib.sha256(), -1
    for position, chunk in enumerate(chunks):
        actual.update(chunk)
        db.execute("INSERT INTO chunks VALUES (?, ?, ?)", (digest, position, zlib.compress(chunk, 1)))
    if position < 0:
        db.execute("INSERT INTO chunks VALUES (?, 0, ?)", (digest, zlib.compress(b"")))
    if actual.digest() != digest:
        raise UnsteadyFileError


def load_chunk(db: apsw.Connection, digest: bytes, position: int) -> bytes | None:
    data = db.execute("SELECT data FROM chunks WHERE digest = ? AND position = ?", (digest, position)).get
    try:
        return None if data is None else zlib.decompress(data)
    except zlib.error as err:
        raise EverkeepError("journal.version_damaged") from err


def verified(digest: bytes, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Pass the chunks on, and fail at their end unless they are the version asked for."""
    actual, found = hashlib.sha256(), False
    for chunk in chunks:
        actual.update(chunk)
        found = True
        yield chunk
    if not found:
        raise VersionGoneError
    if actual.digest() != digest:
        raise EverkeepError("journal.version_damaged")
