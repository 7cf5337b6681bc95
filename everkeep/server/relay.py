"""Where the Home Assistant integration tells the add-on the public addresses of its relay."""

import asyncio

import voluptuous as vol
from aiohttp import web

from everkeep.access.addresses import RELAY_PREFIX, Addresses
from everkeep.access.rights import INTEGRATION
from everkeep.server.gate import Gate

_ADDRESS = vol.Match(rf"https?://[A-Za-z0-9._:\[\]-]{{1,260}}{RELAY_PREFIX}\Z")
SCHEMA_ANNOUNCEMENT = vol.Schema(
    {vol.Required("addresses"): vol.All([_ADDRESS], vol.Length(max=8))}, extra=vol.REMOVE_EXTRA
)


def add_relay_route(app: web.Application, gate: Gate, addresses: Addresses) -> None:
    async def announce(request: web.Request) -> web.Response:
        if gate.admit(request, None).name != INTEGRATION:
            raise web.HTTPForbidden(text="Only the Home Assistant integration may announce addresses.")
        try:
            announcement = SCHEMA_ANNOUNCEMENT(await request.json())
        except (ValueError, vol.Invalid) as err:
            raise web.HTTPBadRequest(text=f'Send {{"addresses": ["https://HOST{RELAY_PREFIX}"]}}.') from err
        await asyncio.to_thread(addresses.announce, announcement["addresses"])
        return web.Response(status=204)

    app.router.add_put("/relay", announce)
