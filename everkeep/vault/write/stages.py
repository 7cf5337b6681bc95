"""Dependency ordering of a change's steps into stages, each of which shares one round of syncing.

No two steps of a stage touch the same path, or a folder and what lies in it. So they can happen in any order,
and the disk itself tells which of them have. Crash recovery goes by the stage number, so the same steps
must give the same stages in every release.
"""

from collections.abc import Sequence

from everkeep.journal.models import Step, StepKind
from everkeep.policy.names import filesystem_key


def stages_of(steps: Sequence[Step]) -> list[list[int]]:
    """The positions of the steps, each in the first stage after all the earlier ones that it depends on."""
    if len(steps) == 1:
        return [[0]]
    stages: list[list[int]] = []
    free_at: dict[tuple[str, ...], int] = {}
    free_below: dict[tuple[str, ...], int] = {}
    for position, step in enumerate(steps):
        if step.kind is StepKind.CARRY:
            continue
        paths = [tuple(map(filesystem_key, path.split("/"))) for path in (step.path, step.origin) if path]
        above = [path[:depth] for path in paths for depth in range(1, len(path))]
        number = max(
            *(free_at.get(path, 0) for path in paths + above), *(free_below.get(path, 0) for path in paths)
        )
        if number == len(stages):
            stages.append([])
        stages[number].append(position)
        free_at |= dict.fromkeys(paths, number + 1)
        free_below |= {path: max(free_below.get(path, 0), number + 1) for path in above}
    return stages
