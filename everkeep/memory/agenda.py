"""What is open, decided and recent, by the conventions `kind`, `state`, `priority` and `project`."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from everkeep.search.catalogue import key_of, path_of
from everkeep.search.notes.queries import OpenTask, Summary, summary_of
from everkeep.search.notes.table import comparable
from everkeep.search.view import View
from everkeep.text.notes import tag_key
from everkeep.vault.paths import VaultPath, printable

_STATE = ("state", "status")
_WITHDRAWN = ("cancelled", "canceled", "dropped", "rejected", "superseded", "archived")
_CLOSED = ("done", "closed", "complete", "completed", "finished", "resolved", *_WITHDRAWN)
_RANKS = {"urgent": 0, "critical": 0, "high": 1, "medium": 2, "normal": 2, "low": 98}
_RANKS |= {"highest": 0, "lowest": 99} | {f"p{number}": number for number in range(6)}
_UNRANKED = 50

# Left to itself, SQLite goes through every note's value of the key, once for each note.
_OWN = "FROM note_properties INDEXED BY note_properties_by_id WHERE id = files.id AND key ="
_WORDS_RANKED = " ".join(f"WHEN '{word}' THEN {rank}" for word, rank in _RANKS.items())
_RANK = f"iif(typeof(comparable) = 'real', comparable, CASE comparable {_WORDS_RANKED} END)"
_NEWEST = "files.mtime DESC, files.id DESC"
_MOST_PRESSING = (
    f"ifnull((SELECT {_RANK} {_OWN} 'priority'), {_UNRANKED}), "
    f"(SELECT comparable {_OWN} 'due') NULLS LAST, {_NEWEST}"
)
_CHOSEN = "json_each(?) AS chosen CROSS JOIN files ON files.id = chosen.value"


class Notes(NamedTuple):
    first: list[Summary]
    total: int


class Agenda:
    """A note belongs to a project by its `project` property or by a tag of that name.

    Notes are chosen as sets of ids, which the index gives without touching a row, and only then sorted.
    """

    def __init__(self, view: View, project: str = "") -> None:
        self._view = view
        self._members = self._of_project(project) if project else None
        self._listed: set[int] = set()

    def open(self, kind: str, limit: int) -> Notes:
        """By priority, then by due date, then the latest first."""
        return self._notes(self._having(["kind"], [kind]) - self._closed, _MOST_PRESSING, limit)

    def decisions(self, limit: int) -> Notes:
        standing = self._having(["kind"], ["decision"]) - self._having(_STATE, _WITHDRAWN)
        return self._notes(standing, _NEWEST, limit)

    def recent(self, limit: int, since: float | None, *, but: Collection[str]) -> Notes:
        """Without notes that were listed before, closed work, hidden files, and files of these names."""
        notes = self._ids("SELECT id FROM notes") - self._ids(
            "SELECT id FROM files WHERE name IN (SELECT value FROM json_each(?)) "
            "OR name > '.' AND name < '/'",
            json.dumps(list(but)),
        )
        wanted = "true" if since is None else f"files.mtime >= {since:f}"
        return self._notes(notes - self._listed - (self._work & self._closed), _NEWEST, limit, wanted)

    def stale(self, before: float, limit: int) -> Notes:
        """Open tasks and handoffs that have not changed since, the oldest first."""
        return self._notes(self._work - self._closed, "files.mtime", limit, f"files.mtime < {before:f}")

    def unticked(self, limit: int, *, before: float | None = None) -> tuple[list[OpenTask], int]:
        """The boxes of notes that are not closed, and their count. A long list does not crowd out others."""
        execute = self._view.connection.execute
        ids = self._ids("SELECT DISTINCT id FROM note_tasks") - self._closed
        notes = self._sorted(ids, _MOST_PRESSING, "true" if before is None else f"files.mtime < {before:f}")
        each = max(2, limit // max(1, len(notes)))
        query = "SELECT path, line, text FROM note_tasks JOIN files USING (id) WHERE id = ? LIMIT ?"
        rows = [row for file_id in notes[:limit] for row in execute(query, (file_id, each))]
        count = "SELECT count(*) FROM note_tasks WHERE id IN (SELECT value FROM json_each(?))"
        total = execute(count, (json.dumps(notes),)).get
        return [OpenTask(path_of(key), line, text) for key, line, text in rows[:limit]], total

    def covers(self, path: VaultPath) -> bool:
        """Whether a file belongs to the project, if there is one."""
        query = "SELECT id FROM files WHERE path = ?"
        return (
            self._members is None
            or self._view.connection.execute(query, (key_of(path),)).get in self._members
        )

    def projects(self, limit: int) -> list[str]:
        """The most frequent among the view's notes that were indexed last."""
        rows = self._view.connection.execute(
            f"""SELECT value FROM (
                SELECT comparable, value, id FROM note_properties NOT INDEXED CROSS JOIN files USING (id)
                WHERE key = 'project' AND {self._view.scope} ORDER BY note_properties.rowid DESC LIMIT 500
            ) GROUP BY comparable ORDER BY count(*) DESC, comparable LIMIT {limit}"""
        )
        return [name for (name,) in rows]

    @cached_property
    def _closed(self) -> set[int]:
        return self._having(_STATE, _CLOSED)

    @cached_property
    def _work(self) -> set[int]:
        return self._having(["kind"], ["task", "handoff"])

    def _of_project(self, project: str) -> set[int]:
        tagged = """SELECT id FROM note_tags
            WHERE tag IN (?1, 'project/' || ?1) OR tag > ?1 || '/' AND tag < ?1 || '0'"""
        named = self._having(["project", "projects"], [comparable(project)])
        return named | self._ids(tagged, printable(tag_key(project)))

    def _having(self, keys: Sequence[str], values: Sequence[str | float]) -> set[int]:
        any_key, any_value = (", ".join("?" * len(each)) for each in (keys, values))
        query = f"SELECT id FROM note_properties WHERE key IN ({any_key}) AND comparable IN ({any_value})"
        return self._ids(query, *keys, *values)

    def _notes(self, ids: set[int], order: str, limit: int, wanted: str = "true") -> Notes:
        found = self._sorted(ids, order, wanted)
        self._listed.update(found[:limit])
        summaries = (summary_of(self._view, file_id) for file_id in found[:limit])
        return Notes(list(filter(None, summaries)), len(found))

    def _sorted(self, ids: set[int], order: str, wanted: str) -> list[int]:
        """Those of them that are in the view and in the project."""
        chosen = json.dumps(sorted(ids if self._members is None else ids & self._members))
        query = f"""SELECT json_group_array(files.id ORDER BY {order}) FROM {_CHOSEN}
            WHERE {self._view.scope} AND {wanted}"""
        return list(json.loads(self._view.connection.execute(query, (chosen,)).get))

    def _ids(self, query: str, *values: str | float) -> set[int]:
        """As one JSON array, since fetching row by row takes several times as long."""
        gathered = self._view.connection.execute(f"SELECT json_group_array(id) FROM ({query})", values)
        return set(json.loads(gathered.get))
