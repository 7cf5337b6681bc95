"""Note listings and counts. Nothing outside the snapshot's scope is listed or counted."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from everkeep.index.queries.filters import EVERYTHING, FILES, MOMENT, MetadataFilter, Sql, order_by
from everkeep.index.schema import path_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.vault.paths import ROOT, VaultPath

_NOTES = "files JOIN notes USING (id)"
_MAX_COUNTED = 30
_LAST_MOMENT = 253_402_000_000


@dataclass(frozen=True, kw_only=True, slots=True)
class Summary:
    """A file at a glance. A document has no title, summary, tags or properties."""

    path: VaultPath
    rev: str | None
    title: str | None
    summary: str
    date: datetime
    """In local time; see `MOMENT`."""
    tags: tuple[str, ...]
    properties: dict[str, tuple[str, ...]]
    has_problem: bool
    """Whether its front matter cannot be read."""


class OpenTask(NamedTuple):
    path: VaultPath
    line: int
    text: str


def list_notes(
    snapshot: IndexSnapshot,
    only: MetadataFilter = EVERYTHING,
    *,
    sort: str = "newest",
    limit: int = 10,
    offset: int = 0,
) -> list[Summary]:
    chosen, order = _chosen(snapshot, only), order_by(sort)
    # Going through all notes in the order of their ids takes half as long as in that of their paths.
    source = "notes CROSS JOIN files USING (id)" if snapshot.folder == ROOT and not only else _NOTES
    rows = snapshot.connection.execute(
        f"SELECT id FROM {source} WHERE {chosen.text} ORDER BY {order.text} LIMIT ? OFFSET ?",
        (*chosen.parameters, *order.parameters, limit, offset),
    )
    return [summary for (file_id,) in rows if (summary := summary_of(snapshot, file_id))]


def count_notes(snapshot: IndexSnapshot, only: MetadataFilter = EVERYTHING) -> int:
    chosen = _chosen(snapshot, only)
    counted = snapshot.connection.execute(
        f"SELECT count(*) FROM {_NOTES} WHERE {chosen.text}", chosen.parameters
    )
    return int(counted.get)


def count_tags(snapshot: IndexSnapshot, only: MetadataFilter = EVERYTHING) -> dict[str, int]:
    """How many of the chosen notes carry each tag, the most frequent first."""
    return _counted(snapshot, only, "note_tags", "tag")


def count_keys(snapshot: IndexSnapshot) -> dict[str, int]:
    """How many notes have each property, the most frequent first."""
    return _counted(snapshot, EVERYTHING, "note_properties", "key")


def front_matter_problems(snapshot: IndexSnapshot) -> list[VaultPath]:
    rows = snapshot.connection.execute(
        "SELECT files.path FROM notes CROSS JOIN files USING (id) "
        f"WHERE has_problem AND {snapshot.scope} ORDER BY files.path"
    )
    return [path_of(key) for (key,) in rows]


def summary_of(snapshot: IndexSnapshot, file_id: int) -> Summary | None:
    """None for a file outside the snapshot's scope."""
    execute = snapshot.connection.execute
    found = execute(
        f"SELECT files.path, rev, title, summary, {MOMENT}, has_problem FROM {FILES} "
        f"WHERE id = ? AND {snapshot.scope}",
        (file_id,),
    ).get
    if found is None:
        return None
    key, rev, title, summary, moment, has_problem = found
    properties: dict[str, list[str]] = {}
    for name, value in execute(
        "SELECT key, value FROM note_properties WHERE id = ? ORDER BY rowid", (file_id,)
    ):
        properties.setdefault(name, []).append(value)
    return Summary(
        path=path_of(key),
        rev=rev,
        title=title,
        summary=summary or "",
        date=datetime.fromtimestamp(min(max(moment, -6e10), _LAST_MOMENT), UTC).astimezone(),
        tags=tuple(tag for (tag,) in execute("SELECT tag FROM note_tags WHERE id = ?", (file_id,))),
        properties={name: tuple(values) for name, values in properties.items()},
        has_problem=bool(has_problem),
    )


def _chosen(snapshot: IndexSnapshot, only: MetadataFilter) -> Sql:
    condition = only.condition()
    return Sql(f"{snapshot.scope} AND {condition.text}", condition.parameters)


def _counted(snapshot: IndexSnapshot, only: MetadataFilter, table: str, column: str) -> dict[str, int]:
    chosen = _chosen(snapshot, only)
    rows = snapshot.connection.execute(
        f"SELECT {column}, count(DISTINCT id) FROM {table} CROSS JOIN files USING (id) JOIN notes USING (id) "
        f"WHERE {chosen.text} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?",
        (*chosen.parameters, _MAX_COUNTED),
    )
    return dict(rows)
