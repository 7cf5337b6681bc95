"""The connected clients: what each may do, when it was seen, and who asks to be let in."""

import asyncio

from aiohttp import web

from everkeep.access.clients import Client
from everkeep.access.oauth import redirects
from everkeep.access.oauth.sign_ins import Offer
from everkeep.access.rights import MAIN, MANAGED, Rights
from everkeep.access.token import VARIABLE
from everkeep.errors import EverkeepError
from everkeep.ui.client_reach import folder_problem, reach_of
from everkeep.ui.client_setup import ASSISTANTS, assistant_called
from everkeep.ui.errors import PageError
from everkeep.ui.pages.connect import Secret, known_addresses, show_once
from everkeep.ui.request import PageRequest
from everkeep.ui.rights_form import rights_form, rights_in
from everkeep.ui.routing import Routes
from everkeep.vault.paths import ROOT

routes = Routes()
_MAX_CALLS = 20
_MAX_FOLDERS = 20


@routes.get("/connect")
async def overview(request: PageRequest) -> web.Response:
    services, addresses = request.services, await known_addresses(request)

    def page() -> web.Response:
        return request.page(
            "connect",
            is_new=all(client.is_managed for client in services.clients.list()),
            has_oauth=services.settings.oauth,
            requests=services.approvals.pending(),
            refusals=services.rejected_requests.latest(),
            addresses=addresses,
            assistants=ASSISTANTS.values(),
            folder=ROOT,
            **_client_rows(request),
        )

    return await asyncio.to_thread(page)


@routes.get("/connect/clients")
def client_list(request: PageRequest) -> web.Response:
    return request.page("connect_clients", **_client_rows(request))


@routes.get("/connect/refusals")
def refusals(request: PageRequest) -> web.Response:
    return request.page("connect_refusals", refusals=request.services.rejected_requests.latest())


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
    offer = _offer(request)
    return request.page(
        "request",
        sign_in=sign_in,
        ticket=services.approvals.ticket_of(sign_in),
        name=services.clients.roster().numbered((offer and offer.name) or sign_in.name),
        is_known=redirects.is_known(sign_in.redirect, services.settings.allowed_hosts),
        offer=offer,
        wizard=request.value("wizard"),
        **rights_form(request, offer.rights if offer else Rights()),
    )


@routes.post("/connect/approve")
def approve(request: PageRequest) -> web.Response:
    approvals, ticket, offer = request.services.approvals, request.value("ticket"), _offer(request)
    if request.value("offer") != (offer.id if offer else ""):
        is_waiting = approvals.sign_in_of(ticket) in approvals.pending()
        raise PageError("stale_form", status=409) if is_waiting else EverkeepError("access.sign_in_gone")
    sign_in, allowed_hosts = approvals.sign_in_of(ticket), request.services.settings.allowed_hosts
    if sign_in and not (redirects.is_known(sign_in.redirect, allowed_hosts) or request.value("trusted")):
        raise PageError("untrusted_host", status=409, destination=sign_in.destination)
    approvals.approve(ticket, request.value("name"), rights_in(request), offer)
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
    services, client = request.services, client_in(request)
    problem = folder_problem(services.vault, client.actor)
    return request.page(
        "client",
        problem=problem,
        reach=None
        if problem or ROOT in services.vault.unavailable()
        else reach_of(services.folders, client.actor),
        most=_MAX_FOLDERS,
        client=client,
        seen=services.clients.seen.when(client.id),
        calls=services.audit.latest(_MAX_CALLS, client.name, since=client.created),
        **rights_form(request, client.rights),
    )


@routes.post("/connect/clients/{client}")
def change(request: PageRequest) -> web.Response:
    client = client_in(request)
    request.services.clients.change(client.name, rights_in(request), seen=request.value("seen"))
    return request.redirect(f"/connect/clients/{client.id}", "client_saved", name=client.name)


@routes.post("/connect/clients/{client}/rotate")
def rotate(request: PageRequest) -> web.Response:
    name = client_in(request).name
    token = request.services.clients.rotate(name)
    return show_once(request, Secret(client=name, assistant=assistant_called(name), token=token))


@routes.post("/connect/clients/{client}/revoke")
def revoke(request: PageRequest) -> web.Response:
    client = request.services.clients.revoke(client_in(request).name)
    return request.redirect("/connect", "revoked", name=client.name)


def client_in(request: PageRequest) -> Client:
    """By id, so that an old form cannot hit a newer client of the same name."""
    if (client := request.services.clients.roster().clients.get(request.value("client"))) is None:
        raise PageError("no_client", status=404)
    return client


def _client_rows(request: PageRequest) -> dict[str, object]:
    """What connect_clients.html needs."""
    services = request.services
    roster, seen = services.clients.roster(), services.clients.seen
    return {
        "clients": [
            (client, seen.when(client.id), folder_problem(services.vault, client.actor))
            for client in roster.clients.values()
        ],
        "banned": sorted(roster.banned),
        "main_seen": seen.when(MAIN),
        "can_renew_main": services.token.source != VARIABLE,
    }


def _offer(request: PageRequest) -> Offer | None:
    """The rights that the owner chose in the wizard, whose link names the client."""
    return request.services.approvals.offer_for(request.text("wizard"))
