"""Format 2: versions share chunks, and the journal knows which of them it must keep for whom."""

import apsw

# Rewriting the stored versions would take their size again on the disk. So their blocks stay where they are
# until they expire, and each version gets one chunk without data, which stands for them in the accounts.
_VERSIONS = """
ALTER TABLE chunks RENAME TO format_1_blocks;
CREATE TABLE chunks (
    id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, size INTEGER NOT NULL, children TEXT,
    is_reserved INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE chunk_data (chunk INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE versions (digest BLOB PRIMARY KEY, root INTEGER NOT NULL, size INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO chunks (digest, size)
SELECT CAST(digest || '1' AS BLOB), sum(length(data)) FROM format_1_blocks GROUP BY digest;
INSERT INTO versions SELECT substr(digest, 1, 32), id, size FROM chunks;
CREATE TRIGGER chunk_deleted AFTER DELETE ON chunks BEGIN
    DELETE FROM chunk_data WHERE chunk = old.id;
END;
CREATE TRIGGER version_deleted AFTER DELETE ON versions BEGIN
    DELETE FROM format_1_blocks WHERE digest = old.digest;
END;
"""

# These fill from the steps when they are first needed: `reserved_to` is the last change that they know of.
_RESERVATIONS = """
CREATE TABLE first_touches (
    file INTEGER NOT NULL, client TEXT NOT NULL, change INTEGER NOT NULL, digest BLOB,
    PRIMARY KEY (file, client)
) WITHOUT ROWID;
CREATE INDEX first_touches_by_change ON first_touches (change);
CREATE TABLE pins (
    file INTEGER NOT NULL, client TEXT NOT NULL, change INTEGER NOT NULL, digest BLOB NOT NULL,
    path BLOB NOT NULL, since INTEGER NOT NULL, until INTEGER NOT NULL
);
CREATE INDEX pins_by_change ON pins (change);
CREATE INDEX checkpoints_by_change ON checkpoints (change, folder, client);
CREATE TABLE shares (client TEXT PRIMARY KEY, bytes INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE thinned (digest BLOB PRIMARY KEY) WITHOUT ROWID;
ALTER TABLE facts ADD COLUMN reserved_to INTEGER NOT NULL DEFAULT 0;
ALTER TABLE facts ADD COLUMN thinned_to_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE facts ADD COLUMN copies_bytes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE facts ADD COLUMN used_then INTEGER NOT NULL DEFAULT 0;
ALTER TABLE facts ADD COLUMN reserved_then INTEGER NOT NULL DEFAULT 0;
"""


def add_shared_chunks(db: apsw.Connection) -> None:
    db.execute(_VERSIONS)
    db.execute(_RESERVATIONS)
