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
def overview(visit: PageRequest) -> web.Response:
    backend = visit.services
    return visit.page(
        "feeds",
        feeds=backend.feeds.all(),
        pauses=_PAUSES_MINUTES,
        default_pause=DEFAULT_MINUTES,
        webhooks=backend.webhooks.all(),
        actions=ACTIONS,
        folders=folder_choices(backend.vault),
        chosen=ROOT,
    )


@routes.post("/feeds")
async def add(visit: PageRequest) -> web.Response:
    feeds = visit.services.feeds
    adding = partial(
        feeds.add,
        visit.value("url"),
        name=visit.value("name"),
        folder=visit.value("folder"),
        minutes=visit.number("minutes"),
        tags=[visit.value("tags")],
    )
    return _report(visit, await feeds.fetch((await asyncio.to_thread(adding)).name))


@routes.post("/feeds/{feed}/fetch")
async def fetch(visit: PageRequest) -> web.Response:
    return _report(visit, await visit.services.feeds.fetch(text_of(visit.value("feed"))))


@routes.post("/feeds/{feed}/remove")
def remove(visit: PageRequest) -> web.Response:
    feed = visit.services.feeds.remove(text_of(visit.value("feed")))
    return visit.go_to("/feeds", "feed_removed", name=feed.name)


def _report(visit: PageRequest, feed: Feed) -> web.Response:
    """A failure stands beside the feed in the list."""
    return visit.go_to("/feeds", None if feed.problem else "fetched", name=feed.name)
