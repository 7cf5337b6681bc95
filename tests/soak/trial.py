"""Running the workloads against real servers, while one fault follows another."""

import itertools
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from tests.bench import harness
from tests.processes import descendants, model_of
from tests.soak.links import Links
from tests.soak.mail import Mail
from tests.soak.private import PrivateFolders
from tests.soak.searches import Models, Searches
from tests.soak.sums import Sums
from tests.soak.workload import BrokenOffError, Client
from tests.soak.writes import OutsideEditor, StdioWriter, Writer
from tests.transfer.dovecot import running_dovecot

_DISK_BYTES = 128 * 1024 * 1024
_PATIENCE_S = 400
"""How much longer a busy machine may take, until each workload has got through a round."""


class Trial:
    def __init__(self, home, seconds):
        self.home, self.seconds = home, seconds
        self.pause = min(seconds / 8, 15)
        self.workloads, self.faults = [], [self.kill_stdio, self.vanish]
        self.server, self.samples, self.counts = None, [], Counter()
        self.present = threading.Lock()
        """Held by whoever needs the vault to stay where it is."""
        self._is_over = threading.Event()

    def kill_stdio(self):
        if process := random.choice(
            [each for each in self.workloads if isinstance(each, StdioWriter)]
        ).process:
            process.kill()

    def kill_models(self):
        """Those of every server, and for a while each one that takes their place."""
        end = time.monotonic() + self.pause / 2
        while time.monotonic() < end:
            for pid in descendants(os.getpid()):
                if model := model_of(pid):
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
                        self.counts[f"{model} workers killed"] += 1
            time.sleep(0.2)

    def vanish(self):
        with self.present:
            self.home.root.rename(away := self.home.root.with_name("away"))
            time.sleep(self.pause / 4)
            away.rename(self.home.root)

    def fill_disk(self):
        with suppress(OSError):
            (filler := self.home.root.with_name("filler")).write_bytes(bytes(_DISK_BYTES))
        time.sleep(self.pause / 4)
        filler.unlink()

    def run(self):
        with ExitStack() as servers, ThreadPoolExecutor(len(self.workloads)) as threads:
            self.server = servers.enter_context(self.home.serve())
            work = [threads.submit(self._work, workload) for workload in self.workloads]
            try:
                self._inflict_faults(servers)
                self._wait_for_slow_workloads()
            finally:
                self._is_over.set()
            self._check_logs()  # First, since a log has the cause of a call that failed.
            for each in work:
                each.result()
            self._check()

    def _work(self, workload):
        numbers = itertools.count(1)
        try:
            while not self._is_over.wait(0.2):
                with suppress(BrokenOffError), workload.connect() as client:
                    workload.round(client, next(numbers))
                    while not self._is_over.wait(workload.pause_s):
                        workload.round(client, next(numbers))
        finally:
            self._is_over.set()

    def _inflict_faults(self, servers):
        """The HTTP server is killed during the first third, and then lives on, so that a leak would show.

        However slow the machine is, each fault comes at least once.
        """
        start = time.monotonic()
        for number, fault in enumerate(itertools.cycle(self.faults)):
            elapsed = time.monotonic() - start
            if (elapsed > self.seconds and number >= len(self.faults)) or self._is_over.wait(self.pause):
                return
            if elapsed + self.pause < self.seconds / 3:
                self.server.process.kill()
                self.counts["kill_server"] += 1
                self.server = servers.enter_context(self.home.serve())
            else:
                self._sample()
            fault()
            self.counts[fault.__name__] += 1

    def _wait_for_slow_workloads(self):
        deadline = time.monotonic() + _PATIENCE_S
        while (idle := [each for each in self.workloads if not each.is_proven]) and not self._is_over.wait(
            0.2
        ):
            assert time.monotonic() < deadline, f"{idle} never got through a round"

    def _sample(self):
        pid = self.server.process.pid
        self.samples.append(
            (harness.memory_mb(pid), len(os.listdir(f"/proc/{pid}/fd")), len(descendants(pid)))
        )

    def _check(self):
        client = Client(harness.Http(self.server), self.counts)
        assert client.call("write_file", path="last.md", content="It settles a killed write.")
        for workload in self.workloads:
            workload.check(client)
        assert not list(self.home.root.rglob(".everkeep-*")), "drafts were left"
        self._check_logs()

    def _check_logs(self):
        for log in self.home.folder.glob("serve-*.log"):
            assert "Traceback" not in (text := log.read_text()), text


def soak(seconds, *, writers=8, model_dir=None):
    with harness.scratch_home() as home, ExitStack() as stack:
        trial = Trial(home, seconds)
        (disk := home.folder / "disk").mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", f"size={_DISK_BYTES}", "none", disk]
        if subprocess.run(mount, check=False, capture_output=True).returncode == 0:
            stack.callback(subprocess.run, ["umount", "--lazy", disk])
            trial.faults.append(trial.fill_disk)
        home.root = disk / "vault"
        home.root.mkdir()
        home.environment["EVERKEEP_VAULT"] = str(home.root)
        trial.workloads += [Writer(trial, f"http{n}") for n in range(writers)]
        trial.workloads += [StdioWriter(trial, f"stdio{n}") for n in range(max(1, writers // 4))]
        trial.workloads += [kind(trial) for kind in (OutsideEditor, PrivateFolders, Sums, Links, Searches)]
        if shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin"):
            trial.workloads.append(Mail(trial, stack.enter_context(running_dovecot())))
        if model_dir:
            home.configure(model_dir=str(model_dir))
            trial.workloads.append(Models(trial))
            trial.faults = [each for fault in trial.faults for each in (fault, trial.kill_models)]
        trial.run()
        return trial
