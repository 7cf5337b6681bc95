"""Undo and checkpoint restore: choosing what goes back, and asking before a later edit is lost."""

import hashlib
import os
from collections.abc import Iterable, Iterator

from everkeep.errors import EverkeepError
from everkeep.history.restore_planner import RestorePlanner, RestoreResult
from everkeep.history.view import HistoryView
from everkeep.journal.checkpoints import Checkpoint
from everkeep.journal.net_changes import NetChange, NetChanges
from everkeep.journal.queries import events_after, events_of, relocations_after
from everkeep.messages.message import Message
from everkeep.policy.names import MARKER
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

_MAX_DIFF_CHARS = 20_000


class CannotRestoreError(EverkeepError):
    def __init__(self, reasons: list[Message]) -> None:
        super().__init__("history.cannot_restore", reasons=reasons)


class LaterEditsError(EverkeepError):
    """Going back would lose later edits. The same call with the error's `rev` goes ahead."""


def plan_undo(vault: Vault, plan: Plan, number: int, only: VaultPath = ROOT) -> RestoreResult:
    """Take back one change, or its part at or below `only`, wherever its files have gone since."""
    view = HistoryView(vault)
    view.events(number)
    with vault.journal.reading() as db:
        net_changes = NetChanges(events_of(db, number))
        chosen = [
            each for each in net_changes.all if view.may_see(each.old_path) or view.may_see(each.new_path)
        ]
        paths = {each: (each.old_path, each.new_path) for each in chosen}
        net_changes.follow(relocations_after(db, number))
    chosen = [
        each for each in chosen if _touches(only, *paths[each], each.new_path) and _may_know(vault, each)
    ]
    if not chosen:
        raise CannotRestoreError(
            [Message("history.not_touched", number=number, path=vault.display_path(only))]
        )
    for each in chosen:
        then, was = paths[each]
        if then is not None and then == was:
            if each.new_path is None or vault.policy_unfollowed(VaultPath.of(each.new_path)).inside_trash:
                path = vault.display_path(VaultPath.of(then))
                raise CannotRestoreError([Message("history.discarded_since", path=path)])
            if not view.may_see(each.new_path):
                raise CannotRestoreError([_left_client_folder(vault, then)])
            each.old_path = each.new_path  # This change did not move it, so it stays where it is.
    return _plan_restore(vault, plan, chosen, whole=True)


def plan_checkpoint_restore(
    vault: Vault, plan: Plan, checkpoint: Checkpoint, only: VaultPath = ROOT
) -> RestoreResult:
    """Return a checkpoint's folder, or its part at or below `only`. Policies stay as they are."""
    folder = VaultPath.of(checkpoint.folder)
    if not (only.is_within(folder) or folder.is_within(only)):
        raise CannotRestoreError(
            [
                Message(
                    "history.outside_checkpoint",
                    folder=vault.display_path(folder),
                    path=vault.display_path(only),
                )
            ]
        )
    folder = max(folder, only)
    with vault.journal.reading() as db:
        net_changes = NetChanges(events_after(db, checkpoint.change)).all
    chosen = [
        each
        for each in net_changes
        if _touches(folder, each.old_path, each.new_path)
        and os.path.basename(each.old_path or each.new_path or "") != MARKER
    ]
    # A file that the owner deleted is passed over in silence, unless another has taken its place.
    withheld = [
        Message("history.replaced_outside", path=vault.display_path(VaultPath.of(each.new_path)))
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
    return _plan_restore(vault, plan, chosen, whole=False, left=withheld)


def plan_rev(plan: Plan) -> str:
    """Stands for the whole plan and the files that it replaces, but not for the time of its discards."""
    facts = [
        (item.step.origin or item.step.path, item.step.before, item.step.after)
        for item in plan.overlay.planned
    ]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:8]


def check_losses(vault: Vault, plan: Plan, result: RestoreResult, rev: str | None) -> None:
    if result.losses and rev != (expected := plan_rev(plan)):
        losses = list(_losses(vault, result))
        if rev is None:
            raise LaterEditsError("history.later_edits", rev=expected, losses=losses)
        raise LaterEditsError("history.later_edits_stale_rev", rev=expected, losses=losses)


def _plan_restore(
    vault: Vault, plan: Plan, net_changes: list[NetChange], *, whole: bool, left: Iterable[Message] = ()
) -> RestoreResult:
    view, planner, reachable = HistoryView(vault), RestorePlanner(vault, plan, whole=whole), []
    planner.result.left += left
    for each in net_changes:
        ends = [path for path in (each.old_path, each.new_path) if path is not None]
        if all(map(view.may_see, ends)):
            reachable.append(each)
        elif seen := next(filter(view.may_see, ends), None):
            planner.result.left.append(_left_client_folder(vault, seen))
    planner.plan(reachable)
    if planner.result.left and not plan.overlay.planned:
        raise CannotRestoreError(planner.result.left)
    return planner.result


def _losses(vault: Vault, result: RestoreResult) -> Iterator[str | Message]:
    chars_left = _MAX_DIFF_CHARS
    for loss in result.losses:
        display_path = vault.display_path(loss.path)
        diff = (
            HistoryView(vault).diff_since(loss.since, loss.current, display_path) if chars_left > 0 else None
        )
        yield (
            diff if diff and len(diff) <= chars_left else Message("history.changed_since", path=display_path)
        )
        chars_left -= len(diff or "")


def _left_client_folder(vault: Vault, path: str) -> Message:
    return Message("history.left_client_folder", path=vault.display_path(VaultPath.of(path)))


def _touches(place: VaultPath, *paths: str | None) -> bool:
    return any(path is not None and VaultPath.of(path).is_within(place) for path in paths)


def _may_know(vault: Vault, net: NetChange) -> bool:
    return vault.actor.is_owner or not net.is_private
