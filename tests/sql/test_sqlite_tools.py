import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support import create_tree, read_tree

HOUSE = """
    CREATE TABLE meters (day TEXT, kwh REAL, extra TEXT);
    INSERT INTO meters VALUES ('2026-01-01', 12.5, '{"tags": ["cold", "guests"]}'), ('2026-01-02', 9, NULL);
    CREATE VIEW high AS SELECT day FROM meters WHERE kwh > 10;
    CREATE VIRTUAL TABLE notes USING fts5(body);
    INSERT INTO notes VALUES ('the boiler was serviced'), ('new tyres');
    CREATE VIRTUAL TABLE rooms USING rtree(id, west, east);
    INSERT INTO rooms VALUES (7, 0, 4);
"""
ENDLESS = "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n) "


def make_database(path, script=HOUSE):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


async def ask(assistant, sql, path="a.db", **options):
    return json.loads(await assistant.call("sqlite_query", path=path, sql=sql, **options))


async def test_schema_gives_ddl_pragmas_and_counts(assistant, root):
    make_database(root / "a.db", HOUSE + 'CREATE TABLE "odd ""name" (x); PRAGMA user_version = 3;')

    schema = json.loads(await assistant.call("sqlite_schema", path="a.db", counts=True))

    ddl = {entry["name"]: entry["sql"] for entry in schema["objects"]}
    assert ddl["high"] == "CREATE VIEW high AS SELECT day FROM meters WHERE kwh > 10"
    assert schema["pragmas"]["user_version"] == 3
    assert {"meters": 2, "notes": 2, 'odd "name': 0}.items() <= schema["counts"].items()


async def test_every_kind_of_query_works(assistant, root):
    make_database(root / "a.db")
    expected = {
        "SELECT * FROM high; -- cold days": [["2026-01-01"]],
        "/* é */ select body from notes where notes match 'boiler';;": [["the boiler was serviced"]],
        "SELECT value FROM meters, json_each(extra, '$.tags')": [["cold"], ["guests"]],
        "SELECT id FROM rooms WHERE west < 1": [[7]],
        "SELECT name FROM pragma_table_info('high')": [["day"]],
        "VALUES (1, NULL, 9e999, x'00ff', 'a;b')": [[1, None, "inf", "<blob, 2 bytes: 00ff>", "a;b"]],
        "VALUES (1), (2)": [[1], [2]],
        "SELECT CAST(x'4bfc636865' AS TEXT), 2; ": [["K\ufffdche", 2]],
    }

    assert {sql: (await ask(assistant, sql))["rows"] for sql in expected} == expected
    assert (await ask(assistant, "EXPLAIN QUERY PLAN SELECT * FROM meters"))["row_count"] == 1
    nothing = await ask(assistant, "SELECT day FROM meters WHERE 0")
    assert nothing == {"columns": ["day"], "rows": [], "row_count": 0, "truncated": False}


async def test_nothing_but_one_query_is_run(assistant, root, tmp_path):
    make_database(root / "a.db")
    before = read_tree(root)

    for sql in (
        "DELETE FROM meters",
        "WITH x AS (SELECT 1) INSERT INTO meters (day) SELECT * FROM x RETURNING day",
        "SELECT 1; DROP TABLE meters",
        "SELECT 1; SELECT 2",
        f"ATTACH '{root}/b.db' AS b",
        f"VACUUM INTO '{root}/c.db'",
        "CREATE TEMP TABLE t (x)",
        "PRAGMA journal_mode = WAL",
        "COMMIT",
        " -- nothing",
    ):
        assert "read-only" in await assistant.refused("sqlite_query", path="a.db", sql=sql), sql
    await assistant.refused("sqlite_query", path="a.db", sql=f"SELECT load_extension('{tmp_path}/x')")
    assert read_tree(root) == before


@pytest.mark.settings(max_result_chars=2000)
async def test_long_answers_stay_json_and_say_that_they_were_cut(assistant, root):
    make_database(root / "a.db", "".join(f"CREATE TABLE t{n} (x);" for n in range(60)))

    limited = await ask(assistant, ENDLESS + "SELECT i FROM n", limit=3)
    wide = await ask(assistant, ENDLESS + "SELECT printf('%.*c', 9000, '\"'), i FROM n")
    names, offset = [], 0
    while offset is not None:
        page = json.loads(await assistant.call("sqlite_schema", path="a.db", counts=True, offset=offset))
        names += [entry["name"] for entry in page["objects"]]
        offset = page.get("next_offset")

    assert (limited["rows"], limited["truncated"]) == ([[1], [2], [3]], True)
    assert wide["truncated"]
    assert wide["rows"][0][0].endswith('"…')
    assert sorted(names) == sorted(f"t{n}" for n in range(60))


async def test_runaway_queries_are_stopped(assistant, root):
    make_database(root / "a.db")
    one_slow_call = "SELECT instr(printf('%.*c', 4000000, 'a'), printf('%.*c', 2000000, 'a') || 'b')"
    greedy = ENDLESS + "SELECT zeroblob(9000000) || i FROM n ORDER BY 1"

    for sql in (ENDLESS + "SELECT count(*) FROM n", one_slow_call):
        assert "timed out" in await assistant.refused("sqlite_query", path="a.db", sql=sql, timeout_ms=50)
    assert "memory" in await assistant.refused("sqlite_query", path="a.db", sql=greedy, timeout_ms=30000)
    assert (await ask(assistant, "SELECT 1"))["rows"] == [[1]]


async def test_wal_databases_are_read_rightly_and_left_as_they_are(assistant, root):
    name = "live #1?%.db"
    make_database(root / name, "PRAGMA journal_mode = WAL;" + HOUSE)
    closed = read_tree(root)
    count = "SELECT count(*) FROM meters"
    assert (await ask(assistant, count, name))["rows"] == [[2]]
    assert read_tree(root) == closed

    writing = (
        "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); add = 'INSERT INTO meters (kwh) VALUES (1)';"
        "db.execute(add); db.commit(); db.execute(add); print(flush=True); sys.stdin.read(); db.close()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", writing, root / name], **pipes) as writer:
        writer.stdout.readline()
        for suffix in ("", "-wal"):
            shutil.copy(root / f"{name}{suffix}", root / f"backup.db{suffix}")
        for suffix in ("", "-wal", "-shm"):
            shutil.copy(root / f"{name}{suffix}", root / f"crashed.db{suffix}")
        before = read_tree(root)

        for path in (name, "backup.db", "crashed.db"):
            assert (await ask(assistant, count, path))["rows"] == [[3]], path
        assert read_tree(root) == before


async def test_what_is_no_usable_database_is_named(assistant, root, tmp_path):
    make_database(root / "a.db")
    make_database(root / "linked.db", "PRAGMA journal_mode = WAL;" + HOUSE)
    create_tree(root, {"note.md": "hello", "half.db": (root / "a.db").read_bytes()[:5000]})
    (root / "linked.db-wal").symlink_to(tmp_path / "elsewhere")

    assert "not an SQLite database" in await assistant.refused("sqlite_schema", path="note.md")
    assert "damaged" in await assistant.refused("sqlite_schema", path="half.db")
    assert "not a regular file" in await assistant.refused("sqlite_schema", path="linked.db")
    assert "no such table" in await assistant.refused("sqlite_query", path="a.db", sql="SELECT * FROM x")
    assert "parameters" in await assistant.refused("sqlite_query", path="a.db", sql="SELECT ?")
