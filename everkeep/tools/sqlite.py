"""Tools that look into SQLite databases."""

from voluptuous import Required

from everkeep.settings import Settings
from everkeep.sql.service import DatabaseFile, SqlService
from everkeep.tools.arguments import FLAG, TEXT, integer
from everkeep.tools.definition import tool
from everkeep.vault.files import OpenFile
from everkeep.vault.vault import Vault


@tool(
    "Describe an SQLite database",
    "List an SQLite file's tables, views and indexes with their DDL. counts adds row counts.",
    {Required("path"): TEXT, "counts": FLAG, "offset": integer()},
)
def sqlite_schema(
    vault: Vault,
    service: SqlService,
    settings: Settings,
    *,
    path: str,
    counts: bool = False,
    offset: int = 0,
) -> str:
    with vault.open(vault.parse(path)) as file:
        return service.schema(
            _database(vault, file), counts=counts, offset=offset, max_chars=settings.max_result_chars
        )


@tool(
    "Query an SQLite database",
    "Run one read-only SELECT, WITH, VALUES or EXPLAIN on an SQLite file. Defaults: 100 rows, 5000 ms.",
    {
        Required("path"): TEXT,
        Required("sql"): TEXT,
        "limit": integer(1, 1000),
        "timeout_ms": integer(1, 30_000),
    },
)
def sqlite_query(
    vault: Vault,
    service: SqlService,
    settings: Settings,
    *,
    path: str,
    sql: str,
    limit: int = 100,
    timeout_ms: int = 5000,
) -> str:
    with vault.open(vault.parse(path)) as file:
        return service.query(
            _database(vault, file),
            sql,
            limit=limit,
            seconds=timeout_ms / 1000,
            max_chars=settings.max_result_chars,
        )


def _database(vault: Vault, file: OpenFile) -> DatabaseFile:
    return DatabaseFile(
        file.fd,
        vault.root.resolve().joinpath(*file.path.parts),
        file.display_path,
        vault.cache,
        vault.actor.mask_secrets,
    )
