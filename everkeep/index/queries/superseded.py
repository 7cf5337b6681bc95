"""Which notes are superseded, and by which.

A note says so itself, with `state: superseded` or `superseded_by`, or its successor does, with `supersedes`.
An open handoff is superseded by the latest of its project.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from everkeep.index.queries.handoffs import outdated_handoffs
from everkeep.index.schema import FileState, fold_name, key_of, path_of, within
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.metadata import comparable, link_key
from everkeep.text.markdown.link_targets import PathsNamed, name_key, resolve
from everkeep.text.markdown.links import Link, LinkStyle, find_links
from everkeep.text.state_words import STATE_KEYS
from everkeep.vault.paths import VaultPath

_BY_KEYS = ("superseded_by", "superseded-by", "superseded by", "supersededby")
_NAME_KEYS = ("id", "alias", "aliases")
_SUPERSEDED = re.compile(r"superseded\b(?: by:? +(.+))?", re.IGNORECASE)
_NOT_IN_FORCE = ("draft", "proposed", "rejected", "cancelled", "canceled", "dropped")
_NO_VALUE = ("null", "~", "none", "false", "-", "n/a")
_ANY = "IN (SELECT value FROM json_each(?))"


class IndexedFile(NamedTuple):
    id: int
    path: VaultPath


class Succession(NamedTuple):
    """That a note is superseded."""

    successor: IndexedFile | None


class SupersededNotes:
    """A successor may lie outside the snapshot's folder. One that the caller may not see does not exist."""

    def __init__(self, snapshot: IndexSnapshot, may_see: Callable[[VaultPath], bool]) -> None:
        self._view = snapshot
        self._may_see = may_see
        self._known = f"{snapshot.audience} AND ({snapshot.scope} OR NOT ({within(snapshot.folder)}))"

    def ids(self) -> set[int]:
        """Those of all superseded notes. Some may lie outside the snapshot's scope."""
        claimed = (
            self._named(target, source) for claims in self._claims.values() for source, target in claims
        )
        by_claim = (file.id for file in claimed if file and self.is_superseded(file))
        return {*self._own_word, *self._handoffs, *by_claim}

    def is_superseded(self, note: IndexedFile) -> bool:
        return note.id in self._own_word or self._next(note) is not None

    def succession(self, note: IndexedFile) -> Succession | None:
        return Succession(self.successor(note)) if self.is_superseded(note) else None

    def succession_at(self, path: VaultPath) -> Succession | None:
        has_any = self._own_word or self._claims or self._handoffs
        notes = self._files("path = ?", key_of(path)).values() if has_any else ()
        return next(map(self.succession, notes), None)

    def successor(self, note: IndexedFile) -> IndexedFile | None:
        """The last in the line of notes that replaced it. None if there is none, or the line is a circle."""
        line = {note: None}
        while following := self._next(note):
            if following in line:
                return None
            line[note := following] = None
        return note if len(line) > 1 else None

    def _next(self, note: IndexedFile) -> IndexedFile | None:
        named = (self._named(target, note) for target in self._own_word.get(note.id, ()))
        claims = (claim for name in self._names(note) for claim in self._claims.get(name, ()))
        claimants = (source for source, target in claims if self._named(target, source) == note)
        return next(filter(None, named), None) or next(claimants, None) or self._later_handoff(note)

    def _later_handoff(self, note: IndexedFile) -> IndexedFile | None:
        later = self._handoffs.get(note.id)
        return next(iter(self._files("id = ?", later).values()), None) if later else None

    @cached_property
    def _handoffs(self) -> dict[int, int]:
        return outdated_handoffs(self._view)

    @cached_property
    def _own_word(self) -> dict[int, list[str]]:
        """The notes that call themselves superseded, with the successors that they name."""
        found: dict[int, list[str]] = defaultdict(list)
        rows = self._view.connection.execute(
            f"SELECT id, key, value FROM note_properties WHERE key {_ANY} UNION ALL "
            f"SELECT id, key, value FROM note_properties WHERE key {_ANY} "
            "AND comparable >= 'superseded' AND comparable < 'supersedee'",
            (json.dumps(_BY_KEYS), json.dumps(STATE_KEYS)),
        )
        for file_id, key, value in rows:
            if key in _BY_KEYS and value.lower() not in _NO_VALUE:
                found[file_id] += _targets(value)
            elif key in STATE_KEYS and (state := _SUPERSEDED.match(value)):
                found[file_id] += _targets(state[1]) if state[1] else []
        return dict(found)

    @cached_property
    def _claims(self) -> dict[str, list[tuple[IndexedFile, str]]]:
        """Each `supersedes` with its note, by the name that it ends in. The latest note comes first."""
        rows = self._view.connection.execute(
            f"""SELECT id, path, value FROM note_properties CROSS JOIN files USING (id)
            WHERE key = 'supersedes' AND {self._known} AND id NOT IN (
                SELECT id FROM note_properties WHERE key {_ANY} AND comparable {_ANY}
            ) ORDER BY mtime DESC, path""",
            (json.dumps(STATE_KEYS), json.dumps(_NOT_IN_FORCE)),
        )
        claims = defaultdict(list)
        for file_id, key, value in rows:
            for target in _targets(value):
                claims[_bare_name(target)].append((IndexedFile(file_id, path_of(key)), target))
        return claims

    def _names(self, note: IndexedFile) -> Iterator[str]:
        if self._claims:
            yield _bare_name(note.path.name)
            query = f"SELECT value FROM note_properties WHERE id = ? AND +key {_ANY}"
            rows = self._view.connection.execute(query, (note.id, json.dumps(_NAME_KEYS))).fetchall()
            yield from (_bare_name(str(name)) for (name,) in rows)

    def _named(self, target: str, source: IndexedFile) -> IndexedFile | None:
        """The other file that a link, a path, an `id` or an alias in this note means."""
        if not self._may_see(source.path):
            return None
        name = fold_name(target.rpartition("/")[2])
        files = self._files("name IN (?, ?)", name, f"{name}.md")
        paths = (resolve(link, str(source.path), _with_name(files)) for link in _as_links(target))
        if path := next(filter(None, paths), None):
            found = [files[path]]
        else:
            called = f"id IN (SELECT id FROM note_properties WHERE key {_ANY} AND comparable = ?)"
            found = list(self._files(called, json.dumps(_NAME_KEYS), comparable(target)).values())
        return found[0] if len(found) == 1 and found[0] != source else None

    def _files(self, condition: str, *values: str | float | bytes) -> dict[str, IndexedFile]:
        query = f"SELECT id, path FROM files WHERE {condition} AND state != ? AND {self._known}"
        rows = self._view.connection.execute(query, (*values, FileState.FOLDER))
        files = (IndexedFile(file_id, path_of(key)) for file_id, key in rows)
        return {str(file.path): file for file in files if self._may_see(file.path)}


def _targets(value: str) -> list[str]:
    """Those of its links, or else the value itself."""
    return [link.target for link in find_links(value) if link.target] or [value]


def _as_links(target: str) -> list[Link]:
    """Tools show paths with the vault's own place in front, so an absolute one may start anywhere."""
    starts = [slash.start() for slash in re.finditer("/", target)] if target.startswith("/") else [0]
    return [Link(LinkStyle.WIKI, target[start:], "", "", 0, 0, 0, "") for start in starts]


def _with_name(files: dict[str, IndexedFile]) -> PathsNamed:
    return lambda key: [path for path in files if name_key(path) == key]


def _bare_name(target: str) -> str:
    return link_key(name_key(target))
