"""What private folders cost a search: the same calls by a client that may see them and by one that may not.

usage: python -m tests.bench.private VAULT FOLDER...

The vault is copied, and the folders are made private in the copy. Times are CPU times, taken in turns.
"""

import argparse
import asyncio
import random
import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

from everkeep.cli.services import Services
from everkeep.settings import Settings
from everkeep.vault.actors import Actor
from everkeep.vault.markers import set_policy

ACTORS = Actor("all", see_private=True), Actor("public")
QUERIES, ROUNDS = 60, 5


def calls_for(root, private):
    rng = random.Random(1)
    files = sorted(file for file in root.rglob("*.md") if not any(map(file.is_relative_to, private)))
    texts = (file.read_text(errors="replace") for file in rng.sample(files, 300))
    words = [word for text in texts for word in re.findall(r"\b[^\W\d_]{5,14}\b", text)]
    return {
        "search_vault": [{"query": " ".join(rng.sample(words, 3))} for _ in range(QUERIES)],
        "grep_files": [{"path": ".", "pattern": word} for word in rng.sample(words, QUERIES)],
        "search_files": [{"path": ".", "pattern": word} for word in rng.sample(words, QUERIES // 4)],
    }


async def cpu_ms(toolbox, actor, tool, arguments):
    started = time.process_time()
    answer = await toolbox.call(actor, tool, arguments)
    assert not answer.is_error, answer.text
    return 1000 * (time.process_time() - started)


async def compare(toolbox, tool, calls, actors=ACTORS):
    best = []
    for arguments in calls:
        rounds = [[await cpu_ms(toolbox, actor, tool, arguments) for actor in actors] for _ in range(ROUNDS)]
        best.append([min(times) for times in zip(*rounds, strict=True)])
    first, second = (statistics.mean(times) for times in zip(*best, strict=True))
    print(f"{tool}: {first:.2f} ms, and {second:.2f} ms for {actors[1].name!r} ({second / first - 1:+.1%})")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("vault", type=Path)
    parser.add_argument("folders", nargs="+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(options.vault, Path(scratch, "vault"))
        with Services(Settings(vault=root, state_dir=Path(scratch, "state"))) as services:
            services.index.update()
            private = []
            for folder in options.folders:
                set_policy(services.vault, services.vault.parse(folder), {"private": True})
                private.append(root / folder)
                count = sum(file.is_file() for each in private for file in each.rglob("*"))
                print(f"{len(private)} private folder(s), {count} files")
                for tool, calls in calls_for(root, private).items():
                    asyncio.run(compare(services.toolbox, tool, calls))


if __name__ == "__main__":
    main()
