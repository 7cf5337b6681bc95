"""Format 2: every file gets an id, and the journal records what was forgotten and what a restore undid."""

import apsw

_TABLES = """
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB NOT NULL, is_gone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX files_by_path ON files (path);
ALTER TABLE steps ADD COLUMN file INTEGER;
CREATE TABLE forgotten (
    change INTEGER NOT NULL, file INTEGER, folder BLOB NOT NULL, is_exact INTEGER NOT NULL,
    is_creation INTEGER NOT NULL, position INTEGER NOT NULL
);
CREATE INDEX forgotten_by_change ON forgotten (change);
CREATE INDEX forgotten_by_file ON forgotten (file);
CREATE TABLE restores (
    change INTEGER PRIMARY KEY, undone INTEGER, time REAL, checkpoint TEXT, is_partial INTEGER NOT NULL
);
CREATE INDEX restores_by_undone ON restores (undone);
ALTER TABLE facts ADD COLUMN expired_time REAL;
UPDATE facts SET expired_time = ifnull(
    (SELECT time FROM changes WHERE number >= expired_to ORDER BY number LIMIT 1), unixepoch()
) WHERE expired_to > 0;

-- Format 1 forgot a file by deleting its steps, so all that is known is which changes lack some.
INSERT INTO forgotten SELECT number, NULL, x'', 0, 0, 0 FROM changes
WHERE (SELECT count(*) <= ifnull(max(position), 0) FROM steps WHERE change = number);
"""

# Whatever expires takes the rows that depend on it along.
_UPKEEP = """
CREATE INDEX steps_by_file ON steps (file, change) WHERE file IS NOT NULL;
CREATE TRIGGER step_deleted AFTER DELETE ON steps BEGIN
    DELETE FROM files WHERE id = old.file AND NOT EXISTS (SELECT 1 FROM steps WHERE file = old.file)
    AND (is_gone OR NOT EXISTS (SELECT 1 FROM forgotten WHERE file = old.file));
END;
CREATE TRIGGER change_deleted AFTER DELETE ON changes BEGIN
    DELETE FROM forgotten WHERE change = old.number;
    DELETE FROM restores WHERE change = old.number;
END;
"""

_NEXT_STEPS = """
SELECT change, position, action, kind, path, origin, before, after
FROM steps CROSS JOIN changes ON number = change
WHERE (change, position) > (?, ?) AND kind NOT LIKE '%folder' ORDER BY change, position LIMIT 1000
"""

# A restore may have brought back any version of a removed file, and another program only its last.
_BROUGHT_BACK = """
SELECT file FROM steps CROSS JOIN files ON id = file
WHERE (steps.path = :path OR origin = :path) AND is_gone AND before = :digest
AND (kind = 'remove' OR :is_restore) ORDER BY change DESC LIMIT 1
"""


def add_file_ids(db: apsw.Connection) -> None:
    """Replay the steps in order, and follow each file from its first to its last."""
    db.execute(_TABLES)
    place: tuple[apsw.SQLiteValue, ...] = (0, 0)
    while page := db.execute(_NEXT_STEPS, place).fetchall():
        for change, position, action, kind, path, origin, before, after in page:
            if kind == "write" and before is None:
                wanted = {"path": path, "digest": after, "is_restore": action == "restore"}
                file = db.execute(_BROUGHT_BACK, wanted).get
            else:
                file = db.execute(
                    "SELECT id FROM files WHERE path = ? AND NOT is_gone", (origin or path,)
                ).get
            db.execute("UPDATE files SET is_gone = 1 WHERE path = ? AND NOT is_gone", (path,))
            db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (file, path, kind == "remove"))
            place = (change, position)
            db.execute(
                "UPDATE steps SET file = ? WHERE change = ? AND position = ?",
                (db.last_insert_rowid(), *place),
            )
    db.execute(_UPKEEP)
