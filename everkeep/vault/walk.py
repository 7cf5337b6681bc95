"""An openat() walk: one directory descriptor at a time, so that no rename or symlink leads outside."""

import errno
import os
import stat
import time
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy.marker import MAX_MARKER_BYTES, Damage, Marker, is_private, parse_marker
from everkeep.policy.names import MARKER, filesystem_key
from everkeep.policy.rules import Policy
from everkeep.vault.paths import ROOT, VaultPath, escape_name

FOLDER_FLAGS = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
# Without O_NONBLOCK, opening a FIFO waits for a writer that may never come.
FILE_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY

MarkerReader = Callable[[int, VaultPath], Marker | None]
"""Gives the marker of an open folder."""


@dataclass(slots=True)
class ResolvedPath:
    """How far a walk came. It stops at whatever is missing or is no folder; symlinks are not followed."""

    path: VaultPath
    """The whole path asked for, with the names that exist spelled as they are stored."""
    folders: list[int]
    """Descriptors of the root and of each folder entered."""
    found: os.stat_result | None
    """The entry at which the walk stopped, if there is one."""
    read_marker: MarkerReader
    is_hidden: bool = False
    """The walk met something private, and stopped as if that were missing."""

    @property
    def reached(self) -> VaultPath:
        """The last folder entered."""
        return VaultPath(self.path.parts[: len(self.folders) - 1])

    @property
    def stopped_at(self) -> VaultPath:
        return VaultPath(self.path.parts[: len(self.folders)])

    @property
    def is_folder(self) -> bool:
        return len(self.folders) > len(self.path.parts)

    @property
    def parent_fd(self) -> int:
        if len(self.folders) < len(self.path.parts):
            raise FileNotFoundError(errno.ENOENT, Message("vault.folder_gone"))
        return self.folders[len(self.path.parts) - 1]

    def policy(self, path: VaultPath | None = None) -> Policy:
        """The policy here, or at a `path` below here that does not exist yet."""
        parts = (path or self.path).parts
        policy = Policy().with_marker((), self.read_marker(self.folders[0], ROOT))
        for depth in range(1, len(parts) + 1):
            policy = policy.entering(parts[:depth])
            if depth < len(self.folders):
                marker = self.read_marker(self.folders[depth], VaultPath(parts[:depth]))
                policy = policy.with_marker(parts[:depth], marker)
        return policy

    def hide(self, depth: int, typed: VaultPath) -> None:
        """Become the walk that found nothing at this depth. The stored spelling would tell that it had."""
        kept = max(depth - 1, 0)
        while len(self.folders) > kept + 1:
            os.close(self.folders.pop())
        self.path = VaultPath(self.path.parts[:kept] + typed.parts[kept:])
        self.found, self.is_hidden = None, True

    def __enter__(self) -> "ResolvedPath":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self.folders:
            os.close(self.folders.pop())


def walk(
    root: Path,
    path: VaultPath,
    markers: MarkerReader = lambda fd, _: read_marker(fd),
    *,
    hides_private: bool = False,
) -> ResolvedPath:
    """The root is opened afresh: a kept descriptor would miss a later mount and block an unmount."""
    resolved = ResolvedPath(path, [os.open(root, os.O_RDONLY | os.O_DIRECTORY)], None, markers)
    try:
        if not path.parts:
            resolved.found = os.fstat(resolved.folders[0])
        for depth in range(len(path.parts) + 1):
            if hides_private and is_private(markers(resolved.folders[-1], resolved.reached)):
                resolved.hide(depth, path)
            if resolved.is_hidden or depth == len(path.parts):
                break
            typed = path.parts[depth]
            name, resolved.found = _look_up(resolved.folders[-1], typed)
            if name != typed:
                resolved.path = VaultPath((*resolved.path.parts[:depth], name, *path.parts[depth + 1 :]))
            if resolved.found is None or not stat.S_ISDIR(resolved.found.st_mode):
                break
            resolved.folders.append(os.open(name, FOLDER_FLAGS, dir_fd=resolved.folders[-1]))
    except BaseException:
        resolved.close()
        raise
    return resolved


def lstat_or_none(folder: int, name: str) -> os.stat_result | None:
    try:
        return os.stat(name, dir_fd=folder, follow_symlinks=False)
    except FileNotFoundError:
        return None


def same_spelling(name: str) -> str:
    """Equal for names that look the same in an answer: macOS stores accents decomposed."""
    return unicodedata.normalize("NFC", escape_name(name))


def _look_up(folder: int, name: str) -> tuple[str, os.stat_result | None]:
    """An entry under its stored name, so that one file has one spelling."""
    found = lstat_or_none(folder, name)
    if found is None:
        if name.isascii():
            return name, None
        key = same_spelling
    elif _may_be_alias(folder, name):
        key = filesystem_key
    else:
        return name, found
    matches = _spelled_like(folder, name, key)
    if found and name not in matches:
        forget_listings()
        matches = _spelled_like(folder, name, key)
    if name in matches:
        return name, found
    if found and len(matches) > 1:  # No disk takes "Maße" for "Masse", though `filesystem_key` does.
        matches = [other for other in matches if other.lower() == name.lower()] or matches
    if len(matches) == 1:
        return matches[0], lstat_or_none(folder, matches[0])
    if matches:
        raise EverkeepError("vault.ambiguous_name", name=name)
    if found:
        raise EverkeepError("vault.alias_name", name=name)
    return name, None


def forget_listings() -> None:
    """Clear the listing cache before a write: a folder's mtime is too coarse to show a recent rename."""
    _listing.cache_clear()


def _spelled_like(folder: int, name: str, key: Callable[[str], str]) -> list[str]:
    """Listings are cached for a second, or a big folder would be listed once for each of its files."""
    found = os.fstat(folder)
    listing = _listing(key, found.st_dev, found.st_ino, found.st_mtime_ns, int(time.monotonic()))
    if not listing:
        names: dict[str, list[str]] = {}
        for other in os.listdir(folder):
            names.setdefault(key(other), []).append(other)
        listing.update(names)
    return listing.get(key(name), [])


@lru_cache(maxsize=8)
def _listing(*_folder_and_moment: object) -> dict[str, list[str]]:
    return {}


def _may_be_alias(folder: int, name: str) -> bool:
    """exFAT and SMB open a file under other letter cases, with trailing dots and by 8.3 names."""
    other_case = name.swapcase()
    return (
        "~" in name
        or ":" in name
        or name.endswith((".", " "))
        or (other_case != name and os.access(other_case, os.F_OK, dir_fd=folder, follow_symlinks=False))
    )


def read_marker(folder: int) -> Marker | None:
    """Only a missing file means that there is no marker; any other trouble locks the folder."""
    try:
        fd = os.open(MARKER, FILE_FLAGS, dir_fd=folder)
        try:
            if not stat.S_ISREG(os.fstat(fd).st_mode):
                return Damage(Message("policy.not_a_file"))
            return parse_marker(os.read(fd, MAX_MARKER_BYTES + 1))
        finally:
            os.close(fd)
    except FileNotFoundError:
        return None
    except OSError as err:
        if err.errno == errno.ELOOP:
            return Damage(Message("policy.not_a_file"))
        # Another user may have written it, to make the folder private.
        is_denied = isinstance(err, PermissionError)
        return Damage(Message("general.verbatim", text=str(err.strerror)), may_be_private=is_denied)
