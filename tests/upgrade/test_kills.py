"""A kill at any point of the migration of 1.0.0's history leaves one that opens whole."""

import itertools
import os
import shutil
import signal
import tarfile
from contextlib import closing
from pathlib import Path

import apsw

from everkeep.journal.journal import Journal
from everkeep.journal.schema import MIGRATIONS
from everkeep.settings import MB

ARCHIVE = Path(__file__).parent / "1.0.0.tar.gz"
EVERY = 1 if os.getenv("KILL_EVERYWHERE") else 11
"""Statements to pass between two kills."""


def open_history(folder):
    """Its format, and all its tables' rows."""
    with closing(Journal(folder, 100 * MB)) as journal, journal.reading() as db:
        assert db.pragma("integrity_check") == "ok"
        schema = db.execute("SELECT type, name, sql FROM sqlite_schema ORDER BY name").fetchall()
        tables = [name for kind, name, _ in schema if kind == "table"]
        rows = {name: db.execute(f"SELECT * FROM {name}").fetchall() for name in tables}
        return db.pragma("user_version"), schema, rows


def is_killed_opening(folder, statement):
    """The page cache is tiny, so that the file itself is half rewritten, as a large history's would be."""
    if (child := os.fork()) == 0:
        statements = itertools.count()

        def trace(*_):
            if next(statements) == statement:
                os.kill(os.getpid(), signal.SIGKILL)
            return True

        def watch(db):
            db.pragma("cache_size", 1)
            db.exec_trace = trace

        try:
            apsw.connection_hooks.append(watch)
            with Journal(folder, 100 * MB).reading():
                pass
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def test_a_killed_migration_leaves_a_history_that_opens_whole(tmp_path):
    with tarfile.open(ARCHIVE) as tar:
        tar.extractall(tmp_path, filter="data")
    (stored,) = tmp_path.glob("state/vaults/*/history.db")
    whole = open_history(shutil.copytree(stored.parent, tmp_path / "undisturbed"))
    assert whole[0] == len(MIGRATIONS)
    assert whole[2]["files"]
    half_written = 0

    for statement in itertools.count(step=EVERY):
        folder = shutil.copytree(stored.parent, tmp_path / "killed")
        was_killed = is_killed_opening(folder, statement)
        half_written += any(log.stat().st_size for log in folder.glob("history.db-[wj]*"))

        assert open_history(folder) == whole, statement
        shutil.rmtree(folder)
        if not was_killed:
            break
    assert half_written > 5
