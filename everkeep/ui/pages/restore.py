"""Going back: undoing one change, and checkpoints. Later edits are lost only after they were shown."""

from collections.abc import Callable
from functools import partial

from aiohttp import web

from everkeep.history.restore import (
    LaterEditsError,
    check_losses,
    plan_checkpoint_restore,
    plan_rev,
    plan_undo,
)
from everkeep.history.restore_planner import RestoreResult
from everkeep.history.view import HistoryView, main_steps
from everkeep.journal.checkpoints import Checkpoint
from everkeep.journal.models import Change
from everkeep.ui.diffs import deed_of, diff_of_loss
from everkeep.ui.errors import PageError
from everkeep.ui.folder_tree import folder_choices
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

routes = Routes()
_MAX_STEPS = 100
_MAX_DIFFS = 10

_Planner = Callable[[Vault, Plan], RestoreResult]


@routes.get(r"/activity/{number:\d+}/undo")
def preview_undo(visit: PageRequest) -> web.Response:
    return _preview(visit, partial(plan_undo, number=visit.number("number")), checkpoint=None)


@routes.post(r"/activity/{number:\d+}/undo")
def undo(visit: PageRequest) -> web.Response:
    return _apply(visit, partial(plan_undo, number=visit.number("number")), "undone")


@routes.get("/activity/checkpoints")
def checkpoints(visit: PageRequest) -> web.Response:
    vault = visit.services.vault
    known = [(each, VaultPath.of(each.folder)) for each in visit.services.history.checkpoints(vault)]
    return visit.page("checkpoints", checkpoints=known, folders=folder_choices(vault), chosen=ROOT)


@routes.post("/activity/checkpoints")
def create(visit: PageRequest) -> web.Response:
    backend = visit.services
    made = backend.history.create_checkpoint(backend.vault, visit.value("name"), visit.path("folder"), "")
    return visit.go_to("/activity/checkpoints", "checkpoint_made", name=made.name)


@routes.get("/activity/checkpoints/{checkpoint}")
def preview_return(visit: PageRequest) -> web.Response:
    checkpoint = _checkpoint(visit)
    return _preview(visit, partial(plan_checkpoint_restore, checkpoint=checkpoint), checkpoint=checkpoint)


@routes.post("/activity/checkpoints/{checkpoint}")
def return_to(visit: PageRequest) -> web.Response:
    return _apply(visit, partial(plan_checkpoint_restore, checkpoint=_checkpoint(visit)), "returned")


@routes.post("/activity/checkpoints/{checkpoint}/remove")
def remove(visit: PageRequest) -> web.Response:
    checkpoint = _checkpoint(visit)
    visit.services.history.remove_checkpoint(checkpoint)
    return visit.go_to("/activity/checkpoints", "checkpoint_removed", name=checkpoint.name)


def _checkpoint(visit: PageRequest) -> Checkpoint:
    """By id and time, since a removed checkpoint's id is given out again."""
    for each in visit.services.history.checkpoints(visit.services.vault):
        if visit.value("checkpoint") == f"{each.id}-{int(each.time.timestamp())}":
            return each
    raise PageError("no_checkpoint", status=404)


def _preview(visit: PageRequest, planner: _Planner, checkpoint: Checkpoint | None) -> web.Response:
    vault = visit.services.vault
    with visit.services.history.restoring(vault, dry_run=True) as plan:
        outcome, feed = planner(vault, plan), HistoryView(vault)
        steps = main_steps(Change(0, plan.now, "", "", tuple(item.step for item in plan.overlay.planned)))
        return visit.page(
            "restore",
            checkpoint=checkpoint,
            deeds=[deed_of(step) for step in steps[:_MAX_STEPS]],
            total=len(steps),
            losses=[(loss.path, diff_of_loss(feed, loss)) for loss in outcome.losses[:_MAX_DIFFS]],
            lost=len(outcome.losses),
            left=outcome.left[:_MAX_STEPS],
            rev=plan_rev(plan),
        )


def _apply(visit: PageRequest, planner: _Planner, notice: str) -> web.Response:
    vault, rev = visit.services.vault, visit.value("rev") or None
    try:
        with visit.services.history.restoring(vault) as plan:
            outcome = planner(vault, plan)
            check_losses(vault, plan, outcome, rev)
    except LaterEditsError as err:
        if rev:
            raise PageError("plan_changed", status=409) from err
        return visit.go_to(visit.http.path)
    if plan.change is None:
        return visit.go_to("/activity", "nothing_to_undo")
    if outcome.left:
        visit.leave("warning", visit.translator("done.partly_undone"))
    return visit.go_to(f"/activity/{plan.change}", None if outcome.left else notice)
