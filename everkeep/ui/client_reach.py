"""What a client can read and change, worked out for the owner."""

from dataclasses import dataclass

from everkeep.ui.folder_cache import FolderCache
from everkeep.vault.actors import Actor
from everkeep.vault.folders import is_folder
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import Zone
from everkeep.vault.vault import Vault


@dataclass(frozen=True, slots=True)
class Reach:
    private: list[VaultPath]
    """The outermost private folders in the client's folder, whether or not it is let in."""
    zones: list[Zone]
    """Its folder, and each one that it sees below where the mode differs from the one above."""


def reach_of(folders: FolderCache, actor: Actor) -> Reach:
    """For a client without a `folder_problem`."""
    every = folders.zones(actor.folder)
    private = [
        zone.path
        for zone in every
        if zone.policy.private and (zone.path == actor.folder or zone.path.parts == zone.policy.private_in)
    ]
    zones = [zone for zone in every if actor.see_private or not zone.policy.private]
    modes = {zone.path: (zone.policy.mode, zone.policy.damage) for zone in zones}
    return Reach(private, [zones[0], *(z for z in zones[1:] if modes[z.path] != modes[z.path.parent])])


def folder_problem(vault: Vault, actor: Actor) -> str | None:
    """Why the client cannot get into its own folder, as a key of the catalogue."""
    if not actor.folder.parts:
        return None
    if not is_folder(vault, actor.folder):
        return "client.folder_gone"
    if vault.policy(actor.folder).private and not actor.see_private:
        return "client.folder_private"
    return None if is_folder(vault.for_actor(actor), actor.folder) else "client.folder_gone"
