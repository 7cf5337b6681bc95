"""The inotify watcher: which files may have changed, whoever changed them."""

import errno
import logging
import os
import select
import stat
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inotify_simple import Event, INotify, flags

from everkeep.errors import EverkeepError
from everkeep.policy.names import MARKER, TEMP_PREFIX, filesystem_key, is_skipped_folder
from everkeep.vault.errors import DiskError, UnavailableError
from everkeep.vault.mounts import MOUNT_TABLE, MountTable
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.stamps import Stamps, stamp_text

_LOGGER = logging.getLogger(__name__)

_TIMEOUT_S = 10
_DEBOUNCE_S = 0.1
_KEEP_STAMPS_S = 5
_MAX_CHANGES = 5000
_MAX_WATCHES = 30_000
_WRITTEN = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
_WATCHED = _WRITTEN | flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.DONT_FOLLOW


class SlowVaultError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("vault.slow")


@contextmanager
def acquire_or_raise(lock: threading.Lock) -> Iterator[None]:
    """Hold a lock whose last holder may be stuck on a dead mount."""
    if not lock.acquire(timeout=_TIMEOUT_S):
        raise SlowVaultError
    try:
        yield
    finally:
        lock.release()


class Subscription:
    """One subscriber's queue of changed paths."""

    def __init__(self, watcher: "Watcher") -> None:
        self._watcher = watcher
        self._changed = {ROOT}
        self.changed = threading.Event()
        """Sleep on it. It is set at first, at each change and on closing. The sleeper clears it."""
        self.changed.set()

    def take(self, within: VaultPath = ROOT) -> set[VaultPath]:
        """The paths that may have changed since the last call, each with all that lies below it.

        Every write that was over before this call is covered. The first answer holds the root. Folders
        that cannot be watched are in every answer, as far as they lie `within`. A path may be gone, or
        be one that scans pass over, such as a trash: ask `VaultReader.is_searched`.
        """
        with self._watcher.caught_up():
            changed, self._changed = self._changed, set()
            for folder in self._watcher.unwatched:
                if folder.is_within(within) or within.is_within(folder):
                    changed.add(max(folder, within))
        return changed

    def add(self, paths: Iterable[VaultPath]) -> None:
        self._changed.update(paths)
        if len(self._changed) > _MAX_CHANGES:
            self._changed = {ROOT}
        self.changed.set()


class Watcher:
    """Watches what `VaultReader.scan` covers, from the first `take` on. It uses no CPU while idle."""

    def __init__(
        self, reader: VaultReader, *, mount_table: Path = MOUNT_TABLE, max_watches: int = _MAX_WATCHES
    ) -> None:
        self.unwatched: frozenset[VaultPath] = frozenset([ROOT])
        """Folders whose changes raise no events: network mounts, and those past the limit on watches."""
        self._reader = reader
        self._mount_table = mount_table
        self._max_watches = max_watches
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._subscriptions: list[Subscription] = []
        self._kernel: tuple[INotify, MountTable] | None = None
        self._stop = -1
        self._is_started = False
        self._root_id: tuple[int, int] | None = None
        self._mounts: dict[VaultPath, tuple[bytes, bool]] = {}
        self._watches: dict[int, tuple[str, ...]] = {}
        self._stamps: Stamps | None = None
        """Of the whole vault, from the scan that set the watches, while nothing has changed since."""

    def subscribe(self) -> Subscription:
        self._subscriptions.append(subscription := Subscription(self))
        return subscription

    def stamps(self, folder: VaultPath) -> Stamps:
        """What a scan of the folder finds now. Do not alter it: at a start, one scan serves all."""
        if folder == ROOT:
            with self.caught_up():
                if not self.unwatched and (stamps := self._stamps):
                    return stamps
        return {path: stamp_text(found) for path, found in self._reader.scan_stats(folder)}

    @contextmanager
    def caught_up(self) -> Iterator[None]:
        """Hand out all that the kernel has queued. It queues an event before the writer's call returns."""
        with acquire_or_raise(self._lock):
            if not self._is_started and not self._closed.is_set():
                self._start()
            if self._kernel:
                self._drain(*self._kernel)
            yield

    def close(self) -> None:
        self._closed.set()
        with suppress(SlowVaultError), acquire_or_raise(self._lock):
            if self._kernel:
                for handle in self._kernel:
                    handle.close()
                os.close(self._stop)
            self._kernel, self.unwatched = None, frozenset([ROOT])
        for subscription in self._subscriptions:
            subscription.changed.set()

    def _start(self) -> None:
        self._is_started = True
        try:
            self._kernel = INotify(), MountTable(self._mount_table)
        except (OSError, AttributeError) as err:
            _LOGGER.warning("The vault cannot be watched (%s), so each search checks every file", err)
            return
        stopped, self._stop = os.pipe()
        threading.Thread(target=self._listen, args=(self._kernel[0].fileno(), stopped), daemon=True).start()

    def _listen(self, events: int, stopped: int) -> None:
        poller = select.poll()
        poller.register(events, select.POLLIN)
        poller.register(stopped, select.POLLIN)
        while poller.poll() and not self._closed.wait(_DEBOUNCE_S):
            with suppress(SlowVaultError), self.caught_up():
                pass
        os.close(stopped)

    def _drain(self, inotify: INotify, table: MountTable) -> None:
        changed: set[VaultPath] = set()
        to_rewatch: set[VaultPath] = set()
        for event in inotify.read(timeout=0):
            self._classify(event, changed, to_rewatch)
        root_id = None
        with suppress(OSError):
            found = os.stat(self._reader.root)
            root_id = found.st_dev, found.st_ino
        if root_id != self._root_id:
            to_rewatch.add(ROOT)
        if table.has_changed() or ROOT in to_rewatch:
            mounts = table.of(self._reader.root)
            # From the parent, since a scan that crosses into a mount remembers it as one.
            to_rewatch.update(mount.parent for mount, _ in mounts.items() ^ self._mounts.items())
            self._root_id, self._mounts = root_id, mounts
        if not (changed or to_rewatch):
            return
        self._drop_stamps()
        if to_rewatch:
            self._rewatch(inotify, {ROOT} if ROOT in to_rewatch else to_rewatch)
        for subscription in self._subscriptions:
            subscription.add(changed | to_rewatch)

    def _classify(self, event: Event, changed: set[VaultPath], to_rewatch: set[VaultPath]) -> None:
        if event.mask & flags.Q_OVERFLOW:
            to_rewatch.add(ROOT)
        for watched in map(VaultPath.of, self._watches.get(event.wd, ())):
            path = watched / event.name if event.name else watched
            if event.name.startswith(TEMP_PREFIX):
                continue
            is_folder, is_new = event.mask & flags.ISDIR, event.mask & (flags.CREATE | flags.MOVED_TO)
            if is_new and not is_folder and self._is_hard_linked(str(path)):
                to_rewatch.add(ROOT)
            if filesystem_key(path.name) == MARKER:
                to_rewatch.add(path.parent)  # A marker decides which folder is private, or a trash.
            elif event.mask & flags.IGNORED:
                to_rewatch.add(watched)
            elif not is_folder:
                changed.add(path)
            elif not is_skipped_folder(event.name):
                to_rewatch.add(path)

    def _is_hard_linked(self, path: str) -> bool:
        try:
            return os.lstat(f"{self._reader.root}/{path}").st_nlink > 1
        except OSError:
            return False

    def _rewatch(self, inotify: INotify, subtrees: set[VaultPath]) -> None:
        prefixes = tuple(f"{subtree}/" if subtree.parts else "" for subtree in subtrees)
        for watch, paths in list(self._watches.items()):
            self._watches[watch] = tuple(path for path in paths if not f"{path}/".startswith(prefixes))
        unwatched = {folder for folder in self.unwatched if not f"{folder}/".startswith(prefixes)}
        unwatched.update(mount for mount, (_, is_local) in self._mounts.items() if not is_local)
        if self._root_id is None:
            unwatched.add(ROOT)
        for subtree in subtrees:
            if not any(map(subtree.is_within, unwatched)) and not self._watch(inotify, subtree):
                unwatched.add(subtree)
        for watch in [watch for watch, paths in self._watches.items() if not paths]:
            del self._watches[watch]
            with suppress(OSError):
                inotify.rm_watch(watch)
        self.unwatched = frozenset(unwatched)

    def _watch(self, inotify: INotify, subtree: VaultPath) -> bool:
        """False if changes below the subtree could go unnoticed."""
        try:
            if subtree.parts and not self._reader.is_searched(subtree, is_folder=True):
                return True
            self._watch_folder(inotify, str(subtree))
            stamps = {}
            for path, found in self._reader.scan_stats(subtree):
                if stat.S_ISDIR(found.st_mode):
                    stamps[path] = stamp_text(self._watch_folder(inotify, path) or found)
                elif found.st_nlink > 1:  # A write through another hard link is reported on the file alone.
                    stamps[path] = stamp_text(self._add_watch(inotify, path) or found)
                else:
                    stamps[path] = stamp_text(found)
            if subtree == ROOT:
                self._keep_stamps(stamps)
        except OSError:
            return False
        except DiskError as err:
            return bool(subtree.parts) and isinstance(err.__cause__, PermissionError)
        except UnavailableError:
            return any(str(subtree) in paths for paths in self._watches.values())
        except EverkeepError:
            pass  # It is gone, or no folder. The watch on its parent reports the rest.
        return True

    def _watch_folder(self, inotify: INotify, folder: str) -> os.stat_result | None:
        """With its marker if that has hard links, since a scan passes over markers."""
        found = self._add_watch(inotify, folder)
        if self._is_hard_linked(marker := f"{folder}/{MARKER}".removeprefix("/")):
            self._add_watch(inotify, marker)
        return found

    def _add_watch(self, inotify: INotify, path: str) -> os.stat_result | None:
        """Gives the entry as it is once it is watched."""
        if len(self._watches) >= self._max_watches:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))  # Other programs need watches too.
        absolute = f"{self._reader.root}/{path}"
        with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
            watch = inotify.add_watch(absolute, _WATCHED)
            self._watches[watch] = (*{*self._watches.get(watch, ()), path},)
            return os.lstat(absolute)
        return None

    def _keep_stamps(self, stamps: Stamps) -> None:
        """Not for long: those of 100,000 files take 25 MB."""
        self._stamps = stamps
        timer = threading.Timer(_KEEP_STAMPS_S, self._drop_stamps)
        timer.daemon = True
        timer.start()

    def _drop_stamps(self) -> None:
        self._stamps = None
