"""Journal retention: expiry, garbage collection, and erasing what the owner wants forgotten."""

import os
from bisect import bisect_left
from datetime import datetime

import apsw

from everkeep.journal.blobs import delete_unused_chunks, root_of
from everkeep.journal.checkpoints import Checkpoint, checkpoints
from everkeep.journal.chunks import ChunkSet
from everkeep.journal.models import StepKind
from everkeep.journal.queries import events_after, expired_to, key_range, latest_number
from everkeep.journal.space import used_bytes

_ROW_BYTES = 250
"""About what a step takes, with its indexes."""


def oldest_time(db: apsw.Connection) -> float | None:
    """Of the first change that has not expired."""
    time: float | None = db.execute(
        "SELECT time FROM changes WHERE number > ? LIMIT 1", (expired_to(db),)
    ).get
    return time


def expire(db: apsw.Connection, older_than: datetime, max_bytes: int) -> bool:
    """Let old changes go, and then more until the rest fits. Tells whether any went."""
    was = expired_to(db)
    young = db.execute("SELECT number FROM changes WHERE time >= ? LIMIT 1", (older_than.timestamp(),)).get
    last = max(was, young - 1 if young else latest_number(db))
    if used_bytes(db) > max_bytes:
        last = max(last, _last_too_many(db, max_bytes))
    if last > was:
        db.execute("UPDATE facts SET expired_to = ?", (last,))
        collect(db)
    return last > was


def collect(db: apsw.Connection) -> None:
    """Delete the steps and versions that nothing can ask for any more."""
    points, expired = checkpoints(db), expired_to(db)
    needless = min([expired, *(point.change for point in points)])
    db.execute("DELETE FROM steps WHERE change <= ?; DELETE FROM changes WHERE number <= ?", (needless,) * 2)
    db.execute("DELETE FROM requests WHERE change <= ?", (expired,))
    pinned = _pinned(db, points, needless, expired)
    unused = db.execute(
        """SELECT digest FROM versions EXCEPT SELECT digest FROM last_seen
        EXCEPT SELECT before FROM steps WHERE change > ?1 EXCEPT SELECT after FROM steps WHERE change > ?1""",
        (expired,),
    ).fetchall()
    db.executemany("DELETE FROM versions WHERE digest = ?", [row for row in unused if row[0] not in pinned])
    delete_unused_chunks(db)


def forget(db: apsw.Connection, path: str) -> set[str]:
    """Delete the past of a file or folder under every name it has had, and give those names."""
    low, high = key_range(path)
    inside = "SELECT {0} FROM steps WHERE {0} = ?1 OR {0} >= ?2 AND {0} < ?3"
    query = f"{inside.format('path')} UNION {inside.format('origin')}"
    waiting = {key for (key,) in db.execute(query, (os.fsencode(path), low, high))}
    names: set[bytes] = set()
    while waiting:
        names.add(key := waiting.pop())
        for pair in db.execute(
            "DELETE FROM steps WHERE path = ?1 OR origin = ?1 RETURNING path, origin", (key,)
        ):
            waiting |= {other for other in pair if other} - names
    collect(db)
    return {os.fsdecode(name) for name in names}


def shrink(db: apsw.Connection) -> bool:
    """Give freed pages back, and empty the write-ahead log, which still has them. False if that must wait."""
    db.execute("PRAGMA incremental_vacuum").fetchall()
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0]


def _pinned(db: apsw.Connection, points: list[Checkpoint], after: int, last: int) -> set[bytes]:
    """Of the versions that these changes replaced or moved, those that some checkpoint returns to."""
    made_at: dict[str, list[int]] = {}
    for point in sorted(points, key=lambda point: point.change):
        made_at.setdefault(point.folder, []).append(point.change)

    def is_held(path: str, since: int, until: int) -> bool:
        while path:
            path = path.rpartition("/")[0]
            numbers = made_at.get(path, ())
            if bisect_left(numbers, since) < bisect_left(numbers, until):
                return True
        return False

    pinned = set()
    files: dict[str, tuple[int, bool]] = {}  # Since which change a path has its content, and if that is held.
    for event in events_after(db, after, last):
        step, source = event.step, event.step.origin or event.step.path
        since, held = files.pop(source, (0, False))
        held = held or is_held(source, since, event.number)
        if held and step.before:
            pinned.add(step.before)
        files[step.path] = event.number, held and step.kind not in (StepKind.WRITE, StepKind.REMOVE)
    return pinned


def _last_too_many(db: apsw.Connection, max_bytes: int) -> int:
    """The newest change that no longer fits. The latest always stays, and old versions get half the space."""
    counted = ChunkSet(db)
    current = sum(
        counted.add_tree(root)
        for (root,) in db.execute("SELECT root FROM last_seen JOIN versions USING (digest)")
    )
    bytes_left = max(max_bytes - current, max_bytes // 2) * 0.9
    steps = "SELECT change, before, after FROM steps WHERE change > ? ORDER BY change DESC"
    for number, *digests in db.execute(steps, (expired_to(db),)):
        bytes_left -= _ROW_BYTES
        for digest in filter(None, digests):
            if root := root_of(db, digest):
                bytes_left -= counted.add_tree(root)
        if bytes_left < 0:
            return int(min(number, latest_number(db) - 1))
    return 0
