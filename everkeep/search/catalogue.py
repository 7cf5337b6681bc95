"""The table of files at the heart of the index, and the way that further tables join it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import apsw

from everkeep.text.places import PlacedText
from everkeep.vault.paths import VaultPath

SCHEMA = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY,
    path BLOB NOT NULL UNIQUE,  -- see key_of
    name TEXT NOT NULL,         -- see fold_name
    state TEXT NOT NULL,        -- see State
    stamp TEXT NOT NULL,        -- differs from the file's own once that has changed
    size INTEGER NOT NULL,
    mtime REAL NOT NULL,
    rev TEXT,
    format TEXT,                -- null for a note
    problem TEXT                -- why all or some of the text is missing
);
CREATE INDEX files_by_name ON files (name);
CREATE INDEX files_by_state ON files (state, path);
"""


class State(StrEnum):
    FOLDER = "folder"
    TEXT = "text"
    """A note or a document whose words are in the index."""
    PARTIAL = "partial"
    """The same, but some pages are pictures that have not been through OCR."""
    BINARY = "binary"
    """It has no words to look for."""
    UNREADABLE = "unreadable"


@dataclass(frozen=True, kw_only=True, slots=True)
class Part:
    """Tables that are filled from each file's text, in the transaction that updates its row in `files`."""

    schema: str
    version: int
    """Raise it when `add` would store something else. That, or another schema, rebuilds the index."""
    add: Callable[[apsw.Connection, int, VaultPath, PlacedText], None]
    remove: Callable[[apsw.Connection, int], None]
    """Called before a file's id is dropped or filled again, even if `add` never saw it."""


def key_of(path: VaultPath) -> bytes:
    """A path as stored: "/a/b.md/". The key of a folder starts the keys of all that it holds."""
    return os.fsencode("/".join(("", *path.parts, "")))


def path_of(key: bytes) -> VaultPath:
    return VaultPath.of(os.fsdecode(key[1:-1]))


def within(path: VaultPath) -> str:
    """An SQL condition that holds for the row of this path and for those below it."""
    key = key_of(path)
    return f"files.path >= x'{key.hex()}' AND files.path < x'{(key[:-1] + b'0').hex()}'"
