"""SQLite authorizer that admits one read-only query. SQLite enforces it while compiling the statement."""

import time
from contextlib import suppress
from typing import NamedTuple

import apsw

from everkeep.errors import EverkeepError

_MAX_VALUE_BYTES = 32 * 1024 * 1024
_READING = (apsw.SQLITE_SELECT, apsw.SQLITE_READ, apsw.SQLITE_FUNCTION, apsw.SQLITE_RECURSIVE)
_WRITING = (apsw.SQLITE_INSERT, apsw.SQLITE_UPDATE, apsw.SQLITE_DELETE)
# Full-text tables ask for the first two; the others are behind functions such as pragma_table_info().
_PRAGMAS = frozenset(
    (
        *("data_version", "page_size", "page_count", "table_info", "table_xinfo", "table_list"),
        *("index_list", "index_info", "index_xinfo", "foreign_key_list"),
    )
)


def stop_after(connection: apsw.Connection, seconds: float) -> None:
    end = time.monotonic() + seconds
    connection.set_progress_handler(lambda: time.monotonic() > end, 10_000)


class Statement(NamedTuple):
    sql: str
    columns: list[str]
    is_query: bool


def only_query(connection: apsw.Connection, sql: str) -> Statement:
    """Restrict the connection, and find the one query that `sql` must be. Nothing is run."""
    connection.limit(apsw.SQLITE_LIMIT_LENGTH, _MAX_VALUE_BYTES)
    found = None
    while sql:
        statement, sql = _compile_first(connection, sql)
        if statement and found:
            raise EverkeepError("sql.several_statements")
        if statement and not statement.is_query:
            raise EverkeepError("sql.not_allowed")
        found = found or statement
    if found is None:
        raise EverkeepError("sql.no_statement")
    return found


def _compile_first(connection: apsw.Connection, sql: str) -> tuple[Statement | None, str]:
    """The first statement, unless it is empty or a comment, and the text after it."""
    actions: set[int] = set()
    statement, rest = None, ""

    def authorize(action: int, name: str | None, _: str | None, schema: str | None, __: str | None) -> int:
        actions.add(action)
        # Virtual tables compile writes of their own when they connect. None can run: the file is
        # open for reading, and only a statement that SQLite finds read-only counts as a query.
        is_allowed = (
            action in _READING
            or (action in _WRITING and schema == "main")
            or (action == apsw.SQLITE_PRAGMA and (name or "").lower() in _PRAGMAS)
        )
        return apsw.SQLITE_OK if is_allowed else apsw.SQLITE_DENY

    def inspect(cursor: apsw.Cursor, first: str, _: object) -> bool:
        nonlocal statement, rest
        rest = sql[len(first) :]
        if cursor.has_vdbe:
            columns = [name for name, _ in cursor.get_description()]
            statement = Statement(first, columns, cursor.is_readonly and apsw.SQLITE_SELECT in actions)
        return False

    connection.authorizer = authorize
    cursor = connection.cursor()
    cursor.exec_trace = inspect
    try:
        with suppress(apsw.ExecTraceAbort):
            cursor.execute(sql, can_cache=False)
    except apsw.AuthError as err:
        raise EverkeepError("sql.not_allowed") from err
    return statement, rest
