"""Versioned JSON state files."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.state.files import StateError, write_private
from everkeep.state.locks import locked

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], None]
"""Changes a stored object, in place, from one format version to the next."""


class UnreadableRecordError(EverkeepError):
    def __init__(self, path: Path, _reason: object) -> None:
        super().__init__("state.clients_damaged", path=str(path))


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
