"""All the vault's folders, for the pages that would otherwise walk it at each visit."""

import threading
from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.policy.marker import Damage
from everkeep.vault.folders import is_folder
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader, Zone
from everkeep.vault.watcher import Watcher


class FolderCache:
    """The vault is walked again once a folder or a marker has changed, or if it cannot be watched."""

    def __init__(self, vault: VaultReader, watcher: Watcher) -> None:
        self._vault = vault
        self._changes = watcher.subscribe()
        self._lock = threading.Lock()
        self._zones: dict[VaultPath, Zone] = {}

    def choices(self, chosen: VaultPath = ROOT) -> list[VaultPath]:
        """For a menu: every folder, and the chosen one even if it is gone."""
        choices = dict.fromkeys([ROOT])
        with suppress(EverkeepError):
            choices |= dict.fromkeys(self._current())
        return list(choices | {chosen: None})

    def with_damaged_marker(self) -> list[VaultPath]:
        return [zone.path for zone in self.zones() if isinstance(zone.marker, Damage)]

    def zones(self, folder: VaultPath = ROOT) -> list[Zone]:
        """As `VaultReader.zones` gives them."""
        return list(self._current().values() if folder == ROOT else self._vault.zones(folder))

    def _current(self) -> dict[VaultPath, Zone]:
        with self._lock:
            if any(path in self._zones or is_folder(self._vault, path) for path in self._changes.take()):
                self._zones = {}
            if not self._zones:
                self._zones = {zone.path: zone for zone in self._vault.zones(ROOT)}
            return self._zones
