"""The journal's connection and transactions: begin a change, then commit or abort it."""

import logging
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from weakref import WeakSet

import apsw

from everkeep.errors import EverkeepError
from everkeep.journal.blobs import Version, holds_version, read_version, store_version
from everkeep.journal.high_water import HighWaterMark
from everkeep.journal.intent import Intent, Progress
from everkeep.journal.models import Change
from everkeep.journal.queries import latest_number
from everkeep.journal.recording import record, record_outside, skip_to, unnoticed
from everkeep.journal.restores import record_restore
from everkeep.journal.retention import is_over_size, make_room, shrink
from everkeep.journal.schema import MIGRATIONS, migrate
from everkeep.journal.space import VersionTooLargeError, admit
from everkeep.state.files import StateError

_LOGGER = logging.getLogger(__name__)


class HistoryError(EverkeepError):
    def __init__(self, path: Path, cause: apsw.Error | None = None) -> None:
        """Without a cause, the history is missing."""
        self.is_damaged = cause is None or isinstance(cause, apsw.CorruptError | apsw.NotADBError)
        if cause is None:
            super().__init__("journal.missing", path=str(path))
        elif self.is_damaged:
            super().__init__("journal.damaged", path=str(path))
        elif isinstance(cause, apsw.FullError):
            super().__init__("journal.disk_full", path=str(path))
        else:
            super().__init__("journal.unusable", path=str(path), detail=str(cause))


class Journal:
    """One vault's history. Whoever changes it holds the vault's write lock."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        self.max_bytes = max_bytes
        self.path = folder / "history.db"
        self.progress = Progress(folder / "history.progress")
        self._high_water = HighWaterMark(folder)
        self._lock = threading.RLock()
        self._db: apsw.Connection | None = None
        self._inode: int | None = None
        self._depth = 0
        self._cursors: WeakSet[apsw.Cursor] = WeakSet()

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        """Cursors end with the block: a half-read one hides other processes' changes and fails writes."""
        with self._lock:
            self._depth += 1
            try:
                if self._db is None or self._inode != self._current_inode():
                    self.close()
                    self._db, self._inode = self._open(), self._current_inode()
                yield self._db
            except apsw.Error as err:
                raise HistoryError(self.path, err) from err
            finally:
                self._depth -= 1
                if not self._depth and self._cursors:
                    for cursor in list(self._cursors):
                        cursor.close(force=True)
                    self._cursors.clear()

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[apsw.Connection]:
        """One transaction. One that is not `durable` outlives the process, but maybe not a power cut."""
        with self.reading() as db:
            db.execute("PRAGMA synchronous = FULL" if durable else "PRAGMA synchronous = NORMAL")
            with db:
                yield db
            self._high_water.raise_to(latest_number(db))

    def check(self) -> None:
        """Read every page, to find damage that nothing has met yet."""
        with self.reading() as db:
            if (verdict := db.execute("PRAGMA quick_check(1)").get) != "ok":
                raise apsw.CorruptError(verdict)

    def release_memory(self) -> None:
        """Empty SQLite's page cache, which the scan at a start fills."""
        with self._lock:
            if self._db:
                self._db.release_memory()

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def set_aside(self, now: datetime) -> Path:
        """Start afresh, keeping the old files under another name. Other processes follow by themselves.

        Every number that the old history may have used counts as expired.
        """
        aside, fresh = (Path(f"{self.path}.{ending}") for ending in (f"{now:%Y%m%dT%H%M%SZ}", "new"))
        with self._lock:
            with suppress(EverkeepError), self.reading():  # Opening it brings the mark up to date.
                pass
            try:
                with closing(_connect(fresh)) as db:
                    facts = self._high_water.ceiling(), now.timestamp()
                    db.execute("UPDATE facts SET expired_to = ?, expired_time = ?", facts)
            except apsw.Error as err:
                raise HistoryError(fresh, err) from err
            self.close()
            for ending in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    os.rename(f"{self.path}{ending}", f"{aside}{ending}")
            fresh.rename(self.path)
        return aside

    def begin(self, intent: Intent, versions: Iterable[Version]) -> None:
        """Put the intent and the versions safely on disk before the vault is touched, or refuse it."""
        with self.writing() as db:
            for version in versions:
                if version.size <= self.max_bytes:
                    store_version(db, version.digest, version.chunks())
                elif not holds_version(db, version.digest):
                    raise VersionTooLargeError(self.max_bytes)
            admit(db, intent, self.max_bytes)
            db.execute("INSERT INTO intent VALUES (1, ?)", (intent.dump(),))

    def pending(self) -> Intent | None:
        with self.reading() as db:
            text = db.execute("SELECT json FROM intent").get
        return Intent.load(text) if text else None

    def commit(self, intent: Intent, *, durable: bool) -> Change:
        with self.writing(durable=durable) as db:
            db.execute("DELETE FROM intent")
            for step in unnoticed(db, intent.steps):
                record_outside(db, intent.time, [step])
            change = record(db, intent.time, intent.client, intent.action, intent.steps)
            if intent.restore:
                record_restore(db, change.number, intent.restore)
            for key in intent.requests:
                db.execute(
                    "INSERT OR REPLACE INTO requests VALUES (?, ?, ?)", (intent.client, key, change.number)
                )
            return change

    def keep_to_limit(self) -> None:
        with self.reading() as connection:
            if is_over_size(connection, self.max_bytes):
                with self.writing() as db:
                    make_room(db, self.max_bytes)
                shrink(connection)

    def abort(self) -> None:
        with self.writing() as db:
            db.execute("DELETE FROM intent")

    def answered(self, client: str, request: str) -> int | None:
        """The change that this request of this client has already made."""
        with self.reading() as db:
            query = "SELECT change FROM requests WHERE client = ? AND key = ?"
            number: int | None = db.execute(query, (client, request)).get
        return number

    def holds(self, digest: bytes) -> bool:
        with self.reading() as db:
            return holds_version(db, digest)

    def size_of(self, digest: bytes) -> int | None:
        with self.reading() as db:
            size: int | None = db.execute("SELECT size FROM versions WHERE digest = ?", (digest,)).get
        return size

    def version(self, digest: bytes) -> Iterator[bytes]:
        """A stored version in chunks, checked against its digest once the last has been taken."""
        return read_version(self.reading, digest)

    def _new_cursor(self, db: apsw.Connection) -> apsw.Cursor:
        self._cursors.add(cursor := apsw.Cursor(db))
        return cursor

    def _current_inode(self) -> int | None:
        """None if the file is missing or empty."""
        try:
            stat = os.stat(self.path)
        except FileNotFoundError:
            return None
        except OSError as err:
            raise StateError(self.path, err.strerror) from err
        return stat.st_ino if stat.st_size else None

    def _open(self) -> apsw.Connection:
        # The progress file is the only trace that 1.0.0 left. The traces are looked at first, since another
        # process may be making the first history just now.
        reached = self._high_water.get()
        if (reached or self.progress.path.exists()) and self._current_inode() is None:
            raise HistoryError(self.path)
        db = _connect(self.path)
        db.cursor_factory = self._new_cursor
        if latest_number(db) < reached:
            _LOGGER.warning("%s is a copy, and lacks any changes made since it was taken", self.path)
            with db:
                skip_to(db, self._high_water.ceiling(), unless_at=reached)
        self._high_water.raise_to(latest_number(db))
        return db


def _connect(path: Path) -> apsw.Connection:
    db = apsw.Connection(str(path))
    db.set_busy_timeout(30_000)
    db.transaction_mode = "IMMEDIATE"
    db.pragma("secure_delete", True)
    if db.pragma("user_version") != len(MIGRATIONS):
        db.pragma("auto_vacuum", "incremental")
        with db:
            migrate(db)
    db.pragma("journal_mode", "wal")
    db.pragma("journal_size_limit", 4 * 1024 * 1024)
    return db
