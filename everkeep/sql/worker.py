"""SQL jobs, which run in a worker process. Each gives JSON text of at most `max_chars` characters."""

import json
import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import apsw

from everkeep.errors import EverkeepError
from everkeep.sql.authorizer import Statement, only_query, stop_after
from everkeep.sql.masking import without_secrets
from everkeep.sql.sqlite_source import is_wal, read_database
from everkeep.text.secrets.masking import mask

_PRAGMAS = ("user_version", "application_id", "encoding", "page_size", "page_count")
_FRAME_CHARS = 450
_BLOB_BYTES = 32


def query(
    fd: int, path: str, scratch: str, seconds: float, masked: bool, max_chars: int, sql: str, limit: int
) -> str:
    def answer(connection: apsw.Connection) -> dict[str, Any]:
        if not masked:
            return rows_from(connection)
        with without_secrets(connection, only_query(connection, sql).sql, seconds) as safe:
            return rows_from(safe)

    def rows_from(connection: apsw.Connection) -> dict[str, Any]:
        statement = only_query(connection, sql)
        try:
            return _result(statement, connection.execute(statement.sql), limit, max_chars)
        except UnicodeDecodeError:
            return _result(statement, _lenient_rows(connection, statement), limit, max_chars)

    return _run(fd, path, scratch, seconds, answer)


def schema(
    fd: int, path: str, scratch: str, seconds: float, masked: bool, max_chars: int, counts: bool, offset: int
) -> str:
    def answer(connection: apsw.Connection) -> dict[str, Any]:
        pragmas = {name: connection.pragma(name) for name in _PRAGMAS}
        pragmas["journal_mode"] = "wal" if is_wal(fd) else "delete"
        rows = connection.execute(
            "SELECT type, name, tbl_name, sql FROM sqlite_schema WHERE name NOT GLOB 'sqlite_*'"
            " ORDER BY type != 'table', type != 'view', name LIMIT -1 OFFSET ?",
            (offset,),
        ).fetchall()
        objects: list[dict[str, Any]] = []
        left = max_chars - _FRAME_CHARS
        for kind, name, table, sql in rows:
            shown = mask(str(sql)) if masked and sql else sql
            entry = {"type": kind, "name": name, "table": table, "sql": _cell(shown, max_chars // 3)}
            left -= len(_json(entry)) + len(_json(name)) + 16
            if left < 0 and objects:
                break
            objects.append(entry)
        result: dict[str, Any] = {"objects": objects, "pragmas": pragmas}
        if counts:
            result["counts"] = _counts(connection, [o["name"] for o in objects if o["type"] == "table"])
            if None in result["counts"].values():
                result["note"] = "A count of null took too long, or the table needs an extension."
        if len(objects) < len(rows):
            result |= {"truncated": True, "next_offset": offset + len(objects)}
        return result

    return _run(fd, path, scratch, seconds, answer)


def _run(
    fd: int, path: str, scratch: str, seconds: float, answer: Callable[[apsw.Connection], dict[str, Any]]
) -> str:
    def timed(connection: apsw.Connection) -> dict[str, Any]:
        stop_after(connection, seconds)
        return answer(connection)

    try:
        return _json(read_database(fd, path, scratch, timed))
    except apsw.InterruptError as err:
        raise EverkeepError("sql.timeout", milliseconds=seconds * 1000) from err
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
        quoted = table.replace('"', '""')
        try:
            counts[table] = connection.execute(f'SELECT count(*) FROM "{quoted}"').get
        except apsw.SQLError:
            continue
        except apsw.InterruptError:
            break
    return counts


def _result(statement: Statement, rows: Iterator[Any], limit: int, max_chars: int) -> dict[str, Any]:
    max_chars -= _FRAME_CHARS + len(_json(statement.columns))
    share = max_chars // len(statement.columns)
    if share < 12:
        raise EverkeepError("sql.too_many_columns")
    kept: list[list[Any]] = []
    notes = {}
    for row in islice(rows, limit + 1):
        cells = [_cell(value, share - 2) for value in row]
        max_chars -= len(_json(cells)) + 1
        if len(kept) == limit or (max_chars < 0 and kept):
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


def _cell(value: Any, max_chars: int) -> Any:
    """A value that JSON can carry, in at most about `max_chars` characters."""
    if isinstance(value, bytes):
        ellipsis = "…" if len(value) > _BLOB_BYTES else ""
        value = f"<blob, {len(value)} bytes: {value[:_BLOB_BYTES].hex()}{ellipsis}>"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if not isinstance(value, str) or (len(value) < max_chars and len(_json(value)) <= max_chars):
        return value
    value = value[: max_chars - 3]
    while (size := len(_json(value))) >= max_chars:
        value = value[: len(value) * (max_chars - 1) // size]
    return value + "…"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
