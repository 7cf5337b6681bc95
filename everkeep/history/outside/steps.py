"""The steps that lead, one after another, from the files as they were last seen to the files as they are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from everkeep.history.outside.renames import Renames
from everkeep.history.outside.scanned_file import Difference
from everkeep.journal.models import Step, StepKind


def steps_of(differences: Mapping[str, Difference], renames: Renames) -> list[Step]:
    """A file is edited before it moves, so that its old text never counts as having lain at the new place."""
    arrivals = set(renames.files.values())
    removed, edited, created = [], [], []
    moved: dict[str, tuple[str, bytes]] = {}
    for path, each in sorted(differences.items()):
        destination = renames.files.get(path)
        if each.old and (destination or (each.new and path not in arrivals)):
            arrival = differences.get(destination or path)
            new = arrival and arrival.new
            if new and not new.holds(each.old.digest):
                edited.append(Step(StepKind.WRITE, path, None, each.old.digest, new.seen.digest))
            if destination:
                moved[path] = destination, (new.seen if new else each.old).digest
        elif each.old:
            removed.append(Step(StepKind.REMOVE, path, None, each.old.digest))
        if each.new and path not in arrivals and (destination or not each.old):
            created.append(Step(StepKind.WRITE, path, None, None, each.new.seen.digest))
    moves = {renames.carried(path): move for path, move in moved.items() if renames.carried(path) != move[0]}
    return [*removed, *edited, *_folder_steps(renames), *_move_steps(moves), *created]


def _folder_steps(renames: Renames) -> Iterator[Step]:
    carried = defaultdict(list)
    for origin in sorted(renames.files):
        if folder := renames.renamed_folder_of(origin):
            carried[folder].append(Step(StepKind.CARRY, renames.carried(origin), origin))
    for old, new in renames.folders.items():
        yield Step(StepKind.MOVE_FOLDER, new, old)
        yield from carried[old]


def _move_steps(moves: dict[str, tuple[str, bytes]]) -> Iterator[Step]:
    """A file moves once its destination is free. Of files that swap places, one waits under a third name."""

    def move(origin: str, path: str, digest: bytes) -> Step:
        return Step(StepKind.MOVE, path, origin, digest, digest)

    for first in list(moves):
        chain, path = [], first
        while path in moves:
            chain.append((path, *moves.pop(path)))
            path = chain[-1][1]
        if chain and path == first:
            _, destination, digest = chain[0]
            yield move(first, aside := f"{first} (swapping)", digest)
            chain[0] = aside, destination, digest
        yield from (move(*link) for link in reversed(chain))
