"""History maintenance: background scans for external edits, and expiry."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from everkeep.errors import EverkeepError
from everkeep.history.external_edits import ExternalEditScanner
from everkeep.journal.retention import expire, is_over_size, shrink
from everkeep.journal.usage import oldest_time
from everkeep.settings import MB, Settings
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.watcher import SlowVaultError, Watcher

_LOGGER = logging.getLogger(__name__)

_DEBOUNCE_S = 0.5
_COOLDOWN_S = 60
"""A file that never stops changing, such as a log, gets one version in this time."""
_GRACE_S = 10
"""Editors and sync jobs delete a file and then make it again, or bring a move's second half later."""
_SWEEP_S = 300
_EXPIRY_S = 3600
_TIMEOUT_S = 30


class HistoryMaintainer:
    """Every process catches up when asked. Only the leading one also calls `run`."""

    def __init__(self, vault: Vault, settings: Settings, watcher: Watcher) -> None:
        self._vault = vault
        self._settings = settings
        self._watcher = watcher
        self._changes = watcher.subscribe()
        self._scanner = ExternalEditScanner(vault, settings.history_max_mb * MB)
        self._due: set[VaultPath] = set()
        self._cooling_down: dict[VaultPath, float] = {}
        self._missing: dict[VaultPath, float] = {}
        """Files that are not in their place, and from when that counts as a deletion."""
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._has_written = threading.Event()
        self.baseline_taken = threading.Event()
        vault.subscribe(lambda _: self._has_written.set())

    @property
    def has_baseline(self) -> bool:
        return self._scanner.has_baseline

    def catch_up(self, *, trash_too: bool = False, timeout_s: float = _TIMEOUT_S) -> None:
        """Record all that other programs have done until now."""
        with self._locked(timeout_s):
            self._due |= self._changes.take()
            self._scan(set(self._due))
            if self._missing:  # One of them may have moved during that scan.
                self._due |= self._changes.take()
                self._scan(set(self._due))
                self._record_deleted(set(self._missing))
            if trash_too:
                self._scanner.record_emptied_trash()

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
                self._closed.wait(_COOLDOWN_S)
            self._changes.changed.wait(self._idle_timeout_s())
            self._closed.wait(_DEBOUNCE_S)

    def expire(self) -> None:
        with self._vault.write_lock(), self._vault.journal.reading() as reading:
            with self._vault.journal.writing() as db:
                some_went = expire(db, self._oldest_kept(), self._settings.history_max_mb * MB)
            if some_went:
                shrink(reading)

    def close(self) -> None:
        """Where only commands write and no server ever leads, this is what keeps the limits."""
        self._closed.set()
        self._changes.changed.set()
        with self._locked(_TIMEOUT_S), suppress(EverkeepError):
            if self._has_written.is_set() and (self._is_over_size() or self._is_overdue()):
                self.expire()

    def _idle_timeout_s(self) -> float:
        if self._missing:
            return _GRACE_S
        if self._due:
            return _COOLDOWN_S
        return _SWEEP_S if self._watcher.unwatched else _EXPIRY_S

    def _scan_debounced(self) -> None:
        with self._locked(_TIMEOUT_S):
            now = time.monotonic()
            self._cooling_down = {path: until for path, until in self._cooling_down.items() if until > now}
            self._due |= self._changes.take()
            subtrees = self._due - self._cooling_down.keys()
            self._cooling_down |= dict.fromkeys(self._scan(subtrees), now + _COOLDOWN_S)
            self._record_deleted({path for path, due in self._missing.items() if due <= now})

    def _record_deleted(self, paths: set[VaultPath]) -> None:
        if not self._closed.is_set():  # A scan that was cut short has not found where they went.
            self._scanner.record_deleted(paths)
        self._missing = {path: due for path, due in self._missing.items() if path not in paths}

    def _scan(self, subtrees: set[VaultPath]) -> set[VaultPath]:
        """Gives the files that were found edited."""
        self._vault.recover()
        if not (self._scanner.has_baseline or self._closed.is_set()):
            subtrees = {ROOT}
        edited, missing = set(), set(self._missing)
        for batch in self._scanner.record(subtrees, missing):
            edited |= batch
            if self._closed.is_set():
                return edited
        self._missing = dict.fromkeys(missing, time.monotonic() + _GRACE_S) | self._missing
        if ROOT in subtrees and not self._scanner.has_baseline:
            self._scanner.finish_baseline()
            self.baseline_taken.set()
        self._due = set() if ROOT in subtrees else self._due - subtrees
        return edited

    def _is_over_size(self) -> bool:
        with self._vault.journal.reading() as db:
            return is_over_size(db, self._vault.journal.max_bytes)

    def _is_overdue(self) -> bool:
        """By a day, so that not every command has something to expire."""
        with self._vault.journal.reading() as db:
            oldest = oldest_time(db)
        return oldest is not None and oldest < (self._oldest_kept() - timedelta(1)).timestamp()

    def _oldest_kept(self) -> datetime:
        return self._vault.timekeeper.cutoff(timedelta(min(self._settings.history_days, 36500)))

    @contextmanager
    def _locked(self, timeout_s: float) -> Iterator[None]:
        if not self._lock.acquire(timeout=timeout_s):
            raise SlowVaultError
        try:
            yield
        finally:
            self._lock.release()
