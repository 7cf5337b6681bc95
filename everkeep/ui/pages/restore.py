"""Undo and checkpoints. Later edits are lost only after they were shown."""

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
from everkeep.history.results import RestoreResult
from everkeep.history.view import HistoryView, main_steps
from everkeep.journal.checkpoints import Checkpoint
from everkeep.journal.models import Change
from everkeep.ui.diffs import diff_of_loss, label_of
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
def preview_undo(request: PageRequest) -> web.Response:
    return _preview(request, partial(plan_undo, number=request.number("number")), checkpoint=None)


@routes.post(r"/activity/{number:\d+}/undo")
def undo(request: PageRequest) -> web.Response:
    return _apply(request, partial(plan_undo, number=request.number("number")), "undone")


@routes.get("/activity/checkpoints")
def checkpoints(request: PageRequest) -> web.Response:
    vault = request.services.vault
    known = [(each, VaultPath.of(each.folder)) for each in request.services.history.checkpoints(vault)]
    return request.page("checkpoints", checkpoints=known, folders=folder_choices(vault), chosen=ROOT)


@routes.post("/activity/checkpoints")
def create(request: PageRequest) -> web.Response:
    services = request.services
    made = services.history.create_checkpoint(
        services.vault, request.value("name"), request.path("folder"), ""
    )
    return request.redirect("/activity/checkpoints", "checkpoint_made", name=made.name)


@routes.get("/activity/checkpoints/{checkpoint}")
def preview_checkpoint(request: PageRequest) -> web.Response:
    checkpoint = _checkpoint(request)
    return _preview(request, partial(plan_checkpoint_restore, checkpoint=checkpoint), checkpoint=checkpoint)


@routes.post("/activity/checkpoints/{checkpoint}")
def restore_checkpoint(request: PageRequest) -> web.Response:
    return _apply(request, partial(plan_checkpoint_restore, checkpoint=_checkpoint(request)), "returned")


@routes.post("/activity/checkpoints/{checkpoint}/remove")
def remove(request: PageRequest) -> web.Response:
    checkpoint = _checkpoint(request)
    request.services.history.remove_checkpoint(checkpoint)
    return request.redirect("/activity/checkpoints", "checkpoint_removed", name=checkpoint.name)


def _checkpoint(request: PageRequest) -> Checkpoint:
    """By id and time, since a removed checkpoint's id is given out again."""
    for each in request.services.history.checkpoints(request.services.vault):
        if request.value("checkpoint") == f"{each.id}-{int(each.time.timestamp())}":
            return each
    raise PageError("no_checkpoint", status=404)


def _preview(request: PageRequest, planner: _Planner, checkpoint: Checkpoint | None) -> web.Response:
    vault = request.services.vault
    with request.services.history.restoring(vault, dry_run=True) as plan:
        result, view = planner(vault, plan), HistoryView(vault)
        steps = main_steps(Change(0, plan.now, "", "", tuple(item.step for item in plan.overlay.planned)))
        return request.page(
            "restore",
            checkpoint=checkpoint,
            labels=[label_of(step) for step in steps[:_MAX_STEPS]],
            total=len(steps),
            losses=[(loss.path, diff_of_loss(view, loss)) for loss in result.losses[:_MAX_DIFFS]],
            lost=len(result.losses),
            left=[each.reason for each in result.left[:_MAX_STEPS]],
            rev=plan_rev(plan),
        )


def _apply(request: PageRequest, planner: _Planner, notice: str) -> web.Response:
    vault, rev = request.services.vault, request.value("rev") or None
    try:
        with request.services.history.restoring(vault) as plan:
            result = planner(vault, plan)
            check_losses(vault, plan, result, rev)
    except LaterEditsError as err:
        if rev:
            raise PageError("plan_changed", status=409) from err
        return request.redirect(request.http.path)
    if plan.change is None:
        return request.redirect("/activity", "nothing_to_undo")
    if result.left:
        request.flash("warning", request.translator("done.partly_undone"))
    return request.redirect(f"/activity/{plan.change}", None if result.left else notice)
