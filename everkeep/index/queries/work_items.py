"""Queries for open, decided and recent notes, by their `kind`, `state`, `priority` and `project`."""

import json
import math
from collections.abc import Collection, Set
from functools import cached_property
from typing import NamedTuple

from everkeep.index.queries.agenda import DatedItems
from everkeep.index.queries.handoffs import outdated_handoffs
from everkeep.index.queries.notes import OpenTask, Summary, summary_of
from everkeep.index.queries.states import FileSets
from everkeep.index.schema import key_of, path_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.metadata import comparable
from everkeep.text.formatting import printable
from everkeep.text.markdown.metadata import tag_key
from everkeep.text.state_words import DUE_KEYS
from everkeep.vault.paths import VaultPath

_RANKS = {"urgent": 0, "critical": 0, "high": 1, "medium": 2, "normal": 2, "low": 98}
_RANKS |= {"highest": 0, "lowest": 99} | {f"p{number}": number for number in range(6)}
_UNRANKED = 50

# Left to itself, SQLite goes through every note's value of the key, once for each note.
_OWN = "FROM note_properties INDEXED BY note_properties_by_id WHERE id = files.id AND key"
_WORDS_RANKED = " ".join(f"WHEN '{word}' THEN {rank}" for word, rank in _RANKS.items())
_RANK = f"iif(typeof(comparable) = 'real', comparable, CASE comparable {_WORDS_RANKED} END)"
_NEWEST = "files.mtime DESC, files.id DESC"
_BY_URGENCY = (
    f"ifnull((SELECT {_RANK} {_OWN} = 'priority'), {_UNRANKED}), "
    f"(SELECT comparable {_OWN} IN {DUE_KEYS!r}) NULLS LAST, {_NEWEST}"
)
_CHOSEN = "json_each(?) AS chosen CROSS JOIN files ON files.id = chosen.value"


class Notes(NamedTuple):
    first: list[Summary]
    total: int


class WorkItems:
    """A note belongs to a project by its `project` property or by a tag of that name.

    Notes are chosen as sets of ids, which the index gives without touching a row, and only then sorted.
    What lies in a templates folder is neither work nor a decision.
    """

    def __init__(
        self, snapshot: IndexSnapshot, project: str = "", superseded: Set[int] = frozenset()
    ) -> None:
        self._view = snapshot
        self._sets = FileSets(snapshot, superseded)
        self._members = self._of_project(project) if project else None
        self._listed: set[int] = set()

    def open(self, kind: str, limit: int) -> Notes:
        """By priority, then by due date, then the latest first."""
        return self._notes(self._sets.of_kind(kind) - self._sets.closed, _BY_URGENCY, limit)

    def decisions(self, limit: int) -> Notes:
        return self._notes(self._sets.of_kind("decision") - self._sets.withdrawn, _NEWEST, limit)

    def preferences(self, limit: int) -> Notes:
        """Those that name no project hold in every project."""
        ids = self._sets.of_kind("preference") - self._sets.withdrawn - self._outside
        general = ids - self._sets.with_key("project", "projects", among=ids)
        return self._summaries(general | self._covered(ids), _NEWEST, limit)

    def count_outdated_handoffs(self) -> int:
        return len(self._covered(set(outdated_handoffs(self._view))))

    def recent(self, limit: int, since: float | None, *, but: Collection[str]) -> Notes:
        """Without these names, clippings, hidden files, and what is listed already, closed or superseded."""
        sets, execute = self._sets, self._view.connection.execute
        unwanted = sets.ids(
            "SELECT id FROM files WHERE name IN (SELECT value FROM json_each(?)) "
            "OR name > '.' AND name < '/'",
            json.dumps(list(but)),
        )
        # One crawl or a busy feed would push out all of the owner's own notes.
        clippings = sets.with_key("feed", "saved") & sets.with_key("source")
        unwanted.update(clippings, self._listed, sets.superseded, sets.work & sets.closed)
        # Not as a set, which would hold nearly every note.
        chosen, ids = "NOT IN", unwanted
        if self._members is not None:
            chosen, ids = "IN", self._members - unwanted
        wanted = f"{self._view.scope} AND mtime >= ? AND +id {chosen} (SELECT value FROM json_each(?))"
        values = (-math.inf if since is None else since, json.dumps(list(ids)))
        newest = (
            f"files INDEXED BY files_by_mtime CROSS JOIN notes USING (id) WHERE {wanted} ORDER BY {_NEWEST}"
        )
        first = [file_id for (file_id,) in execute(f"SELECT id FROM {newest} LIMIT {limit}", values)]
        total = execute(f"SELECT count(*) FROM notes CROSS JOIN files USING (id) WHERE {wanted}", values).get
        return self._listing(first, total)

    def stale(self, before: float, limit: int) -> Notes:
        """Open tasks and handoffs that have not changed since, the oldest first."""
        return self._notes(self._sets.work - self._sets.closed - self._changed(before), "files.mtime", limit)

    def open_checkboxes(self, limit: int, *, before: float | None = None) -> tuple[list[OpenTask], int]:
        """The boxes of open notes but handoffs, and their count. A long list does not crowd out others."""
        execute = self._view.connection.execute
        ids = self._sets.ids("SELECT DISTINCT id FROM note_tasks")
        ids.difference_update(self._sets.of_kind("handoff"), self._sets.templates)
        notes = self._covered(ids - self._sets.closed - (set() if before is None else self._changed(before)))
        each = max(2, limit // max(1, len(notes)))
        query = """SELECT path, line, note_tasks.text FROM note_tasks JOIN files USING (id)
            LEFT JOIN dated_checkboxes USING (id, line) WHERE id = ?
            ORDER BY iif(is_due, due, NULL) NULLS LAST, line LIMIT ?"""
        first = self._first(notes, _BY_URGENCY, limit)
        rows = [row for file_id in first for row in execute(query, (file_id, each))]
        count = "SELECT count(*) FROM note_tasks WHERE id IN (SELECT value FROM json_each(?))"
        total = execute(count, (json.dumps(list(notes)),)).get
        return [OpenTask(path_of(key), line, text) for key, line, text in rows[:limit]], total

    def dated(self) -> DatedItems:
        """Those of the project, if there is one."""
        return DatedItems(self._view, self._sets, self._members)

    def covers(self, path: VaultPath) -> bool:
        """Whether a file belongs to the project, if there is one."""
        query = f"SELECT id FROM files WHERE path = ? AND {self._view.audience}"
        return (
            self._members is None
            or self._view.connection.execute(query, (key_of(path),)).get in self._members
        )

    def projects(self, limit: int) -> list[str]:
        """The most frequent among the snapshot's notes that were indexed last."""
        rows = self._view.connection.execute(
            f"""SELECT value FROM (
                SELECT comparable, value, id FROM note_properties NOT INDEXED CROSS JOIN files USING (id)
                WHERE key = 'project' AND {self._view.scope} ORDER BY note_properties.rowid DESC LIMIT 500
            ) GROUP BY comparable ORDER BY count(*) DESC, comparable LIMIT {limit}"""
        )
        return [name.removeprefix("[[").removesuffix("]]").partition("|")[0] for (name,) in rows]

    @cached_property
    def _high(self) -> set[int]:
        words = [word for word, rank in _RANKS.items() if rank <= _RANKS["high"]]
        numbered = "SELECT id FROM note_properties WHERE key = 'priority' AND comparable <= ?"
        return self._sets.having(["priority"], words) | self._sets.ids(numbered, _RANKS["high"])

    @cached_property
    def _outside(self) -> set[int]:
        return self._sets.ids(f"SELECT id FROM files WHERE NOT {self._view.scope}")

    def _changed(self, since: float) -> set[int]:
        return self._sets.ids("SELECT id FROM files WHERE mtime >= ?", since)

    def _of_project(self, project: str) -> set[int]:
        tagged = """SELECT id FROM note_tags
            WHERE tag IN (?1, 'project/' || ?1) OR tag > ?1 || '/' AND tag < ?1 || '0'"""
        named = self._sets.having(["project", "projects"], [comparable(project)])
        return named | self._sets.ids(tagged, printable(tag_key(project)))

    def _notes(self, ids: set[int], order: str, limit: int) -> Notes:
        return self._summaries(self._covered(ids), order, limit)

    def _summaries(self, covered: set[int], order: str, limit: int) -> Notes:
        return self._listing(self._first(covered, order, limit), len(covered))

    def _listing(self, first: list[int], total: int) -> Notes:
        self._listed.update(first)
        return Notes(list(filter(None, (summary_of(self._view, file_id) for file_id in first))), total)

    def _covered(self, ids: set[int]) -> set[int]:
        """Those of them that are in the snapshot and in the project."""
        return (ids if self._members is None else ids & self._members) - self._outside

    def _first(self, ids: set[int], order: str, limit: int) -> list[int]:
        if order == _BY_URGENCY and len(ids & self._high) >= limit:
            ids = ids & self._high  # Ranking a note takes two look-ups, and none of the others can lead.
        # Later ids tend to be recent, and SQLite drops a row cheaply once it has enough better ones.
        chosen = json.dumps(sorted(ids, reverse=True))
        query = f"SELECT files.id FROM {_CHOSEN} ORDER BY {order} LIMIT ?"
        return [file_id for (file_id,) in self._view.connection.execute(query, (chosen, limit))]
