"""A trace of the history outside its database: that there is one, and how high its change numbers go."""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from everkeep.errors import EverkeepError
from everkeep.state.json_file import JsonFile

_BLOCK = 100


class _Mark(NamedTuple):
    reserved: int
    at_close: int
    """The latest change when a process last closed the history."""

    @classmethod
    def parse(cls, stored: dict[str, Any]) -> Self:
        return cls(*(int(stored.get(name, 0)) for name in cls._fields))


class HighWaterMark:
    """Numbers are reserved ahead, a block at a time, so the mark is durable without a write per change.

    On a full disk the mark stays, and changes are still recorded.
    """

    def __init__(self, folder: Path) -> None:
        self._file = JsonFile(folder / "numbers.json", _Mark.parse, fallback={})
        self._reserved = 0

    def get(self) -> int:
        """No change has had a higher number. 0 if no history is known."""
        return self._file.read().reserved

    def reached(self) -> int:
        """Some change has had this number, so a history that ends below it is an older copy."""
        mark = self._file.read()
        return max(mark.at_close, mark.reserved - 2 * _BLOCK)

    def keep_above(self, latest: int) -> None:
        if self._reserved < (needed := latest + _BLOCK // 2):
            with suppress(EverkeepError):
                if self.get() < needed:
                    self._raise("reserved", (latest // _BLOCK + 2) * _BLOCK)
                self._reserved = self.get()

    def close(self, latest: int) -> None:
        self._reserved = 0
        with suppress(EverkeepError):
            if self._file.read().at_close < latest:
                self._raise("at_close", latest)

    def _raise(self, name: str, number: int) -> None:
        with self._file.editing() as stored:
            stored[name] = max(stored.get(name, 0), number)
