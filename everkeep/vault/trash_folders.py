"""Telling a trash from an ordinary folder by what it holds, for when a marker changes or is broken."""

from contextlib import suppress
from datetime import datetime

from everkeep.errors import EverkeepError
from everkeep.policy.names import DEFAULT_TRASH, filesystem_key, is_skipped_folder, is_trash_name
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.trash import read_trash_path


def former_trash(vault: VaultReader, folder: VaultPath) -> str | None:
    """The name of the trash in `folder` that was last discarded into."""
    used: list[tuple[datetime, str]] = []
    for name, is_folder in vault.names(folder):
        if is_folder and is_trash_name(name):
            discards, others = _contents(vault, folder / name)
            if discards and len(discards) >= others:
                used.append((max(discards), name))
    return max(used)[1] if used else None


def held_trash(vault: VaultReader, folder: VaultPath, name: str | None) -> str | None:
    """`name`, if that trash holds discarded files and is a trash only while the marker says so."""
    if name is None or filesystem_key(name) == DEFAULT_TRASH:
        return None
    discards, _ = _contents(vault, folder / name)
    return name if discards else None


def is_taken(vault: VaultReader, folder: VaultPath, name: str) -> bool:
    """Whether a trash of this name would take the place of a file, or hide a folder of ordinary files."""
    for other, is_folder in vault.names(folder):
        if filesystem_key(other) == filesystem_key(name):
            discards, others = _contents(vault, folder / other)
            if not is_folder or (others > len(discards) and not is_skipped_folder(other)):
                return True
    return False


def _contents(vault: VaultReader, folder: VaultPath) -> tuple[list[datetime], int]:
    """When each discarded item came into the folder, and how many other files it shows."""
    discards, others = [], 0
    with suppress(EverkeepError):
        for entry in vault.scan(folder):
            if not entry.path.is_within(folder):
                break  # The folder is a symlink.
            if discarded := read_trash_path(entry.path, folder):
                discards.append(discarded.time)
            elif entry.is_file and not entry.path.name.startswith("."):
                others += 1
    return discards, others
