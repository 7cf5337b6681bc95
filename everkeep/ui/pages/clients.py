"""The connected clients: what each may do, when it was seen, and who asks to be let in."""

import asyncio

from aiohttp import web

from everkeep.access.clients import Client
from everkeep.access.oauth.approvals import SignInGoneError
from everkeep.access.rights import MAIN, MANAGED, Rights
from everkeep.access.token import VARIABLE
from everkeep.ui.client_setup import ASSISTANTS, assistant_called
from everkeep.ui.errors import PageError
from everkeep.ui.pages.connect import Secret, known_addresses, rights_form, rights_in, show_once
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.vault.paths import ROOT

routes = Routes()
_CALLS_SHOWN = 20


@routes.get("/connect")
async def overview(visit: PageRequest) -> web.Response:
    backend, addresses = visit.services, await known_addresses(visit)

    def page() -> web.Response:
        roster, seen = backend.clients.roster(), backend.clients.seen
        return visit.page(
            "connect",
            clients=[(client, seen.when(client.id)) for client in roster.clients.values()],
            is_new=all(client.is_managed for client in roster.clients.values()),
            banned=sorted(roster.banned),
            main_seen=seen.when(MAIN),
            can_renew_main=backend.token.source != VARIABLE,
            has_oauth=backend.settings.oauth,
            requests=backend.approvals.pending(),
            refusals=backend.rejected_requests.latest(),
            addresses=addresses,
            assistants=ASSISTANTS.values(),
            folder=ROOT,
        )

    return await asyncio.to_thread(page)


@routes.get("/connect/requests")
def requests(visit: PageRequest) -> web.Response:
    return visit.page("requests", requests=visit.services.approvals.pending())


@routes.get("/connect/requests/{request}")
def request(visit: PageRequest) -> web.Response:
    backend = visit.services
    sign_in = next((each for each in backend.approvals.pending() if each.id == visit.value("request")), None)
    if sign_in is None:
        raise SignInGoneError
    return visit.page(
        "request",
        sign_in=sign_in,
        ticket=backend.approvals.ticket_of(sign_in),
        name=backend.clients.roster().numbered(sign_in.name),
        **rights_form(visit, Rights()),
    )


@routes.post("/connect/approve")
def approve(visit: PageRequest) -> web.Response:
    visit.services.approvals.approve(visit.value("ticket"), visit.value("name"), rights_in(visit))
    return visit.go_to("/connect", "approved")


@routes.post("/connect/deny")
def deny(visit: PageRequest) -> web.Response:
    visit.services.approvals.deny(visit.value("ticket"))
    return visit.go_to("/connect", "denied")


@routes.post("/connect/main")
def renew_main(visit: PageRequest) -> web.Response:
    return show_once(visit, Secret(client=MAIN, token=visit.services.token.renew()))


@routes.post("/connect/readmit")
async def readmit(visit: PageRequest) -> web.Response:
    backend, name = visit.services, visit.value("name")
    if name not in MANAGED:
        raise PageError("no_client", status=404)
    await asyncio.to_thread(backend.clients.allow, name)
    if backend.addon:
        await backend.addon.announce()
    return visit.go_to("/connect", "readmitted", name=name)


@routes.get("/connect/clients/{client}")
def details(visit: PageRequest) -> web.Response:
    backend, client = visit.services, _client(visit)
    return visit.page(
        "client",
        client=client,
        seen=backend.clients.seen.when(client.id),
        calls=backend.audit.latest(_CALLS_SHOWN, client.name),
        **rights_form(visit, client.rights),
    )


@routes.post("/connect/clients/{client}")
def change(visit: PageRequest) -> web.Response:
    client = visit.services.clients.change(_client(visit).name, rights_in(visit))
    return visit.go_to("/connect", "client_saved", name=client.name)


@routes.post("/connect/clients/{client}/rotate")
def rotate(visit: PageRequest) -> web.Response:
    name = _client(visit).name
    token = visit.services.clients.rotate(name)
    return show_once(visit, Secret(client=name, assistant=assistant_called(name), token=token))


@routes.post("/connect/clients/{client}/revoke")
def revoke(visit: PageRequest) -> web.Response:
    client = visit.services.clients.revoke(_client(visit).name)
    return visit.go_to("/connect", "revoked", name=client.name)


def _client(visit: PageRequest) -> Client:
    """By id, so that an old form cannot hit a newer client of the same name."""
    if (client := visit.services.clients.roster().clients.get(visit.value("client"))) is None:
        raise PageError("no_client", status=404)
    return client
