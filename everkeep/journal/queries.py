"""Journal queries: steps in order, by folder, or by file."""

import json
import os
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import apsw

from everkeep.journal.models import MAIL, SKIP, TRASH_STAMP, Event, Step, StepKind

_EVENTS = """SELECT change, position, time, client, action, kind, steps.path, origin, before, after, private,
    file, files.path, is_gone FROM steps CROSS JOIN changes ON number = change LEFT JOIN files ON id = file"""
NO_END = 2**62
_CLOCK_SLACK_S = 60
MAX_NEWS_STEPS = 10_000
_IS_DISCARD = (
    f"(kind = '{StepKind.DISCARD}' OR kind = '{StepKind.MOVE_FOLDER}' AND instr(path, '{TRASH_STAMP}'))"
)


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeFilter:
    """Which changes are wanted."""

    after: int | None = None
    """A cursor. With it the oldest come first, and without it the newest."""
    before: int = NO_END
    since: datetime | None = None
    client: str | None = None
    not_by: tuple[str, ...] = ()
    """Clients whose changes are left out."""
    not_actions: tuple[str, ...] = ()

    def admits(self, event: Event) -> bool:
        return (
            (self.after or 0) < event.number < self.before
            and (self.since is None or event.time >= self.since)
            and (self.client is None or event.client.lower() == self.client.lower())
            and event.client not in self.not_by
            and event.action not in self.not_actions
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


def events_of(db: apsw.Connection, number: int, *, carried: bool = True) -> Iterator[Event]:
    query = f"{_EVENTS} WHERE change = ? AND (? OR kind != '{StepKind.CARRY}') ORDER BY position"
    return map(_event, db.execute(query, (number, carried)))


def folder_moves_of(db: apsw.Connection, number: int) -> Iterator[Event]:
    query = f"{_EVENTS} WHERE change = ? AND kind = '{StepKind.MOVE_FOLDER}' ORDER BY position"
    return map(_event, db.execute(query, (number,)))


def events_after(db: apsw.Connection, number: int, last: int = NO_END) -> Iterator[Event]:
    query = f"{_EVENTS} WHERE change > ? AND change <= ? ORDER BY change, position"
    return map(_event, db.execute(query, (number, last)))


def folder_events_after(db: apsw.Connection, number: int) -> Iterator[Event]:
    query = f"{_EVENTS} WHERE change > ? AND file IS NULL ORDER BY change, position"
    return map(_event, db.execute(query, (number,)))


def events_of_files(
    db: apsw.Connection, files: Iterable[int], after: int = 0, *, newest_first: bool = False
) -> Iterator[Event]:
    """Under whatever names they had."""
    order = "change DESC, position DESC" if newest_first else "change, position"
    query = f"{_EVENTS} WHERE file IN (SELECT value FROM json_each(?)) AND change > ? ORDER BY {order}"
    return map(_event, db.execute(query, (json.dumps(list(files)), after)))


def has_steps_below(db: apsw.Connection, folder: str) -> bool:
    query = "SELECT 1 FROM steps WHERE path >= ?1 AND path < ?2 OR origin >= ?1 AND origin < ?2 LIMIT 1"
    return db.execute(query, key_range(folder)).get is not None


def has_change(db: apsw.Connection, number: int) -> bool:
    return db.execute("SELECT 1 FROM changes WHERE number = ?", (number,)).get is not None


def last_before(db: apsw.Connection, moment: datetime) -> tuple[int, float]:
    """The number and the time of the last change that is dated before a moment, or zeros."""
    query = "SELECT ifnull(max(number), 0), ifnull(max(time), 0) FROM changes WHERE time < ?"
    number, time = db.execute(query, (moment.timestamp(),)).get
    return number, time


def number_at(db: apsw.Connection, moment: datetime, now: datetime) -> tuple[int, list[int]]:
    """The last change before a moment, and those up to it that may have come later after all.

    A wrong clock's dates are out of order, so it goes by the date that comes closest, and then by numbers.
    """
    expired, wanted = expired_to(db), moment.timestamp()
    query = "SELECT number, time FROM changes WHERE number > ? AND time <= ? ORDER BY 2 DESC, 1 DESC LIMIT 1"
    number, closest = db.execute(query, (expired, wanted)).get or (expired, 0)
    misdated = []
    for later, time in db.execute("SELECT number, time FROM changes WHERE number > ?", (number,)):
        if wanted < time <= now.timestamp() + _CLOCK_SLACK_S:
            break
        number = later
        if not closest - _CLOCK_SLACK_S <= time <= wanted:
            misdated.append(later)
    return number, misdated


def earliest_time(db: apsw.Connection) -> datetime | None:
    """The earliest moment to return to, once changes have expired."""
    time = db.execute("SELECT expired_time FROM facts").get
    return None if time is None else datetime.fromtimestamp(time, UTC)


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
        AND client NOT IN (SELECT value FROM json_each(:not_by))
        AND action NOT IN (SELECT value FROM json_each(:not_actions))
        ORDER BY {key} {"DESC" if wanted.after is None else ""}""",
        {
            "after": max(wanted.after or 0, expired_to(db)),
            "before": wanted.before,
            "private": private,
            "low": low,
            "high": high,
            "since": wanted.since.timestamp() if wanted.since else 0,
            "client": wanted.client,
            "not_by": json.dumps(wanted.not_by),
            "not_actions": json.dumps(wanted.not_actions),
        },
    )
    return (number for (number,) in rows)


def count_between(db: apsw.Connection, edges: Sequence[datetime]) -> list[int]:
    """How many changes fall between each of these times and the next."""
    query = f"""SELECT floor(time / 900), count(*) FROM changes WHERE number > ? AND time >= ?
        AND action != '{SKIP}' AND (number NOT IN (SELECT change FROM forgotten)
        OR EXISTS (SELECT 1 FROM steps WHERE change = number)) GROUP BY 1"""
    seconds, counts = [edge.timestamp() for edge in edges], [0] * (len(edges) - 1)
    # Every time zone's midnight falls on a quarter of an hour.
    for quarter, count in db.execute(query, (expired_to(db), seconds[0])):
        if (at := bisect_right(seconds, quarter * 900) - 1) < len(counts):
            counts[at] += count
    return counts


def latest_by_others(
    db: apsw.Connection, folder: str, client: str, *, after: int, since: float, private: bool
) -> list[tuple[str, int, str, StepKind, bool, str, bytes | None]]:
    """For each path below a folder, the last step that this client did not take. The newest come first.

    Each is the path, the change, its client, the kind of step, whether the file is new to the folder, the
    file's present or last place, and its digest.
    """
    low, high = key_range(folder)
    # Of a move across the folder's edge, only the end that lies inside is told.
    rows = db.execute(
        f"""SELECT iif(is_here, path, origin) AS place, max(change), client, kind, is_here, is_new,
            (SELECT path FROM files WHERE id = file), digest FROM (
            SELECT path, origin, change, client, kind, file, ifnull(after, before) AS digest,
                +path >= ?1 AND +path < ?2 AND NOT {_IS_DISCARD} AS is_here,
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
        (
            os.fsdecode(place),
            change,
            author,
            StepKind(kind) if is_here else StepKind.REMOVE,
            bool(is_new),
            os.fsdecode(last_place or place),
            digest,
        )
        for place, change, author, kind, is_here, is_new, last_place, digest in rows
    ]


def folder_moves(db: apsw.Connection) -> list[tuple[str, str, float]]:
    """Each moved folder's old path, its new path and the time, newest first."""
    query = """SELECT origin, path, time FROM steps INDEXED BY steps_by_origin
        CROSS JOIN changes ON number = change WHERE origin IS NOT NULL AND kind = ?
        ORDER BY change DESC, position DESC"""
    rows = db.execute(query, (StepKind.MOVE_FOLDER,))
    return [(os.fsdecode(origin), os.fsdecode(path), time) for origin, path, time in rows]


def mailed_versions(db: apsw.Connection) -> list[tuple[bytes, int | None, str]]:
    """Of each file that came by mail: its digest, its size if it is stored, and its present or last place."""
    query = """SELECT after, size, files.path FROM changes CROSS JOIN steps ON change = number
        CROSS JOIN files ON id = file LEFT JOIN versions ON digest = after WHERE action = ?"""
    return [(digest, size, os.fsdecode(place)) for digest, size, place in db.execute(query, (MAIL,))]


def was_touched(db: apsw.Connection, path: str, *, since: float, before: int) -> bool:
    """Whether there is a step at a path from that time on, and before that change."""
    query = """SELECT 1 FROM steps CROSS JOIN changes ON number = change
        WHERE path = ? AND change < ? AND time >= ? LIMIT 1"""
    return bool(db.execute(query, (os.fsencode(path), before, since)).get)


def key_range(folder: str) -> tuple[bytes, bytes]:
    """The stored paths below a folder are those from the first key up to the second."""
    return (os.fsencode(folder + "/"), os.fsencode(folder + "0")) if folder else (b"", b"\xff" * 256)


def _event(row: Any) -> Event:
    number, position, time, client, action, kind, path, origin, before, after, private, file, place, gone = (
        row
    )
    step = Step(StepKind(kind), os.fsdecode(path), origin and os.fsdecode(origin), before, after, file)
    # A folder's move has an event for each of its files, so they share what strings they can.
    client, action = sys.intern(client), sys.intern(action)
    last_place = step.path if place == path else place and os.fsdecode(place)
    moment = datetime.fromtimestamp(time, UTC)
    return Event(number, position, moment, client, action, step, bool(private), last_place, bool(gone))
