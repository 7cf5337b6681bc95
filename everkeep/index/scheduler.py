"""Working off the backlog: at once for a search that waits, otherwise in the background."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from everkeep.errors import EverkeepError
from everkeep.index.indexer import Indexer
from everkeep.index.stale_paths import Marks, StalePaths
from everkeep.messages.message import Message
from everkeep.vault.paths import VaultPath
from everkeep.workers import JobCrashedError, JobMemoryError, WorkerPool

_LOGGER = logging.getLogger(__name__)

_MEMORY_BYTES = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
WORKERS = 2 if (os.cpu_count() or 1) > 1 and _MEMORY_BYTES > 1.5 * 2**30 else 1
"""Only one can write at a time, so a third would mostly wait."""

_BATCH_FILES = 2000
_FEW_FILES = 20
_WORTH_WAITING_FILES = 1000
_WORTH_SHARING_FILES = 500
_QUIET_S = 2
_LONGEST_DELAY_S = 60


class IndexScheduler:
    def __init__(
        self,
        backlog: StalePaths,
        indexer: Indexer,
        *,
        refresh: Callable[[], None],
        news: threading.Event,
        job: Sequence[object],
        after_batch: Callable[[], None],
    ) -> None:
        """`job` holds the first arguments of `indexer.work`."""
        self._backlog = backlog
        self._indexer = indexer
        self._refresh = refresh
        self._news = news
        self._job = job
        self._after_batch = after_batch
        self._pool = WorkerPool(size=WORKERS, background=True, idle_s=5)
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._starting = threading.Lock()
        self._in_place = threading.Lock()
        self._hurry = threading.Event()
        self._is_closed = False

    def start(self) -> None:
        with self._starting:
            if self._thread.ident is None:
                self._hurry.set()
                self._thread.start()

    def catch_up(self, folder: VaultPath, seconds: float) -> None:
        """Index what has changed in a folder. During a long build, only the latest changes."""
        deadline = time.monotonic() + seconds
        marks = self._backlog.within(folder)
        if len(marks) > _WORTH_WAITING_FILES:
            self._index_in_place(dict(islice(reversed(marks.items()), _FEW_FILES)), deadline)
            self.start()
        elif not self._index_in_place(marks, deadline):
            self.start()
            self._wake()
            self._backlog.wait_until_settled(folder, deadline - time.monotonic())

    def wake_if_behind(self, changed: int) -> None:
        """A query has had to read this many files itself. If that is more than a few, spare the next one."""
        if changed > _FEW_FILES:
            self._wake()

    def catch_up_few(self) -> None:
        """Spare a worker's start if there is next to nothing to do."""
        if len(self._backlog) <= _FEW_FILES:
            self._index_in_place(self._backlog.latest(_FEW_FILES), time.monotonic() + 1)

    def drain(self, pool: WorkerPool, report: Callable[[], None] = lambda: None) -> None:
        """Run workers until the backlog is empty, or holds only files that changed as they were read."""
        is_over = threading.Event()
        second = threading.Thread(target=self._work_from_the_back, args=(pool, is_over), daemon=True)
        if WORKERS > 1:
            second.start()
        try:
            self._work_from_the_front(pool, report)
        finally:
            is_over.set()

    def close(self) -> None:
        self._is_closed = True
        self._wake()
        self._pool.close()
        if self._thread.is_alive():
            self._thread.join(5)

    def _wake(self) -> None:
        self._hurry.set()
        self._news.set()

    def _work_from_the_back(self, pool: WorkerPool, is_over: threading.Event) -> None:
        """Help with a long backlog. Whatever goes wrong here, the first worker meets in its turn."""
        with suppress(EverkeepError):
            while not is_over.is_set() and (share := len(self._backlog) // 2) > _WORTH_SHARING_FILES:
                if not self._index_in_worker(pool, self._backlog.earliest(min(share, _BATCH_FILES))):
                    return

    def _work_from_the_front(self, pool: WorkerPool, report: Callable[[], None]) -> None:
        most, stalls = _BATCH_FILES, 0
        while stalls < 3 and not self._is_closed and (marks := self._backlog.latest(most)):
            before = len(self._backlog)
            try:
                self._index_in_worker(pool, marks)
            except (JobCrashedError, JobMemoryError) as err:
                # Halve the batch until the file that breaks the worker stands alone.
                if most := len(marks) // 2:
                    continue
                self._index_in_worker(pool, {})  # Raises if the worker fails on no file at all.
                self._indexer.give_up(next(iter(marks)), Message("index.worker_failed", reason=err.message))
                self._backlog.mark_indexed(marks)
                most = _BATCH_FILES
            stalls = stalls + 1 if len(self._backlog) >= before else 0
            self._after_batch()
            report()

    def _index_in_place(self, marks: Marks, deadline: float) -> bool:
        """Whether all of them are done. This spares a worker's start for the usual few notes."""
        left = dict(marks)
        if not left or not self._in_place.acquire(timeout=max(0, deadline - time.monotonic())):
            return not left
        try:
            while left and time.monotonic() < deadline:
                if not (done := self._indexer.index_small(left, deadline)):
                    break
                self._backlog.mark_indexed({key: left.pop(key) for key in done})
        except EverkeepError as err:
            _LOGGER.debug("Indexing is left to the worker: %s", err)
        except Exception:
            _LOGGER.exception("Indexing is left to the worker")
        finally:
            self._in_place.release()
        return not left

    def _index_in_worker(self, pool: WorkerPool, marks: Marks) -> bool:
        """Whether any of them is done."""
        paths = [os.fsdecode(key) for key in marks]
        done = pool.run("everkeep.index.indexer:index_batch_job", *self._job, paths, timeout=None)
        self._backlog.mark_indexed({key: marks[key] for key in map(os.fsencode, done)})
        return bool(done)

    def _run(self) -> None:
        pause = 1
        while not self._is_closed and self._news.wait():
            self._let_changes_gather()
            try:
                if not self._is_closed:
                    self._refresh()
                    self.drain(self._pool)
                if self._backlog:
                    self._news.set()
                pause = 1
            except Exception as err:
                if not self._is_closed:
                    _LOGGER.warning("Indexing failed: %s", err, exc_info=not isinstance(err, EverkeepError))
                    self._hurry.wait(pause := min(pause * 4, 3600))
                self._news.set()

    def _let_changes_gather(self) -> None:
        """Wait for a quiet moment, so that a burst of saves costs one commit."""
        latest = time.monotonic() + _LONGEST_DELAY_S
        while self._news.is_set() and not self._hurry.is_set() and time.monotonic() < latest:
            self._news.clear()
            self._hurry.wait(_QUIET_S)
        self._hurry.clear()
        if not self._is_closed:
            self._news.clear()
