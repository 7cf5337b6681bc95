"""What an actor may know of thousands of paths, such as those of one large change."""

import os
import stat
from functools import cache

from everkeep.vault.paths import VaultPath
from everkeep.vault.resolver import PathResolver


class Visibility:
    """`may_see` with a walk for each folder, not for each file. Keep it for one answer only."""

    def __init__(self, vault: PathResolver) -> None:
        self._vault = vault
        self._root = f"{vault.root}/"
        self._is_public = cache(lambda folder: vault.private_folders.is_plainly_public(VaultPath.of(folder)))
        self._exists = cache(lambda folder: os.path.exists(self._root + folder))

    def may_see(self, path: str) -> bool:
        vault, place = self._vault, VaultPath.of(path)
        if vault.actor.see_private or not self._is_public_file(path):
            return vault.may_see(place)
        return vault.is_in_client_folder(place)

    def _is_public_file(self, path: str) -> bool:
        """Or was one. A folder may have a marker of its own."""
        folder, _, name = path.rpartition("/")
        if not self._is_public(folder):
            return False
        try:
            return not stat.S_ISDIR(os.lstat(self._root + path).st_mode)
        except FileNotFoundError:  # A folder may have the name, with its accents stored otherwise.
            return name.isascii() or not self._exists(folder)
        except OSError:
            return False
