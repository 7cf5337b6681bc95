"""Queries for the agenda: dated properties and checkboxes, and the files that hold calendars."""

import json
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from everkeep.documents.formats import FORMATS
from everkeep.index.queries.states import FileSets
from everkeep.index.schema import Audience, FileState, key_of, path_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.properties import IS_DATE
from everkeep.vault.paths import VaultPath
from everkeep.vault.sidecars import sidecar_of

_CALENDAR_FORMATS = [each.label for each in FORMATS.values() if each.reader in ("calendar", "contacts")]
_OF_KEYS = """FROM note_properties INDEXED BY note_properties_by_value CROSS JOIN files USING (id)
    WHERE key IN (SELECT value FROM json_each(?))"""
# One step through the index for each key, not for each of its values.
_KEYS = """WITH RECURSIVE keys(key) AS (
    SELECT min(key) FROM note_properties
    UNION ALL
    SELECT (SELECT min(key) FROM note_properties WHERE key > keys.key) FROM keys WHERE key IS NOT NULL
) SELECT key FROM keys WHERE key IS NOT NULL"""


class PropertyRow(NamedTuple):
    id: int
    key: str
    comparable: str
    """In ISO form, if it is a date."""
    value: str
    is_assumed: bool
    is_date: bool


class DatedCheckbox(NamedTuple):
    id: int
    line: int
    due: str
    title: str
    text: str
    is_assumed: bool


class DatedFile(NamedTuple):
    path: VaultPath
    title: str
    total: float | None
    payable: float | None
    currency: str | None
    rev: str | None
    """A document has that of its sidecar."""


class CalendarFile(NamedTuple):
    """Another version of it is another value."""

    path: VaultPath
    rev: str | None
    mtime: float


class DatedItems:
    """Rows come with ids, so that only those shown cost a look at their file. Templates are left out."""

    def __init__(self, snapshot: IndexSnapshot, sets: FileSets, only: set[int] | None = None) -> None:
        self.sets = sets
        self._only = only
        self._view = snapshot
        self._files: dict[int, DatedFile] = {}

    def keys(self) -> list[str]:
        return [key for (key,) in self._view.connection.execute(_KEYS)]

    def dates(
        self, keys: Collection[str], since: date, until: date, *, among: set[int] | None = None
    ) -> list[PropertyRow]:
        chosen = "true" if among is None else f"+id IN (SELECT value FROM json_each('{list(among)}'))"
        return self._properties(keys, f"{_is_between(since, until)} AND {chosen}")

    def ids(self, keys: Collection[str], since: date, until: date) -> set[int]:
        """The files of which `dates` would give a row."""
        query = f"SELECT id {_OF_KEYS} AND {_is_between(since, until)} AND {self._view.scope}"
        found = self.sets.ids(query, json.dumps(list(keys))) - self.sets.templates
        return found if self._only is None else found & self._only

    def values(self, keys: Collection[str]) -> list[PropertyRow]:
        """Dates or not."""
        return self._properties(keys, "true")

    def non_dates(self, keys: Collection[str]) -> list[PropertyRow]:
        return self._properties(keys, f"NOT {IS_DATE} AND comparable NOT IN ('null', '~', 'none', 'false')")

    def checkboxes(self, since: date, today: date, until: date) -> list[DatedCheckbox]:
        """Those that are due in the period, and those that mention a day which is still to come."""
        rows = self._view.connection.execute(
            f"""SELECT id, line, due, title, text, is_assumed
            FROM dated_checkboxes CROSS JOIN files USING (id)
            WHERE due BETWEEN '{since}' AND '{until}~' AND (is_due OR due >= '{today}')
            AND {self._view.scope}"""
        )
        return [DatedCheckbox._make(row) for row in rows if self._is_wanted(row[0])]

    def masked_dates(self) -> list[int]:
        """For each open checkbox whose date is masked with a secret, the id of its note."""
        rows = self._view.connection.execute(
            f"""WITH masked AS MATERIALIZED (SELECT id, path FROM files INDEXED BY files_with_secrets
                WHERE audience > 0 AND audience = {Audience.MASKED:d} AND {self._view.scope})
            SELECT masked.id FROM masked CROSS JOIN files USING (path)
            CROSS JOIN dated_checkboxes AS box ON box.id = files.id AND box.is_due
            WHERE NOT EXISTS (SELECT 1 FROM dated_checkboxes WHERE id = masked.id AND line = box.line)"""
        )
        return [each for (each,) in rows if self._is_wanted(each) and each not in self.sets.closed]

    def calendar_files(self) -> list[CalendarFile]:
        rows = self._view.connection.execute(
            f"""SELECT id, path, rev, mtime FROM files
            WHERE format IN (SELECT value FROM json_each(?)) AND state = ? AND {self._view.scope}""",
            (json.dumps(_CALENDAR_FORMATS), FileState.TEXT),
        )
        left_out = self.sets.templates | self.sets.withdrawn
        return [
            CalendarFile(path_of(key), rev, mtime) for each, key, rev, mtime in rows if each not in left_out
        ]

    def file(self, file_id: int) -> DatedFile:
        if file_id not in self._files:
            self._files[file_id] = self._file(file_id)
        return self._files[file_id]

    def _is_wanted(self, file_id: int) -> bool:
        return file_id not in self.sets.templates and (self._only is None or file_id in self._only)

    def _file(self, file_id: int) -> DatedFile:
        execute = self._view.connection.execute
        key, title, issuer, total, payable, currency, rev = execute(
            "SELECT path, given_title, issuer, total, properties ->> 'payable', currency, rev "
            "FROM files JOIN file_values USING (id) WHERE id = ?",
            (file_id,),
        ).get
        path = path_of(key)
        if sidecar := sidecar_of(path):
            rev = execute(
                f"SELECT rev FROM files WHERE path = ? AND {self._view.audience}", (key_of(sidecar),)
            ).get
        name = issuer if sidecar and issuer else path.name.removesuffix(path.suffix)
        payable = payable if isinstance(payable, int | float) else None
        return DatedFile(path, title or name, total, payable, currency, rev)

    def _properties(self, keys: Collection[str], condition: str) -> list[PropertyRow]:
        query = f"""SELECT id, key, comparable, value, is_assumed, {IS_DATE}
            {_OF_KEYS} AND {condition} AND {self._view.scope}"""
        rows = self._view.connection.execute(query, (json.dumps(list(keys)),))
        return [PropertyRow._make(row) for row in rows if self._is_wanted(row[0])]


def _is_between(since: date, until: date) -> str:
    """A day runs until after every time that can follow it."""
    return f"comparable BETWEEN '{since}' AND '{until}~' AND {IS_DATE}"
