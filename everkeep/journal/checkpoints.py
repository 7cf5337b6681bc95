"""Checkpoints: named points in the journal. One is just a folder and a change number."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime

import apsw

from everkeep.journal.queries import latest_number


@dataclass(frozen=True, slots=True)
class Checkpoint:
    id: int
    name: str
    folder: str
    change: int
    """The last change before it."""
    time: datetime
    client: str
    note: str


def checkpoints(db: apsw.Connection) -> list[Checkpoint]:
    """Newest first."""
    return [
        Checkpoint(key, name, os.fsdecode(folder), change, datetime.fromtimestamp(time, UTC), client, note)
        for key, name, folder, change, time, client, note in db.execute(
            "SELECT * FROM checkpoints ORDER BY id DESC"
        )
    ]


def add_checkpoint(
    db: apsw.Connection, name: str, folder: str, time: datetime, client: str, note: str
) -> Checkpoint:
    change = latest_number(db)
    row = (name, os.fsencode(folder), change, time.timestamp(), client, note)
    db.execute("INSERT INTO checkpoints VALUES (NULL, ?, ?, ?, ?, ?, ?)", row)
    return Checkpoint(db.last_insert_rowid(), name, folder, change, time, client, note)


def drop_checkpoint(db: apsw.Connection, checkpoint: Checkpoint) -> None:
    db.execute("DELETE FROM checkpoints WHERE id = ?", (checkpoint.id,))
