"""Queries on a converted database: their notes, and the rounding of floating-point noise."""

from collections.abc import Iterator
from typing import Any

import apsw
import apsw.ext

from everkeep.messages.message import Message
from everkeep.sql import converted
from everkeep.sql.case_folding import fold_case, with_globs
from everkeep.sql.files_table import PaperWarnings
from everkeep.sql.names import quoted
from everkeep.sql.pitfalls import date_pitfalls, query_pitfalls, summed_columns

_NOISE = 1e-8
_NOISE_PLACES = 6
_LISTED_COLUMNS = 40


class ConvertedTables:
    def __init__(self, connection: apsw.Connection, sql: str = "") -> None:
        self._connection = connection
        self.columns = converted.tables_of(connection)
        self._notes = {table: converted.notes_of(connection, table) for table in self.columns}
        self._has_tiny_numbers = converted.has_tiny_numbers(connection)
        self._warnings = PaperWarnings(connection)
        connection.config(apsw.SQLITE_DBCONFIG_DQS_DML, 0)
        # Cells are stored in NFC, but paths as they are.
        may_read_paths = "files" in self.columns or "_file" in sql.lower()
        self.fast_sql = with_globs(sql, reads_nfc=not may_read_paths)
        """The query with the same rows, whose columns may have other names."""
        fold_case(connection, self.fast_sql)

    def outline(self) -> list[str]:
        """Such as `data("Date", "Amount")`, for a query that named something else."""
        return [
            f"{quoted(table)}({', '.join(quoted(column.name) for column in columns[:_LISTED_COLUMNS])})"
            for table, columns in self.columns.items()
        ]

    def round_noise(self, value: Any) -> Any:
        """A float without the noise of binary arithmetic: 0.1 + 0.2 is 0.3, and less 0.3 it is 0."""
        if not isinstance(value, float):
            return value
        if not self._has_tiny_numbers and abs(value - (rounded := round(value, _NOISE_PLACES))) < _NOISE:
            value = rounded + 0.0
        return float(f"{value:.15g}")

    def all_notes(self) -> list[str]:
        texts = (self._labelled(table, note.text) for table, notes in self._notes.items() for note in notes)
        return list(dict.fromkeys(texts))

    def notes_for(self, sql: str) -> Iterator[str]:
        """After the query has run: those on the tables and columns that it read."""
        self._connection.authorizer = None
        actions = apsw.ext.query_info(self._connection, sql, actions=True).actions or ()
        read = {(action.table_name, (action.column_name or "").lower()) for action in actions}
        summed = summed_columns(sql)
        for table, columns in self.columns.items():
            if not any(name and name.lower() == table.lower() for name, _ in read):
                continue
            yield from dict.fromkeys(
                self._labelled(table, text)
                for column, _, text in self._notes[table]
                if not column or (table, column.lower()) in read
            )
            for info in (each for each in columns if (table, each.name.lower()) in read):
                if info.name.lower() in summed and self._holds_text(table, info):
                    yield self._labelled(table, str(Message("sql.sum_of_text", column=info.name)))
                yield from (self._labelled(table, str(each)) for each in date_pitfalls(sql, info))
        yield from map(str, (*query_pitfalls(sql), *self._warnings.notes()))

    def _holds_text(self, table: str, column: converted.ColumnInfo) -> bool:
        query = f"SELECT 1 FROM {quoted(table)} WHERE {quoted(column.name)} NOT NULL LIMIT 1"
        return column.type not in ("integer", "real") and bool(self._connection.execute(query).get)

    def _labelled(self, table: str, text: str) -> str:
        return f"{table}: {text}" if len(self.columns) > 1 else text
