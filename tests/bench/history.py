"""What the history costs: an edit beside a bare atomic write, and look-ups in 100,000 changes.

usage: python -m tests.bench.history
"""

import hashlib
import itertools
import os
import statistics
import time

from everkeep.cli.services import Services
from everkeep.history.restore import plan_time_restore
from everkeep.journal.models import Step, StepKind
from everkeep.journal.recording import record
from everkeep.settings import Settings
from everkeep.vault.paths import VaultPath
from tests.bench import harness
from tests.bench.tools import NOTE
from tests.support import create_tree

_numbers = itertools.count()


def bare_write(folder, *, sync_folder):
    with open(folder / "bare.tmp", "w") as file:
        file.write(f"{next(_numbers)}\n{NOTE}")
        file.flush()
        os.fsync(file.fileno())
    os.replace(folder / "bare.tmp", folder / "bare.md")
    if sync_folder:
        os.fsync(fd := os.open(folder, os.O_RDONLY))
        os.close(fd)


def edit(vault):
    with vault.writing("edit_file") as plan:
        plan.edit(VaultPath.of("note.md"), lambda _: f"{next(_numbers)}\n{NOTE}")


def fill_journal(vault, paths):
    with vault.journal.writing() as db:
        for number in range(100_000):
            digest = hashlib.sha256(NOTE.encode()).digest()
            step = Step(StepKind.WRITE, paths[number % len(paths)], None, digest, digest)
            record(db, time.time() - 100_000 + number, f"client {number % 5}", "edit_file", [step])


def return_rewritten_notes():
    """Seconds to plan and apply the return of 2,000 notes that another program rewrote."""
    with harness.scratch_home() as home:
        notes = {f"folder{number // 100}/{number}.md": f"{number}\n{NOTE}" for number in range(2000)}
        create_tree(home.root, notes)
        with Services(Settings(vault=home.root, state_dir=home.state)) as services:
            services.history.maintainer.catch_up()
            moment = services.vault.clock()
            create_tree(home.root, {path: text.upper() for path, text in notes.items()})
            start, cpu = time.perf_counter(), time.process_time()
            with services.history.restoring(services.vault) as plan:
                plan_time_restore(services.vault, plan, moment)
            seconds = [time.perf_counter() - start, time.process_time() - cpu]
        assert all((home.root / path).read_text() == text for path, text in notes.items())
    harness.print_table(["", "s", "CPU s"], [["noticing and returning 2,000 rewritten notes", *seconds]])


def main():
    return_rewritten_notes()
    with harness.scratch_home() as home:
        paths = [f"folder{number // 100}/{number}.md" for number in range(10_000)]
        create_tree(home.root, dict.fromkeys(["note.md", "quiet/a.md", *paths], NOTE))
        with Services(Settings(vault=home.root, state_dir=home.state)) as services:
            fill_journal(services.vault, paths)
            works = {
                "write, fsync, rename": lambda: bare_write(home.root, sync_folder=False),
                "the same, and fsync of the folder": lambda: bare_write(home.root, sync_folder=True),
                "an edit with history": lambda: edit(services.vault),
            }
            # In turns, since a disk's speed drifts.
            rounds = [[harness.milliseconds(work) for work in works.values()] for _ in range(500)]
            rows = [
                [name, statistics.median(times)]
                for name, times in zip(works, zip(*rounds, strict=True), strict=True)
            ]
        home.run("index")
        with harness.everkeep_http(home) as http:
            time.sleep(3)
            calls = {
                "write_file over HTTP": lambda: http.call(
                    "write_file", path="note.md", content=f"{next(_numbers)}{NOTE}"
                ),
                "get_history": lambda: http.call("get_history"),
                "get_history of a file": lambda: http.call("get_history", path=paths[77]),
                "get_history of an untouched folder": lambda: http.call("get_history", path="quiet"),
                "get_history of an unknown client": lambda: http.call("get_history", client="nobody"),
                "get_history after a cursor, with diffs": lambda: http.call(
                    "get_history", after=50_000, diff=True
                ),
                "create_checkpoint": lambda: http.call("create_checkpoint", name=f"point {next(_numbers)}"),
                "restore of change 1, dry run": lambda: http.call("restore", change=1, dryRun=True),
            }
            rows += [[name, harness.median_ms(call, runs=50)] for name, call in calls.items()]
        harness.print_table(["", "median ms"], rows)


if __name__ == "__main__":
    main()
