"""The connected clients: what each may do, when it was seen, and who asks to be let in."""

import asyncio

from aiohttp import web

from everkeep.access.clients import Client
from everkeep.access.rights import MAIN, MANAGED, Rights
from everkeep.access.token import VARIABLE
from everkeep.errors import EverkeepError
from everkeep.ui.client_setup import ASSISTANTS, assistant_called
from everkeep.ui.errors import PageError
from everkeep.ui.pages.connect import Secret, known_addresses, rights_form, rights_in, show_once
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.vault.paths import ROOT

routes = Routes()
_MAX_CALLS = 20


@routes.get("/connect")
async def overview(request: PageRequest) -> web.Response:
    services, addresses = request.services, await known_addresses(request)

    def page() -> web.Response:
        roster, seen = services.clients.roster(), services.clients.seen
        return request.page(
            "connect",
            clients=[(client, seen.when(client.id)) for client in roster.clients.values()],
            is_new=all(client.is_managed for client in roster.clients.values()),
            banned=sorted(roster.banned),
            main_seen=seen.when(MAIN),
            can_renew_main=services.token.source != VARIABLE,
            has_oauth=services.settings.oauth,
            requests=services.approvals.pending(),
            refusals=services.rejected_requests.latest(),
            addresses=addresses,
            assistants=ASSISTANTS.values(),
            folder=ROOT,
        )

    return await asyncio.to_thread(page)


@routes.get("/connect/requests")
def sign_in_requests(request: PageRequest) -> web.Response:
    return request.page("requests", requests=request.services.approvals.pending())


@routes.get("/connect/requests/{request}")
def sign_in_request(request: PageRequest) -> web.Response:
    services = request.services
    sign_in = next(
        (each for each in services.approvals.pending() if each.id == request.value("request")), None
    )
    if sign_in is None:
        raise EverkeepError("access.sign_in_gone")
    return request.page(
        "request",
        sign_in=sign_in,
        ticket=services.approvals.ticket_of(sign_in),
        name=services.clients.roster().numbered(sign_in.name),
        **rights_form(request, Rights()),
    )


@routes.post("/connect/approve")
def approve(request: PageRequest) -> web.Response:
    request.services.approvals.approve(request.value("ticket"), request.value("name"), rights_in(request))
    return request.redirect("/connect", "approved")


@routes.post("/connect/deny")
def deny(request: PageRequest) -> web.Response:
    request.services.approvals.deny(request.value("ticket"))
    return request.redirect("/connect", "denied")


@routes.post("/connect/main")
def renew_main(request: PageRequest) -> web.Response:
    return show_once(request, Secret(client=MAIN, token=request.services.token.renew()))


@routes.post("/connect/readmit")
async def readmit(request: PageRequest) -> web.Response:
    services, name = request.services, request.value("name")
    if name not in MANAGED:
        raise PageError("no_client", status=404)
    await asyncio.to_thread(services.clients.allow, name)
    if services.addon:
        await services.addon.announce()
    return request.redirect("/connect", "readmitted", name=name)


@routes.get("/connect/clients/{client}")
def details(request: PageRequest) -> web.Response:
    services, client = request.services, _client(request)
    return request.page(
        "client",
        client=client,
        seen=services.clients.seen.when(client.id),
        calls=services.audit.latest(_MAX_CALLS, client.name),
        **rights_form(request, client.rights),
    )


@routes.post("/connect/clients/{client}")
def change(request: PageRequest) -> web.Response:
    client = request.services.clients.change(_client(request).name, rights_in(request))
    return request.redirect("/connect", "client_saved", name=client.name)


@routes.post("/connect/clients/{client}/rotate")
def rotate(request: PageRequest) -> web.Response:
    name = _client(request).name
    token = request.services.clients.rotate(name)
    return show_once(request, Secret(client=name, assistant=assistant_called(name), token=token))


@routes.post("/connect/clients/{client}/revoke")
def revoke(request: PageRequest) -> web.Response:
    client = request.services.clients.revoke(_client(request).name)
    return request.redirect("/connect", "revoked", name=client.name)


def _client(request: PageRequest) -> Client:
    """By id, so that an old form cannot hit a newer client of the same name."""
    if (client := request.services.clients.roster().clients.get(request.value("client"))) is None:
        raise PageError("no_client", status=404)
    return client
