"""Stamps, by which the index and the history tell which files have changed without reading them."""

import os
import stat
from collections.abc import Iterator

import apsw

from everkeep.vault.files import stat_signature

Stamps = dict[str, str]
"""By path. In text, since making a `VaultPath` for each file would take longer than the scan."""

_FOLDER = "folder"
_PAGE_ROWS = 5000


def stamp_text(found: os.stat_result) -> str:
    """A folder's own times change with its contents, which have stamps of their own."""
    if stat.S_ISDIR(found.st_mode):
        return f"{_FOLDER} {found.st_mode} {found.st_uid} {found.st_gid}"
    size, mtime, ctime, inode = stat_signature(found)
    return f"({size}, {mtime}, {ctime}, {inode})"  # As `str` spells the tuple, which takes it longer.


def is_of_folder(stamp: str) -> bool:
    return stamp.startswith(_FOLDER)


def differing(found: Stamps, db: apsw.Connection, rows: str, keys: tuple[bytes, bytes]) -> list[str]:
    """The paths that have another stamp in a database, or that only one side has.

    `rows` selects `key`, `path` and `stamp`. Only those in the range of `keys` count.
    """
    unmatched = found.copy()
    changed = [path for path, stamp in _stored(db, rows, *keys) if unmatched.pop(path, None) != stamp]
    return [*changed, *unmatched]


def _stored(db: apsw.Connection, rows: str, low: bytes, high: bytes) -> Iterator[tuple[str, str]]:
    # Fetching row by row takes several times as long. No path holds two slashes in a row.
    query = f"""SELECT CAST(group_concat(path || '//' || stamp, '//') AS BLOB), max(key) FROM (
        SELECT * FROM ({rows}) WHERE key >= ? AND key < ? ORDER BY key LIMIT {_PAGE_ROWS})"""
    while (page := db.execute(query, (low, high)).get)[1]:
        fields = os.fsdecode(page[0]).split("//")
        yield from zip(fields[::2], fields[1::2], strict=True)
        low = page[1] + b"\0"
