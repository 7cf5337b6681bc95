"""File identity. A file gets an id at its first step, and keeps it through edits, renames and the trash."""

import hashlib
import os

import apsw

from everkeep.journal.models import Step, StepKind

_EMPTY = hashlib.sha256().digest()


def file_at(db: apsw.Connection, path: str) -> int | None:
    """The id of the file that is there now, if it has had a step."""
    query = "SELECT id FROM files WHERE path = ? AND NOT is_gone"
    file: int | None = db.execute(query, (os.fsencode(path),)).get
    return file


def identify(db: apsw.Connection, step: Step) -> int:
    """The id of the file that takes this step, whose new place is noted."""
    file = (step.file or _returning(db, step)) if step.is_creation else file_at(db, step.source)
    path = os.fsencode(step.path)
    db.execute("UPDATE files SET is_gone = 1 WHERE path = ? AND NOT is_gone", (path,))
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", (file, path, step.kind is StepKind.REMOVE))
    return db.last_insert_rowid()


def _returning(db: apsw.Connection, step: Step) -> int | None:
    """A removed file that turns up in the same place with the same bytes, as after a slow sync."""
    if step.after == _EMPTY:  # Any two empty notes are alike.
        return None
    file: int | None = db.execute(
        """SELECT id FROM files WHERE path = ? AND is_gone AND ? = (
            SELECT before FROM steps WHERE file = id ORDER BY change DESC, position DESC LIMIT 1
        ) ORDER BY id DESC LIMIT 1""",
        (os.fsencode(step.path), step.after),
    ).get
    return file
