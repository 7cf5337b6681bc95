"""Indexing, grep_files and search_files on a large vault, beside ripgrep and the reference server.

usage: python -m tests.bench.search VAULT [--copies 10]

The vault is only read. With --copies, a scratch vault is made of that many copies of it.
"""

import argparse
import random
import re
import shlex
import shutil
import statistics
import subprocess
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import apsw

from tests.bench.harness import (
    everkeep_http,
    everkeep_stdio,
    median_ms,
    memory_mb,
    milliseconds,
    peer,
    percentile,
    print_table,
    reference_server,
    scratch_home,
)

WITH_LITERALS = [
    "(?i)invoice|warranty|insurance",
    "(?i)deadlock|livelock|starvation",
    "(?i)пароль|шифрование",
    "(?i)größe der datei",
    r"def \w+_cache\(",
    r"CONFIG_[A-Z]+_DEBUG\b",
    "密码",
    "(?i)serial (number|no)",
]
WITHOUT_LITERALS = [
    r"\d{4}-\d{2}-\d{2}",
    r"\b\d{2}\.\d{2}\.\d{4}\b",
    r"\b[A-Z]{2}\d{2}(?: ?\d{4}){4}",
    r"\b[A-Z]{2}\d{2}[A-Z0-9]{11,30}\b",
    r"\b\d{10,12}\b",
    r"\(?\d{3}\)?[ -]\d{3}-\d{4}",
    r"\b\d{1,3}(\.\d{1,3}){3}\b",
    r"[\w.]+@\w+\.\w+",
    r"\d+[.,]\d{2} ?[€$]",
    r"\b\w{40,}\b",
    r"\d{1,2}/\d{1,2}/\d{2,4}",
    r"([0-9A-Fa-f]{2}:){5}[0-9A-Fa-f]{2}",
    r"\b[A-Z]{1,3}-[A-Z]{1,2} \d{1,4}\b",
    r"\b\d{1,2}:\d{2}\b",
    r"[0-9a-f]{8}-[0-9a-f]{4}-",
    r"\b[A-Z]{3}-?\d{4}\b",
]
# Never tune grep to these. If one must be, move it above and add a new one.
HELD_OUT = [
    "(?i)mortgage|landlord|tenant",
    "(?i)kündigung|vertrag",
    "(?i)гарантия",
    r"(?i)\bexpir(es|y|ed)\b",
    r"TODO|FIXME",
    r"^- \[ \]",
    r"^#{1,3} .*[Bb]ackup",
    r"https?://\S+\.pdf",
    r"\b\d{5} [A-Z][a-z]+",
    r"(Jan|Feb|Mar)\w* \d{1,2}, 20\d\d",
    r"\$\d+(,\d{3})*\.\d\d",
    r"\d+ ?(kWh|°C)",
    r"\+\d{2} \d{2,4} \d+",
    "保险|合同",
    r"(?i)wi-?fi.*password",
    r"(?i)policy\s*(no|number|#)",
    r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",
    r"\b\d{3}-\d{2}-\d{4}\b",
    r"(?i)\b\d+(\.\d+)? ?(mg|ml)\b",
    r"(?i)\b(monday|tuesday|friday)\b.*\d{1,2} ?[ap]m",
    r"\[\[[^\]]*[Rr]ecipe",
    r"(?:EUR|USD|CHF) ?\d+",
    r"\b[A-HJ-NPR-Z0-9]{17}\b",
    r"(?i)\bdr\.? [a-z]+",
]
NAMES = ["thinkfan", "*sched*.md", "**/man5/a*"]
VOCABULARY_WORDS = 60
TEXT_WORDS = 200
"""ripgrep takes ten times as long for a rare word as for a common one, so the median of a few would swing."""


def sample_words(files):
    """Words as they occur in the text, where common ones abound, and words from its vocabulary."""
    rng = random.Random(time.time())
    found = [
        word
        for file in rng.sample(files, min(len(files), 1000))
        for word in re.findall(r"\b[^\W\d_]{5,14}\b", file.read_text(errors="replace"))
    ]
    return rng.sample(sorted(set(found)), VOCABULARY_WORDS), rng.sample(found, TEXT_WORDS)


def count_indexed(home):
    for path in home.state.glob("cache/*/index-*.db"):
        with closing(apsw.Connection(str(path), flags=apsw.SQLITE_OPEN_READONLY)) as connection:
            connection.set_busy_timeout(5000)
            return connection.execute("SELECT count(*) FROM files WHERE state != 'folder'").get
    return 0


def first_index(home, files):
    small = str(min(files[:200], key=lambda file: file.stat().st_size))
    started, reads, worker_mb = time.monotonic(), [], 0
    with everkeep_http(home) as server:
        while time.monotonic() - started < 2 or count_indexed(home) < len(files):
            for _ in range(20):
                reads.append(milliseconds(lambda: server.call("read_text_file", path=small)))
                time.sleep(0.02)
            for children in Path(f"/proc/{server.pid}/task").glob("*/children"):
                worker_mb = max(
                    [worker_mb, *(memory_mb(pid, "VmHWM") for pid in children.read_text().split())]
                )
        seconds, server_mb = time.monotonic() - started, memory_mb(server.pid, "VmHWM")
    disk_mb = sum(path.stat().st_size for path in home.state.glob("cache/*/index-*")) / 2**20
    print_table(
        [
            "files",
            "first index, s",
            "small read meanwhile, p99 ms",
            "server, peak MB",
            "worker, MB",
            "disk, MB",
        ],
        [[len(files), seconds, percentile(reads, 0.99), server_mb, worker_mb, disk_mb]],
    )


def beside_ripgrep(server, root, pattern):
    command = f"{shlex.join([peer('EVERKEEP_BENCH_RG', 'rg'), '-n', '-e', pattern, str(root)])} | head -50"
    theirs = median_ms(lambda: subprocess.run(command, shell=True, capture_output=True, check=True), runs=3)
    ours = median_ms(lambda: server.call("grep_files", path=".", pattern=pattern), runs=3)
    return ours, theirs, theirs / ours


def searches(home, files):
    started = time.monotonic()
    with everkeep_stdio(home) as server, reference_server(home.root) as reference:
        server.call("grep_files", path=".", pattern="anything at all")
        restart = time.monotonic() - started
        rows = []
        kinds = ("words from the vocabulary", "words as they occur")
        for kind, words in zip(kinds, sample_words(files), strict=True):
            times = [beside_ripgrep(server, home.root, word) for word in words]
            rows.append([f"{kind}, median", *map(statistics.median, zip(*times, strict=True))])
        for title, patterns in {"grep_files": WITH_LITERALS + WITHOUT_LITERALS, "held out": HELD_OUT}.items():
            rows += [
                [each.replace("|", r"\|"), *beside_ripgrep(server, home.root, each)] for each in patterns
            ]
            print_table([title, "Everkeep, ms", "rg and head -50, ms", "times faster"], rows)
            rows = []

        for name in NAMES:
            ours, theirs = (
                median_ms(partial(each.call, "search_files", path=str(home.root), pattern=name))
                for each in (server, reference)
            )
            rows.append([name, ours, theirs, theirs / ours])
        print_table(["search_files", "Everkeep, ms", "reference server, ms", "times faster"], rows)
        print_table(["restart to first answer, s", "peak MB"], [[restart, memory_mb(server.pid, "VmHWM")]])


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    arguments = parser.parse_args()
    with scratch_home(arguments.vault.resolve() if arguments.copies == 1 else None) as home:
        for copy in range(arguments.copies if arguments.copies > 1 else 0):
            shutil.copytree(arguments.vault, home.root / f"copy {copy}")
        files = [
            path
            for path in sorted(home.root.rglob("*"))
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(home.root).parts)
        ]
        first_index(home, files)
        searches(home, files)


if __name__ == "__main__":
    main()
