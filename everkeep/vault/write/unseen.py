"""Files that a change touches before the history has seen them arrive from outside."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.journal.journal import Journal
from everkeep.journal.last_seen import has_baseline, last_digest
from everkeep.journal.models import Step, StepKind
from everkeep.journal.recording import last_holders, record_outside
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader


def record_unseen(
    reader: VaultReader, journal: Journal, time: float, steps: Sequence[Step], look: Callable[[], None]
) -> None:
    """Call it before the steps are taken. Otherwise such a file would seem to have always been there.

    `look` has the scanner record what it can, since it follows renames best. The rest goes by content alone.
    """
    if not _surprises(reader, journal, steps):
        return
    look()
    unknown = [path for path, exists in _surprises(reader, journal, steps).items() if exists]
    if not (digests := {path: digest for path in unknown if (digest := _digest(reader, path))}):
        return
    with journal.writing() as db:
        holders, arrivals = last_holders(db, digests.values()), []
        for path, digest in digests.items():
            origin = holders.pop(digest, None)
            if origin and not os.path.lexists(reader.root / origin):
                arrivals.append(Step(StepKind.MOVE, path, origin, digest, digest))
            else:
                arrivals.append(Step(StepKind.WRITE, path, None, None, digest))
        record_outside(db, time, arrivals)


def _surprises(reader: VaultReader, journal: Journal, steps: Sequence[Step]) -> dict[str, bool]:
    """Whether the steps find a file, for each path of which the journal believes the opposite."""
    found: dict[str, bool] = {}
    for step in steps:
        if not step.is_of_folder:
            found.setdefault(step.source, not step.is_creation)
            found.setdefault(step.path, False)
    with journal.reading() as db:
        paths = [path for path, exists in found.items() if exists == (last_digest(db, path) is None)]
        if not (paths and has_baseline(db)):
            return {}
    return {path: found[path] for path in paths if _is_tracked(reader, VaultPath.of(path))}


def _is_tracked(reader: VaultReader, path: VaultPath) -> bool:
    with suppress(EverkeepError):
        return reader.is_searched(path)
    return False


def _digest(reader: VaultReader, path: str) -> bytes | None:
    """None for a symlink."""
    place = VaultPath.of(path)
    with suppress(EverkeepError), reader.open(place) as file:
        return Content.of_descriptor(file.fd).digest if file.path == place else None
    return None
