"""Files by their kind and state, as sets of ids, which the index gives without touching a row."""

import json
import re
from collections.abc import Sequence, Set
from functools import cached_property

from everkeep.index.schema import IS_FOLDER, path_of, within
from everkeep.index.snapshot import IndexSnapshot
from everkeep.text.properties import ValueKind
from everkeep.text.state_words import CLOSED, DONE_FLAGS, FLAGS, PAID, PAID_FLAGS, STATE_KEYS, WITHDRAWN, YES

_TEMPLATES = re.compile(r"[\W\d_]*templates", re.IGNORECASE)


class FileSets:
    """The sets reach beyond the snapshot's scope."""

    def __init__(self, snapshot: IndexSnapshot, superseded: Set[int]) -> None:
        self.superseded = superseded
        self._view = snapshot
        self._kinds: dict[str, set[int]] = {}

    @cached_property
    def closed(self) -> set[int]:
        return self.marked_closed.union(self.superseded)

    @cached_property
    def marked_closed(self) -> set[int]:
        return self._in_state(CLOSED) | self._flagged(DONE_FLAGS)

    @cached_property
    def withdrawn(self) -> set[int]:
        return self._in_state(WITHDRAWN).union(self.superseded)

    @cached_property
    def settled(self) -> set[int]:
        """Those that are no longer due themselves, though a checkbox in a paid one may be."""
        tagged = self.ids(f"SELECT id FROM note_tags WHERE tag IN {FLAGS!r}")
        return self.closed | self._in_state(PAID) | self._flagged(PAID_FLAGS) | tagged

    @cached_property
    def work(self) -> set[int]:
        return self.of_kind("task") | self.of_kind("handoff")

    @cached_property
    def templates(self) -> set[int]:
        query = f"SELECT path FROM files INDEXED BY folders WHERE {IS_FOLDER} AND name GLOB '*templates'"
        folders = [path_of(key) for (key,) in self._view.connection.execute(query)]
        inside = (within(folder) for folder in folders if _TEMPLATES.fullmatch(folder.name))
        return {each for there in inside for each in self.ids(f"SELECT id FROM files WHERE {there}")}

    def of_kind(self, kind: str) -> set[int]:
        if kind not in self._kinds:
            self._kinds[kind] = self.having(["kind"], [kind]) - self.templates
        return self._kinds[kind]

    def with_key(self, *keys: str, among: Set[int] | None = None) -> set[int]:
        """With any of the keys. Looking `among` a few files is quicker than listing all."""
        wanted = f"key IN ({', '.join('?' * len(keys))})"
        if among is None:
            return self.ids(f"SELECT id FROM note_properties WHERE {wanted}", *keys)
        chosen = (
            "note_properties INDEXED BY note_properties_by_id WHERE id IN (SELECT value FROM json_each(?))"
        )
        return self.ids(f"SELECT id FROM {chosen} AND {wanted}", json.dumps(list(among)), *keys)

    def having(self, keys: Sequence[str], values: Sequence[str | float]) -> set[int]:
        any_key, any_value = (", ".join("?" * len(each)) for each in (keys, values))
        query = f"SELECT id FROM note_properties WHERE key IN ({any_key}) AND comparable IN ({any_value})"
        return self.ids(query, *keys, *values)

    def ids(self, query: str, *values: str | float) -> set[int]:
        """As one JSON array, since fetching row by row takes several times as long."""
        gathered = self._view.connection.execute(f"SELECT json_group_array(id) FROM ({query})", values)
        return set(json.loads(gathered.get))

    def _in_state(self, states: Sequence[str]) -> set[int]:
        """`status` counts where there is no `state`."""
        if by_status := self.having(STATE_KEYS[1:], states):
            by_status -= self.with_key("state")
        return self.having(["state"], states) | by_status

    def _flagged(self, keys: Sequence[str]) -> set[int]:
        """With yes, or with the day on which it happened."""
        query = f"""SELECT id FROM note_properties WHERE key IN ({", ".join("?" * len(keys))})
            AND (comparable IN {YES!r} OR kind = {ValueKind.DATE:d})"""
        return self.ids(query, *keys)
