"""Read-only access to the vault: files, listings and recursive scans."""

import difflib
import errno
import os
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy.marker import Marker
from everkeep.policy.names import MARKER, TEMP_PREFIX, is_skipped_folder
from everkeep.policy.rules import Policy
from everkeep.vault.errors import IsAFolderError, NotAFolderError, NotFoundError, SpecialFileError
from everkeep.vault.files import Entry, OpenFile
from everkeep.vault.paths import MAX_DEPTH, ROOT, VaultPath
from everkeep.vault.resolver import PathResolver
from everkeep.vault.walk import FILE_FLAGS, FOLDER_FLAGS, ResolvedPath, lstat_or_none

_MAX_NAMES_COMPARED = 5000

DirEntries = list[os.DirEntry[str]]
Entries = list[Entry]
Names = list[tuple[str, bool]]
Sizes = list[tuple[str, int | None]]
Stats = Iterator[tuple[str, os.stat_result]]


class Zone(NamedTuple):
    """A folder with the policy in force there."""

    path: VaultPath
    policy: Policy
    marker: Marker | None
    """The folder's own."""


class VaultReader(PathResolver):
    """Cheap to make, and safe to use from many threads."""

    on_open: Callable[[OpenFile], None] | None = None
    """Called with each file that this view opens. Its exceptions reach the caller."""

    def stat(self, path: VaultPath) -> Entry:
        """The entry under its real path, symlinks followed."""
        with self.resolve(path) as resolved:
            return Entry(resolved.path, self._stat_or_raise(resolved))

    @contextmanager
    def open(self, path: VaultPath) -> Iterator[OpenFile]:
        with self.resolve(path) as resolved:
            display_path = self.display_path(resolved.path)
            _check_regular(self._stat_or_raise(resolved), display_path)
            fd = os.open(resolved.path.name, FILE_FLAGS, dir_fd=resolved.parent_fd)
            try:
                file = OpenFile(resolved.path, display_path, fd, _check_regular(os.fstat(fd), display_path))
                if self.on_open:
                    self.on_open(file)
                yield file
            finally:
                os.close(fd)

    def names(self, folder: VaultPath) -> Names:
        """Each name in a folder, and whether it is a folder. Quicker than `list`, and as unordered."""
        with self._open_folder(folder) as resolved:
            return [
                (item.name, self._leads_to_folder(resolved, item) if item.is_symlink() else item.is_dir())
                for item in self._dir_entries(resolved.folders[-1], resolved.path)
            ]

    def sizes(self, folder: VaultPath) -> Sizes:
        """Each name in a folder with its size, which is None for a folder."""
        with self._open_folder(folder) as resolved:
            return [
                (name, None if stat.S_ISDIR(found.st_mode) else found.st_size)
                for name, found in self._stats(resolved)
            ]

    def list(self, folder: VaultPath) -> Entries:
        """A folder's entries. A symlink that stays inside has its own path and its target's stat."""
        with self._open_folder(folder) as resolved:
            return [Entry(resolved.path / name, found) for name, found in self._stats(resolved)]

    def marker(self, folder: VaultPath) -> Marker | None:
        """A folder's own marker."""
        with self._open_folder(folder) as resolved:
            return resolved.read_marker(resolved.folders[-1], resolved.path)

    def is_searched(self, path: VaultPath, *, is_folder: bool = False) -> bool:
        """Whether a scan of the whole vault comes to this path, if it exists."""
        folders = path.parts if is_folder else path.parent.parts
        if any(map(is_skipped_folder, folders)) or path.name == MARKER or path.name.startswith(TEMP_PREFIX):
            return False
        return not folders or self.policy(VaultPath(folders)).inside_trash is None

    def scan(self, folder: VaultPath, *, everything: bool = False) -> Iterator[Entry]:
        """The regular files and the folders below `folder`, each folder before its contents.

        Hidden folders, node_modules, trashes, markers and symlinks are left out, unless `everything` is
        asked for. A folder that cannot be entered is given without contents, or is then an error.
        """
        for path, found in self.scan_stats(folder, everything=everything):
            yield Entry(VaultPath.of(path), found)

    def scan_stats(self, folder: VaultPath, *, everything: bool = False) -> Stats:
        """The same with the paths as text, which is quicker."""
        with self._open_folder(folder) as resolved:
            self._remember_mount(ROOT)
            yield from self._scan(resolved.folders[-1], resolved.path, resolved.policy(), everything)

    def zones(self, folder: VaultPath) -> Iterator[Zone]:
        """`folder` and the folders that a scan of it enters, sorted by name, each with its policy."""
        with self._open_folder(folder) as resolved:
            fd = resolved.folders[-1]
            marker = resolved.read_marker(fd, resolved.path)
            yield from self._zones(fd, Zone(resolved.path, resolved.policy(), marker))

    def _zones(self, fd: int, zone: Zone) -> Iterator[Zone]:
        yield zone
        names = [item.name for item in self._dir_entries(fd, zone.path) if item.is_dir(follow_symlinks=False)]
        for name in sorted(names, key=str.casefold):
            path = zone.path / name
            if not _is_entered(path, zone.policy):
                continue
            for child in _enter(fd, path, strict=False):
                marker = self.private_folders.read_marker(child, path)
                yield from self._zones(child, Zone(path, zone.policy.with_marker(path.parts, marker), marker))

    def _scan(self, fd: int, folder: VaultPath, policy: Policy, everything: bool) -> Stats:
        device, prefix = os.fstat(fd).st_dev, f"{folder}/" if folder.parts else ""
        for item in self._dir_entries(fd, folder, with_temp_files=everything):
            try:
                found = os.stat(item.name, dir_fd=fd, follow_symlinks=False)  # `item` would keep its own.
            except OSError:
                continue
            if not stat.S_ISDIR(found.st_mode):
                if everything or (stat.S_ISREG(found.st_mode) and item.name != MARKER):
                    yield prefix + item.name, found
                continue
            path = folder / item.name
            if everything or _is_entered(path, policy):
                yield prefix + item.name, found
                if found.st_dev != device:
                    self._remember_mount(path)
                for child in _enter(fd, path, strict=everything):
                    below = policy.with_marker(path.parts, self.private_folders.read_marker(child, path))
                    yield from self._scan(child, path, below, everything)

    def _dir_entries(self, fd: int, folder: VaultPath, *, with_temp_files: bool = False) -> DirEntries:
        """Every listing goes through here."""
        with os.scandir(fd) as listed:
            items = [item for item in listed if with_temp_files or not item.name.startswith(TEMP_PREFIX)]
        return items if self.actor.see_private else self.private_folders.without_hidden(folder, items)

    def _remember_mount(self, mount: VaultPath) -> None:
        if self._mount_tracker:
            self._mount_tracker.remember(mount)

    @contextmanager
    def _open_folder(self, path: VaultPath) -> Iterator[ResolvedPath]:
        with self.resolve(path) as resolved:
            self._stat_or_raise(resolved)
            if not resolved.is_folder:
                raise NotAFolderError(self.display_path(resolved.path))
            yield resolved

    def _stats(self, resolved: ResolvedPath) -> Iterator[tuple[str, os.stat_result]]:
        for item in self._dir_entries(resolved.folders[-1], resolved.path):
            # Not `item.stat`, whose result each item would keep until the last is done.
            if found := self._link_target(resolved, item) or lstat_or_none(resolved.folders[-1], item.name):
                yield item.name, found

    def _link_target(self, resolved: ResolvedPath, item: os.DirEntry[str]) -> os.stat_result | None:
        """What a symlink leads to, if the actor may follow it."""
        if item.is_symlink():
            with suppress(EverkeepError):
                return self.stat(resolved.path / item.name).stat
        return None

    def _leads_to_folder(self, resolved: ResolvedPath, link: os.DirEntry[str]) -> bool:
        target = self._link_target(resolved, link)
        return target is not None and stat.S_ISDIR(target.st_mode)

    def _stat_or_raise(self, resolved: ResolvedPath) -> os.stat_result:
        if resolved.found is None:
            # Background work acts as the owner, meets deleted files by the thousand and reads no message.
            similar = self._similar_paths(resolved.path, resolved.stopped_at)
            raise NotFoundError(
                self.display_path(resolved.path), similar if self.actor.is_owner else [*similar]
            )
        return resolved.found

    def _similar_paths(self, path: VaultPath, missing: VaultPath) -> Iterator[str]:
        """Paths that exist. From the first missing name on, each may be misspelled."""
        found = [missing.parent]
        for name in path.parts[len(missing.parent.parts) :]:
            found = [folder / close for folder in found[:1] for close in self._similar_names(folder, name)]
        yield from (self.display_path(each) for each in found if each != path)

    def _similar_names(self, folder: VaultPath, name: str) -> Sequence[str]:
        with suppress(EverkeepError), self.resolve(folder) as resolved:
            if resolved.is_folder and not resolved.is_hidden:
                items = self._dir_entries(resolved.folders[-1], resolved.path)[:_MAX_NAMES_COMPARED]
                names = {_bare(item.name): item.name for item in items}
                close = difflib.get_close_matches(_bare(name), names, n=2, cutoff=0.75)
                return [names[each] for each in close]
        return []


def _bare(name: str) -> str:
    """Their extension alone would make two short notes alike. A folder and its note stay apart."""
    return name.casefold().replace(".md", ".")


def _is_entered(folder: VaultPath, above: Policy) -> bool:
    if is_skipped_folder(folder.name):
        return False
    return above.inside_trash is not None or above.entering(folder.parts).inside_trash is None


def _enter(parent: int, folder: VaultPath, *, strict: bool) -> Iterator[int]:
    """Yield the folder's descriptor once, or not at all if it is gone, unreadable or too deep."""
    try:
        if len(folder.parts) >= MAX_DEPTH:
            raise NotADirectoryError(errno.ENAMETOOLONG, Message("vault.nested_too_deeply"))
        fd = os.open(folder.name, FOLDER_FLAGS, dir_fd=parent)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        if strict:
            raise
        return
    try:
        yield fd
    finally:
        os.close(fd)


def _check_regular(found: os.stat_result, display_path: str) -> os.stat_result:
    if stat.S_ISDIR(found.st_mode):
        raise IsAFolderError(display_path)
    if not stat.S_ISREG(found.st_mode):
        raise SpecialFileError(display_path)
    return found
