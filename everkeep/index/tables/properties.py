"""Every file's tags and properties. Those of a sidecar are stored as its document's, and not as its own."""

import json
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

import apsw

from everkeep.index.file_values import Values
from everkeep.index.schema import Audience, key_of
from everkeep.text.papers import detection
from everkeep.text.properties import PropertyValue, ValueKind
from everkeep.text.state_words import DUE_KEYS
from everkeep.vault.paths import VaultPath
from everkeep.vault.sidecars import document_of, sidecar_of

VERSION = (3, detection.VERSION)
IS_DATE = f"kind = {ValueKind.DATE:d}"

SCHEMA = """
CREATE TABLE file_values (
    id INTEGER PRIMARY KEY,      -- as in files; a folder has no row
    subject INTEGER NOT NULL,    -- whose tags and properties count: the same, or a sidecar's document
    has_sidecar INTEGER NOT NULL,
    is_listed INTEGER NOT NULL,  -- whether it has words or a sidecar, and is no sidecar itself
    day REAL,                    -- the local midnight of Values.day
    given_title TEXT,
    date TEXT, due TEXT, total REAL, currency TEXT, issuer TEXT, tags TEXT, properties TEXT, assumed TEXT
);
CREATE INDEX file_values_by_subject ON file_values (subject);
CREATE TABLE own_values (
    id INTEGER PRIMARY KEY,      -- of a file that may have a sidecar, or be one
    stored TEXT NOT NULL         -- Values as JSON
);
CREATE TABLE note_tags (id INTEGER NOT NULL, tag TEXT NOT NULL);
CREATE INDEX note_tags_by_id ON note_tags (id);
CREATE INDEX note_tags_by_tag ON note_tags (tag, id);
CREATE TABLE note_properties (   -- see PropertyValue
    id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    comparable NOT NULL,
    kind INTEGER NOT NULL,
    is_assumed INTEGER NOT NULL
);
CREATE INDEX note_properties_by_id ON note_properties (id, key);
CREATE INDEX note_properties_by_value ON note_properties (key, comparable, id, kind);
CREATE INDEX assumed_properties ON note_properties (key, id) WHERE is_assumed;
"""
_EFFECTIVE = ("file_values", "note_tags", "note_properties")


class _Row(NamedTuple):
    id: int
    audience: int
    mtime: float
    values: Values


def add(connection: apsw.Connection, file_id: int, path: VaultPath, values: Values) -> None:
    _insert(connection, file_id, values)
    if sidecar_of(path) or document_of(path):
        connection.execute("INSERT INTO own_values VALUES (?, ?)", (file_id, values.dump()))


def remove(connection: apsw.Connection, file_id: int) -> None:
    _delete(connection, file_id, *_EFFECTIVE, "own_values")


def join_sidecar(connection: apsw.Connection, changed: VaultPath) -> None:
    """After a file has come, changed or gone that may have a sidecar, or be one."""
    document = document_of(changed) or changed
    if (sidecar := sidecar_of(document)) is None:
        return
    notes = [row for row in _rows(connection, sidecar) if row.values.has_text]
    if changed == document and not notes:
        return
    papers = _rows(connection, document)
    for paper in papers:
        note = _counterpart(paper, notes)
        _delete(connection, paper.id, *_EFFECTIVE)
        merged = paper.values.with_sidecar(note.values) if note else paper.values
        _insert(connection, paper.id, merged, has_sidecar=note is not None)
    for note in notes:
        _delete(connection, note.id, *_EFFECTIVE)
        if subject := _counterpart(note, papers):
            connection.execute(
                "INSERT INTO file_values (id, subject, has_sidecar, is_listed, day, given_title) "
                "SELECT ?, id, false, false, ifnull(day, ?), given_title FROM file_values WHERE id = ?",
                (note.id, subject.mtime, subject.id),
            )
        else:
            _insert(connection, note.id, note.values)


def _rows(connection: apsw.Connection, path: VaultPath) -> list[_Row]:
    query = "SELECT id, audience, mtime, stored FROM files JOIN own_values USING (id) WHERE path = ?"
    rows = connection.execute(query, (key_of(path),))
    return [_Row(file_id, audience, mtime, Values.load(stored)) for file_id, audience, mtime, stored in rows]


def _counterpart(row: _Row, others: list[_Row]) -> _Row | None:
    """A row that masked clients read takes nothing from one that they may not."""
    barred = Audience.MASKED if row.audience == Audience.UNMASKED else Audience.UNMASKED
    return next((other for other in others if other.audience != barred), None)


def _delete(connection: apsw.Connection, file_id: int, *tables: str) -> None:
    for table in tables:
        connection.execute(f"DELETE FROM {table} WHERE id = ?", (file_id,))


def _insert(connection: apsw.Connection, file_id: int, values: Values, *, has_sidecar: bool = False) -> None:
    date, total = values.first("date", ValueKind.DATE), values.first("total", ValueKind.NUMBER)
    due = next(filter(None, (values.first(key, ValueKind.DATE) for key in DUE_KEYS)), None)
    currency, issuer = values.first("currency"), values.first("issuer")
    guessed = (each for each in values.properties if each.is_assumed)
    assumed = [*dict.fromkeys("due" if each is due else each.key for each in guessed)]
    row = (
        *(file_id, file_id, has_sidecar, values.has_text or has_sidecar, _midnight(values.day), values.title),
        *(date and date.day, due and due.day, total and total.comparable),
        *(currency and currency.value.upper(), issuer and issuer.value),
        *(_json(values.tags), _json(_by_key(values.properties)), _json(assumed) if assumed else None),
    )
    connection.execute(f"INSERT INTO file_values VALUES ({', '.join('?' * len(row))})", row)
    if values.tags:
        connection.executemany("INSERT INTO note_tags VALUES (?, ?)", ((file_id, tag) for tag in values.tags))
    if values.properties:
        rows = ((file_id, *each) for each in values.properties)
        connection.executemany("INSERT INTO note_properties VALUES (?, ?, ?, ?, ?, ?)", rows)


def _by_key(properties: list[PropertyValue]) -> dict[str, object]:
    """With dates in ISO form and numbers as numbers, so that SQL compares them rightly. 00123 stays text."""
    lists: dict[str, list[object]] = {}
    for each in properties:
        value: object = each.comparable
        if each.kind is ValueKind.TEXT or (each.kind is ValueKind.NUMBER and _is_padded(each.value)):
            value = each.value
        elif isinstance(value, float) and value.is_integer():
            value = int(value)
        lists.setdefault(each.key, []).append(value)
    return {key: values[0] if len(values) == 1 else values for key, values in lists.items()}


def _is_padded(number: str) -> bool:
    return number.startswith("0") and number[1:2].isdecimal()


_json = json.JSONEncoder(ensure_ascii=False).encode


def _midnight(day: str | None) -> float | None:
    with suppress(ValueError, OverflowError):  # The years 1 and 9999 lie outside some time zones.
        return datetime.fromisoformat(day).timestamp() if day else None
    return None
