"""The versions that are never thinned out, and the client to whose share of the history each counts.

They are the state before a client's first touch of a file, and what a checkpoint returns to. Each counts to
the client that replaced it, since that is who can be refused. So one client's checkpoint reserves nothing
against another client's writes: it only pins those versions, which keeps them from expiring.
"""

from collections import Counter
from collections.abc import Iterator

import apsw

from everkeep.journal.blobs import root_of
from everkeep.journal.chunks import ChunkSet, reserve_tree, set_reserved
from everkeep.journal.models import OUTSIDE, OWNER_NAME, Event, StepKind
from everkeep.journal.queries import events_after, expired_to, latest_number

STEP_BYTES = 300
"""About what a step takes, with its indexes."""

RETURNS_TO_PIN = """checkpoints.change >= since AND checkpoints.change < until
AND (folder = x'' OR substr(pins.path, 1, length(folder) + 1) = CAST(folder || '/' AS BLOB))"""
"""SQL: whether a row of `checkpoints` needs the version in a row of `pins`."""

_RESERVED = f"""SELECT digest, client, change, file FROM first_touches
UNION ALL SELECT digest, client, change, file FROM pins WHERE EXISTS (
    SELECT 1 FROM checkpoints WHERE {RETURNS_TO_PIN} AND checkpoints.client IN (pins.client, '{OWNER_NAME}')
)"""


def shares(db: apsw.Connection) -> Counter[str]:
    """By client: the bytes of its reserved versions, its steps and its checkpoints."""
    return Counter(dict(db.execute("SELECT client, bytes FROM shares")))


def reserve(db: apsw.Connection) -> dict[bytes, int]:
    """Take in the changes since the last call. Gives the versions that they reserve, and what each adds."""
    done, latest = db.execute("SELECT reserved_to FROM facts").get, latest_number(db)
    if done == latest:
        return {}
    added: Counter[str] = Counter()
    has_checkpoints = db.execute("SELECT 1 FROM checkpoints LIMIT 1").get
    for event in events_after(db, done):
        added[event.client] += STEP_BYTES
        if event.step.kind in (StepKind.WRITE, StepKind.REMOVE):
            _note_touch(db, event)
            if has_checkpoints and event.step.before:
                _pin(db, event)
    reserved: dict[bytes, int] = {}
    query = f"SELECT digest, client FROM ({_RESERVED}) WHERE change > ? AND digest NOT NULL"
    for digest, client in db.execute(query, (done,)):
        if digest not in reserved:
            root = root_of(db, digest)
            reserved[digest] = reserve_tree(db, root) if root else 0
            added[client] += reserved[digest]
    for client, size in added.items():
        add_to_share(db, client, size)
    db.execute("UPDATE facts SET reserved_to = ?", (latest,))
    return reserved


def add_to_share(db: apsw.Connection, client: str, size: int) -> None:
    db.execute(
        "INSERT INTO shares VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = bytes + ?2", (client, size)
    )


def release(db: apsw.Connection) -> None:
    """Let go of what has expired, was forgotten or has lost its checkpoint, and count the shares anew."""
    no_step = "NOT EXISTS (SELECT 1 FROM steps WHERE steps.file = {0}.file AND steps.change = {0}.change)"
    db.execute(
        f"DELETE FROM first_touches WHERE change <= ? OR {no_step.format('first_touches')}", (expired_to(db),)
    )
    db.execute(
        f"""DELETE FROM pins WHERE {no_step.format("pins")}
        OR NOT EXISTS (SELECT 1 FROM checkpoints WHERE {RETURNS_TO_PIN})"""
    )
    counted: Counter[str] = Counter()
    for client, size in db.execute(
        f"""SELECT client, count(*) * {STEP_BYTES} FROM steps CROSS JOIN changes ON number = change GROUP BY 1
        UNION ALL SELECT client, octet_length(note) + {STEP_BYTES} FROM checkpoints"""
    ):
        counted[client] += size
    chunks = ChunkSet(db)
    query = f"SELECT client, root FROM ({_RESERVED}) CROSS JOIN versions USING (digest) ORDER BY change"
    for client, root in db.execute(query):
        counted[client] += chunks.add_tree(root)
    set_reserved(db, chunks)
    db.execute("DELETE FROM shares")
    db.executemany("INSERT INTO shares VALUES (?, ?)", counted.items())


def _note_touch(db: apsw.Connection, event: Event) -> None:
    step = event.step
    # What the owner adds is worth keeping against the first slip, and what they undo was not wanted.
    if event.client in (OUTSIDE, OWNER_NAME) and (
        step.is_creation or (event.action, step.kind) == ("restore", StepKind.REMOVE)
    ):
        return
    row = (step.file, event.client, event.number, step.before)
    db.execute("INSERT OR IGNORE INTO first_touches VALUES (?, ?, ?, ?)", row)


def _pin(db: apsw.Connection, event: Event) -> None:
    step = event.step
    db.executemany(
        f"""INSERT INTO pins SELECT * FROM (SELECT ?, ?, ?, ?, ? AS path, ? AS since, ? AS until) AS pins
        WHERE EXISTS (SELECT 1 FROM checkpoints WHERE {RETURNS_TO_PIN})""",
        [(step.file, event.client, event.number, step.before, *stay) for stay in _stays(db, event)],
    )


def _stays(db: apsw.Connection, event: Event) -> Iterator[tuple[bytes, int, int]]:
    """Each path at which the version that this step replaced has been, from which change and until which."""
    steps = db.execute(
        """SELECT change, kind, ifnull(origin, path) FROM steps WHERE file = ?1 AND change <= ?2
        AND (change, position) <= (?2, ?3) ORDER BY change DESC, position DESC""",
        (event.step.file, event.number, event.position),
    )
    until, _, path = next(steps)
    for change, kind, source in steps:
        yield path, change, until
        if kind == StepKind.WRITE:
            return
        until, path = change, source
    yield path, 0, until
