"""The history service, for tools, pages and commands. Each method takes the caller's view of the vault."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.history.maintenance import HistoryMaintainer
from everkeep.history.view import HistoryView
from everkeep.journal import retention
from everkeep.journal.checkpoints import Checkpoint, add_checkpoint, checkpoints, drop_checkpoint
from everkeep.journal.files import files_named, last_to_leave, place_of
from everkeep.journal.forgetting import forget
from everkeep.journal.models import Change
from everkeep.journal.queries import ChangeFilter, count_between
from everkeep.journal.space import admit_checkpoint
from everkeep.settings import Settings
from everkeep.state.locks import BusyError
from everkeep.text.formatting import printable
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.watcher import SlowVaultError, Watcher
from everkeep.vault.write.plan import Plan

_SCAN_TIMEOUT_S = 1
_POLL_S = 1
MAX_CHECKPOINTS = 1000


class CheckpointError(EverkeepError):
    """A checkpoint's name is unknown, taken or unusable."""


class History:
    def __init__(self, vault: Vault, settings: Settings, watcher: Watcher) -> None:
        self.maintainer = HistoryMaintainer(vault, settings, watcher)
        self._vault = vault
        self._max_bytes = settings.max_doc_bytes

    async def run(self) -> None:
        """The leading process's job: notice outside changes, and let old ones expire."""
        threading.Thread(target=self.maintainer.run, name="history", daemon=True).start()
        await asyncio.Event().wait()

    def close(self) -> None:
        self.maintainer.close()

    def view(self, vault: Vault, *, with_contents: bool = False) -> HistoryView:
        """Up to date with what other programs did. Say so if old contents will be shown."""
        if with_contents:  # They must not be those of a file that the owner has just deleted.
            self.maintainer.catch_up(trash_too=True)
            return HistoryView(vault)
        try:
            self.maintainer.catch_up(timeout_s=_SCAN_TIMEOUT_S)
        except SlowVaultError:
            # While the first scan of the vault goes on, there are no outside changes to miss.
            return HistoryView(vault, is_behind=self.maintainer.has_baseline)
        return HistoryView(vault)

    def changes(self, vault: Vault, place: VaultPath, wanted: ChangeFilter, limit: int) -> list[Change]:
        """What the journal has now, without a scan of the vault: for callers that `wait`."""
        return HistoryView(vault).changes(place, wanted, limit, with_carried=True)

    def latest(self) -> int:
        return HistoryView(self._vault).latest()

    def changes_by_day(self, days: int) -> dict[date, int]:
        """For the owner: how many changes each of the last local days had, oldest first."""
        today = self._vault.clock().astimezone().date()
        dates = [today + timedelta(offset) for offset in range(1 - days, 2)]
        midnights = [datetime.combine(day, datetime.min.time()).astimezone() for day in dates]
        with self._vault.journal.reading() as db:
            return dict(zip(dates, count_between(db, midnights), strict=False))

    async def wait(self, after: int, seconds: float) -> int:
        """The latest change's number, once it is past `after` or the time is up. Any process may make it."""
        deadline = time.monotonic() + seconds
        while True:
            latest, left = await asyncio.to_thread(self.latest), deadline - time.monotonic()
            if latest > after or left <= 0:
                return latest
            await asyncio.sleep(min(_POLL_S, left))

    def version(self, vault: Vault, path: VaultPath, change: int) -> bytes:
        return self.view(vault, with_contents=True).version(path, change, self._max_bytes)

    @contextmanager
    def restoring(self, vault: Vault, *, dry_run: bool = False) -> Iterator[Plan]:
        """A plan for the functions of restore.py, with the journal brought up to date first."""
        self.maintainer.catch_up(trash_too=True)
        with vault.writing("restore", dry_run=dry_run) as plan:
            yield plan

    def checkpoints(self, vault: Vault) -> list[Checkpoint]:
        """Those of the actor's folder and below that it may see, newest first."""
        with vault.journal.reading() as db:
            known = [(each, VaultPath.of(each.folder)) for each in checkpoints(db)]
        return [
            each
            for each, folder in known
            if folder.is_within(vault.actor.folder) and vault.may_see(folder, each.time)
        ]

    def checkpoint(self, vault: Vault, name: str, folder: VaultPath | None = None) -> Checkpoint:
        """Clients that cannot see each other may have used one name. `folder` then tells which is meant."""
        known = self.checkpoints(vault)
        named = [each for each in known if each.name.casefold() == name.strip().casefold()]
        if len(named) > 1 and folder is not None:
            named = [each for each in named if each.folder == str(folder)] or named
        if len(named) > 1:
            folders = [vault.display_path(VaultPath.of(each.folder)) for each in named]
            raise CheckpointError("history.ambiguous_checkpoint", name=name, folders=folders)
        if not known:
            raise CheckpointError("history.no_checkpoints", name=name[:100])
        if not named:
            names = [repr(each.name) for each in known[:30]]
            raise CheckpointError("history.unknown_checkpoint", name=name[:100], names=names)
        return named[0]

    def create_checkpoint(self, vault: Vault, name: str, folder: VaultPath, note: str) -> Checkpoint:
        name = " ".join(name.split())
        if not 0 < len(name) <= 100 or len(note) > 10_000 or not name.isprintable():
            raise CheckpointError("history.bad_checkpoint")
        folder = vault.stat(folder).path
        vault.marker(folder)  # It refuses what is no folder.
        self.maintainer.catch_up()
        with vault.writing("create_checkpoint"):
            known = self.checkpoints(vault)
            if any(each.name.casefold() == name.casefold() for each in known):
                raise CheckpointError("history.checkpoint_exists", name=name)
            if len(known) >= MAX_CHECKPOINTS:
                raise CheckpointError("history.too_many_checkpoints", count=len(known))
            with vault.journal.writing() as db:
                admit_checkpoint(db, vault.actor.name, printable(note), vault.journal.max_bytes)
                return add_checkpoint(db, name, str(folder), vault.clock(), vault.actor.name, printable(note))

    def remove_checkpoint(self, checkpoint: Checkpoint) -> None:
        """The owner's act."""
        with self._vault.write_lock(), self._vault.journal.writing() as db:
            drop_checkpoint(db, checkpoint)
            retention.collect(db)

    def forget(self, *paths: VaultPath, skip_moved: bool = False) -> tuple[set[VaultPath], set[VaultPath]]:
        """The owner's act: erase the past of files or folders. Gives the files' names and present places."""
        self.maintainer.catch_up(trash_too=True)
        names: set[str] = set()
        places: set[str] = set()
        with self._vault.write_lock(), self._vault.journal.reading() as connection:
            with self._vault.journal.writing() as db:
                for path in paths:
                    files = files_named(db, str(path))
                    if not (files or skip_moved) and (left := last_to_leave(db, str(path))):
                        old, new = map(self._vault.display_path, (path, VaultPath.of(left[1])))
                        raise EverkeepError("history.forget_moved", path=old, place=new)
                    places |= {place for file in files if (place := place_of(db, file))}
                    names |= forget(db, files, str(path))
                retention.collect(db)
            if not retention.shrink(connection):
                raise BusyError
        return set(map(VaultPath.of, names)), set(map(VaultPath.of, places))

    def reset(self) -> Path:
        """The owner's way out of a damaged journal. Gives the path that the old one has now."""
        with self._vault.write_lock(recover=False):
            return self._vault.journal.set_aside(self._vault.clock())
