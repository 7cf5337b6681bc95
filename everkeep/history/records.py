"""What the journal says of a change. Paths are relative to the vault; digests are SHA-256."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

OUTSIDE = "outside"
"""The client name of changes that other programs made."""


class Kind(StrEnum):
    WRITE = "write"
    MOVE = "move"
    DISCARD = "discard"
    """A move into the trash."""
    REMOVE = "remove"
    MAKE_FOLDER = "make folder"
    MOVE_FOLDER = "move folder"
    REMOVE_FOLDER = "remove folder"
    CARRY = "carry"
    """A file that went along with the folder moved just before."""


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that happened to one path."""

    kind: Kind
    path: str
    origin: str | None = None
    """Where a moved file or folder came from."""
    before: bytes | None = None
    """None for a new file, a folder and a carried file."""
    after: bytes | None = None


@dataclass(frozen=True, slots=True)
class Change:
    """Steps that happened all or none, in this order."""

    number: int
    time: datetime
    client: str
    action: str
    steps: tuple[Step, ...]
