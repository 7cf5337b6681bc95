"""Choosing what a restore puts back, and asking before it loses a later edit."""

import hashlib
import os
from collections.abc import Iterable, Iterator

from everkeep.errors import EverkeepError
from everkeep.history.restore_planner import RestorePlanner, RestoreResult
from everkeep.history.view import HistoryView
from everkeep.journal.checkpoints import Checkpoint
from everkeep.journal.net_changes import NetChange, NetChanges
from everkeep.journal.queries import events_after, events_of, relocations_after
from everkeep.policy.names import MARKER
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

_MAX_DIFF_CHARS = 20_000


class CannotRestoreError(EverkeepError):
    def __init__(self, reasons: list[str]) -> None:
        super().__init__("\n".join(["Nothing was restored.", *reasons]))


class LaterEditsError(EverkeepError):
    """Going back would lose later edits. The same call with `rev` goes ahead."""

    def __init__(self, rev: str, losses: str, *, stale: bool) -> None:
        self.rev, self.losses = rev, losses
        again = "That rev is not this plan's; the files may have changed. " if stale else ""
        super().__init__(
            f"{again}Restoring would lose the later edits below, so nothing was written. To restore all the "
            f"same, call again with rev {rev}; that can be undone too.\n{losses}"
        )


def plan_undo(vault: Vault, plan: Plan, number: int, only: VaultPath = ROOT) -> RestoreResult:
    """Take back one change, or its part at or below `only`, wherever its files have gone since."""
    feed = HistoryView(vault)
    feed.events(number)
    with vault.journal.reading() as db:
        threads = NetChanges(events_of(db, number))
        chosen = [each for each in threads.all if feed.may_see(each.old_path) or feed.may_see(each.new_path)]
        paths = {each: (each.old_path, each.new_path) for each in chosen}
        threads.follow(relocations_after(db, number))
    chosen = [
        each for each in chosen if _touches(only, *paths[each], each.new_path) and _may_know(vault, each)
    ]
    if not chosen:
        raise CannotRestoreError([f"Change {number} did not touch {vault.display_path(only)}."])
    for each in chosen:
        then, was = paths[each]
        if then is not None and then == was:
            if each.new_path is None or vault.policy_unfollowed(VaultPath.of(each.new_path)).inside_trash:
                gone = f"{vault.display_path(VaultPath.of(then))} has been discarded since. Undo that change first."
                raise CannotRestoreError([gone])
            if not feed.may_see(each.new_path):
                raise CannotRestoreError([_left_client_folder(vault, then)])
            each.old_path = each.new_path  # This change did not move it, so it stays where it is.
    return _rewind(vault, plan, chosen, whole=True)


def plan_checkpoint_restore(
    vault: Vault, plan: Plan, checkpoint: Checkpoint, only: VaultPath = ROOT
) -> RestoreResult:
    """Return a checkpoint's folder, or its part at or below `only`. Policies stay as they are."""
    folder = VaultPath.of(checkpoint.folder)
    if not (only.is_within(folder) or folder.is_within(only)):
        raise CannotRestoreError(
            [f"The checkpoint is of {vault.display_path(folder)}, not of {vault.display_path(only)}."]
        )
    folder = max(folder, only)
    with vault.journal.reading() as db:
        threads = NetChanges(events_after(db, checkpoint.change)).all
    chosen = [
        each
        for each in threads
        if _touches(folder, each.old_path, each.new_path)
        and os.path.basename(each.old_path or each.new_path or "") != MARKER
    ]
    # A file that the owner deleted is passed over in silence, unless another has taken its place.
    withheld = [
        f"{vault.display_path(VaultPath.of(each.new_path))} was replaced from outside. Only the owner can take that back."
        for each in chosen
        if not _may_know(vault, each)
        and each.new_path
        and each.new_digest != each.old_digest
        and _touches(folder, each.new_path)
    ]
    chosen = [each for each in chosen if _may_know(vault, each)]
    for each in chosen:
        each.new_digest = each.old_digest  # Whatever came after the checkpoint is a later edit.
        if each.old_path is not None and not _touches(folder, each.old_path):
            each.is_edited = False  # It goes back to where it came from, as it is.
    return _rewind(vault, plan, chosen, whole=False, left=withheld)


def plan_rev(plan: Plan) -> str:
    """Stands for the whole plan and the files that it replaces, but not for the time of its discards."""
    facts = [
        (item.step.origin or item.step.path, item.step.before, item.step.after)
        for item in plan.overlay.planned
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def check_losses(vault: Vault, plan: Plan, outcome: RestoreResult, rev: str | None) -> None:
    if outcome.losses and rev != (expected := plan_rev(plan)):
        raise LaterEditsError(expected, "\n".join(_losses(vault, outcome)), stale=rev is not None)


def _rewind(
    vault: Vault, plan: Plan, threads: list[NetChange], *, whole: bool, left: Iterable[str] = ()
) -> RestoreResult:
    feed, rewinder, reachable = HistoryView(vault), RestorePlanner(vault, plan, whole=whole), []
    rewinder.result.left += left
    for each in threads:
        ends = [path for path in (each.old_path, each.new_path) if path is not None]
        if all(map(feed.may_see, ends)):
            reachable.append(each)
        elif seen := next(filter(feed.may_see, ends), None):
            rewinder.result.left.append(_left_client_folder(vault, seen))
    rewinder.rewind(reachable)
    if rewinder.result.left and not plan.overlay.planned:
        raise CannotRestoreError(rewinder.result.left)
    return rewinder.result


def _losses(vault: Vault, outcome: RestoreResult) -> Iterator[str]:
    room = _MAX_DIFF_CHARS
    for loss in outcome.losses:
        shown = vault.display_path(loss.path)
        diff = HistoryView(vault).diff_since(loss.since, loss.current, shown) if room > 0 else None
        yield diff if diff and len(diff) <= room else f"{shown} has changed since."
        room -= len(diff or "")


def _left_client_folder(vault: Vault, path: str) -> str:
    return f"{vault.display_path(VaultPath.of(path))} was moved into or out of the allowed folder."


def _touches(place: VaultPath, *paths: str | None) -> bool:
    return any(path is not None and VaultPath.of(path).is_within(place) for path in paths)


def _may_know(vault: Vault, thread: NetChange) -> bool:
    return vault.actor.is_owner or not thread.is_private
