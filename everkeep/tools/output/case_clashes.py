"""New names that differ from an existing one only in letter case, as "notes" does from "Notes"."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from everkeep.errors import EverkeepError
from everkeep.journal.models import StepKind
from everkeep.vault.paths import VaultPath
from everkeep.vault.write.plan import Plan

_MAX_CHECKED = 100
_MOVES = (StepKind.MOVE, StepKind.MOVE_FOLDER)


def case_warnings(plan: Plan) -> Iterator[str]:
    """A restore only brings back what was there."""
    steps = () if plan.restore else (each.step for each in plan.overlay.planned)
    added = (VaultPath.of(step.path) for step in steps if step.is_creation or step.kind in _MOVES)
    for path in islice(added, _MAX_CHECKED):
        if other := _other_spelling(plan, path):
            yield (
                f"{plan.display_path(other)} exists too, and Windows and macOS cannot tell it from "
                f"{path.name}. If you meant that one, undo this with restore."
            )


def _other_spelling(plan: Plan, path: VaultPath) -> VaultPath | None:
    """Only the usual ones are tried, so that a write does not have to list a large folder."""
    stem = path.name.removesuffix(path.suffix)
    for spelling in sorted({stem.lower(), stem.capitalize(), stem.title(), stem.upper()} - {stem}):
        other = path.parent / f"{spelling}{path.suffix}"
        with suppress(EverkeepError):
            if (found := plan.find(other)).node and found.path == other:
                return other
    return None
