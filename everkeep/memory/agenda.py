"""What is open, decided and recent, by the conventions `kind`, `state`, `priority` and `project`."""

from collections.abc import Sequence
from typing import NamedTuple

from everkeep.search.catalogue import path_of
from everkeep.search.notes.queries import OpenTask, Summary, summary_of
from everkeep.search.notes.table import comparable
from everkeep.search.view import View
from everkeep.text.notes import tag_key
from everkeep.vault.paths import VaultPath, printable

_WITHDRAWN = ("cancelled", "canceled", "dropped", "rejected", "superseded", "archived")
_CLOSED = ("done", "closed", "complete", "completed", "finished", "resolved", *_WITHDRAWN)
_RANKS = {
    "urgent": 0,
    "critical": 0,
    "highest": 0,
    "high": 1,
    "medium": 2,
    "normal": 2,
    "low": 98,
    "lowest": 99,
}
_RANKS |= {f"p{number}": number for number in range(6)}
_UNRANKED = 50


def _has(keys: Sequence[str], values: Sequence[str]) -> str:
    """For the constants of this module only."""
    names, listed = (", ".join(map(repr, words)) for words in (keys, values))
    return f"files.id IN (SELECT id FROM note_properties WHERE key IN ({names}) AND comparable IN ({listed}))"


def _property(key: str, value: str = "comparable") -> str:
    return f"(SELECT min({value}) FROM note_properties WHERE id = files.id AND key = '{key}')"


_STATE = ("state", "status")
_IS_OPEN = f"NOT {_has(_STATE, _CLOSED)}"
_IS_WORK = _has(["kind"], ["task", "handoff"])
_WORDS_RANKED = " ".join(f"WHEN '{word}' THEN {rank}" for word, rank in _RANKS.items())
_RANK = f"CASE comparable {_WORDS_RANKED} ELSE iif(typeof(comparable) = 'real', comparable, NULL) END"
_NEWEST = "files.mtime DESC, files.path"
_MOST_PRESSING = (
    f"ifnull({_property('priority', _RANK)}, {_UNRANKED}), {_property('due')} NULLS LAST, {_NEWEST}"
)
_OF_PROJECT = """files.id IN (
    SELECT id FROM note_properties WHERE key IN ('project', 'projects') AND comparable = :project
    UNION SELECT id FROM note_tags WHERE tag IN (:tag, 'project/' || :tag)
    OR tag > :tag || '/' AND tag < :tag || '0'
)"""


class Notes(NamedTuple):
    first: list[Summary]
    total: int


class Agenda:
    """A note belongs to a project by its `project` property or by a tag of that name."""

    def __init__(self, view: View, project: str = "") -> None:
        self._view = view
        self._scope = f"{view.scope} AND {_OF_PROJECT}" if project else view.scope
        self._values = {"project": comparable(project), "tag": printable(tag_key(project))}

    def open(self, kind: str, limit: int) -> Notes:
        """By priority, then by due date, then the latest first."""
        return self._notes(f"{_has(['kind'], [kind])} AND {_IS_OPEN}", _MOST_PRESSING, limit)

    def decisions(self, limit: int) -> Notes:
        return self._notes(
            f"{_has(['kind'], ['decision'])} AND NOT {_has(_STATE, _WITHDRAWN)}", _NEWEST, limit
        )

    def recent(self, limit: int, since: float | None = None) -> Notes:
        """Without hidden files, and without tasks and handoffs that are closed."""
        wanted = f"files.name NOT GLOB '.*' AND ({_IS_OPEN} OR NOT {_IS_WORK})"
        return self._notes(
            wanted if since is None else f"{wanted} AND files.mtime >= {since:f}", _NEWEST, limit
        )

    def stale(self, before: float, limit: int) -> Notes:
        """Open tasks and handoffs that have not changed since, the oldest first."""
        return self._notes(f"{_IS_WORK} AND {_IS_OPEN} AND files.mtime < {before:f}", "files.mtime", limit)

    def unticked(self, limit: int, *, before: float | None = None) -> tuple[list[OpenTask], int]:
        """The boxes of notes that are not closed, and their count. Each note's first ones come first."""
        source = f"FROM note_tasks CROSS JOIN files USING (id) WHERE {self._scope} AND {_IS_OPEN}"
        source += "" if before is None else f" AND files.mtime < {before:f}"
        notes = f"SELECT id, files.path, count(*) {source} GROUP BY id ORDER BY {_MOST_PRESSING}"
        execute = self._view.connection.execute
        counted = execute(notes, self._values).fetchall()
        each = max(2, limit // max(1, len(counted)))
        tasks = [
            OpenTask(path_of(key), line, text)
            for file_id, key, _ in counted[:limit]
            for line, text in execute(
                "SELECT line, text FROM note_tasks WHERE id = ? LIMIT ?", (file_id, each)
            )
        ]
        return tasks[:limit], sum(boxes for *_, boxes in counted)

    def paths(self) -> set[VaultPath]:
        rows = self._view.connection.execute(f"SELECT path FROM files WHERE {self._scope}", self._values)
        return {path_of(key) for (key,) in rows}

    def projects(self, limit: int) -> list[str]:
        """All in the view, the one worked on last first."""
        rows = self._view.connection.execute(
            f"""SELECT value, max(files.mtime) FROM note_properties CROSS JOIN files USING (id)
            WHERE key = 'project' AND {self._view.scope} GROUP BY comparable ORDER BY 2 DESC LIMIT {limit}"""
        )
        return [name for name, _ in rows]

    def _notes(self, condition: str, order: str, limit: int) -> Notes:
        source = f"FROM files JOIN notes USING (id) WHERE {self._scope} AND {condition}"
        execute = self._view.connection.execute
        ids = execute(f"SELECT id {source} ORDER BY {order} LIMIT {limit}", self._values).fetchall()
        total = len(ids) if len(ids) < limit else execute(f"SELECT count(*) {source}", self._values).get
        return Notes([note for (file_id,) in ids if (note := summary_of(self._view, file_id))], total)
