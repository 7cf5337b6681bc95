"""State files that carry a version, and are cheap enough to consult on every request."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

from everkeep.errors import EverkeepError
from everkeep.storage import JsonFile, StateError

VERSION = 1
T = TypeVar("T")


class UnreadableRecordError(EverkeepError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, or was written by a newer Everkeep. Nothing was changed. Update Everkeep, "
            "restore the file from a backup, or delete it and connect the clients again."
        )


class RecordFile(Generic[T]):
    """A JSON file, seen through `parse`. Another process's change holds for the next read."""

    def __init__(self, path: Path, parse: Callable[[dict[str, Any]], T]) -> None:
        self._file = JsonFile(path)
        self._parse = parse
        self._known: tuple[bytes, T] | None = None

    def read(self) -> T:
        # The bytes are compared, because two quick replacements can leave size, times and inode the same.
        try:
            with open(self._file.path, "rb", buffering=0) as file:
                content = file.readall()
        except FileNotFoundError:
            content = b"{}"
        except OSError as err:
            raise StateError(self._file.path, err.strerror) from err
        known = self._known
        if known is None or known[0] != content:
            known = self._known = (content, self._checked(content))
        return known[1]

    @contextmanager
    def editing(self) -> Iterator[tuple[T, dict[str, Any]]]:
        """What `read` gives, and the raw object to change, both under the file's lock."""
        self.read()
        with self._file.editing() as values:
            values["version"] = VERSION
            yield self.read(), values

    def _checked(self, content: bytes) -> T:
        try:
            values = json.loads(content)
            if values.get("version", VERSION) == VERSION:
                return self._parse(values)
        except (AttributeError, KeyError, TypeError, ValueError) as err:
            raise UnreadableRecordError(self._file.path) from err
        raise UnreadableRecordError(self._file.path)
