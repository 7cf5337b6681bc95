"""The index's SQLite file. Several processes share it, and any of them may replace it with an empty one."""

import hashlib
import logging
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

from everkeep.errors import EverkeepError
from everkeep.index import schema
from everkeep.index.tables import checkboxes, metadata, passages, properties, trigrams
from everkeep.messages.message import Message
from everkeep.state.files import StateError, private_folder
from everkeep.state.locks import BusyError, locked
from everkeep.text.secrets import masking
from everkeep.vault.files import StatSignature, stat_signature

_LOGGER = logging.getLogger(__name__)

TABLES: tuple[schema.IndexTable, ...] = (checkboxes, metadata, passages, properties, trigrams)

_VERSION = 4
_SCHEMA = ";\n".join((schema.SCHEMA, *(table.SCHEMA for table in TABLES)))
_LAYOUT = repr((_VERSION, masking.VERSION, _SCHEMA, [table.VERSION for table in TABLES]))
_FILE_NAME = f"index-{hashlib.sha256(_LAYOUT.encode()).hexdigest()[:8]}.db"
_MAX_IDLE = 3
_TIMEOUT_S = 60
_WORKER_TIMEOUT_S = 600
_SIGNS_OF_DAMAGE = ("no such table", "vtable constructor", "file format")


class DamagedIndexError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("index.damaged")


class Connection(apsw.Connection):
    inode: int | None = None
    """None for a stand-in in memory, which stays empty."""
    generation = 0
    """Differs for each index that was started from nothing."""


class IndexDatabase:
    def __init__(self, cache: Path) -> None:
        self.path = cache / _FILE_NAME
        self._idle: list[Connection] = []
        self._has_opened = self._is_closed = False

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """A connection for this thread alone. If no index can be stored, it is to an empty one in memory.

        Raises:
            DamagedIndexError: the file has been removed, and the next connection is to a new one.
        """
        connection = self._reuse() or self._open()
        try:
            yield connection
        except apsw.Error as err:
            inode = connection.inode
            connection.close(force=True)
            if _is_damage(err):
                _LOGGER.warning("The search index is damaged (%s) and will be rebuilt", err)
                with locked(self.path.parent / "index.lock"):
                    if inode == self._inode():
                        self._remove(own=True)
                raise DamagedIndexError from err
            if isinstance(err, apsw.BusyError):
                raise BusyError from err
            raise StateError(self.path, str(err)) from err
        except BaseException:
            connection.close(force=True)
            raise
        # A cursor that was not read to its end would tie the next user to this snapshot.
        is_spent = connection.inode is None or connection.txn_state() != apsw.SQLITE_TXN_NONE
        if is_spent or self._is_closed or len(self._idle) >= _MAX_IDLE:
            connection.close(force=True)
        else:
            self._idle.append(connection)

    @contextmanager
    def writing(self, deadline: float | None = None) -> Iterator[Connection]:
        """One transaction. Raises BusyError if another writer does not finish in time."""
        with self._stored() as connection:
            timeout_s = _WORKER_TIMEOUT_S if deadline is None else deadline - time.monotonic()
            connection.set_busy_timeout(max(1, int(timeout_s * 1000)))
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def check(self) -> None:
        """Read every page, to find damage that no search has met yet."""
        with suppress(DamagedIndexError), self._stored() as connection:
            if (verdict := connection.execute("PRAGMA quick_check(1)").get) != "ok":
                raise apsw.CorruptError(verdict)

    def erase_deleted(self) -> None:
        """Words of deleted rows linger in full-text segments, in free pages and in the log. Remove them."""
        with self._stored() as connection:
            connection.set_busy_timeout(_TIMEOUT_S * 1000)
            for name in _full_text_tables(connection):
                connection.execute(f"INSERT INTO {name} ({name}) VALUES ('optimize')")
            connection.execute("VACUUM")
            connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        self._remove(own=False)

    def stamp(self) -> list[StatSignature]:
        """It changes with each commit, by any process."""
        stamps = []
        for name in (self.path, f"{self.path}-wal"):
            with suppress(OSError):
                stamps.append(stat_signature(os.stat(name)))
        return stamps

    def close(self) -> None:
        self._is_closed = True
        while connection := self._reuse():
            connection.close(force=True)

    @contextmanager
    def _stored(self) -> Iterator[Connection]:
        with self.connection() as connection:
            if connection.inode is None:
                raise StateError(self.path, Message("index.cannot_create"))
            yield connection

    def _reuse(self) -> Connection | None:
        inode = self._inode()
        with suppress(IndexError):
            while (connection := self._idle.pop()).inode != inode:
                connection.close(force=True)
            return connection
        return None

    def _open(self) -> Connection:
        try:
            with locked(private_folder(self.path.parent) / "index.lock"):
                # Only once, or two releases that run side by side would keep undoing each other's work.
                if not self._has_opened:
                    self._has_opened = True
                    self._remove(own=False)
                return self._open_existing() or self._create()
        except (EverkeepError, OSError, apsw.Error) as err:
            _LOGGER.debug("The search index cannot be opened: %s", err)
            connection = Connection(":memory:")
            connection.execute(_SCHEMA)
            return connection

    def _open_existing(self) -> Connection | None:
        if self._inode() is None:
            return None
        connection = Connection(str(self.path), flags=apsw.SQLITE_OPEN_READWRITE)
        try:
            connection.set_busy_timeout(5000)
            connection.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000")
            connection.inode, connection.generation = self._inode(), connection.pragma("user_version")
        except apsw.Error as err:
            if not _is_damage(err):
                raise
        if connection.generation:
            return connection
        connection.close(force=True)
        return None

    def _create(self) -> Connection:
        self._remove(own=True)
        self.path.touch(0o600)
        connection = Connection(str(self.path))
        connection.pragma("journal_mode", "wal")
        with connection:
            connection.execute(_SCHEMA)
            for name in _full_text_tables(connection):
                # With the default of 1 MB, a batch is written as many segments, and those again as one.
                connection.execute(f"INSERT INTO {name} ({name}, rank) VALUES ('hashsize', 5000000)")
                # Merging eight segments at a time, not four, writes a fifth less in a first index.
                connection.execute(f"INSERT INTO {name} ({name}, rank) VALUES ('automerge', 8)")
            connection.pragma("user_version", 1 + secrets.randbelow(2**30))
        # Closing writes all this into the main file, so that losing the log alone loses no schema.
        connection.close()
        if opened := self._open_existing():
            return opened
        raise StateError(self.path, Message("index.loses_writes"))

    def _remove(self, *, own: bool) -> None:
        """Remove this index with its log, or else the indexes of other releases."""
        for file in self.path.parent.glob("index-*"):
            if file.name.startswith(self.path.name) == own:
                file.unlink(missing_ok=True)

    def _inode(self) -> int | None:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return None


def _full_text_tables(connection: Connection) -> list[str]:
    tables = "SELECT name FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5%'"
    return [name for (name,) in connection.execute(tables)]


def _is_damage(err: apsw.Error) -> bool:
    return (
        isinstance(err, apsw.CorruptError | apsw.NotADBError)
        or getattr(err, "extendedresult", None) == apsw.SQLITE_IOERR_SHORT_READ
        or any(sign in str(err) for sign in _SIGNS_OF_DAMAGE)
    )
