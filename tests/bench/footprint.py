"""The server's resident memory, idle and at its largest jobs. Linux only; workers are not counted.

usage: python -m tests.bench.footprint idle note emoji links folder [VAULT]

Name any of these. On a VAULT, which is only read, it measures the first index, searches and pages.
EVERKEEP_BENCH_PROGRAM names another `everkeep` to measure instead, such as an older release.
"""

import http.client
import json
import random
import re
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from everkeep.ui.url_ids import id_of
from tests.bench import harness
from tests.bench.pages import HEADERS
from tests.bench.scale import PAGES, QUESTION
from tests.support import change_in, create_tree, wait_until

_MARKER = {".vault-policy": json.dumps({"overwrite": "free", "trash": ".vault-trash"})}
_PROSE = "the roof boiler invoice was paid in March – 40 € for a new meter and Müller came to see it"


class Session:
    """A client and the owner on one server. Each step adds a row."""

    def __init__(self, server):
        self.server, self.rows = server, []

    @contextmanager
    def step(self, name):
        pid = self.server.process.pid
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # The peak starts again from the present size.
        began, cpu = time.monotonic(), harness.cpu_ms(pid)
        yield
        spent = time.monotonic() - began, (harness.cpu_ms(pid) - cpu) / 1000
        self.rows.append([name, *spent, harness.memory_mb(pid, "VmHWM"), harness.memory_mb(pid)])

    def call(self, name, tool, **arguments):
        with self.step(name):
            return harness.Http(self.server).call(tool, **arguments)

    def index(self):
        with self.step("index"):
            wait_until(lambda: time.sleep(1) or "data-current" in self.fetch("/status/progress"), 900)
            harness.Http(self.server).call("get_history", diff=True)

    def show(self, name, address):
        with self.step(name):
            return self.fetch(address)

    def fetch(self, address, form=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.ui_port)
        headers = HEADERS | {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", address, form, headers)
        response = connection.getresponse()
        assert response.status < 400, (address, response.status)
        return response.read().decode()


@contextmanager
def serving(title, files=None, root=None):
    with harness.scratch_home(root) as ours:
        home = harness.beside(ours) or ours
        create_tree(home.root, files | _MARKER if files else {})
        with home.serve(ingress_peer="127.0.0.1") as server:
            session = Session(server)
            try:
                session.index()
                yield session
            finally:
                harness.print_table([title, "s", "CPU s", "peak MB", "MB after"], session.rows)


def few_calls(connection):
    connection.call("get_brief")
    connection.call("search_vault", query=QUESTION)
    connection.call("grep_files", path=".", pattern="boiler")
    connection.call("list_directory", path=".")


def idle():
    rows = []
    for name, start in ("serve", harness.everkeep_http), ("stdio", harness.everkeep_stdio):
        with harness.scratch_home() as home, start(harness.beside(home) or home) as connection:
            ready = harness.cpu_ms(connection.pid) / 1000
            connection.call("append_file", path="boiler.md", content=_PROSE)
            few_calls(connection)
            time.sleep(3)
            rows.append([name, ready, harness.memory_mb(connection.pid)])
    harness.print_table(["Idle", "CPU s to start", "MB"], rows)


def vault(root):
    with serving(root, root=root) as session:
        with session.step("searches"):
            for _ in range(5):
                few_calls(harness.Http(session.server))
        with session.step("pages"):
            for page in PAGES:
                session.fetch(page)


def note(last_line=""):
    dice, words, days, size = random.Random(1), _PROSE.split(), [], 0
    while size < 18_000_000:
        lines = (f"- {' '.join(dice.choices(words, k=14))}\n" for _ in range(10))
        days.append(f"## Day {len(days)}\n\n{''.join(lines)}\n")
        size += len(days[-1].encode())
    with serving(f"A note of 18 MB {last_line}", {"log.md": "".join(days) + last_line}) as session:
        session.call("read", "read_text_file", path="log.md")
        session.call("outline", "read_text_file", path="log.md", outline=True)
        session.call("info", "get_file_info", path="log.md")
        session.call("search", "search_vault", query="boiler invoice")
        session.call("grep", "grep_files", path=".", pattern="Day 9999")
        session.call("append", "append_file", path="log.md", content="- one more")
        edits = [{"oldText": "## Day 5000\n", "newText": "## Sunday\n"}]
        change = change_in(session.call("edit", "edit_file", path="log.md", edits=edits))
        session.call("search, before it is indexed", "search_vault", query="Sunday")
        session.call("diff", "get_history", path="log.md", diff=True)
        session.show("the change's page", f"/activity/{change}")
        session.call("undo", "restore", change=change)
        session.call("move", "move_file", source="log.md", destination="diary/log.md")
        session.show("its page", f"/files/{id_of('diary/log.md')}")


def emoji():
    """With one in a text, Python takes four bytes for each of its characters."""
    note("🙂")


def links():
    """A third lead to one note, a third to a thousand others, and a third nowhere."""
    lines = (f"- [[hub]], [see](notes/{n % 1000}.md) and [[idea {n}]]\n" for n in range(95_000))
    files = {"map.md": "".join(lines), "hub.md": "# Hub\n"} | {f"notes/{n}.md": "text" for n in range(1000)}
    with serving("A note with 285,000 links", files) as session:
        session.call("read", "read_text_file", path="map.md")
        session.call("its links", "get_file_info", path="map.md")
        session.call("backlinks", "get_file_info", path="hub.md")
        session.show("its page", f"/files/{id_of('map.md')}")
        session.show("a page with backlinks", f"/files/{id_of('hub.md')}")
        session.call("broken links", "get_brief", tidy=True)
        session.call("rename the target", "move_file", source="hub.md", destination="centre.md")
        session.call("move the note", "move_file", source="map.md", destination="maps/map.md")


def folder():
    with serving("A folder of 50,000", {f"big/Scan {n}.md": f"bill {n}" for n in range(50_000)}) as session:
        session.call("list", "list_directory_with_sizes", path="big")
        session.call("tree", "directory_tree", path=".")
        page = session.show("its page", f"/files/{id_of('big')}")
        change = change_in(session.call("move", "move_file", source="big", destination="archive"))
        session.call("history", "get_history")
        session.call("undo", "restore", change=change)
        with session.step("discard"):
            token = re.search(r'name="form_token" value="([^"]+)', page)[1]
            session.fetch(f"/files/{id_of('big')}/discard", f"form_token={token}&confirmed=1")
        session.show("the trash's page", "/trash")
        session.show("the activity's page", "/activity")


if __name__ == "__main__":
    for subject in sys.argv[1:]:
        if subject in ("idle", "note", "emoji", "links", "folder"):
            globals()[subject]()
        else:
            vault(subject)
