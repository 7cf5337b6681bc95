"""Finding the files that wait for one another's places, as two that were swapped do."""

from collections.abc import Collection, Container, Iterator

from everkeep.journal.net_changes import Thread


def one_of_each_circle(waiting: Collection[Thread], tried: Container[Thread]) -> list[Thread]:
    """Those to move aside. A file that waits for something that will never leave is in no circle."""
    at = {file.now: file for file in waiting}
    below = {folder: file for file in waiting for folder in _way_up(file.now)}

    def in_the_way_of(file: Thread) -> Thread | None:
        return next((at[path] for path in _way_up(file.then) if path in at), below.get(file.then or ""))

    chosen: list[Thread] = []
    seen: set[Thread] = set()
    for first in waiting:
        trail: list[Thread] = []
        file: Thread | None = first
        while file and file not in seen:
            seen.add(file)
            trail.append(file)
            file = in_the_way_of(file)
        if file and file in trail:
            chosen += [each for each in trail[trail.index(file) :] if each not in tried][:1]
    return chosen


def _way_up(path: str | None) -> Iterator[str]:
    """The path itself, and each folder above it."""
    while path:
        yield path
        path = path.rpartition("/")[0]
