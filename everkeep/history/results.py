"""What a restore comes to, as values that tools and pages word for themselves."""

from dataclasses import dataclass, field
from enum import StrEnum

from everkeep.messages.message import Message
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath


class Action(StrEnum):
    RESTORED = "restored"
    MOVED_BACK = "moved_back"
    TRASHED = "trashed"
    REMOVED = "removed"
    FOLDER_MADE = "folder_made"
    FOLDER_REMOVED = "folder_removed"


@dataclass(frozen=True, slots=True)
class Done:
    """One thing that is put back."""

    action: Action
    path: VaultPath
    destination: VaultPath | None = None
    """Of a move, also into the trash."""
    rev: str | None = None
    """Of a restored version."""


@dataclass(frozen=True, slots=True)
class Left:
    """One thing that is not put back."""

    paths: tuple[VaultPath, ...]
    """Where it should be and where it is, as far as the actor may know. Else the folder that it was in."""
    reason: Message


@dataclass(frozen=True, slots=True)
class Loss:
    """A later edit that going back would throw away."""

    path: VaultPath
    since: bytes | None
    """The version that the later edit started from."""
    current: Content


@dataclass(slots=True)
class RestoreResult:
    done: list[Done] = field(default_factory=list)
    left: list[Left] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    stale_links: list[VaultPath] = field(default_factory=list)
    """Notes that were edited together with a move, where only one of the two is taken back."""
    policies: list[VaultPath] = field(default_factory=list)
    """The folders whose own policy it changes or removes."""
