"""Webhooks, which tell other programs of changes."""

from aiohttp import web

from everkeep.ui.errors import PageError
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import text_of
from everkeep.webhooks.delivery import Webhook
from everkeep.webhooks.payload import ACTIONS

routes = Routes()


@routes.post("/webhooks")
def add(visit: PageRequest) -> web.Response:
    if not (actions := [action for action in ACTIONS if visit.value(action)]):
        raise PageError("no_actions")
    hook = visit.services.webhooks.add(
        visit.value("url"),
        name=visit.value("name"),
        folder=str(visit.services.vault.root.joinpath(*visit.path("folder").parts)),
        tags=[visit.value("tags")],
        actions=actions,
    )
    return _show_secret(visit, hook)


@routes.get("/webhooks/secret")
def secret(visit: PageRequest) -> web.Response:
    if (hook := visit.take("webhook")) is None:
        return visit.go_to("/feeds")
    return visit.page("webhook_secret", hook=hook)


@routes.post("/webhooks/{hook}/test")
async def send_test(visit: PageRequest) -> web.Response:
    hook = await visit.services.webhooks.test(text_of(visit.value("hook")))
    return visit.go_to("/feeds", None if hook.problem else "tested", name=hook.name)


@routes.post("/webhooks/{hook}/rotate")
def rotate(visit: PageRequest) -> web.Response:
    return _show_secret(visit, visit.services.webhooks.rotate(text_of(visit.value("hook"))))


@routes.post("/webhooks/{hook}/remove")
def remove(visit: PageRequest) -> web.Response:
    hook = visit.services.webhooks.remove(text_of(visit.value("hook")))
    return visit.go_to("/feeds", "webhook_removed", name=hook.name)


def _show_secret(visit: PageRequest, hook: Webhook) -> web.Response:
    visit.leave("webhook", hook)
    return visit.go_to("/webhooks/secret")
