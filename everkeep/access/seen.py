"""When each client last called."""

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
        self._marked: dict[str, float] = {}

    def mark(self, client_id: str) -> None:
        """Touches the disk at most once a minute. A full or read-only disk does not stop the request."""
        now = self._clock()
        if abs(now - self._marked.get(client_id, 0)) < RESOLUTION_S:
            return
        self._marked[client_id] = now
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            (self._folder / client_id).touch(mode=0o600)
            os.utime(self._folder / client_id, (now, now))

    def when(self, client_id: str) -> float | None:
        """The main token's id is `rights.MAIN`."""
        try:
            return (self._folder / client_id).stat().st_mtime
        except OSError:
            return None

    def forget(self, client_id: str) -> None:
        with suppress(OSError):
            (self._folder / client_id).unlink()
