"""A trace of the history outside its database: that there is one, and how high its change numbers go."""

from contextlib import suppress
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.state.json_file import JsonFile

_BLOCK = 100


class HighWaterMark:
    """Numbers are reserved ahead, a block at a time, so the mark is durable without a write per change."""

    def __init__(self, folder: Path) -> None:
        self._file = JsonFile(
            folder / "numbers.json", lambda stored: int(stored.get("reserved", 0)), fallback={}
        )

    def get(self) -> int:
        """No change has had a higher number. 0 if no history is known."""
        return self._file.read()

    def keep_above(self, latest: int) -> None:
        """On a full disk the mark stays, and the change is still recorded."""
        with suppress(EverkeepError):
            if self.get() < latest + _BLOCK // 2:
                with self._file.editing() as stored:
                    stored["reserved"] = (latest // _BLOCK + 2) * _BLOCK
