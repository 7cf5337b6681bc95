"""Keeps the journal current and within its limits."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from everkeep.errors import EverkeepError
from everkeep.history.external_edits import ExternalEditScanner
from everkeep.journal.retention import expire, oldest_time, shrink, used_bytes
from everkeep.settings import MB, Settings
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.watcher import SlowVaultError, Watcher

_LOGGER = logging.getLogger(__name__)

_GATHER_S = 0.5
_REST_S = 60
"""A file that never stops changing, such as a log, gets one version in this time."""
_GRACE_S = 10
"""Editors and sync jobs delete a file and then make it again, or bring a move's second half later."""
_SWEEP_S = 300
_EXPIRY_S = 3600
_TIMEOUT_S = 30


class HistoryMaintainer:
    """Every process catches up when asked. Only the leading one also runs `keep`."""

    def __init__(self, vault: Vault, settings: Settings, watcher: Watcher) -> None:
        self._vault = vault
        self._settings = settings
        self._watcher = watcher
        self._changes = watcher.subscribe()
        self._outside = ExternalEditScanner(vault, settings.history_max_mb * MB)
        self._due: set[VaultPath] = set()
        self._resting: dict[VaultPath, float] = {}
        self._missing: dict[VaultPath, float] = {}
        """Files that are not in their place, and from when that counts as a deletion."""
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._size_after_expiry = 0
        self._has_written = threading.Event()
        self.baseline_taken = threading.Event()
        vault.subscribe(lambda _: self._has_written.set())

    @property
    def has_baseline(self) -> bool:
        return self._outside.has_baseline

    def catch_up(self, *, trash_too: bool = False, patience: float = _TIMEOUT_S) -> None:
        """Record all that other programs have done until now."""
        with self._turn(patience):
            self._due |= self._changes.take()
            self._scan(set(self._due))
            if self._missing:  # One of them may have moved during that look.
                self._due |= self._changes.take()
                self._scan(set(self._due))
                self._record_deleted(set(self._missing))
            if trash_too:
                self._outside.record_emptied_trash()

    def run(self) -> None:
        """Runs until `close`, and sleeps while nothing happens."""
        expired_at = -float(_EXPIRY_S)
        while not self._closed.is_set():
            self._changes.changed.clear()
            try:
                self._scan_debounced()
                if self._is_over_size() or time.monotonic() - expired_at >= _EXPIRY_S:
                    self.expire()
                    expired_at = time.monotonic()
            except EverkeepError as err:
                _LOGGER.warning("The history is not up to date: %s", err)
                self._closed.wait(_REST_S)
            pause = _SWEEP_S if self._watcher.unwatched else _EXPIRY_S
            self._changes.changed.wait(_GRACE_S if self._missing else _REST_S if self._due else pause)
            self._closed.wait(_GATHER_S)

    def expire(self) -> None:
        with self._vault.write_lock(), self._vault.journal.reading() as reading:
            with self._vault.journal.writing() as db:
                some_went = expire(db, self._oldest_kept(), self._settings.history_max_mb * MB)
            if some_went:
                shrink(reading)
            self._size_after_expiry = used_bytes(reading)

    def close(self) -> None:
        """Where only commands write and no server ever leads, this is what keeps the limits."""
        self._closed.set()
        self._changes.changed.set()
        with self._turn(_TIMEOUT_S), suppress(EverkeepError):
            if self._has_written.is_set() and (self._is_over_size() or self._is_overdue()):
                self.expire()

    def _scan_debounced(self) -> None:
        with self._turn(_TIMEOUT_S):
            now = time.monotonic()
            self._resting = {path: until for path, until in self._resting.items() if until > now}
            self._due |= self._changes.take()
            places = self._due - self._resting.keys()
            self._resting |= dict.fromkeys(self._scan(places), now + _REST_S)
            self._record_deleted({path for path, due in self._missing.items() if due <= now})

    def _record_deleted(self, paths: set[VaultPath]) -> None:
        if not self._closed.is_set():  # A look that was cut short has not found where they went.
            self._outside.record_deleted(paths)
        self._missing = {path: due for path, due in self._missing.items() if path not in paths}

    def _scan(self, places: set[VaultPath]) -> set[VaultPath]:
        """Gives the files that were found edited."""
        self._vault.recover()
        if not (self._outside.has_baseline or self._closed.is_set()):
            places = {ROOT}
        edited, missing = set(), set(self._missing)
        for batch in self._outside.record(places, missing):
            edited |= batch
            if self._closed.is_set():
                return edited
        self._missing = dict.fromkeys(missing, time.monotonic() + _GRACE_S) | self._missing
        if ROOT in places and not self._outside.has_baseline:
            self._outside.finish_baseline()
            self.baseline_taken.set()
        self._due = set() if ROOT in places else self._due - places
        return edited

    def _is_over_size(self) -> bool:
        """Checkpoints can hold it over the limit, and then only further growth is worth another try."""
        with self._vault.journal.reading() as db:
            return used_bytes(db) > max(self._settings.history_max_mb * MB, self._size_after_expiry * 1.05)

    def _is_overdue(self) -> bool:
        """By a day, so that not every command has something to expire."""
        with self._vault.journal.reading() as db:
            oldest = oldest_time(db)
        return oldest is not None and oldest < (self._oldest_kept() - timedelta(1)).timestamp()

    def _oldest_kept(self) -> datetime:
        return self._vault.clock() - timedelta(min(self._settings.history_days, 36500))

    @contextmanager
    def _turn(self, patience: float) -> Iterator[None]:
        if not self._lock.acquire(timeout=patience):
            raise SlowVaultError
        try:
            yield
        finally:
            self._lock.release()
