"""`everkeep serve`: the clients' port and the owner's."""

import asyncio
import os
from contextlib import AsyncExitStack

from aiohttp import web

from everkeep.access.grants import Grants
from everkeep.access.token import MainToken
from everkeep.cli.greeting import greet
from everkeep.cli.serving import in_service
from everkeep.cli.wiring import Services
from everkeep.server import footprint, jobs
from everkeep.server.api import Api
from everkeep.server.app import create_app
from everkeep.server.gate import Gate
from everkeep.server.listening import listening
from everkeep.server.logs import start_logging
from everkeep.server.relay import add_relay_route
from everkeep.settings import Settings
from everkeep.supervisor.addon import Addon
from everkeep.supervisor.api import Supervisor
from everkeep.supervisor.options import is_addon
from everkeep.ui import app as ui
from everkeep.ui.backend import Backend
from everkeep.ui.logins import Logins


def run_http(settings: Settings, token: MainToken) -> None:
    footprint.keep_small()
    start_logging()
    token.current()
    with Services(settings) as services:
        asyncio.run(_serve(services, token))


async def _serve(services: Services, token: MainToken) -> None:
    settings, stop = services.settings, asyncio.Event()
    jobs.on_stop_signal(stop.set)
    addon = Addon(settings, services.clients, Supervisor(os.environ)) if is_addon(os.environ) else None
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(in_service(services))
        app = _client_app(services, token)
        port = await stack.enter_async_context(
            listening(app, settings.host, settings.port, setting="--port", log_requests=settings.log_requests)
        )
        ui_port = None
        if settings.ui_port is not None:
            pages = _owner_app(services, token, addon, port)
            is_free_to_move = "ui_port" not in settings.sources and not settings.ingress_peer
            ui_port = await stack.enter_async_context(
                listening(pages, settings.host, settings.ui_port, setting="--ui-port", or_any=is_free_to_move)
            )
            Logins(services.vault.state).note_port(ui_port)
        await stack.enter_async_context(jobs.running([addon.run] if addon else []))
        footprint.settle()
        greet(settings, token, port, ui_port)
        await stop.wait()


def _client_app(services: Services, token: MainToken) -> web.Application:
    settings = services.settings
    gate = Gate(settings, token, services.clients, services.addresses, services.refusals)
    app, doors = create_app(settings, services.toolbox, gate)
    Api(services.toolbox, services.vault, services.history).add_to(app, doors)
    if is_addon(os.environ):
        add_relay_route(app, gate, services.addresses)
    if settings.oauth:
        from everkeep.server.oauth import add_oauth_routes

        add_oauth_routes(app, gate, services.approvals, Grants(services.clients))
    return app


def _owner_app(services: Services, token: MainToken, addon: Addon | None, mcp_port: int) -> web.Application:
    backend = Backend(
        settings=services.settings,
        vault=services.vault,
        extractor=services.extractor,
        index=services.index,
        history=services.history,
        feeds=services.feeds,
        webhooks=services.webhooks,
        clients=services.clients,
        addresses=services.addresses,
        approvals=services.approvals,
        refusals=services.refusals,
        audit=services.audit,
        token=token,
        addon=addon,
        mcp_port=mcp_port,
    )
    return ui.create_app(backend)
