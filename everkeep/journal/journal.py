"""The journal's connection and transactions: begin a change, then commit or abort it."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

from everkeep.errors import EverkeepError
from everkeep.journal.blobs import Version, holds_version, mark_thinned, read_version, store_version
from everkeep.journal.intent import Intent, Progress
from everkeep.journal.models import Change
from everkeep.journal.recording import record, record_outside, unnoticed
from everkeep.journal.restores import record_restore
from everkeep.journal.retention import is_over_size, make_room, shrink
from everkeep.journal.schema import MIGRATIONS, migrate
from everkeep.journal.space import admit


class HistoryError(EverkeepError):
    def __init__(self, path: Path, cause: apsw.Error) -> None:
        self.is_damaged = isinstance(cause, apsw.CorruptError | apsw.NotADBError)
        if self.is_damaged:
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
        self._lock = threading.RLock()
        self._db: apsw.Connection | None = None
        self._inode: int | None = None

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        with self._lock:
            try:
                if self._db is None or self._inode != self._current_inode():
                    self.close()
                    self._db, self._inode = self._open(), self._current_inode()
                yield self._db
            except apsw.Error as err:
                raise HistoryError(self.path, err) from err

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[apsw.Connection]:
        """One transaction. One that is not `durable` outlives the process, but maybe not a power cut."""
        with self.reading() as db:
            db.execute("PRAGMA synchronous = FULL" if durable else "PRAGMA synchronous = NORMAL")
            with db:
                yield db

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def set_aside(self, suffix: str) -> Path:
        """Start afresh, keeping the old files under another name. Other processes follow by themselves."""
        aside = self.path.with_name(f"{self.path.name}.{suffix}")
        with self._lock:
            self.close()
            for ending in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    os.rename(f"{self.path}{ending}", f"{aside}{ending}")
        return aside

    def begin(self, intent: Intent, versions: Iterable[Version]) -> None:
        """Put the intent and the versions safely on disk before the vault is touched, or refuse it."""
        with self.writing() as db:
            oversized = []
            for version in versions:
                if version.size <= self.max_bytes:
                    store_version(db, version.digest, version.chunks())
                elif not holds_version(db, version.digest):
                    oversized.append(version.digest)
            admit(db, intent, self.max_bytes, oversized)
            mark_thinned(db, oversized)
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

    def version(self, digest: bytes) -> Iterator[bytes]:
        """A stored version in chunks, checked against its digest once the last has been taken."""
        return read_version(self.reading, digest)

    def _current_inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return None

    def _open(self) -> apsw.Connection:
        db = apsw.Connection(str(self.path))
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
