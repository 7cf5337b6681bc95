"""Private files and databases in the state folder, which several processes share."""

import fcntl
import hashlib
import json
import os
import secrets
import stat
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], None]
"""Changes a stored object, in place, from one format version to the next."""


class StateError(EverkeepError):
    def __init__(self, path: Path, reason: object) -> None:
        reason = reason if isinstance(reason, Message) else str(reason)
        super().__init__("state.unusable", path=str(path), reason=reason)


class UnreadableRecordError(EverkeepError):
    def __init__(self, path: Path, _reason: object) -> None:
        super().__init__("state.clients_damaged", path=str(path))


class BusyError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("state.busy")


def vault_state(state_dir: Path, vault: Path) -> Path:
    """The folder for what is kept per vault and must be backed up: history, clients, feeds."""
    return private_folder(state_folder(state_dir) / "vaults" / vault_key(vault))


def vault_cache(state_dir: Path, vault: Path) -> Path:
    """The folder for what is kept per vault and can be rebuilt: the index and document text."""
    return private_folder(state_folder(state_dir) / "cache" / vault_key(vault))


def vault_key(vault: Path) -> str:
    return hashlib.sha256(os.fsencode(vault.resolve())).hexdigest()[:16]


def state_folder(path: Path) -> Path:
    """The state folder, with mode 0700 even if someone else made it.

    One that serves other programs too, such as /tmp or /srv, keeps its mode. What we put in it is private.
    """
    private_folder(path)
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & 0o077 and not mode & stat.S_ISVTX:
            folders = {entry.name for entry in path.iterdir() if entry.is_dir()}
            if folders <= {"vaults", "cache", "lost+found"}:
                path.chmod(0o700)
    return path


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as err:
        raise StateError.of(Message("state.unusable_folder", path=str(path), reason=err.strerror)) from err
    return path


def write_private(path: Path, content: bytes) -> None:
    """Replace a state file atomically and durably, with mode 0600."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
        folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as err:
        with suppress(OSError):
            temporary.unlink()
        raise StateError(path, err.strerror) from err


@contextmanager
def locked(path: Path, *, timeout: float = 30, create: bool = True, shared: bool = False) -> Iterator[None]:
    """Keep other threads and processes out. The kernel releases the lock when its holder dies.

    A lock file is created as needed. Without `create`, the lock is on an existing file or folder.
    A `shared` lock keeps out only those that are not.

    Raises:
        BusyError: the lock was not free within `timeout` seconds.
    """
    try:
        fd = os.open(path, os.O_RDWR | os.O_CREAT if create else os.O_RDONLY, 0o600)
    except OSError as err:
        raise StateError(path, err.strerror) from err
    try:
        deadline = time.monotonic() + timeout
        while not _try_lock(fd, fcntl.LOCK_SH if shared else fcntl.LOCK_EX):
            if time.monotonic() >= deadline:
                raise BusyError
            time.sleep(0.001)
        yield
    finally:
        os.close(fd)


def _try_lock(fd: int, kind: int) -> bool:
    try:
        fcntl.flock(fd, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class JsonFile(Generic[T]):
    """A small, versioned JSON object on disk. Another process's change holds for the next read.

    A file without a version field is version 1, and each of `migrations` adds a version. An older file is
    migrated as it is read, and saved so with its next change. One that is newer, or that `parse` cannot
    take, raises `error` and is left as it is.
    """

    @overload
    def __init__(self: "JsonFile[dict[str, Any]]", path: Path) -> None: ...
    @overload
    def __init__(
        self,
        path: Path,
        parse: Callable[[dict[str, Any]], T],
        error: Callable[..., EverkeepError] = ...,
        migrations: Sequence[Migration] = ...,
    ) -> None: ...
    def __init__(
        self,
        path: Path,
        parse: Callable[..., Any] = dict,
        error: Callable[..., EverkeepError] = StateError,
        migrations: Sequence[Migration] = (),
    ) -> None:
        self.path = path
        self._parse: Callable[[dict[str, Any]], T] = parse
        self._error = error
        self._migrations = migrations
        self._version = len(migrations) + 1
        self._cached: tuple[bytes, T] | None = None

    def read(self) -> T:
        """Cheap enough for every request. The value is shared between callers, who must not change it."""
        # The bytes are compared, because two quick replacements can leave size, times and inode the same.
        content, cached = self._content(), self._cached
        if cached is None or cached[0] != content:
            cached = self._cached = (content, self._parsed(content))
        return cached[1]

    def read_copy(self) -> T:
        return self._parsed(self._content())

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """Change the raw object under a lock. It is saved only if it differs and nothing was raised."""
        with locked(self.path.with_suffix(".lock")):
            content = self._content()
            self._parsed(content)  # A damaged or newer file must not be overwritten.
            values = {"version": self._version, **self._migrated(content)}
            before = json.dumps(values, indent=1)
            yield values
            if (after := json.dumps(values, indent=1)) != before:
                write_private(self.path, after.encode())

    def _content(self) -> bytes:
        try:
            with open(self.path, "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            return b"{}"
        except OSError as err:
            raise StateError(self.path, err.strerror) from err

    def _parsed(self, content: bytes) -> T:
        try:
            return self._parse(self._migrated(content))
        except (AttributeError, KeyError, TypeError, ValueError) as err:
            raise self._error(self.path, err) from err

    def _migrated(self, content: bytes) -> dict[str, Any]:
        values = json.loads(content)
        if not isinstance(values, dict):
            raise self._error(self.path, Message("state.no_object"))
        if (version := values.get("version", 1)) not in range(1, self._version + 1):
            raise self._error(self.path, Message("state.newer_version"))
        for migrate in self._migrations[version - 1 :]:
            migrate(values)
            values["version"] = self._version
        return values
