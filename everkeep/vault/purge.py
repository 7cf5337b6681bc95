"""Trash retention: listing the trashes, and purging what has expired."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cache

from everkeep.errors import EverkeepError
from everkeep.policy.names import DEFAULT_TRASH
from everkeep.state.clock import Timekeeper
from everkeep.vault.errors import DiskError
from everkeep.vault.files import Entry
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader, Zone
from everkeep.vault.trash import read_trash_path
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

_BATCH_ITEMS = 500
_PAUSE_S = 0.005


@dataclass(frozen=True, slots=True)
class TrashItem:
    entry: Entry
    trash: VaultPath
    origin: VaultPath
    discarded: datetime
    purge_days: int | None

    def time_left(self, timekeeper: Timekeeper) -> timedelta | None:
        """Until it may be purged. None if it is kept for ever."""
        if not self.purge_days:
            return None
        return max(timedelta(self.purge_days) - timekeeper.age(self.discarded), timedelta())

    def has_expired(self, timekeeper: Timekeeper) -> bool:
        return self.time_left(timekeeper) == timedelta()


def trash_items(vault: VaultReader, zones: Sequence[Zone] = ()) -> Iterator[TrashItem]:
    """Every stamped file and folder in every trash, also in a `.vault-trash` that no marker names.

    A caller that has all the vault's `zones` spares the walk.
    """
    for zone in zones or list(vault.zones(ROOT)):
        named = zone.policy.trash if zone.policy.trash_in == zone.path.parts else None
        for name in {DEFAULT_TRASH, named or DEFAULT_TRASH}:
            # Few folders have one, and a confined walk to each would cost more than listing them all.
            if os.path.lexists(f"{vault.root}/{zone.path}/{name}"):
                with suppress(EverkeepError):
                    yield from _items_in(vault, zone.path / name)


def _items_in(vault: VaultReader, trash: VaultPath) -> Iterator[TrashItem]:
    if vault.stat(trash).path != trash:
        return  # A symlink.
    days = _purge_days(vault)
    items: list[TrashItem] = []
    for entry in vault.scan(trash, everything=True):
        if not ((entry.is_file or entry.is_folder) and (found := read_trash_path(entry.path, trash))):
            continue
        if items and entry.path.is_within(items[-1].entry.path):
            # It goes with its folder, which is therefore kept for as long as it would be.
            items[-1] = replace(items[-1], discarded=max(items[-1].discarded, found.time))
        else:
            items.append(TrashItem(entry, trash, found.origin, found.time, days(trash, found.origin.parent)))
    yield from items


def purge(vault: Vault) -> list[VaultPath]:
    """Delete what has expired, and the folders in the trash that this leaves empty.

    Other writers get their turn in between. What cannot be deleted is named at the end, and stops nothing.
    """
    expired = [item for item in trash_items(vault) if item.has_expired(vault.timekeeper)]
    batches = [expired[at : at + _BATCH_ITEMS] for at in range(0, len(expired), _BATCH_ITEMS)]
    purged, failure = [], None
    while batches:
        items = batches.pop()
        try:
            purged += _purge_batch(vault, items)
        except DiskError as err:
            failure = err
            if len(items) > 1:
                batches += [[item] for item in items]
        time.sleep(_PAUSE_S if batches else 0)
    if failure:
        raise failure
    return purged


def _purge_batch(vault: Vault, items: list[TrashItem]) -> list[VaultPath]:
    purged = []
    with vault.writing("purge") as plan:
        days = _purge_days(vault)  # Asked again, since the owner may have changed a policy meanwhile.
        for item in items:
            with suppress(EverkeepError):
                current = replace(item, purge_days=days(item.trash, item.origin.parent))
                if current.has_expired(vault.timekeeper):
                    _remove_whole(plan, item.entry.path)
                    purged.append(item)
        _remove_emptied(plan, purged)
    return [item.entry.path for item in purged]


def delete_for_good(plan: Plan, items: Sequence[TrashItem]) -> None:
    """The owner's act. The history gets no copy, but keeps those that it has."""
    for item in items:
        _remove_whole(plan, item.entry.path)
    _remove_emptied(plan, items)


def _remove_whole(plan: Plan, path: VaultPath) -> None:
    overlay = plan.overlay
    inside = overlay.below(target) if (target := plan.find(path)).is_folder else {}
    for each in sorted(inside, reverse=True):
        # A symlink goes, and not what it leads to.
        overlay.remove(overlay.find_unfollowed(each), keep_version=False)
    plan.remove(path, keep_version=False)


def _remove_emptied(plan: Plan, items: Sequence[TrashItem]) -> None:
    folders = {folder for item in items for folder in _folders_between(item.trash, item.entry.path)}
    for folder in sorted(folders, reverse=True):
        with suppress(EverkeepError):
            plan.remove(folder)


def _purge_days(vault: VaultReader) -> Callable[[VaultPath, VaultPath], int | None]:
    """By trash and folder of origin: the days that the listing of that folder promises."""

    @cache
    def days(trash: VaultPath, folder: VaultPath) -> int | None:
        policy = vault.policy_unfollowed(folder)
        if policy.trash_folder != trash.parts and policy.retention_enabled and not policy.damage:
            policy = vault.policy_unfollowed(trash.parent)
        return policy.purge_days if policy.trash_folder == trash.parts else None

    return days


def _folders_between(trash: VaultPath, path: VaultPath) -> Iterator[VaultPath]:
    while (path := path.parent) != trash:
        yield path
