"""Runs extraction jobs in worker processes, and caches their results and failures."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from everkeep.documents.dispatch import READERS, reader_versions
from everkeep.extraction.cache import CacheEntry, TextCache
from everkeep.extraction.errors import UnreadableError
from everkeep.extraction.serialization import PACKING_VERSION, Extract, is_in_catalogue, unpack
from everkeep.messages.message import Message
from everkeep.settings import MB, Settings
from everkeep.vault.files import COARSE_TICK_S, OpenFile, StatSignature, may_change_unseen, stat_signature
from everkeep.vault.paths import VaultPath
from everkeep.workers import JobRefusedError, JobTimeoutError, WorkerError, WorkerPool, WorkerUnavailableError

_MEMORY_MB = 1024
# A worker of low priority may get a fraction of the processor.
_LOW_PRIORITY_TIMEOUT_FACTOR = 5
_TRANSIENT_FAILURE_TTL_S = 3600


def has_changed(file: OpenFile) -> bool:
    return stat_signature(os.fstat(file.fd)) != file.stamp


def _cache_key(file: OpenFile, version: str) -> str:
    return f"{','.join(map(str, file.stamp))} {version}"


class ExtractionRunner:
    def __init__(
        self, folder: Path, settings: Settings, clock: Callable[[], float], *, low_priority: bool
    ) -> None:
        self.cache = TextCache(folder, settings.cache_max_mb * MB, clock)
        self._background = WorkerPool(memory_mb=_MEMORY_MB, background=True)
        self._interactive = WorkerPool(size=2, memory_mb=_MEMORY_MB)
        self._settings = settings
        self._clock = clock
        self._is_low_priority = low_priority
        self._running: dict[tuple[VaultPath, StatSignature], Future[Extract]] = {}
        self._lock = threading.Lock()

    @cached_property
    def version(self) -> str:
        return self.version_of(READERS)

    def version_of(self, readers: Iterable[str]) -> str:
        settings = self._settings
        limits = f"{settings.max_doc_bytes},{settings.max_text_bytes},{float(settings.extract_timeout_s)}"
        return " ".join([f"packing-{PACKING_VERSION} limits-{limits}", *sorted(reader_versions(readers))])

    @property
    def running(self) -> list[Future[Extract]]:
        with self._lock:
            return list(self._running.values())

    def timeout(self, *, background: bool = False) -> float:
        if background or self._is_low_priority:
            return self._settings.extract_timeout_s * _LOW_PRIORITY_TIMEOUT_FACTOR
        return self._settings.extract_timeout_s

    def cached(self, file: OpenFile) -> Extract | None:
        """What the cache has of the file as it is now. A remembered failure is raised."""
        entry = self.cache.get(file.path, _cache_key(file, self.version))
        if entry is None:
            return None
        if entry.failure:
            raise UnreadableError(file.display_path, entry.failure)
        extract = unpack(entry.packed)
        return extract if all(map(is_in_catalogue, extract.text.omissions)) else None

    def get(self, file: OpenFile, *, background: bool = False) -> Extract:
        """The cached text; or else read it in a worker, and remember the outcome."""
        if extract := self.cached(file):
            return extract
        try:
            packed = self.run(
                "extract", file, file.path.name, self._settings.max_text_bytes, background=background
            )
        except UnreadableError as err:
            if has_changed(file):
                raise UnreadableError(file.display_path, Message("extraction.still_being_written")) from err
            # There is no telling which readers were tried, so a change to any is worth another attempt.
            key = _cache_key(file, self.version)
            self.cache.put(file.path, key, CacheEntry(failure=err.reason), ttl_s=self._failure_ttl(file, err))
            raise
        extract = unpack(packed)
        key = _cache_key(file, self.version_of(extract.text.readers))
        self.cache.put(file.path, key, CacheEntry(packed), digest=extract.digest)
        return extract

    def start(self, file: OpenFile) -> Future[Extract]:
        """Extract in a thread, which carries on when the caller stops waiting. Callers share one job."""
        with self._lock:
            if (future := self._running.get((file.path, file.stamp))) is None:
                own = replace(file, fd=os.dup(file.fd))
                future = self._running[file.path, file.stamp] = Future()
                threading.Thread(target=self._fulfil, args=(own, future), name="extract", daemon=True).start()
            return future

    def run(
        self, job: str, file: OpenFile, *arguments: object, background: bool = False, timeout: float = 0
    ) -> Any:
        """Run a job of `worker.py` on a file, within the limits."""
        size, limit = file.stat.st_size, self._settings.max_doc_bytes
        if size > limit:
            reason = Message("extraction.too_large", size=size, limit=limit)
            raise UnreadableError(file.display_path, reason)
        pool = self._background if background else self._interactive
        timeout = timeout or self.timeout(background=background)
        try:
            return pool.run(f"everkeep.extraction.worker:{job}", *arguments, fds=[file.fd], timeout=timeout)
        except WorkerUnavailableError:
            raise
        except JobRefusedError as err:
            raise UnreadableError(file.display_path, err.message) from err
        except JobTimeoutError as err:
            reason = Message("extraction.timeout", reason=err.message)
            raise UnreadableError(file.display_path, reason) from err
        except WorkerError as err:
            reason = Message("extraction.worker_failed", reason=err.message)
            raise UnreadableError(file.display_path, reason) from err

    def close(self) -> None:
        self._interactive.close()
        self._background.close()
        self.cache.close()

    def _fulfil(self, file: OpenFile, future: Future[Extract]) -> None:
        try:
            try:
                extract = self.get(file)
            finally:
                os.close(file.fd)
                with self._lock:
                    del self._running[file.path, file.stamp]
        except Exception as err:  # noqa: BLE001 - it is raised again in whoever waits
            future.set_exception(err)
        else:
            future.set_result(extract)

    def _failure_ttl(self, file: OpenFile, failure: UnreadableError) -> float | None:
        """How long to believe a failure. A timeout or a crash may have been the machine's fault."""
        if may_change_unseen(file.stat, self._clock()):
            return COARSE_TICK_S
        return None if isinstance(failure.__cause__, JobRefusedError | None) else _TRANSIENT_FAILURE_TTL_S
