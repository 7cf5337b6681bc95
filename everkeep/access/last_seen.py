"""Last-seen times of clients."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

RESOLUTION_S = 60


class LastSeen:
    """Kept as the time of an empty file per client, so it needs no lock, no data block and no sync."""

    def __init__(self, folder: Path, clock: Callable[[], float]) -> None:
        self._folder = folder
        self._clock = clock
        self._seen: dict[str, float] = {}
        self._saved: dict[str, float] = {}

    def mark(self, client_id: str, *, is_poll: bool = False) -> None:
        """Touches the disk at most once a minute, and for polls, which go on for ever, once at all.

        A full or read-only disk does not stop the request.
        """
        now = self._seen[client_id] = self._clock()
        saved = self._saved.get(client_id)
        if saved is not None and (is_poll or abs(now - saved) < RESOLUTION_S):
            return
        self._saved[client_id] = now
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / client_id).touch(mode=0o600)
            os.utime(self._folder / client_id, (now, now))

    def when(self, client_id: str) -> float | None:
        """The main token's id is `rights.MAIN`."""
        seen = self._seen.get(client_id)
        with suppress(OSError):
            return max((self._folder / client_id).stat().st_mtime, seen or 0)
        return seen

    def forget(self, client_id: str) -> None:
        with suppress(OSError):
            (self._folder / client_id).unlink()
