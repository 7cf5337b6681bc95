"""SQL for clients that see secrets masked. A query that could meet one runs on a masked copy of its tables.

Masking the result would not do, since WHERE, substr() and hex() see a value before that.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

import apsw
import apsw.ext

from everkeep.errors import EverkeepError
from everkeep.sql.authorizer import stop_after
from everkeep.sql.names import quoted
from everkeep.text.secrets.cells import mask_row
from everkeep.text.secrets.masking import holds_secret, may_hold_secret
from everkeep.text.secrets.tables import kind_of_name

_Row = list[Any]

_BATCH_ROWS = 2000
_BUILT_IN = {
    **dict.fromkeys(("sqlite_master", "sqlite_schema"), "schema"),
    **dict.fromkeys(("dbstat", "sqlite_dbpage", "sqlite_stat3", "sqlite_stat4"), "shadow"),
}


@contextmanager
def without_secrets(source: apsw.Connection, sql: str, seconds: float) -> Iterator[apsw.Connection]:
    """A connection on which the query cannot meet a secret: the source itself, if that is one."""
    source.authorizer = None
    tables = _tables_read(source, sql)
    if not any(_holds_secret(source, table) for table in tables):
        yield source
        return
    with closing(apsw.Connection("")) as copy:
        stop_after(copy, seconds)
        copy.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
        with copy:
            for table in tables:
                _copy_masked(source, copy, table)
            for (view,) in source.execute("SELECT sql FROM sqlite_schema WHERE type = 'view'"):
                # Only the first statement counts in a schema, so no other may run here.
                copy.execute(apsw.ext.query_info(copy, view).first_query)
        copy.limit(apsw.SQLITE_LIMIT_ATTACHED, 0)
        yield copy


def _tables_read(source: apsw.Connection, sql: str) -> list[str]:
    """All that the query or its views name. SQLite's authorizer would miss the columns of a NATURAL JOIN.

    Refuses tables that hold others' values in pieces, and definitions that hold a secret.
    """
    kinds = dict(source.execute("SELECT name, type FROM pragma_table_list WHERE schema = 'main'"))
    definitions = dict(source.execute("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL"))
    named: dict[str, str] = {}
    texts = [sql]
    while texts:
        text = _unquoted(texts.pop())
        for name, kind in (kinds | _BUILT_IN).items():
            if name not in named and re.search(rf"(?<!\w){re.escape(_unquoted(name))}(?!\w)", text):
                named[name] = kind
                texts += [definitions[name]] if kind == "view" else []
    for name, kind in named.items():
        if kind == "schema":
            shown = list(definitions.values())
        else:
            shown = [definitions[name]] if kind == "view" else []
        if kind == "shadow" or any(map(holds_secret, shown)):
            raise EverkeepError("sql.cannot_mask", table=name)
    return [
        name
        for name, kind in named.items()
        if kind in ("table", "virtual") and not name.startswith("sqlite_")
    ]


def _unquoted(sql: str) -> str:
    return re.sub("[\"'`]+", " ", sql.lower())


def _holds_secret(source: apsw.Connection, table: str) -> bool:
    columns = list(_columns(source, table))
    if any(map(kind_of_name, columns)):
        return True
    # Joining a row's texts in SQLite, and looking at many rows at once, passes over most tables quickly.
    texts = " || x'0a' || ".join(
        f"iif(typeof({c}) IN ('text', 'blob'), {c}, '')" for c in map(quoted, columns)
    )
    rows = source.execute(f"SELECT CAST({texts} AS BLOB) FROM {quoted(table)}")
    while batch := [row for (row,) in islice(rows, _BATCH_ROWS)]:
        if may_hold_secret(b"\n".join(batch).decode(source.pragma("encoding"), "replace")):
            return any(row != masked for row, masked in _rows(source, table, columns))
    return False


def _copy_masked(source: apsw.Connection, copy: apsw.Connection, table: str) -> None:
    """Without constraints, which equal masks would break, and so without indexes."""
    columns = _columns(source, table)
    declared = ", ".join(f"{quoted(name)} {declaration}" for name, declaration in columns.items())
    copy.execute(f"CREATE TABLE {quoted(table)} ({declared})")
    names = list(columns)
    has_rowid = not source.execute("SELECT wr FROM pragma_table_list(?)", (table,)).get
    if has_rowid and "rowid" not in map(str.lower, names):
        names.insert(0, "rowid")
    listed, places = ", ".join(map(quoted, names)), ", ".join("?" * len(names))
    rows = (masked for _, masked in _rows(source, table, names))
    copy.executemany(f"INSERT INTO {quoted(table)} ({listed}) VALUES ({places})", rows)


def _columns(source: apsw.Connection, table: str) -> dict[str, str]:
    """The type and collation of each."""
    columns = {}
    listed = source.execute("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden != 1", (table,))
    for name, kind in list(listed):
        collation = source.column_metadata("main", table, name)[1] or "BINARY"
        columns[name] = f"{kind and quoted(kind)} COLLATE {quoted(collation)}"
    return columns


def _rows(source: apsw.Connection, table: str, columns: Sequence[str]) -> Iterator[tuple[_Row, _Row]]:
    """Each as it is, and masked. Text is fetched as bytes, since old programs stored it in any encoding."""
    encoding, kinds = source.pragma("encoding"), [kind_of_name(column) for column in columns]
    pair = "typeof({0}) = 'text', iif(typeof({0}) = 'text', CAST({0} AS BLOB), {0})"
    pairs = ", ".join(pair.format(quoted(column)) for column in columns)
    for found in source.execute(f"SELECT {pairs} FROM {quoted(table)}"):
        cells = zip(found[::2], found[1::2], strict=True)
        row = [value.decode(encoding, "replace") if is_text else value for is_text, value in cells]
        yield row, mask_row(row, kinds)
