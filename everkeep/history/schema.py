"""The journal's tables. Its format version is the number of migrations that have run."""

import apsw

from everkeep.errors import EverkeepError

# A released migration never changes: append another. Paths are BLOBs, since a name need not be UTF-8.
MIGRATIONS = (
    """
    CREATE TABLE changes (
        number INTEGER PRIMARY KEY, time REAL NOT NULL, client TEXT NOT NULL, action TEXT NOT NULL,
        request TEXT
    );
    CREATE INDEX changes_by_request ON changes (client, request) WHERE request IS NOT NULL;
    CREATE TABLE steps (
        change INTEGER NOT NULL, position INTEGER NOT NULL, kind TEXT NOT NULL,
        path BLOB NOT NULL, origin BLOB, before BLOB, after BLOB,
        PRIMARY KEY (change, position)
    ) WITHOUT ROWID;
    CREATE INDEX steps_by_path ON steps (path, change);
    CREATE INDEX steps_by_origin ON steps (origin, change) WHERE origin IS NOT NULL;
    CREATE TABLE chunks (
        digest BLOB NOT NULL, position INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (digest, position)
    );
    CREATE TABLE last_seen (path BLOB PRIMARY KEY, digest BLOB, stamp TEXT) WITHOUT ROWID;
    CREATE TABLE intent (only INTEGER PRIMARY KEY CHECK (only = 1), json TEXT NOT NULL);
    """,
)


class NewerHistoryError(EverkeepError):
    def __init__(self, version: int) -> None:
        super().__init__(
            f"The history has format {version}, from a newer Everkeep; this one knows up to "
            f"{len(MIGRATIONS)}. Nothing was written. Update Everkeep."
        )


def migrate(db: apsw.Connection, migrations: tuple[str, ...] = MIGRATIONS) -> None:
    """Bring the journal up to date. Call it inside a transaction, so that it happens wholly or not at all."""
    version = db.pragma("user_version")
    if version > len(migrations):
        raise NewerHistoryError(version)
    for number, migration in enumerate(migrations[version:], version + 1):
        db.execute(migration)
        db.pragma("user_version", number)
