"""What happened in a private folder whose name is public now, though the owner never released it."""

from functools import cache

from everkeep.journal.models import OUTSIDE, Event, StepKind
from everkeep.journal.queries import was_touched
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault


class PrivatePast:
    def __init__(self, vault: Vault) -> None:
        self._journal = vault.journal
        private = vault.private_folders
        self._has_record_near = cache(lambda folder: private.has_record_near(VaultPath.of(folder)))
        self._recorded_since = cache(lambda path: private.public_since(VaultPath.of(path)))

    def covers(self, path: str | None, event: Event) -> bool:
        """Whether the path was private at the time of the event."""
        return path is not None and event.time.timestamp() < self._public_since(path)

    def replaces_private(self, event: Event) -> bool:
        """Whether the version that the step found is one that was never public.

        A folder that is made anew between two scans looks like an edit of each file that has an old name.
        """
        step = event.step
        if not (since := self._public_since(step.source)):
            return False
        if self.covers(step.source, event):
            return True
        if event.client != OUTSIDE or step.kind not in (StepKind.WRITE, StepKind.REMOVE) or not step.before:
            return False
        with self._journal.reading() as db:
            return not was_touched(db, step.path, since=since, before=event.number)

    def _public_since(self, path: str) -> float:
        return self._recorded_since(path) if self._has_record_near(path.rpartition("/")[0]) else 0
