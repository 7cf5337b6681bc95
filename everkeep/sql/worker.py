"""SQL jobs, which run in a worker process. Each gives JSON text of at most `max_bytes` bytes."""

import json
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import apsw

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.sql.authorizer import Statement, only_query, stop_after
from everkeep.sql.converted import definition
from everkeep.sql.masking import without_secrets
from everkeep.sql.names import quoted
from everkeep.sql.sqlite_source import is_wal, read_database
from everkeep.sql.table_queries import ConvertedTables
from everkeep.text import utf8
from everkeep.text.secrets.masking import mask

_Answer = dict[str, Any]

_PRAGMAS = ("user_version", "application_id", "encoding", "page_size", "page_count")
_FRAME_BYTES = 450
_BLOB_BYTES = 32
_SAMPLE_ROWS = 3
_SAMPLE_CHARS = 60


class _Job(NamedTuple):
    """What every job is told first."""

    path: str
    scratch: str
    seconds: float
    masked: bool
    is_converted: bool
    notes: list[str]
    max_bytes: int


def query(fd: int, fields: list[Any], sql: str, limit: int) -> str:
    job = _Job(*fields)

    def of_database(connection: apsw.Connection) -> _Answer:
        notes = _quoting_notes(connection, sql)
        if not job.masked:
            return _with_notes(rows_from(connection, job.max_bytes), notes)
        with without_secrets(connection, only_query(connection, sql).sql, job.seconds) as safe:
            return _with_notes(rows_from(safe, job.max_bytes), notes)

    def rows_from(connection: apsw.Connection, max_bytes: int) -> _Answer:
        statement = only_query(connection, sql)
        try:
            return _result(statement, connection.execute(statement.sql), limit, max_bytes)
        except UnicodeDecodeError:
            return _result(statement, _lenient_rows(connection, statement), limit, max_bytes)

    def of_tables(connection: apsw.Connection) -> _Answer:
        tables = ConvertedTables(connection, sql)
        try:
            statement = only_query(connection, sql)
        except apsw.SQLError as err:
            outline = _cell("; ".join(tables.outline()), job.max_bytes // 2)
            raise EverkeepError("sql.invalid_on_tables", detail=str(err), tables=outline) from err
        found = connection.execute(only_query(connection, tables.fast_sql).sql)
        rows = [list(map(tables.round_noise, row)) for row in islice(found, limit + 1)]
        notes = _fitted([*job.notes, *tables.notes_for(statement.sql)], job.max_bytes // 2)
        return _with_notes(_result(statement, iter(rows), limit, job.max_bytes - _size(notes)), notes)

    return _run(fd, job, of_tables if job.is_converted else of_database)


def schema(fd: int, fields: list[Any], counts: bool, offset: int) -> str:
    job = _Job(*fields)

    def of_database(connection: apsw.Connection) -> _Answer:
        rows = connection.execute(
            "SELECT type, name, tbl_name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'"
            " ORDER BY type != 'table', type != 'view', name"
        )
        entries = [
            _entry(kind, name, table, mask(sql) if job.masked and sql else sql)
            for kind, name, table, sql in rows
        ]
        return described(connection, entries, job.max_bytes)

    def of_tables(connection: apsw.Connection) -> _Answer:
        tables, entries = ConvertedTables(connection), []
        for name, columns in tables.columns.items():
            rows = connection.execute(f"SELECT * FROM {quoted(name)} LIMIT {_SAMPLE_ROWS}")
            sample = [[_cell(tables.round_noise(value), _SAMPLE_CHARS) for value in row] for row in rows]
            entry = _entry("table", name, name, definition(name, columns))
            entries.append(entry | {"sample": sample} if _size(sample) < job.max_bytes // 6 else entry)
        notes = _fitted([*job.notes, *tables.all_notes()], job.max_bytes // 5)
        return _with_notes(described(connection, entries, job.max_bytes - _size(notes)), notes)

    def described(connection: apsw.Connection, entries: list[_Answer], max_bytes: int) -> _Answer:
        pragmas = {name: connection.pragma(name) for name in _PRAGMAS}
        pragmas["journal_mode"] = "wal" if is_wal(fd) else "delete"
        objects: list[_Answer] = []
        left = max_bytes - _FRAME_BYTES
        for entry in entries[offset:]:
            entry["sql"] = _cell(entry["sql"], max_bytes // 3)
            left -= _size(entry) + _size(entry["name"]) + 16
            if left < 0 and objects:
                break
            objects.append(entry)
        result: _Answer = {"objects": objects, "pragmas": pragmas}
        if counts:
            result["counts"] = _counts(connection, [o["name"] for o in objects if o["type"] == "table"])
            if None in result["counts"].values():
                result["note"] = "A count of null took too long, or the table needs an extension."
        if offset + len(objects) < len(entries):
            result |= {"truncated": True, "next_offset": offset + len(objects)}
        return result

    return _run(fd, job, of_tables if job.is_converted else of_database)


def _entry(kind: str, name: str, table: str, sql: str | None) -> _Answer:
    return {"type": kind, "name": name, "table": table, "sql": sql}


def _quoting_notes(connection: apsw.Connection, sql: str) -> list[str]:
    """SQLite reads an unknown "name" as a string. Old programs' views rely on that, so it is only told."""
    connection.config(apsw.SQLITE_DBCONFIG_DQS_DML, 0)
    try:
        only_query(connection, sql)
    except apsw.SQLError:
        return [str(Message("sql.quoted_string"))]
    finally:
        connection.config(apsw.SQLITE_DBCONFIG_DQS_DML, 1)
    return []


def _fitted(notes: list[str], max_bytes: int) -> list[str]:
    kept: list[str] = []
    for note in notes:
        if _size([*kept, note]) > max_bytes:
            return [*kept, str(Message("sql.more_notes", count=len(notes) - len(kept)))]
        kept.append(note)
    return kept


def _with_notes(answer: _Answer, notes: list[str]) -> _Answer:
    return answer | {"notes": notes} if notes else answer


def _run(fd: int, job: _Job, answer: Callable[[apsw.Connection], _Answer]) -> str:
    def timed(connection: apsw.Connection) -> _Answer:
        stop_after(connection, job.seconds)
        return answer(connection)

    try:
        return _json(read_database(fd, job.path, job.scratch, timed))
    except apsw.InterruptError as err:
        raise EverkeepError("sql.timeout", milliseconds=job.seconds * 1000) from err
    except apsw.NoMemError as err:
        raise MemoryError from err
    except (apsw.Error, OSError, ValueError) as err:
        raise _translated(err) from err


def _translated(err: Exception) -> EverkeepError:
    detail = str(err)
    known: dict[type[Exception], EverkeepError] = {
        apsw.BusyError: EverkeepError("sql.locked"),
        apsw.CorruptError: EverkeepError("sql.damaged", detail=detail),
        apsw.NotADBError: EverkeepError("sql.not_a_database"),
        apsw.ReadOnlyError: EverkeepError("sql.needs_recovery", detail=detail),
        apsw.BindingsError: EverkeepError("sql.has_parameters"),
        apsw.TooBigError: EverkeepError("sql.value_too_large", detail=detail),
        apsw.SQLError: EverkeepError("sql.invalid", detail=detail),
    }
    return known.get(type(err)) or EverkeepError("sql.unreadable", detail=detail)


def _counts(connection: apsw.Connection, tables: list[str]) -> dict[str, int | None]:
    counts: dict[str, int | None] = dict.fromkeys(tables)
    for table in tables:
        try:
            counts[table] = connection.execute(f"SELECT count(*) FROM {quoted(table)}").get
        except apsw.SQLError:
            continue
        except apsw.InterruptError:
            break
    return counts


def _result(statement: Statement, rows: Iterator[Any], limit: int, max_bytes: int) -> dict[str, Any]:
    max_bytes -= _FRAME_BYTES + _size(statement.columns)
    share = max_bytes // len(statement.columns)
    if share < 12:
        raise EverkeepError("sql.too_many_columns")
    kept: list[list[Any]] = []
    notes = {}
    for row in islice(rows, limit + 1):
        cells = [_cell(value, share - 2) for value in row]
        max_bytes -= _size(cells) + 1
        if len(kept) == limit or (max_bytes < 0 and kept):
            notes["rows"] = (
                f"There are more rows: go on with LIMIT and OFFSET {len(kept)}, or narrow the query."
            )
            break
        if any(isinstance(value, str) and value != cell for value, cell in zip(row, cells, strict=True)):
            notes["cells"] = "Values that end in … were cut: read on with substr()."
        kept.append(cells)
    result = {"columns": statement.columns, "rows": kept, "row_count": len(kept), "truncated": bool(notes)}
    return result | ({"note": " ".join(notes.values())} if notes else {})


def _lenient_rows(connection: apsw.Connection, statement: Statement) -> Iterator[list[Any]]:
    """Old programs stored text that is not UTF-8, which apsw refuses. Fetch all text as bytes instead."""
    names = [f"c{index}" for index in range(len(statement.columns))]
    pairs = ", ".join(f"typeof({c}), iif(typeof({c}) = 'text', CAST({c} AS BLOB), {c})" for c in names)
    inner = statement.sql.strip("; \t\r\n")
    for row in connection.execute(f"WITH asked({', '.join(names)}) AS ({inner}\n) SELECT {pairs} FROM asked"):
        kinds_and_values = zip(row[::2], row[1::2], strict=True)
        yield [
            value.decode(errors="replace") if kind == "text" else value for kind, value in kinds_and_values
        ]


def _cell(value: Any, max_bytes: int) -> Any:
    """A value that JSON can carry, in at most about `max_bytes` bytes."""
    if isinstance(value, bytes):
        ellipsis = "…" if len(value) > _BLOB_BYTES else ""
        value = f"<blob, {len(value)} bytes: {value[:_BLOB_BYTES].hex()}{ellipsis}>"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if not isinstance(value, str) or (len(value) < max_bytes and _size(value) <= max_bytes):
        return value
    value = value[: max_bytes - 5]
    while (size := _size(value)) > max_bytes - 3:
        value = value[: len(value) * (max_bytes - 3) // size]
    return value + "…"


def _size(value: Any) -> int:
    return utf8.size(_json(value))


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
