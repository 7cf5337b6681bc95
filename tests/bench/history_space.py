"""What the history takes for appends to a large file, and whether writes slow down as it fills up.

usage: python -m tests.bench.history_space [APPENDS]
"""

import random
import statistics
import sys
import time
from contextlib import contextmanager

from everkeep.cli.services import Services
from everkeep.journal.space import used_bytes
from everkeep.settings import MB, Settings
from everkeep.vault.actors import Actor
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from tests.bench import harness

_random = random.Random(0)


def reading(number):
    return f"{1_700_000_000 + number},sensor.{_random.randrange(40)},{_random.uniform(-20, 40):.3f}\n"


def used_mb(vault):
    with vault.journal.reading() as db:
        return used_bytes(db) / MB


def cpu_ms(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return (time.process_time() - start) * 1000


def append(vault, line):
    with vault.writing("append") as plan:
        plan.edit(VaultPath.of("log.csv"), lambda text: text + line)


def rewrite(vault, path, size):
    with vault.writing("write_file") as plan:
        plan.revert(VaultPath.of(path), Content.of(_random.randbytes(size)))


@contextmanager
def new_vault(**settings):
    with (
        harness.scratch_home() as home,
        Services(Settings(vault=home.root, state_dir=home.state, **settings)) as services,
    ):
        yield services


def appends(count):
    with new_vault() as services:
        with open(log := services.vault.root / "log.csv", "w") as file:
            file.writelines(map(reading, range(580_000)))
        vault = services.vault.for_actor(Actor("sensors"))
        size = log.stat().st_size / MB
        times = [cpu_ms(append, vault, reading(number)) for number in range(count)]
        reads = [
            harness.milliseconds(lambda at=at: services.history.version(vault, VaultPath.of("log.csv"), at))
            for at in range(0, count, max(1, count // 20))
        ]
        return [
            [f"the history after {count} appends to {size:.1f} MB, in MB", used_mb(vault)],
            ["an append, median CPU ms", statistics.median(times)],
            ["the slowest read of a version, ms", max(reads)],
        ]


def filling(limit_mb=20, rounds=5, writes=2000):
    """One client rewrites 200 files of 8 KB, and so fills the history several times over."""
    with new_vault(history_max_mb=limit_mb) as services:
        vault = services.vault.for_actor(Actor("busy"))
        for done in range(writes, rounds * writes + 1, writes):
            times = [cpu_ms(rewrite, vault, f"{number % 200}.bin", 8000) for number in range(writes)]
            yield [done, used_mb(vault), statistics.median(times), statistics.mean(times), max(times)]


def main():
    harness.print_table(["writes", "MB of 20", "median CPU ms", "mean", "slowest"], list(filling()))
    harness.print_table(["", ""], appends(int(sys.argv[1]) if sys.argv[1:] else 1000))


if __name__ == "__main__":
    main()
