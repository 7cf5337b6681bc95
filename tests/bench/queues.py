"""The time of a small read while another client has 40 slow calls pending, for each kind of slow call.

Kinds to run may be given as arguments.
"""

import http.client
import os
import random
import re
import sqlite3
import statistics
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.bench.harness import Http, memory_mb, milliseconds, percentile, print_table, scratch_home
from tests.documents.printed import LETTER, make_pdf
from tests.support import create_tree

PENDING = 40
SECONDS = 4
LIMIT_MS = 50
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
WORDS = " ".join(LETTER).split()
_random = random.Random(1)


def lines(number):
    return [" ".join(_random.choices(WORDS, k=14)) for _ in range(number)]


class SlowSite(BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(0 if "robots" in self.path else 20)
        with suppress(OSError):
            self.send_error(404)

    def log_message(self, *_):
        pass


def slow_calls(site):
    """By kind, a function from a running number to a call."""
    return {
        "none": None,
        "SQL": lambda _: ("sqlite_query", {"path": "a.db", "sql": ENDLESS, "timeout_ms": 30_000}),
        "documents": lambda n: ("read_text_file", {"path": f"papers/{n % 80}.pdf"}),
        "grep": lambda _: ("grep_files", {"path": "notes", "pattern": r"\d\s\d\s\d"}),
        "search": lambda _: ("search_vault", {"query": lines(1)[0], "path": "notes"}),
        "trees": lambda _: ("directory_tree", {"path": "notes"}),
        "writes": lambda n: ("append_file", {"path": "large.md", "content": f"line {n}"}),
        "saves": lambda n: ("save_url", {"url": f"http://{site}/{n}"}),
    }


@contextmanager
def kept_pending(server, token, call):
    """Each call that ends is followed by another."""
    done, numbers = threading.Event(), count()

    def repeat():
        client = Http(server, token=token)
        with suppress(OSError, http.client.HTTPException):
            while not done.is_set():
                name, arguments = call(next(numbers))
                result = client.request("tools/call", {"name": name, "arguments": arguments})
                assert done.is_set() or not result.get("isError"), result

    for _ in range(PENDING if call else 0):
        threading.Thread(target=repeat, daemon=True).start()
    time.sleep(1)
    yield
    done.set()


def measure(home, token, call):
    with home.serve() as server:
        reader, times = Http(server), []
        reader.call("search_vault", query="ready")
        reader.call("read_text_file", path="small.md")
        with kept_pending(server, token, call):
            end = time.monotonic() + SECONDS
            while time.monotonic() < end:
                times.append(milliseconds(lambda: reader.call("read_text_file", path="small.md")))
                time.sleep(0.01)
            peak = memory_mb(reader.pid, "VmHWM")
        server.process.kill()
    return statistics.median(times), percentile(times, 0.95), max(times), peak


def main():
    with scratch_home() as home, ThreadingHTTPServer(("127.0.0.1", 0), SlowSite) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{site.server_port}"
        home.configure(web_access=True, web_private_hosts=[host])
        create_tree(home.root, {f"notes/{n % 20}/{n}.md": "\n".join(lines(60)) for n in range(1000)})
        create_tree(home.root, {"small.md": "small\n", "large.md": "\n".join(lines(40_000))})
        with closing(sqlite3.connect(home.root / "a.db")) as db:
            db.execute("CREATE TABLE t (a)")
        token = re.search(r"private_([\w-]+)", home.run("client", "add", "greedy").stdout)[1]
        home.run("index")
        calls, rows = slow_calls(host), []
        for kind in sys.argv[1:] or sorted(calls, key="documents".__eq__):
            if kind == "documents":  # Last, since the server would index them during the other runs.
                pdf = make_pdf([lines(40) for _ in range(100)])
                create_tree(home.root, {f"papers/{n}.pdf": pdf + b"%%%d" % n for n in range(80)})
            rows.append([kind, *measure(home, token, calls[kind])])
    print_table(["40 pending", "median ms", "95% ms", "slowest ms", "peak MB"], rows)
    print(f"Load: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    if any(row[2] > LIMIT_MS for row in rows):
        sys.exit(f"More than one read in twenty took over {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
