"""Appending changes to the journal."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

import apsw

from everkeep.journal.files import EMPTY, identify
from everkeep.journal.last_seen import apply_step, last_digest
from everkeep.journal.models import OUTSIDE, SKIP, Change, Step, StepKind
from everkeep.journal.queries import latest_number


def record(db: apsw.Connection, time: float, client: str, action: str, steps: Sequence[Step]) -> Change:
    """The steps happen one after another, so two files that swap places need a third name in between."""
    number = latest_number(db) + 1
    db.execute(
        "INSERT INTO changes (number, time, client, action) VALUES (?, ?, ?, ?)",
        (number, time, client, action),
    )
    recorded = []
    for position, step in enumerate(steps):
        file = None if step.is_of_folder else identify(db, step)
        path, origin = os.fsencode(step.path), None if step.origin is None else os.fsencode(step.origin)
        db.execute(
            """INSERT INTO steps (change, position, kind, path, origin, before, after, file)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (number, position, step.kind.value, path, origin, step.before, step.after, file),
        )
        apply_step(db, step)
        recorded.append(replace(step, file=file))
    return Change(number, datetime.fromtimestamp(time, UTC), client, action, tuple(recorded))


def record_outside(db: apsw.Connection, time: float, steps: Sequence[Step]) -> None:
    """Steps of any kinds that another program took. Deleting a file makes its whole past private."""
    actions = {step.outside_action for step in steps}
    change = record(db, time, OUTSIDE, actions.pop() if len(actions) == 1 else "edit", steps)
    deleted = [(step.file,) for step in change.steps if step.kind is StepKind.REMOVE]
    past = set(db.executemany("UPDATE steps SET private = 1 WHERE file = ? RETURNING change", deleted))
    # The folders that were made for it would give it away.
    db.executemany(
        """UPDATE steps SET private = 1 WHERE change = ?1 AND file IS NULL AND NOT EXISTS
        (SELECT 1 FROM steps WHERE change = ?1 AND NOT private AND file IS NOT NULL)""",
        past,
    )


def skip_to(db: apsw.Connection, number: int, *, unless_at: int) -> None:
    """Leave the numbers up to this one unused, unless another process has just done so."""
    if latest_number(db) < unless_at:
        time = "ifnull((SELECT time FROM changes ORDER BY number DESC LIMIT 1), unixepoch())"
        db.execute(f"INSERT INTO changes VALUES (?, {time}, ?, ?)", (max(number, unless_at), OUTSIDE, SKIP))


def last_holders(db: apsw.Connection, digests: Iterable[bytes]) -> dict[bytes, str]:
    """The path of each of these contents, if not empty, that exactly one file was seen to hold."""
    wanted = set(digests) - {EMPTY}
    rows = db.execute("SELECT digest, path FROM last_seen GROUP BY 1 HAVING count(*) = 1")
    return {digest: os.fsdecode(path) for digest, path in rows if digest in wanted}


def unnoticed(db: apsw.Connection, steps: Sequence[Step]) -> list[Step]:
    """What other programs did to the files of these steps since the journal last saw them."""
    found, touched = [], set()
    for step in steps:
        path = step.source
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
