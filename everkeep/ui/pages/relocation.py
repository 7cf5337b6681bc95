"""Letting the history and the connections follow a vault that the add-on's owner has moved."""

import asyncio
from pathlib import Path

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.supervisor.relocation import former_vaults
from everkeep.ui.errors import PageError
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import text_of

routes = Routes()


@routes.post("/moved/{old}")
async def adopt(visit: PageRequest) -> web.Response:
    if visit.services.addon is None or not await asyncio.to_thread(_is_on_offer, visit):
        raise PageError("stale_form", status=409)
    await visit.services.addon.adopt(_old(visit))
    return visit.go_to(visit.http.path)


@routes.get("/moved/{old}")
def restarting(visit: PageRequest) -> web.Response:
    return visit.page("restarting", section="status", probe=f"{visit.http.path}/done", way_on="/connect")


@routes.get("/moved/{old}/done")
def is_done(visit: PageRequest) -> web.Response:
    return web.Response(status=503 if _is_on_offer(visit) else 204)


def former_paths(visit: PageRequest) -> list[Path]:
    """Outside the add-on there is `everkeep vault moved-from`, and nobody to restart the server."""
    try:
        return former_vaults(visit.services.settings) if visit.services.addon else []
    except EverkeepError:  # Another vault's damaged record must not close this one's pages.
        return []


def _old(visit: PageRequest) -> Path:
    return Path(text_of(visit.value("old")))


def _is_on_offer(visit: PageRequest) -> bool:
    return _old(visit) in former_paths(visit)
