"""Trash: what was discarded anywhere in the vault, the way back, and deleting for good."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from aiohttp import web

from everkeep.history.forget import forget
from everkeep.text.hashing import short_hash
from everkeep.ui.errors import PageError
from everkeep.ui.move_questions import move_questions
from everkeep.ui.name_checks import trashed_from
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.purge import TrashItem, delete_for_good, trash_items
from everkeep.vault.reader import VaultReader
from everkeep.vault.sidecars import document_of
from everkeep.vault.trash import origin_of
from everkeep.vault.write.free_names import free_path

routes = Routes()
_ITEMS_A_PAGE = 50


@routes.get("/trash")
def overview(request: PageRequest) -> web.Response:
    vault, start = request.services.vault, request.number("start", 0)
    items = _without_sidecars(list(trash_items(vault, request.services.folders.zones())))
    items.sort(key=lambda item: (item.discarded, item.origin), reverse=True)
    rows = [(item, _days(item.time_left(vault.timekeeper))) for item in items[start : start + _ITEMS_A_PAGE]]
    has_trash = vault.policy(ROOT).trash is not None
    return request.page(
        "trash", rows=rows, start=start, step=_ITEMS_A_PAGE, total=len(items), has_trash=has_trash
    )


@routes.post("/trash/{path}/restore")
def restore(request: PageRequest) -> web.Response:
    """To where it was. If something else is there now, both are kept."""
    with request.services.vault.writing("restore") as plan:
        found = plan.find(request.path())
        if not (origin := found.node and trashed_from(found.path, found.policy)):
            raise PageError("not_in_trash", status=404)
        place = free_path(plan, origin)
        request.confirm(move_questions(request, {found.path: place}))
        path = plan.move(found.path, place)
    request.offer_undo(plan)
    return request.redirect("/trash", "restored" if path == origin else "restored_as", name=path)


@routes.get("/trash/empty")
@routes.get("/trash/{path}/delete")
def confirm_deletion(request: PageRequest) -> web.Response:
    items = _items_to_delete(request)
    shown = _without_sidecars(items)
    return request.page(
        "trash_delete",
        only=shown[0].origin if request.value("path") else None,
        count=len(shown),
        seen=_fingerprint(items),
        history_days=request.services.settings.history_days,
    )


@routes.post("/trash/empty")
@routes.post("/trash/{path}/delete")
def delete(request: PageRequest) -> web.Response:
    services = request.services
    with services.vault.writing("delete for good") as plan:
        items = _items_to_delete(request)
        if request.value("seen") != _fingerprint(items):
            raise PageError("trash_changed", status=409)
        delete_for_good(plan, items)
    services.extractor.thumbnails.clear()
    if is_erased := bool(request.value("forget")):
        paths = (item.entry.path for item in items)
        forget(services.vault, services.history, services.index, *paths, skip_moved=True)
    return request.redirect("/trash", "erased" if is_erased else "deleted", n=len(_without_sidecars(items)))


def _items_to_delete(request: PageRequest) -> list[TrashItem]:
    """All that is in the trashes, or one thing with its sidecar. That may lie in a discarded folder."""
    vault, path = request.services.vault, request.path(default=ROOT)
    items = list(trash_items(vault))
    if path.parts:
        sidecars = [item for item in items if document_of(item.entry.path) == path]
        items = [_part_of(item, vault, path) for item in items if path.is_within(item.entry.path)] + sidecars
    if not items:
        raise PageError("not_in_trash", status=404)
    return items


def _part_of(item: TrashItem, vault: VaultReader, path: VaultPath) -> TrashItem:
    entry = vault.stat(path)
    if entry.path != path:
        raise PageError("not_in_trash", status=404)  # A symlink has led out of it.
    return replace(item, entry=entry, origin=origin_of(path, item.trash) or item.origin)


def _without_sidecars(items: Sequence[TrashItem]) -> list[TrashItem]:
    """They are restored and deleted with their documents."""
    files = {item.entry.path for item in items if item.entry.is_file}
    return [item for item in items if document_of(item.entry.path) not in files]


def _fingerprint(items: Sequence[TrashItem]) -> str:
    """What an assistant discards while the question is open must not go with the rest."""
    return short_hash(ascii(sorted(item.entry.path for item in items)), 16)


def _days(time: timedelta | None) -> int | None:
    return None if time is None else math.ceil(time / timedelta(days=1))
