"""Appending changes to the journal, and keeping track of what each path was last seen to hold."""

import os
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import apsw

from everkeep.journal.models import OUTSIDE, Change, Step, StepKind
from everkeep.journal.queries import latest_number, own_past

IN_TRASH = "trash"
"""In place of a stamp in `last_seen`. Nothing watches the trash, so these files are checked one by one."""


def record(
    db: apsw.Connection,
    time: float,
    client: str,
    action: str,
    steps: Sequence[Step],
) -> Change:
    number = latest_number(db) + 1
    db.execute("INSERT INTO changes VALUES (?, ?, ?, ?)", (number, time, client, action))
    for position, step in enumerate(steps):
        path, origin = os.fsencode(step.path), None if step.origin is None else os.fsencode(step.origin)
        row = (number, position, step.kind.value, path, origin, step.before, step.after)
        db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, 0)", row)
        if step.kind is StepKind.CARRY:
            db.execute("UPDATE OR REPLACE last_seen SET path = ? WHERE path = ?", (path, origin))
        elif step.kind in (StepKind.MOVE, StepKind.DISCARD, StepKind.REMOVE):
            db.execute("DELETE FROM last_seen WHERE path = ?", (origin or path,))
        if step.after:
            stamp = IN_TRASH if step.kind is StepKind.DISCARD else None
            db.execute("INSERT OR REPLACE INTO last_seen VALUES (?, ?, ?)", (path, step.after, stamp))
    return Change(number, datetime.fromtimestamp(time, UTC), client, action, tuple(steps))


def record_outside(db: apsw.Connection, time: float, steps: Sequence[Step]) -> None:
    """Steps of one kind that another program took. Deleting a file makes its whole past private."""
    first = steps[0]
    action = {StepKind.REMOVE: "delete", StepKind.MOVE: "move"}.get(
        first.kind, "edit" if first.before else "create"
    )
    record(db, time, OUTSIDE, action, steps)
    if first.kind is StepKind.REMOVE:
        past = [(event.number, event.position) for step in steps for event in own_past(db, step.path)]
        db.executemany("UPDATE steps SET private = 1 WHERE change = ? AND position = ?", past)
        # The folders that were made for it would give it away.
        db.executemany(
            """UPDATE steps SET private = 1 WHERE change = ?1 AND NOT EXISTS
            (SELECT 1 FROM steps WHERE change = ?1 AND NOT private AND kind NOT LIKE '%folder')""",
            {(number,) for number, _ in past},
        )


def unnoticed(db: apsw.Connection, steps: Sequence[Step]) -> list[Step]:
    """What other programs did to the files of these steps since the journal last saw them."""
    found, touched = [], set()
    for step in steps:
        path = step.origin or step.path
        if path not in touched and (step.before or step.kind is StepKind.WRITE):
            seen = last_digest(db, path)
            if seen and not step.before:
                found.append(Step(StepKind.REMOVE, path, None, seen))
            elif seen and step.before and len(seen) == len(step.before) and seen != step.before:
                found.append(Step(StepKind.WRITE, path, None, seen, step.before))
        touched.add(path)
        if step.origin and step.path not in touched and (seen := last_digest(db, step.path)):
            found.append(Step(StepKind.REMOVE, step.path, None, seen))
        touched.add(step.path)
    return found


def last_digest(db: apsw.Connection, path: str) -> bytes | None:
    digest: bytes | None = db.execute("SELECT digest FROM last_seen WHERE path = ?", (os.fsencode(path),)).get
    return digest


def last_seen(db: apsw.Connection, path: str) -> tuple[bytes, str | None] | None:
    """The digest and the stamp that a file had."""
    query = "SELECT digest, stamp FROM last_seen WHERE path = ?"
    row: tuple[bytes, str | None] | None = db.execute(query, (os.fsencode(path),)).get
    return row


def mark_seen(db: apsw.Connection, files: Iterable[tuple[str, bytes, str | None]]) -> None:
    rows = [(os.fsencode(path), digest, stamp) for path, digest, stamp in files]
    db.executemany("INSERT OR REPLACE INTO last_seen VALUES (?, ?, ?)", rows)


def seen_between(db: apsw.Connection, low: bytes, high: bytes) -> list[bytes]:
    """The first page of the stored paths between two keys."""
    query = "SELECT path FROM last_seen WHERE path > ? AND path < ? ORDER BY path LIMIT 1000"
    return [key for (key,) in db.execute(query, (low, high))]


def seen_in_trash(db: apsw.Connection) -> list[bytes]:
    return [key for (key,) in db.execute(f"SELECT path FROM last_seen WHERE stamp = '{IN_TRASH}'")]


def only_holders(db: apsw.Connection, digests: list[bytes]) -> dict[bytes, str]:
    """The path of each of these contents that exactly one file was seen to hold."""
    marks = ", ".join("?" * len(digests))
    query = f"SELECT digest, path FROM last_seen WHERE digest IN ({marks}) GROUP BY 1 HAVING count(*) = 1"
    return {digest: os.fsdecode(path) for digest, path in db.execute(query, digests)}


def has_baseline(db: apsw.Connection) -> bool:
    return bool(db.execute("SELECT has_baseline FROM facts").get)


def finish_baseline(db: apsw.Connection) -> None:
    db.execute("UPDATE facts SET has_baseline = 1")
