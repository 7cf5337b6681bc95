"""Notes and search beside basic-memory. Each gets its own copy, since basic-memory rewrites notes.

usage: python -m tests.bench.basic_memory VAULT FILES

EVERKEEP_BENCH_BASIC_MEMORY names its program. It searches by keyword: it is kept from downloading its
embedding model, and its updates and analytics are switched off.
"""

import itertools
import os
import shutil
import subprocess
import sys
from functools import partial

from tests.bench import harness
from tests.bench.scale import QUESTION, fill, median_of
from tests.bench.tools import NOTE

_numbers = itertools.count()


def measure(connection, words, *, search, write, read, append):
    return [
        median_of([partial(search, word) for word in words]),
        harness.median_ms(partial(search, QUESTION), runs=9),
        harness.median_ms(write, runs=20),
        harness.median_ms(read, runs=20),
        harness.median_ms(append, runs=20),
        harness.memory_mb(connection.pid, "VmHWM"),
    ]


def ours(home, words):
    indexing = harness.milliseconds(lambda: home.run("index", timeout=7200))
    with harness.everkeep_stdio(home) as server:
        call = server.call
        call("write_note", path="work/log.md", content=NOTE)
        return indexing, *measure(
            server,
            words,
            search=lambda query: call("search_vault", query=query),
            write=lambda: call("write_note", path=f"work/{next(_numbers)}.md", content=NOTE),
            read=lambda: call("read_text_file", path="work/log.md"),
            append=lambda: call("append_file", path="work/log.md", content="- a line"),
        )


def theirs(folder, words):
    program = harness.peer("EVERKEEP_BENCH_BASIC_MEMORY", "basic-memory")
    settings = {
        "HOME": folder,
        "CONFIG_DIR": folder.with_name("their state"),
        "NO_PROMOS": "1",
        "FORCE_LOCAL": "true",
    }
    settings |= {"AUTO_UPDATE": "false"}
    environment = {
        **os.environ,
        "HF_HUB_OFFLINE": "1",
        **{f"BASIC_MEMORY_{name}": str(value) for name, value in settings.items()},
    }
    reindex = partial(subprocess.run, [program, "reindex", "--search"], env=environment, stdout=sys.stderr)
    indexing = harness.milliseconds(reindex)
    with harness.over_stdio([program, "mcp"], environment) as server:
        call = server.call
        call("write_note", title="log", directory="work", content=NOTE)
        found = (call("search_notes", query=word, search_type="text") for word in words)
        assert "copy" in "".join(found), "it indexed nothing"
        return indexing, *measure(
            server,
            words,
            search=lambda query: call("search_notes", query=query, search_type="text"),
            write=lambda: call("write_note", title=f"n{next(_numbers)}", directory="work", content=NOTE),
            read=lambda: call("read_note", identifier="work/log"),
            append=lambda: call("edit_note", identifier="work/log", operation="append", content="- a line"),
        )


def main(vault, count):
    with harness.scratch_home() as home:
        words = fill(home.root, vault, int(count))
        copy = shutil.copytree(home.root, home.folder / "copy")
        names = [
            "first index",
            "search for a word",
            "question",
            "write a note",
            "read it",
            "append",
            "peak MB",
        ]
        rows = zip(names, ours(home, words), theirs(copy, words), strict=True)
        harness.print_table([f"{count} files, ms", "Everkeep", "basic-memory"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
