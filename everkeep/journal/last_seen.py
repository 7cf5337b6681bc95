"""What each path was last seen to hold, by which changes from outside are noticed."""

import os
from collections.abc import Iterable

import apsw

from everkeep.journal.models import Step, StepKind

IN_TRASH = "trash"
"""In place of a stamp. Nothing watches the trash, so these files are checked one by one."""


def apply_step(db: apsw.Connection, step: Step) -> None:
    """Keep up with a step that is being recorded."""
    path, source = os.fsencode(step.path), os.fsencode(step.source)
    if step.kind is StepKind.CARRY:
        db.execute("UPDATE OR REPLACE last_seen SET path = ? WHERE path = ?", (path, source))
    elif step.kind in (StepKind.MOVE, StepKind.DISCARD, StepKind.REMOVE):
        db.execute("DELETE FROM last_seen WHERE path = ?", (source,))
    if step.after:
        mark_seen(db, [(step.path, step.after, IN_TRASH if step.kind is StepKind.DISCARD else None)])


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
