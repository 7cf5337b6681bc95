"""Connecting an assistant in three steps: which one, what it may do, and what to paste into it."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from yarl import URL

from everkeep.access.oauth.approvals import CODE_LIFE_S
from everkeep.access.rights import Rights
from everkeep.errors import EverkeepError
from everkeep.settings import PROFILES
from everkeep.ui.client_setup import ASSISTANTS, Address, Assistant, best_address, is_at_home
from everkeep.ui.errors import PageError
from everkeep.ui.folder_tree import folder_choices
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of, text_of
from everkeep.vault.errors import NotAFolderError
from everkeep.vault.paths import ROOT

routes = Routes()


@dataclass(frozen=True, kw_only=True, slots=True)
class Secret:
    """What the third step shows, once: a token, or a code that approves an OAuth sign-in."""

    client: str
    assistant: Assistant = ASSISTANTS["other"]
    token: str | None = None
    code: str | None = None


@routes.get("/connect/new")
def choose(visit: PageRequest) -> web.Response:
    return visit.page("connect_choose", assistants=ASSISTANTS.values(), folder=visit.path("folder", ROOT))


@routes.get("/connect/new/{assistant}")
async def allow(visit: PageRequest) -> web.Response:
    assistant, backend = _assistant(visit), visit.services
    address = best_address(await known_addresses(visit), assistant)
    rights = Rights(folder=visit.path("folder", ROOT), profile=assistant.profile)

    def page() -> web.Response:
        return visit.page(
            "connect_allow",
            assistant=assistant,
            address=address,
            has_oauth=backend.settings.oauth,
            name=assistant.name and backend.clients.roster().numbered(assistant.name),
            **rights_form(visit, rights),
        )

    return await asyncio.to_thread(page)


@routes.post("/connect/new/{assistant}")
def add(visit: PageRequest) -> web.Response:
    assistant, backend, rights = _assistant(visit), visit.services, rights_in(visit)
    name = backend.clients.roster().unused(visit.value("name"))
    if visit.value("way") == "oauth" and backend.settings.oauth:
        secret = Secret(client=name, assistant=assistant, code=backend.approvals.make_code(name, rights))
    else:
        secret = Secret(client=name, assistant=assistant, token=backend.clients.add(name, rights))
    return show_once(visit, secret)


@routes.get("/connect/ready")
async def paste(visit: PageRequest) -> web.Response:
    secret: Secret | None = visit.take("secret")
    if secret is None:
        raise PageError("shown_once", status=410)
    addresses = await known_addresses(visit)
    return await asyncio.to_thread(
        visit.page,
        "connect_paste",
        secret=secret,
        addresses=addresses,
        address_for=partial(best_address, addresses),
        ending=f"/private_{secret.token}/mcp" if secret.token else "/mcp",
        assistants=ASSISTANTS.values(),
        minutes=CODE_LIFE_S // 60,
        since=int(visit.services.vault.clock().timestamp()),
    )


@routes.get("/connect/progress/{client}")
def progress(visit: PageRequest) -> web.Response:
    backend, name, since = visit.services, text_of(visit.value("client")), visit.number("since")
    client = backend.clients.roster().named(name)
    return visit.page(
        "connect_progress",
        name=name,
        has_called=(backend.clients.seen.when(client.id if client else name) or 0) >= since,
        requests=backend.approvals.pending(),
        refusals=[refusal for refusal in backend.rejected_requests.latest() if refusal.time >= since][:3],
    )


@routes.post("/connect/oauth")
async def switch_on_oauth(visit: PageRequest) -> web.Response:
    assistant, folder = _assistant(visit), visit.path("folder")
    if visit.services.addon is None:
        raise PageError("no_page", status=404)
    await visit.services.addon.switch_on("oauth")
    return visit.go_to(f"/connect/restarting/{assistant.key}?folder={id_of(folder)}")


@routes.get("/connect/restarting/{assistant}")
def restarting(visit: PageRequest) -> web.Response:
    way_on = f"/connect/new/{_assistant(visit).key}?folder={id_of(visit.path('folder'))}"
    return visit.page("restarting", section="connect", probe="/connect/oauth", way_on=way_on)


@routes.get("/connect/oauth")
def has_oauth(visit: PageRequest) -> web.Response:
    """Succeeds once the restarted add-on answers."""
    return web.Response(status=204 if visit.services.settings.oauth else 503)


def show_once(visit: PageRequest, secret: Secret) -> web.Response:
    visit.leave("secret", secret)
    return visit.go_to("/connect/ready")


def rights_form(visit: PageRequest, rights: Rights) -> dict[str, object]:
    """What rights.html needs."""
    folders = folder_choices(visit.services.vault, rights.folder)
    return {"rights": rights, "folders": folders, "profiles": PROFILES}


def rights_in(visit: PageRequest) -> Rights:
    vault = visit.services.vault
    folder = vault.stat(visit.path("folder"))
    if not folder.is_folder:
        raise NotAFolderError(vault.display_path(folder.path))
    return Rights(
        folder=folder.path, read_only=visit.value("access") != "write", profile=visit.value("profile")
    )


async def known_addresses(visit: PageRequest) -> list[Address]:
    """The configured ones, and the MCP port under the name by which the owner's browser came here."""
    backend = visit.services
    port: int | None = backend.mcp_port
    host = URL(f"//{visit.http.host}").host or "localhost"
    if backend.addon:
        host = host if is_at_home(host) else "homeassistant.local"
        with suppress(EverkeepError):
            port = await backend.addon.published_port()
    direct = port and str(URL.build(scheme="http", host=host, port=port))
    bases = (backend.public_urls.public_url, *await asyncio.to_thread(backend.public_urls.relayed), direct)
    return [Address(base) for base in dict.fromkeys(bases) if base]


def _assistant(visit: PageRequest) -> Assistant:
    if (assistant := ASSISTANTS.get(visit.value("assistant"))) is None:
        raise PageError("no_page", status=404)
    return assistant
