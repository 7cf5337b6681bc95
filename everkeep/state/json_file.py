"""Versioned JSON state files."""

import json
import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar, overload

from everkeep.messages.message import Message
from everkeep.state.files import StateError, write_private
from everkeep.state.locks import locked

_LOGGER = logging.getLogger(__name__)

T = TypeVar("T")
Migration = Callable[[dict[str, Any]], None]
"""Changes a stored object, in place, from one format version to the next."""

_START_AFRESH = Message("state.start_afresh")


class DamagedFileError(StateError):
    """A state file is empty, or holds something that no release wrote."""


class JsonFile(Generic[T]):
    """A small, versioned JSON object on disk. Another process's change holds for the next read.

    A file without a version field is version 1, and each of `migrations` adds a version. An older file is
    migrated as it is read, and saved so with its next change. A newer one is refused, and left as it is.

    So is one that `parse` cannot take, and the error then offers the `way_out`. Only a file that can be
    remade has a `fallback`: it is read instead, and replaces the damage with the next edit.
    """

    @overload
    def __init__(
        self: "JsonFile[dict[str, Any]]",
        path: Path,
        *,
        way_out: Message = ...,
        fallback: Mapping[str, Any] | None = ...,
    ) -> None: ...
    @overload
    def __init__(
        self,
        path: Path,
        parse: Callable[[dict[str, Any]], T],
        *,
        way_out: Message = ...,
        fallback: Mapping[str, Any] | None = ...,
        migrations: Sequence[Migration] = ...,
    ) -> None: ...
    def __init__(
        self,
        path: Path,
        parse: Callable[..., Any] = dict,
        *,
        way_out: Message = _START_AFRESH,
        fallback: Mapping[str, Any] | None = None,
        migrations: Sequence[Migration] = (),
    ) -> None:
        self.path = path
        self._parse: Callable[[dict[str, Any]], T] = parse
        self._way_out = way_out
        self._fallback = None if fallback is None else json.dumps(fallback).encode()
        self._migrations = migrations
        self._version = len(migrations) + 1
        self._cached: tuple[bytes, T] | None = None

    def read(self) -> T:
        """Cheap enough for every request. The value is shared between callers, who must not change it."""
        # The bytes are compared, because two quick replacements can leave size, times and inode the same.
        content, cached = self._content(), self._cached
        if cached is None or cached[0] != content:
            cached = self._cached = (content, self._load_or_fall_back(content)[1])
        return cached[1]

    def read_copy(self) -> T:
        return self._load_or_fall_back(self._content())[1]

    @contextmanager
    def editing(self) -> Iterator[dict[str, Any]]:
        """Change the raw object under a lock. It is saved only if it differs and nothing was raised."""
        with locked(self.path.with_suffix(".lock")):
            values = {"version": self._version, **self._load_or_fall_back(self._content())[0]}
            before, is_damaged = json.dumps(values, indent=1), self.is_damaged()
            yield values
            if (after := json.dumps(values, indent=1)) != before or is_damaged:
                write_private(self.path, after.encode())
            if is_damaged:
                _LOGGER.warning("%s was empty or damaged, and has been made anew", self.path)

    def is_damaged(self) -> bool:
        try:
            self._load(self._content())
        except DamagedFileError:
            return True
        return False

    def _content(self) -> bytes:
        try:
            with open(self.path, "rb", buffering=0) as file:
                return file.readall()
        except FileNotFoundError:
            return b"{}"
        except OSError as err:
            raise StateError(self.path, err.strerror) from err

    def _load_or_fall_back(self, content: bytes) -> tuple[dict[str, Any], T]:
        if self._fallback is None:
            return self._load(content)
        with suppress(DamagedFileError):
            return self._load(content)
        return self._load(self._fallback)

    def _load(self, content: bytes) -> tuple[dict[str, Any], T]:
        """The raw object in today's format, and what `parse` makes of it."""
        try:
            values = json.loads(content)
            if (version := values.get("version", 1)) > self._version:
                raise StateError.of(Message("state.newer", path=str(self.path), way_out=self._way_out))
            for migrate in self._migrations[version - 1 :]:
                migrate(values)
                values["version"] = self._version
            return values, self._parse(values)
        except (AttributeError, KeyError, TypeError, ValueError) as err:
            message = Message("state.damaged", path=str(self.path), way_out=self._way_out)
            raise DamagedFileError.of(message) from err
