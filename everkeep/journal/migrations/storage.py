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


def add_shared_chunks(db: apsw.Connection) -> None:
    db.execute(_VERSIONS)
