"""What the history takes, what it had to drop early, and how far back undo really reaches."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

import apsw

from everkeep.journal.models import StepKind
from everkeep.journal.queries import expired_to
from everkeep.journal.space import used_bytes


@dataclass(frozen=True, slots=True)
class ThinnedFile:
    path: str
    """Where it is now, or was last."""
    versions: int
    last_change: int
    """The newest of its changes that cannot be undone any more."""
    time: datetime
    """Of that change."""


@dataclass(frozen=True, slots=True)
class Usage:
    used_bytes: int
    max_bytes: int
    oldest: datetime | None
    """The time of the first change that has not expired."""
    thinned: tuple[ThinnedFile, ...]
    """The files that lost versions before their time, those that lost the most first."""

    @property
    def complete_since(self) -> datetime | None:
        """No change after this time has lost a version. Before it, only those of `thinned` have."""
        return max((file.time for file in self.thinned), default=self.oldest)


def usage(db: apsw.Connection, max_bytes: int, may_see: Callable[[str], bool] | None = None) -> Usage:
    """For the owner, or with `may_see` for a client, which learns only of the files that it may know."""
    oldest = oldest_time(db)
    return Usage(
        used_bytes(db),
        max_bytes,
        None if oldest is None else datetime.fromtimestamp(oldest, UTC),
        tuple(file for file in _thinned_files(db, private=not may_see) if not may_see or may_see(file.path)),
    )


def oldest_time(db: apsw.Connection) -> float | None:
    """Of the first change that has not expired."""
    time: float | None = db.execute(
        "SELECT time FROM changes WHERE number > ? LIMIT 1", (expired_to(db),)
    ).get
    return time


def _thinned_files(db: apsw.Connection, *, private: bool) -> list[ThinnedFile]:
    if not db.execute("SELECT 1 FROM thinned LIMIT 1").get:
        return []
    rows = db.execute(
        f"""SELECT files.path, lost, last, time FROM (
            SELECT file, count(*) AS lost, max(change) AS last FROM steps NOT INDEXED
            WHERE kind IN ('{StepKind.WRITE}', '{StepKind.REMOVE}') AND private <= ? AND before IN thinned
            AND NOT EXISTS (SELECT 1 FROM versions WHERE digest = before)
            AND (change > ? OR before IN (SELECT digest FROM pins)) GROUP BY +file
        ) CROSS JOIN files ON id = file CROSS JOIN changes ON number = last ORDER BY lost DESC, last DESC""",
        (private, expired_to(db)),
    )
    return [
        ThinnedFile(os.fsdecode(path), lost, last, datetime.fromtimestamp(time, UTC))
        for path, lost, last, time in rows
    ]
