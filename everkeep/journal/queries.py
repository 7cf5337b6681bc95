"""Journal queries: steps in order, by folder, or along one file's renames."""

import os
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import apsw

from everkeep.journal.models import Event, Step, StepKind

_COLUMNS = "change, position, time, client, action, kind, path, origin, before, after, private, file"
_EVENTS = f"SELECT {_COLUMNS} FROM steps CROSS JOIN changes ON number = change"
NO_END = 2**62
_PAGE = 200
MAX_NEWS_STEPS = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeFilter:
    """Which changes are wanted."""

    after: int | None = None
    """A cursor. With it the oldest come first, and without it the newest."""
    before: int = NO_END
    since: datetime | None = None
    client: str | None = None

    def admits(self, event: Event) -> bool:
        return (
            (self.after or 0) < event.number < self.before
            and (self.since is None or event.time >= self.since)
            and (self.client is None or event.client.lower() == self.client.lower())
        )


def latest_number(db: apsw.Connection) -> int:
    number: int = db.execute(
        "SELECT max(expired_to, ifnull((SELECT max(number) FROM changes), 0)) FROM facts"
    ).get
    return number


def expired_to(db: apsw.Connection) -> int:
    """Changes up to this number have expired. Their steps stay only where a checkpoint needs them."""
    number: int = db.execute("SELECT expired_to FROM facts").get
    return number


def events_of(db: apsw.Connection, number: int) -> list[Event]:
    return [_event(row) for row in db.execute(f"{_EVENTS} WHERE change = ? ORDER BY position", (number,))]


def events_after(db: apsw.Connection, number: int, last: int = NO_END) -> Iterator[Event]:
    query = f"{_EVENTS} WHERE change > ? AND change <= ? ORDER BY change, position"
    return map(_event, db.execute(query, (number, last)))


def relocations_after(db: apsw.Connection, number: int) -> Iterator[Event]:
    """Without the writes, which are most of the steps, unless they may bring back a removed file."""
    removed = "SELECT path FROM steps WHERE change > ?1 AND kind = 'remove'"
    relocates = f"kind != 'write' OR before IS NULL AND +path IN ({removed})"
    query = f"{_EVENTS} WHERE change > ?1 AND ({relocates}) ORDER BY change, position"
    return map(_event, db.execute(query, (number,)))


def numbers(db: apsw.Connection, folder: str, wanted: ChangeFilter, *, private: bool) -> Iterator[int]:
    """The changes that touched something below a folder. `private` includes those only the owner sees."""
    # The rarer condition is tested first: the folder if there is one, and else the client and the time.
    key, tables = ("change", "steps CROSS JOIN changes") if folder else ("number", "changes CROSS JOIN steps")
    low, high = key_range(folder)
    rows = db.execute(
        f"""SELECT DISTINCT {key} FROM {tables} ON number = change
        WHERE {key} > :after AND {key} < :before AND private <= :private
        AND (+path >= :low AND +path < :high OR +origin >= :low AND +origin < :high)
        AND time >= :since AND (:client IS NULL OR client = :client COLLATE NOCASE)
        ORDER BY {key} {"DESC" if wanted.after is None else ""}""",
        {
            "after": max(wanted.after or 0, expired_to(db)),
            "before": wanted.before,
            "private": private,
            "low": low,
            "high": high,
            "since": wanted.since.timestamp() if wanted.since else 0,
            "client": wanted.client,
        },
    )
    return (number for (number,) in rows)


def lineage(db: apsw.Connection, path: str) -> Iterator[Event]:
    """What happened at a path, newest first. If the file came from elsewhere, the trail goes on there."""
    place = (NO_END, 0)
    while page := _page_at(db, path, place):
        for event in page:
            yield event
            place = (event.number, event.position)
            if event.step.origin is not None and event.step.path == path:
                path = event.step.origin
                break
        else:
            if len(page) < _PAGE:
                return


def count_between(db: apsw.Connection, edges: Sequence[datetime]) -> list[int]:
    """How many changes fall between each of these times and the next."""
    query = "SELECT floor(time / 900), count(*) FROM changes WHERE number > ? AND time >= ? GROUP BY 1"
    seconds, counts = [edge.timestamp() for edge in edges], [0] * (len(edges) - 1)
    # Every time zone's midnight falls on a quarter of an hour.
    for quarter, count in db.execute(query, (expired_to(db), seconds[0])):
        if (at := bisect_right(seconds, quarter * 900) - 1) < len(counts):
            counts[at] += count
    return counts


def latest_by_others(
    db: apsw.Connection, folder: str, client: str, *, after: int, since: float, private: bool
) -> list[tuple[str, int, str, StepKind, bool]]:
    """For each path below a folder, the last step that this client did not take. The newest come first.

    Each is the path, the change, its client, the kind of step, and whether the file is new to the folder.
    """
    low, high = key_range(folder)
    # Of a move across the folder's edge, only the end that lies inside is told.
    rows = db.execute(
        f"""SELECT iif(is_here, path, origin) AS place, max(change), client, kind, is_here, is_new FROM (
            SELECT path, origin, change, client, kind,
                +path >= ?1 AND +path < ?2 AND kind != '{StepKind.DISCARD}' AS is_here,
                +origin >= ?1 AND +origin < ?2 AS was_here,
                origin IS NULL AND before IS NULL OR NOT (+origin >= ?1 AND +origin < ?2) AS is_new
            FROM changes CROSS JOIN steps ON change = number
            WHERE number > ?3 AND time >= ?4 AND client != ?5 AND private <= ?6
            AND kind NOT IN ('{StepKind.CARRY}', '{StepKind.MAKE_FOLDER}', '{StepKind.REMOVE_FOLDER}')
            AND (is_here OR was_here)
            ORDER BY number DESC LIMIT {MAX_NEWS_STEPS}
        ) GROUP BY place ORDER BY 2 DESC, place""",
        (low, high, max(after, expired_to(db)), since, client, private),
    )
    return [
        (os.fsdecode(place), change, author, StepKind(kind) if is_here else StepKind.REMOVE, bool(is_new))
        for place, change, author, kind, is_here, is_new in rows
    ]


def key_range(folder: str) -> tuple[bytes, bytes]:
    """The stored paths below a folder are those from the first key up to the second."""
    return (os.fsencode(folder + "/"), os.fsencode(folder + "0")) if folder else (b"", b"\xff" * 256)


def _page_at(db: apsw.Connection, path: str, place: tuple[int, int]) -> list[Event]:
    halves = (
        f"""SELECT * FROM ({_EVENTS} WHERE {column} = ?1 AND change <= ?2 AND (change, position) < (?2, ?3)
        ORDER BY change DESC, position DESC LIMIT {_PAGE})"""
        for column in ("path", "origin")
    )
    query = f"{' UNION ALL '.join(halves)} ORDER BY change DESC, position DESC LIMIT {_PAGE}"
    return [_event(row) for row in db.execute(query, (os.fsencode(path), *place))]


def _event(row: Any) -> Event:
    number, position, time, client, action, kind, path, origin, before, after, private, file = row
    step = Step(StepKind(kind), os.fsdecode(path), origin and os.fsdecode(origin), before, after, file)
    return Event(number, position, datetime.fromtimestamp(time, UTC), client, action, step, bool(private))
