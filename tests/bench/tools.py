"""Each file tool over HTTP and stdio, beside the reference filesystem server. Median milliseconds.

usage: python -m tests.bench.tools

The big folder has 10,000 files.
"""

import itertools
import time
from contextlib import ExitStack

from tests.bench import harness
from tests.support import create_tree

NOTE = "".join(f"- line {number} of a note about the house and its heat pump\n" for number in range(40))
_numbers = itertools.count()


def furnish(root, *, big):
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', "work/": None, "long.log": NOTE * 2500})
    create_tree(root, {f"notes/{number}.md": NOTE[: 1900 if number < 10 else 1000] for number in range(100)})
    create_tree(root, {f"big/scan-{number}.txt": "x" * (number % 500) for number in range(big)})


def cases(root):
    """By name: the tool, and a function that gives its arguments."""
    note, log, big = f"{root}/notes/0.md", f"{root}/long.log", f"{root}/big"

    def fresh():
        (root / (name := f"work/{next(_numbers)}.md")).write_text(NOTE)
        return f"{root}/{name}"

    def edit():
        return {"path": fresh(), "edits": [{"oldText": "line 7 ", "newText": f"row {next(_numbers)} "}]}

    return {
        "read 2 KB": ("read_text_file", lambda: {"path": note}),
        "read 20 files": (
            "read_multiple_files",
            lambda: {"paths": [f"{root}/notes/{n}.md" for n in range(10, 30)]},
        ),
        "tail of 5 MB": ("read_text_file", lambda: {"path": log, "tail": 20}),
        "file info": ("get_file_info", lambda: {"path": note}),
        "list 100": ("list_directory", lambda: {"path": f"{root}/notes"}),
        "list a big folder": ("list_directory", lambda: {"path": big}),
        "list it with sizes": ("list_directory_with_sizes", lambda: {"path": big}),
        "tree of 100": ("directory_tree", lambda: {"path": f"{root}/notes"}),
        "find by name": ("search_files", lambda: {"path": str(root), "pattern": "**/*777*"}),
        "allowed directories": ("list_allowed_directories", dict),
        "write": ("write_file", lambda: {"path": f"{root}/work/{next(_numbers)}.md", "content": NOTE}),
        "edit": ("edit_file", edit),
        "move": ("move_file", lambda: {"source": (path := fresh()), "destination": f"{path}.md"}),
        "create folder": ("create_directory", lambda: {"path": f"{root}/work/{next(_numbers)}"}),
        "copy": ("copy_file", lambda: {"source": note, "destination": f"{root}/work/{next(_numbers)}.md"}),
        "discard": ("trash_file", lambda: {"path": fresh()}),
        "grep": ("grep_files", lambda: {"path": f"{root}/notes", "pattern": "line 39"}),
    }


def timed(connection, tool, arguments, *, runs=200):
    """The arguments are made beforehand, since making them may write a file."""
    if tool not in {each["name"] for each in connection.request("tools/list", {})["tools"]}:
        return None
    ready = [arguments() for _ in range(runs + 1)]
    return harness.median_ms(lambda: connection.call(tool, **ready.pop()), runs=runs)


def main():
    with harness.scratch_home() as home, ExitStack() as stack:
        root = home.root
        furnish(root, big=10_000)
        home.run("index")
        starts = {
            "HTTP": lambda: harness.everkeep_http(home),
            "HTTP 2025": lambda: harness.everkeep_http(home, harness.LEGACY),
            "stdio": lambda: harness.everkeep_stdio(home),
            "reference, stdio": lambda: harness.reference_server(root),
        }
        connections, ready = [], []
        for start in starts.values():
            ready.append(
                harness.milliseconds(lambda start=start: connections.append(stack.enter_context(start())))
            )
            time.sleep(4)
        rows = [["ready", *ready], ["idle MB", *(harness.memory_mb(each.pid) for each in connections)]]
        rows += [[name, *(timed(each, *case) for each in connections)] for name, case in cases(root).items()]
        rows.append(["MB at the end", *(harness.memory_mb(each.pid) for each in connections)])
        harness.print_table(["ms", *starts], rows)


if __name__ == "__main__":
    main()
