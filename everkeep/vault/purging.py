"""What lies in the trashes, and deleting what has lain there long enough."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from everkeep.errors import EverkeepError
from everkeep.policy.names import DEFAULT_TRASH
from everkeep.vault.files import Entry
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reading import Reader, Zone
from everkeep.vault.trash import read_trash_path
from everkeep.vault.vault import Vault


@dataclass(frozen=True, slots=True)
class TrashItem:
    entry: Entry
    trash: VaultPath
    origin: VaultPath
    discarded: datetime
    expires: datetime | None


def trash_items(vault: Reader) -> Iterator[TrashItem]:
    """Every stamped file and folder in every trash, also in one that its marker no longer names."""
    for zone in list(vault.zones(ROOT)):
        if zone.marker is not None or zone.path == ROOT:
            named = zone.policy.trash if zone.policy.trash_in == zone.path.parts else None
            for name in {DEFAULT_TRASH, named or DEFAULT_TRASH}:
                with suppress(EverkeepError):
                    yield from _items_in(vault, zone, zone.path / name)


def _items_in(vault: Reader, zone: Zone, trash: VaultPath) -> Iterator[TrashItem]:
    if vault.stat(trash).path != trash:
        return  # A symlink.
    for entry in list(vault.scan(trash, everything=True)):
        if (entry.is_file or entry.is_folder) and (found := read_trash_path(entry.path, trash)):
            # The days are those that the listing of the file's own folder promises.
            policy = vault.policy_unfollowed(found.origin)
            if policy.trash_folder != trash.parts and not policy.damage:
                policy = zone.policy
            days = policy.purge_days if policy.trash_folder == trash.parts else None
            expires = found.time + timedelta(days) if days and found.time.year < 9000 else None
            yield TrashItem(entry, trash, found.origin, found.time, expires)


def purge(vault: Vault) -> list[VaultPath]:
    """Delete what has expired, and the folders in the trash that this leaves empty."""
    if not _expired(vault):
        return []
    purged = []
    with vault.writing("purge") as plan:
        for item in _expired(vault):
            with suppress(EverkeepError):
                plan.remove(item.entry.path, keep_version=False)
                purged.append(item)
        folders = {folder for item in purged for folder in _folders_between(item.trash, item.entry.path)}
        for folder in sorted(folders, reverse=True):
            with suppress(EverkeepError):
                plan.remove(folder)
    return [item.entry.path for item in purged]


def _expired(vault: Vault) -> list[TrashItem]:
    now = vault.clock()
    return [item for item in trash_items(vault) if item.expires and item.expires <= now]


def _folders_between(trash: VaultPath, path: VaultPath) -> Iterator[VaultPath]:
    while (path := path.parent) != trash:
        yield path
