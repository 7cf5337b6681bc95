"""The journal as the write path uses it: announce a change, then record or drop it."""

import itertools
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import apsw

from everkeep.errors import EverkeepError
from everkeep.history.intent import Intent, Progress
from everkeep.history.records import OUTSIDE, Change, Kind, Step
from everkeep.history.schema import MIGRATIONS, migrate
from everkeep.history.versions import holds_version, load_chunk, store_version, verified

_MOVES = (Kind.MOVE, Kind.CARRY)


class HistoryError(EverkeepError):
    def __init__(self, path: Path, cause: apsw.Error) -> None:
        if isinstance(cause, apsw.CorruptError | apsw.NotADBError):
            trouble = "is damaged. The owner can restore it from a backup, or run `everkeep history reset`"
        elif isinstance(cause, apsw.FullError):
            trouble = "cannot grow: the disk is full. Free some space and try again"
        else:
            trouble = f"cannot be used ({cause}). Check its disk space and permissions"
        super().__init__(f"The history in {path} {trouble}. Nothing was written; reading still works.")


class Journal:
    """One vault's history. Whoever changes it holds the vault's write lock."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "history.db"
        self.progress = Progress(folder / "history.progress")
        self._lock = threading.RLock()
        self._db: apsw.Connection | None = None

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        with self._lock:
            try:
                self._db = self._db or self._open()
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

    def announce(self, intent: Intent, versions: Mapping[bytes, Iterable[bytes]]) -> None:
        """Put the intent and the versions safely on disk, before the vault is touched."""
        with self.writing() as db:
            for digest, chunks in versions.items():
                store_version(db, digest, chunks)
            db.execute("INSERT INTO intent VALUES (1, ?)", (intent.dump(),))

    def announced(self) -> Intent | None:
        with self.reading() as db:
            text = db.execute("SELECT json FROM intent").get
        return Intent.load(text) if text else None

    def confirm(self, intent: Intent, *, durable: bool) -> Change:
        with self.writing(durable=durable) as db:
            db.execute("DELETE FROM intent")
            if unnoticed := _unnoticed(db, intent.steps):
                record(db, intent.time, OUTSIDE, "edit", unnoticed)
            return record(db, intent.time, intent.client, intent.action, intent.steps, intent.request)

    def withdraw(self) -> None:
        with self.writing() as db:
            db.execute("DELETE FROM intent")

    def answered(self, client: str, request: str) -> int | None:
        """The change that this request of this client has already made."""
        with self.reading() as db:
            query = "SELECT max(number) FROM changes WHERE client = ? AND request = ?"
            number: int | None = db.execute(query, (client, request)).get
        return number

    def holds(self, digest: bytes) -> bool:
        with self.reading() as db:
            return holds_version(db, digest)

    def version(self, digest: bytes) -> Iterator[bytes]:
        """A stored version in chunks, checked against its digest once the last has been taken."""
        return verified(digest, self._chunks(digest))

    def _chunks(self, digest: bytes) -> Iterator[bytes]:
        for position in itertools.count():
            with self.reading() as db:
                chunk = load_chunk(db, digest, position)
            if chunk is None:
                return
            yield chunk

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


def record(
    db: apsw.Connection,
    time: float,
    client: str,
    action: str,
    steps: Sequence[Step],
    request: str | None = None,
) -> Change:
    """Append a change, and note what each of its paths holds now."""
    db.execute("INSERT INTO changes VALUES (NULL, ?, ?, ?, ?)", (time, client, action, request))
    number = db.last_insert_rowid()
    for position, step in enumerate(steps):
        path, origin = os.fsencode(step.path), None if step.origin is None else os.fsencode(step.origin)
        row = (number, position, step.kind.value, path, origin, step.before, step.after)
        db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        if step.kind in _MOVES:
            db.execute("UPDATE OR REPLACE last_seen SET path = ? WHERE path = ?", (path, origin))
        if step.kind in (Kind.WRITE, Kind.MOVE):
            db.execute("INSERT OR REPLACE INTO last_seen VALUES (?, ?, NULL)", (path, step.after))
        elif step.kind in (Kind.DISCARD, Kind.REMOVE):
            db.execute("DELETE FROM last_seen WHERE path = ?", (origin or path,))
    return Change(number, datetime.fromtimestamp(time, UTC), client, action, tuple(steps))


def _unnoticed(db: apsw.Connection, steps: Sequence[Step]) -> list[Step]:
    """What other programs did to these files since the journal last saw them."""
    found, touched = [], set()
    for step in steps:
        path = step.origin or step.path
        if path not in touched and (step.before or step.kind is Kind.WRITE):
            seen = db.execute("SELECT digest FROM last_seen WHERE path = ?", (os.fsencode(path),)).get
            if seen and seen != step.before:
                found.append(Step(Kind.WRITE if step.before else Kind.REMOVE, path, None, seen, step.before))
        touched |= {path, step.path}
    return found
