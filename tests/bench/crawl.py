"""Crawls Debian's python3.11-doc from loopback, asks ten questions of the result, and crawls it again."""

import os
import re
import sys
import time
from pathlib import Path

from tests.bench.harness import everkeep_http, memory_mb, milliseconds, percentile, print_table, scratch_home
from tests.support import read_tree
from tests.web.site import serving

DOCS = Path("/usr/share/doc/python3.11/html")
PAGES = 300
LIMIT_S = 60
# Model-labelled, before any search was run.
QUESTIONS = {
    "How do I pretty-print JSON with sorted keys?": ["library/json"],
    "How do I create a virtual environment?": ["library/venv", "tutorial/venv"],
    "run a shell command and capture its output": ["library/subprocess"],
    "Which function gives the SHA-256 digest of some bytes?": ["library/hashlib"],
    "read rows of a CSV file as dictionaries": ["library/csv"],
    "parse command line options with subcommands": ["library/argparse"],
    "make a temporary directory that is removed automatically": ["library/tempfile"],
    "How do I use placeholders in an SQL query?": ["library/sqlite3"],
    "difference between a shallow and a deep copy": ["library/copy"],
    "What does the global interpreter lock mean?": ["glossary", "c-api/init"],
}


def crawl(client, url):
    """Gives the seconds, the last report, and the times of other calls made meanwhile."""
    started, waits = time.perf_counter(), []
    order = {"url": url, "path": "python", "max_depth": 10, "max_pages": PAGES}
    while " is running · " in (report := client.call("save_url", **order)):
        waits += [milliseconds(lambda: client.call("list_directory", path=".")) for _ in range(10)]
    return time.perf_counter() - started, report, waits


def rank(client, root, question, pages):
    hits = re.findall(
        rf"^{re.escape(str(root))}/python/(.+?)\.md · ",
        client.call("search_vault", query=question),
        re.MULTILINE,
    )
    return next((place for place, hit in enumerate(hits, 1) if hit in pages), None), hits[0]


def main():
    if not DOCS.is_dir():
        sys.exit("This benchmark needs Debian's python3.11-doc.")
    with serving(str(DOCS)) as site, scratch_home() as home:
        home.configure(web_access=True, web_private_hosts=[site.host])
        with everkeep_http(home) as client:
            seconds, report, waits = crawl(client, site.url())
            tree = read_tree(home.root)
            again_s, again, _ = crawl(client, site.url())
            peak = memory_mb(client.pid, "VmHWM")
            is_unchanged = read_tree(home.root) == tree and "nothing changed" in again
            ranks = {
                question: rank(client, home.root, question, pages) for question, pages in QUESTIONS.items()
            }

    notes = sum(name.endswith(".md") for name in tree)
    print(report, again, sep="\n\n", end="\n\n")
    print_table(
        ["Pages", "Crawl, s", "Again, s", "Again wrote", "Other calls p95, ms", "Server peak, MB", "Load"],
        [
            [
                notes,
                seconds,
                again_s,
                "nothing" if is_unchanged else "files",
                percentile(waits, 0.95),
                peak,
                os.getloadavg()[0],
            ]
        ],
    )
    print_table(["Question", "Rank", "First hit"], [[question, *found] for question, found in ranks.items()])
    if (
        notes < PAGES
        or seconds > LIMIT_S
        or not is_unchanged
        or not all(place for place, _ in ranks.values())
    ):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
