"""How many lines masking changes in a vault without secrets, and what it costs a search.

usage: python -m tests.bench.masking lines VAULT [--show]
       python -m tests.bench.masking search VAULT

Every changed line counts as a mistake, example passwords included. Files fall into thirds by a hash of their
path. Tune on the first two, whose changed lines --show prints, and report the last.
"""

import argparse
import asyncio
import random
import shutil
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

from everkeep.cli.services import Services
from everkeep.settings import Settings
from everkeep.text.secrets.masking import mask
from everkeep.vault.actors import Actor
from tests.bench.private import calls_for, compare

ACTORS = Actor("plain"), Actor("masked", mask_secrets=True)
NOTES_WITH_SECRETS = 100


def count_lines(root, *, show):
    lines, changed, size, seconds = Counter(), Counter(), 0, 0
    for file in sorted(root.rglob("*.md")):
        part = "tuning" if zlib.crc32(bytes(file.relative_to(root))) % 3 else "held out"
        text, started = file.read_text(errors="replace"), time.process_time()
        masked = mask(text)
        size, seconds = size + len(text), seconds + time.process_time() - started
        for before, after in zip(text.split("\n"), masked.split("\n"), strict=True):
            lines[part] += bool(before.strip())
            changed[part] += before != after
            if show and before != after and part == "tuning":
                at = max(0, after.index("[secret]") - 50)
                print(f"{before[at : at + 100]!r} -> {after[at : at + 100]!r}")
    for part, count in lines.items():
        print(f"{part}: {changed[part]} of {count:,} non-empty lines, 1 in {count // (changed[part] or 1):,}")
    print(f"{size / seconds / 1e6:.1f} million characters a second")


def time_searches(vault):
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(vault, Path(scratch, "vault"))
        for file in random.Random(1).sample(sorted(root.rglob("*.md")), NOTES_WITH_SECRETS):
            file.write_bytes(file.read_bytes() + b"\nWifi password: hunter2\n")
        with Services(Settings(vault=root, state_dir=Path(scratch, "state"))) as services:
            services.index.update()
            for tool, calls in calls_for(root, []).items():
                asyncio.run(compare(services.toolbox, tool, calls, ACTORS))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("measure", choices=["lines", "search"])
    parser.add_argument("vault", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    if options.measure == "lines":
        count_lines(options.vault, show=options.show)
    else:
        time_searches(options.vault)


if __name__ == "__main__":
    main()
