"""Files that a change touches before the history has seen them arrive from outside."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.journal.journal import Journal
from everkeep.journal.last_seen import has_baseline, last_digest
from everkeep.journal.models import Step, StepKind
from everkeep.journal.recording import last_holders, record_outside
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader


def record_unseen(reader: VaultReader, journal: Journal, time: float, steps: Sequence[Step]) -> None:
    """Call it before the steps are taken. Otherwise such a file would seem to have always been there."""
    with journal.reading() as db:
        unknown = [path for path in _existing_sources(steps) if last_digest(db, path) is None]
        if not (unknown and has_baseline(db)):
            return
    if not (digests := {path: digest for path in unknown if (digest := _tracked_digest(reader, path))}):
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


def _existing_sources(steps: Sequence[Step]) -> Iterator[str]:
    """The files that the steps find on the disk."""
    touched: set[str] = set()
    for step in steps:
        if not (step.is_of_folder or step.is_creation or step.source in touched):
            yield step.source
        touched |= {step.source, step.path}


def _tracked_digest(reader: VaultReader, path: str) -> bytes | None:
    """None for what the history does not watch, such as a symlink or a file in a hidden folder."""
    place = VaultPath.of(path)
    with suppress(EverkeepError):
        if reader.is_searched(place):
            with reader.open(place) as file:
                return Content.of_descriptor(file.fd).digest if file.path == place else None
    return None
