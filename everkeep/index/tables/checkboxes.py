"""The open checkboxes that have a date."""

from datetime import date
from typing import NamedTuple

import apsw

from everkeep.text.formatting import printable
from everkeep.text.markdown.checkboxes import checkboxes, may_have_dated_checkboxes
from everkeep.text.properties import ValueKind
from everkeep.text.state_words import DUE_KEYS
from everkeep.text.values.locales import Locale

VERSION = 4
SCHEMA = f"""
CREATE TABLE dated_checkboxes (
    id INTEGER NOT NULL,
    line INTEGER NOT NULL,
    due TEXT NOT NULL,   -- a day or a time on the writer's clock, in ISO form
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    is_assumed INTEGER NOT NULL,  -- whether the locale told day from month
    is_due INTEGER NOT NULL,      -- or else the date is only mentioned
    PRIMARY KEY (id, line)
) WITHOUT ROWID;
CREATE INDEX dated_checkboxes_by_due ON dated_checkboxes (due);
-- What filters and sorting see as the property `due`.
CREATE VIEW due_dates AS
    SELECT id, 'due' AS key, comparable, kind, is_assumed
    FROM note_properties WHERE note_properties.key IN {DUE_KEYS!r}
    UNION ALL SELECT subject, 'due', dated_checkboxes.due, {ValueKind.DATE:d}, is_assumed
    FROM dated_checkboxes JOIN file_values USING (id) WHERE is_due;
"""


class CheckboxRow(NamedTuple):
    line: int
    due: str
    title: str
    text: str
    is_assumed: bool
    is_due: bool


def prepare(text: str, locale: Locale) -> list[CheckboxRow]:
    if not may_have_dated_checkboxes(text):
        return []
    dated = ((box, box.dated(locale)) for box in checkboxes(text) if box.is_open)
    return [
        CheckboxRow(
            box.line, _iso(day.moment), printable(box.title), printable(box.text), day.is_assumed, day.is_due
        )
        for box, day in dated
        if day
    ]


def add(connection: apsw.Connection, file_id: int, rows: list[CheckboxRow]) -> None:
    if rows:
        insert = "INSERT INTO dated_checkboxes VALUES (?, ?, ?, ?, ?, ?, ?)"
        connection.executemany(insert, ((file_id, *row) for row in rows))


def remove(connection: apsw.Connection, file_id: int) -> None:
    connection.execute("DELETE FROM dated_checkboxes WHERE id = ?", (file_id,))


def _iso(moment: date) -> str:
    return moment.isoformat()[: len("2030-01-31T12:00:00")]
