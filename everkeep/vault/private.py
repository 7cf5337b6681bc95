"""Private folders: what they hide, and a record of those that have been seen.

The markers decide. The record covers what they cannot: a marker that no longer reads, and what a folder
leaves in the trash and the history when it is renamed or deleted.
"""

import math
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from everkeep.errors import EverkeepError
from everkeep.journal.models import Change, StepKind
from everkeep.policy.marker import Damage, Marker, is_private
from everkeep.policy.names import DEFAULT_TRASH, MARKER
from everkeep.state.files import StateError
from everkeep.state.json_file import JsonFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.trash import discarded_with, read_trash_path
from everkeep.vault.walk import ResolvedPath, lstat_or_none, read_marker, walk

_TICK_S = 0.001


@dataclass(frozen=True, slots=True)
class _Record:
    inode: int
    """0 for a former name."""
    trash: str | None
    """The trash above it. One with a name of its own is known as such only while a marker names it."""
    until: float | None = None
    """When a public folder was first seen under its name; 0 if the owner made it public."""
    successor: str | None = None
    """The private folder that had this name before it became private."""


_Records = dict[VaultPath, _Record]


def _parse(stored: dict[str, Any]) -> _Records:
    return {VaultPath.of(path): _Record(**record) for path, record in stored.get("folders", {}).items()}


def _trash_of(resolved: ResolvedPath, records: _Records) -> VaultPath | None:
    if inside := resolved.policy().inside_trash:
        return VaultPath(inside)
    former = {VaultPath.of(record.trash) for record in records.values() if record.trash}
    return next(filter(resolved.path.is_within, former), None)


def _may_hold_marker(parent: int, name: str) -> bool:
    with suppress(OSError):
        return lstat_or_none(parent, f"{name}/{MARKER}") is not None
    return True


class PrivateFolders:
    """Every marker is read through it, so a scan of a folder leaves it knowing the private ones there."""

    def __init__(self, root: Path, state: Path | None) -> None:
        self._root = root
        self._file = JsonFile(state / "private.json", _parse) if state else None
        self._unsaved: _Records = {}
        self._seen: set[VaultPath] = set()
        """So that searches do not depend on the file, which may be deleted or put back from a backup."""

    def read_marker(self, fd: int, folder: VaultPath) -> Marker | None:
        """A folder's own marker. If it is damaged, a folder that was private stays so, even if renamed."""
        return self._read_marker(fd, folder, self._records())

    def _read_marker(self, fd: int, folder: VaultPath, records: _Records) -> Marker | None:
        marker, record = read_marker(fd), records.get(folder)
        was_private = record is not None and record.until is None
        if isinstance(marker, Damage) and not marker.may_be_private:
            inodes = {each.inode for each in records.values() if each.until is None}
            marker = replace(marker, may_be_private=was_private or os.fstat(fd).st_ino in inodes)
        if is_private(marker):
            self._seen.add(folder)
            if not (record and was_private and record.inode):
                self._store(folder, _Record(os.fstat(fd).st_ino, self._trash_above(folder)))
        elif record and was_private:
            # Without a marker it may be a new folder under the old name, or one that is half deleted.
            is_edited = marker is not None and record.inode == os.fstat(fd).st_ino
            self._store(folder, replace(record, until=0 if is_edited else time.time()))
        return marker

    def release(self, folder: VaultPath) -> None:
        """The owner has made the folder public, with all that it left in the trash and the history."""
        for name, record in self._records().items():
            if name == folder:
                self._store(name, replace(record, until=0))
            elif record.successor == str(folder) and not self._is_marked(name):
                self._store(name, replace(record, until=0, successor=None))

    def add_former_name(self, folder: VaultPath, name: VaultPath, given_up: float) -> None:
        """Hide what a private folder left under a name that it once had."""
        record, until = self._records().get(name), given_up + _TICK_S
        if record and (record.until is None or record.until >= until or record.successor == str(folder)):
            return
        is_reused = self._is_folder(name)
        self._store(name, _Record(0, self._trash_above(name), until if is_reused else None, str(folder)))

    def note_change(self, change: Change) -> None:
        """A change is dated before it reads any marker. One that met a public folder is not private."""
        time, paths = change.time.timestamp(), (VaultPath.of(step.path) for step in change.steps)
        records = self._records().items()
        later = {name: each for name, each in records if each.until is None or each.until > time}
        for name in {name for path in paths for name in later if path.is_within(name)} if later else ():
            if self._is_folder(name) and not self._is_marked(name):
                self._store(name, replace(later[name], until=time))
        for step in change.steps:
            if step.kind is StepKind.MOVE_FOLDER and not self._trash_around(VaultPath.of(step.path)):
                self._follow_trashes(VaultPath.of(step.source), VaultPath.of(step.path))

    def _follow_trashes(self, old: VaultPath, new: VaultPath) -> None:
        """A trash that moves with its folder still holds what private folders have left in it."""
        records = self._records()
        for name, record in records.items():
            trash = VaultPath.of(record.trash or "")
            if trash.is_within(old) and (moved := name.moved(old, new)) not in records:
                self._store(moved, replace(record, trash=str(trash.moved(old, new))))

    def public_since(self, path: VaultPath) -> float:
        """When the name of a private folder above it passed to a public one. 0 if none ever did."""
        if not self._records_above(path):
            return 0
        self.hides(path)  # It reads the markers on the way.
        return max(record.until or 0 for record in self._records_above(path).values())

    def marked(self) -> list[VaultPath]:
        """The folders that were private when they were last seen."""
        return [name for name, record in self._records().items() if record.until is None and record.inode]

    def was_private(self, folder: VaultPath) -> bool:
        """Whether a private folder has had this name, and the owner has not made it public."""
        record = self._records().get(folder)
        return record is not None and record.until != 0

    def walk(self, path: VaultPath) -> ResolvedPath:
        """A walk that takes private folders, and what was discarded from them, to be missing."""
        records = self._records()
        markers: dict[tuple[int, tuple[str, ...]], Marker | None] = {}

        def marker_of(fd: int, folder: VaultPath) -> Marker | None:
            if (key := (fd, folder.parts)) not in markers:
                markers[key] = self._read_marker(fd, folder, records)
            return markers[key]

        resolved = walk(self._root, path, marker_of, hides_private=True)
        try:
            if not resolved.is_hidden and (trash := _trash_of(resolved, records)):
                last = resolved.stopped_at if resolved.found else resolved.reached
                for depth in range(len(trash.parts) + 1, len(last.parts) + 1):
                    if self._hides_discarded(VaultPath(last.parts[:depth]), trash):
                        resolved.hide(depth, path)
                        break
        except BaseException:
            resolved.close()
            raise
        return resolved

    def hides(self, path: VaultPath, at: float | None = None) -> bool:
        """Whether a path is private, as it is spelled.

        Under the name of a folder that once was, only what is there now is public, or what was there `at` a
        later time.
        """
        try:
            with self.walk(path) as resolved:
                if resolved.is_hidden:
                    return True
                if resolved.found and resolved.stopped_at == resolved.path and at is None:
                    return False
                if trash := _trash_of(resolved, self._records()):
                    return self._hides_discarded(resolved.path, trash)
        except (OSError, EverkeepError):
            pass  # The way is blocked, so only the record can tell.
        return self._was_private(path, at or 0)

    def is_plainly_public(self, folder: VaultPath) -> bool:
        """Whether none of a folder's files, past or present, can be hidden. False in any doubt."""
        with suppress(OSError, EverkeepError), self.walk(folder) as resolved:
            is_plain = resolved.path == folder and not resolved.is_hidden
            return is_plain and not (_trash_of(resolved, self._records()) or self.has_record_near(folder))
        return False

    def has_record_near(self, folder: VaultPath) -> bool:
        """Whether it, a folder above it or a name in it is or was private."""
        return any(folder.is_within(name) or name.parent == folder for name in self._records())

    def without_hidden(self, folder: VaultPath, items: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """Of the entries of a folder that is not hidden itself."""
        with self.walk(folder) as resolved:
            records = self._records()
            is_plain = resolved.is_folder and not (resolved.is_hidden or _trash_of(resolved, records))

            def may_be_hidden(item: os.DirEntry[str]) -> bool:
                if not is_plain:
                    return True
                return item.is_dir(follow_symlinks=False) and (
                    folder / item.name in records or _may_hold_marker(resolved.folders[-1], item.name)
                )

            return [item for item in items if not (may_be_hidden(item) and self.hides(folder / item.name))]

    def known(self) -> list[VaultPath]:
        """The folders that are or were private, as far as scans and walks have met them."""
        return list(self._seen.union(self._recorded()))

    def _recorded(self) -> Iterator[VaultPath]:
        for folder, record in self._records().items():
            yield folder
            if record.trash:
                trash = VaultPath.of(record.trash)
                yield folder.moved(trash.parent, trash)

    def _trash_above(self, folder: VaultPath) -> str | None:
        with suppress(OSError, EverkeepError), walk(self._root, folder.parent) as resolved:
            if trash := resolved.policy().trash_folder:
                return str(VaultPath(trash))
        return None

    def _hides_discarded(self, path: VaultPath, trash: VaultPath) -> bool:
        origin, at = path.moved(trash, trash.parent), math.inf
        if discarded := discarded_with(path, trash):
            origin, at = discarded.origin, discarded.time.timestamp()
            if (inner := self._trash_around(origin)) and self._hides_discarded(origin, inner):
                return True
        with (
            suppress(OSError, EverkeepError),
            walk(self._root, origin, self.read_marker, hides_private=True) as resolved,
        ):
            if resolved.is_hidden:
                return True
        if not discarded and self._was_private(origin, 0) and not self._is_folder(origin):
            at = self._last_discard(path, trash)  # The folders that mirror the private one have its names.
        return self._was_private(origin, at)

    def _trash_around(self, path: VaultPath) -> VaultPath | None:
        """By its name alone, since it may have been discarded along with its folder."""
        known = {record.trash for record in self._records().values()}
        above = path.lineage()[1:-1]
        return next((each for each in above if each.name == DEFAULT_TRASH or str(each) in known), None)

    def _last_discard(self, folder: VaultPath, trash: VaultPath) -> float:
        """When something last came into this part of a trash."""
        paths = (
            VaultPath.of(os.path.relpath(above, self._root)) / name
            for above, folders, files in os.walk(self._root / str(folder))
            for name in folders + files
        )
        discards = filter(None, (read_trash_path(path, trash) for path in paths))
        return max((each.time.timestamp() for each in discards), default=0)

    def _was_private(self, path: VaultPath, at: float) -> bool:
        return any(each.until is None or at < each.until for each in self._records_above(path).values())

    def _records_above(self, path: VaultPath) -> _Records:
        records = self._records()
        return {name: records[name] for name in path.lineage() if name in records}

    def _is_folder(self, path: VaultPath) -> bool:
        """False also if the way is blocked, where `Path.is_dir` would raise."""
        return os.path.isdir(self._root / str(path))

    def _is_marked(self, folder: VaultPath) -> bool:
        with suppress(OSError, EverkeepError), walk(self._root, folder, hides_private=True) as resolved:
            return resolved.is_hidden
        return True

    def _records(self) -> _Records:
        # Copied first, since another thread may add a record meanwhile, or move one into the file.
        unsaved = self._unsaved.copy()
        stored = self._file.read() if self._file else {}
        return stored | unsaved if unsaved else stored

    def _store(self, folder: VaultPath, record: _Record) -> None:
        """A full state disk must neither stop a read nor let a private folder into a search."""
        self._unsaved[folder] = record
        if self._file:
            with suppress(StateError):
                with self._file.editing() as stored:
                    stored.setdefault("folders", {})[str(folder)] = asdict(record)
                self._unsaved.pop(folder, None)
