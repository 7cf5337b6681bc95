"""Feeds that fill the vault, and the page that they share with webhooks."""

import asyncio
from functools import partial

from aiohttp import web

from everkeep.ui.folder_tree import folder_choices
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import text_of
from everkeep.vault.paths import ROOT
from everkeep.web.feeds import DEFAULT_MINUTES, Feed
from everkeep.webhooks.payload import ACTIONS

routes = Routes()
_PAUSES_MINUTES = (15, DEFAULT_MINUTES, 6 * 60, 24 * 60)


@routes.get("/feeds")
def overview(request: PageRequest) -> web.Response:
    services = request.services
    return request.page(
        "feeds",
        feeds=services.feeds.all(),
        pauses=_PAUSES_MINUTES,
        default_pause=DEFAULT_MINUTES,
        webhooks=services.webhooks.all(),
        actions=ACTIONS,
        folders=folder_choices(services.vault),
        chosen=ROOT,
    )


@routes.post("/feeds")
async def add(request: PageRequest) -> web.Response:
    feeds = request.services.feeds
    adding = partial(
        feeds.add,
        request.value("url"),
        name=request.value("name"),
        folder=request.value("folder"),
        minutes=request.number("minutes"),
        tags=[request.value("tags")],
    )
    return _report(request, await feeds.fetch((await asyncio.to_thread(adding)).name))


@routes.post("/feeds/{feed}/fetch")
async def fetch(request: PageRequest) -> web.Response:
    return _report(request, await request.services.feeds.fetch(text_of(request.value("feed"))))


@routes.post("/feeds/{feed}/remove")
def remove(request: PageRequest) -> web.Response:
    feed = request.services.feeds.remove(text_of(request.value("feed")))
    return request.redirect("/feeds", "feed_removed", name=feed.name)


def _report(request: PageRequest, feed: Feed) -> web.Response:
    """A failure stands beside the feed in the list."""
    return request.redirect("/feeds", None if feed.problem else "fetched", name=feed.name)
