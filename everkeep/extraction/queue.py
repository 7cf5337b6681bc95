"""Background extraction queue. Its one thread exists only while there is work."""

import logging
import threading
from collections.abc import Callable, Iterator

from everkeep.vault.paths import VaultPath

_LOGGER = logging.getLogger(__name__)


class ExtractionQueue:
    """Files to extract come first. When there are none, `idle_step` runs until it returns False."""

    def __init__(
        self, extract: Callable[[VaultPath], None], idle_step: Callable[[], bool], *, automatic: bool
    ) -> None:
        self._extract = extract
        self._idle_step = idle_step
        self._is_automatic = automatic
        self._is_closed = False
        self._paths: dict[VaultPath, None] = {}
        self._thread: threading.Thread | None = None
        self._has_work = False
        self._lock = threading.Lock()
        self._stepping = threading.Lock()

    def __len__(self) -> int:
        return len(self._paths)

    @property
    def is_background(self) -> bool:
        """False while somebody waits for the work after all."""
        return self._is_automatic

    def add(self, path: VaultPath) -> None:
        with self._lock:
            self._paths[path] = None
        self.wake()

    def wake(self) -> None:
        with self._lock:
            self._has_work = True
            if self._is_automatic and not self._is_closed and self._thread is None:
                self._thread = threading.Thread(target=self._work, name="extraction-queue", daemon=True)
                self._thread.start()

    def drain(self) -> Iterator[None]:
        """Do all the work in the caller's thread, pausing before each piece and at the end."""
        was_automatic, self._is_automatic = self._is_automatic, False
        try:
            yield
            while self._step():
                yield
        finally:
            self._is_automatic = was_automatic
        yield

    def close(self) -> None:
        self._is_closed = True

    def _step(self) -> bool:
        """Do one piece of work. False if there was none."""
        with self._stepping:
            if self._is_closed:
                return False
            with self._lock:
                path = next(iter(self._paths), None)
            if path is None:
                return self._idle_step()
            try:
                self._extract(path)
            finally:
                with self._lock:
                    del self._paths[path]
            return True

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._has_work:
                    self._thread = None
                    return
                self._has_work = False
            try:
                while self._is_automatic and self._step():
                    pass
            except Exception:
                _LOGGER.exception("Reading documents in the background failed")
