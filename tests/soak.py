"""Clients, kills, an outside editor, a full disk and a vanishing vault, all at once.

usage: python -m tests.soak [SECONDS]    (only root can mount the small disk that it fills)

Eight HTTP clients and two stdio processes each add numbered lines to a shared note and rewrite a pair of
files in one batch. In the end every acknowledged line must be there once, and each pair whole and alike.
"""

import hashlib
import itertools
import os
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path

from tests.bench import harness
from tests.support import create_tree

_BROKEN_OFF = (OSError, HTTPException, ValueError)
_DISK_BYTES = 64 * 1024 * 1024


def sealed(number):
    """Text that shows whether it is whole."""
    body = f"version {number}\n" * 200
    return f"{body}{hashlib.sha256(body.encode()).hexdigest()}\n"


def version_in(file):
    text = file.read_text()
    number = int(text.split()[1])
    assert text == sealed(number), f"{file} is torn"
    return number


class Soak:
    def __init__(self, home, seconds, *, has_own_disk):
        self.home, self.root = home, home.root
        self.deadline = time.monotonic() + seconds
        self.pause = min(seconds / 8, 15)
        self.faults = [self.kill_stdio, self.vanish, *[self.fill_disk] * has_own_disk]
        self.server, self.stdio, self.samples = None, {}, []
        self.lines, self.pairs, self.counts = set(), Counter(), Counter()
        self.present = threading.Lock()

    @property
    def is_on(self):
        return time.monotonic() < self.deadline

    @contextmanager
    def connect(self, name):
        if name.startswith("http"):
            yield harness.Http(self.server)
        else:
            with harness.everkeep_stdio(self.home) as self.stdio[name]:
                yield self.stdio[name]

    def client(self, name):
        numbers = itertools.count(1)
        while self.is_on:
            with suppress(*_BROKEN_OFF), self.connect(name) as connection:
                while self.is_on:
                    self.round(connection, name, next(numbers))
            time.sleep(0.2)

    def round(self, connection, name, number):
        def call(tool, **arguments):
            result = connection.request("tools/call", {"name": tool, "arguments": arguments})
            assert "unexpectedly" not in result["content"][0]["text"]
            self.counts["refused" if result.get("isError") else "answered"] += 1
            return not result.get("isError")

        line, note = f"{name}-{number}", f"shared/{number // 50}.md"
        if call("append_file", path=note, content=line):
            self.lines.add(line)
        writes = [{"path": f"pairs/{name}.{side}.md", "content": sealed(number)} for side in "ab"]
        if call("batch_write", operations=[{"tool": "write_file", "arguments": each} for each in writes]):
            self.pairs[name] = number
        call("read_text_file", path=note)
        call(random.choice(["get_history", "get_brief"]))
        call("search_vault", query=line) if number % 2 else call("grep_files", path=".", pattern=line)
        time.sleep(0.1)

    def editor(self):
        for number in itertools.takewhile(lambda _: self.is_on, itertools.count()):
            with self.present, suppress(OSError):
                for file in self.root.glob("pairs/*.md"):
                    version_in(file)
                (self.root / f"outside/{number % 20}.md").write_text(f"edited outside {number}\n")
            time.sleep(0.1)

    def kill_stdio(self):
        for connection in random.sample(list(self.stdio.values()), min(1, len(self.stdio))):
            connection.process.kill()

    def vanish(self):
        with self.present:
            self.root.rename(away := self.root.with_name("away"))
            time.sleep(self.pause / 4)
            away.rename(self.root)

    def fill_disk(self):
        with suppress(OSError):
            (self.root.parent / "filler").write_bytes(bytes(_DISK_BYTES))
        time.sleep(self.pause / 4)
        (self.root.parent / "filler").unlink()

    def sample(self):
        pid = self.server.process.pid
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        self.samples.append(
            (harness.memory_mb(pid), len(os.listdir(f"/proc/{pid}/fd")), len(children.split()))
        )

    def run(self):
        """The HTTP server is killed during the first third, and then lives on, so that a leak would show."""
        names = [*(f"http{n}" for n in range(8)), "stdio0", "stdio1"]
        calm = time.monotonic() + (self.deadline - time.monotonic()) / 3
        with ExitStack() as servers, ThreadPoolExecutor(11) as threads:
            self.server = servers.enter_context(self.home.serve())
            work = [threads.submit(self.editor), *(threads.submit(self.client, name) for name in names)]
            for fault in itertools.takewhile(lambda _: self.is_on, itertools.cycle(self.faults)):
                time.sleep(self.pause)
                if time.monotonic() < calm:
                    self.server.process.kill()
                    self.counts["kill_server"] += 1
                    self.server = servers.enter_context(self.home.serve())
                else:
                    with suppress(FileNotFoundError):
                        self.sample()
                fault()
                self.counts[fault.__name__] += 1
            for each in work:
                each.result()
            harness.Http(self.server).call("write_file", path="last.md", content="It settles a killed write.")

    def check(self):
        found = Counter(line for note in self.root.glob("shared/*.md") for line in note.read_text().split())
        assert self.lines, "nothing was acknowledged"
        assert not self.lines - set(found), "acknowledged lines are lost"
        assert all(count == 1 and re.fullmatch(r"\w+-\d+", line) for line, count in found.items())
        for name, number in self.pairs.items():
            first, second = (version_in(self.root / f"pairs/{name}.{side}.md") for side in "ab")
            assert first == second >= number, f"the batch of {name} is half applied or lost"
        assert not list(self.root.rglob(".everkeep-*")), "drafts were left"


def soak(seconds):
    with harness.scratch_home() as home, ExitStack() as stack:
        (disk := home.folder / "disk").mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_BYTES}", "none", disk]
        if has_own_disk := subprocess.run(mount, check=False, capture_output=True).returncode == 0:
            stack.callback(subprocess.run, ["umount", "--lazy", disk])
        home.root = disk / "vault"
        home.environment["EVERKEEP_VAULT"] = str(home.root)
        create_tree(home.root, {"outside/": None, "pairs/": None, "shared/": None})
        trial = Soak(home, seconds, has_own_disk=has_own_disk)
        trial.run()
        trial.check()
        return trial


def main():
    trial = soak(float(sys.argv[1]) if sys.argv[1:] else 600)
    print(f"{len(trial.lines)} acknowledged lines, all present.", dict(trial.counts))
    half = len(trial.samples) // 2
    early, late = (
        [max(each) for each in zip(*part, strict=True)]
        for part in (trial.samples[:half], trial.samples[half:])
    )
    harness.print_table(
        ["server, at most", "MB", "descriptors", "workers"], [["earlier", *early], ["later", *late]]
    )
    assert all(after <= 1.1 * before + 10 for before, after in zip(early, late, strict=True)), (
        "something leaks"
    )


if __name__ == "__main__":
    main()
