"""The names that a private folder had before. What it left in the trash still lies under those."""

from collections.abc import Iterator
from typing import NamedTuple

from everkeep.journal.queries import folder_moves
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault


class _Move(NamedTuple):
    origin: VaultPath
    destination: VaultPath
    time: float


def record_former_names(vault: Vault) -> None:
    """Copy them from the history, which the trash may outlast, to the record of private folders."""
    if not (folders := vault.private_folders.marked()):
        return
    with vault.journal.reading() as db:
        moves = [_Move(VaultPath.of(old), VaultPath.of(new), time) for old, new, time in folder_moves(db)]
    for folder in folders:
        for name, time in _former_names(folder, moves):
            vault.private_folders.add_former_name(folder, name, time)


def _former_names(folder: VaultPath, newest_first: list[_Move]) -> Iterator[tuple[VaultPath, float]]:
    """Of the folder and of those that were moved into it, each with the time at which it was given up."""
    names = {folder}
    for origin, destination, time in newest_first:
        moved = {name for name in names if name.is_within(destination)}
        before = {name.moved(destination, origin) for name in moved}
        if not moved and any(map(destination.is_within, names)):
            before = {origin}
        # Before this move, a name at or below its origin was another folder's.
        names = {name for name in names - moved if not name.is_within(origin)} | before
        yield from ((name, time) for name in before if not name.is_within(folder))
