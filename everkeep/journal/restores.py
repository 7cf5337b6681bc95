"""What each restore undid or returned to."""

from datetime import UTC, datetime

import apsw

from everkeep.journal.models import Restore


def record_restore(db: apsw.Connection, number: int, restore: Restore) -> None:
    time = restore.time and restore.time.timestamp()
    row = (number, restore.undone, time, restore.checkpoint, restore.is_partial)
    db.execute("INSERT INTO restores VALUES (?, ?, ?, ?, ?)", row)


def restore_of(db: apsw.Connection, number: int) -> Restore | None:
    """None if this change was no restore, or one that 1.0.0 made."""
    query = "SELECT undone, time, checkpoint, is_partial FROM restores WHERE change = ?"
    if (row := db.execute(query, (number,)).get) is None:
        return None
    undone, time, checkpoint, is_partial = row
    return Restore(
        undone, None if time is None else datetime.fromtimestamp(time, UTC), checkpoint, bool(is_partial)
    )


def undone_by(db: apsw.Connection, number: int) -> int | None:
    """The undo of this change that still stands: a whole one if there is any, and else the latest."""
    standing: dict[int, int] = {}
    query = "SELECT change, undone, is_partial FROM restores WHERE undone >= ? ORDER BY change DESC"
    wholly_undone: set[int] = set()
    for change, undone, is_partial in db.execute(query, (number,)):
        if change in wholly_undone or undone in wholly_undone:
            continue
        if is_partial:
            standing.setdefault(undone, change)
        else:
            standing[undone] = change
            wholly_undone.add(undone)
    return standing.get(number)
