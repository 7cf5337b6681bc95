"""The journal's tables. Its format version is the number of migrations that have run."""

from collections.abc import Callable

import apsw

from everkeep.errors import EverkeepError
from everkeep.journal.migrations.identity import add_file_ids
from everkeep.journal.migrations.storage import add_shared_chunks

Migration = str | Callable[[apsw.Connection], None]


def _format_2(db: apsw.Connection) -> None:
    add_file_ids(db)
    add_shared_chunks(db)
    for column in ("inode TEXT", "kind INTEGER", "file_size INTEGER NOT NULL DEFAULT 0"):
        db.execute(f"ALTER TABLE last_seen ADD COLUMN {column}")


# A released migration never changes: append another. Paths are BLOBs, since a name need not be UTF-8.
MIGRATIONS: tuple[Migration, ...] = (
    """
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY, time REAL NOT NULL, client TEXT NOT NULL, action TEXT NOT NULL
    );
    CREATE TABLE requests (
        client TEXT NOT NULL, key TEXT NOT NULL, change INTEGER NOT NULL, PRIMARY KEY (client, key)
    ) WITHOUT ROWID;
    CREATE TABLE steps (
        change INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL,
        path BLOB NOT NULL, origin BLOB, before BLOB, after BLOB, private INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (change, position)
    ) WITHOUT ROWID;
    CREATE INDEX steps_by_path ON steps (path, change);
    CREATE INDEX steps_by_origin ON steps (origin, change) WHERE origin IS NOT NULL;
    CREATE TABLE chunks (
        digest BLOB NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (digest, position)
    );
    CREATE TABLE last_seen (path BLOB PRIMARY KEY, digest BLOB, stamp TEXT) WITHOUT ROWID;
    CREATE INDEX last_seen_in_trash ON last_seen (path) WHERE stamp = 'trash';
    CREATE TABLE intent (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL);
    CREATE TABLE checkpoints (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, folder BLOB NOT NULL, change INTEGER NOT NULL,
        time REAL NOT NULL, client TEXT NOT NULL, note TEXT NOT NULL
    );
    CREATE TABLE facts (expired_to INTEGER NOT NULL, has_baseline INTEGER NOT NULL);
    INSERT INTO facts VALUES (0, 0);
    """,
    _format_2,
)


def migrate(db: apsw.Connection, migrations: tuple[Migration, ...] = MIGRATIONS) -> None:
    """Bring the journal up to date. Call it inside a transaction, so that it happens wholly or not at all."""
    version = db.pragma("user_version")
    if version > len(migrations):
        raise EverkeepError("journal.newer_format", version=version, known=len(migrations))
    for number, migration in enumerate(migrations[version:], version + 1):
        if isinstance(migration, str):
            db.execute(migration)
        else:
            migration(db)
        db.pragma("user_version", number)
