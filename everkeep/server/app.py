"""The aiohttp app on the MCP port."""

import re
from collections.abc import AsyncIterator

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from everkeep.messages.message import Message
from everkeep.server import asgi_bridge
from everkeep.server.auth import AuthenticatedRoutes, Authenticator
from everkeep.server.mcp import create_server
from everkeep.server.origins import Origins
from everkeep.server.wrong_addresses import mistake_in
from everkeep.settings import MB, Settings
from everkeep.tools.toolbox import Toolbox
from everkeep.vault.actors import Actor

_REPLY_TYPE = re.compile(r"\s*(\*/\*|application/(\*|json)|text/(\*|event-stream))\s*(;|$)", re.IGNORECASE)
_REFUSED = re.compile(r";\s*q=0(\.0*)?\s*$", re.IGNORECASE)
# The SDK insists on both types, and clients that name only one still read JSON.
_ACCEPT_BOTH = {b"accept": b"application/json, text/event-stream"}


def create_app(
    settings: Settings, toolbox: Toolbox, auth: Authenticator
) -> tuple[web.Application, AuthenticatedRoutes]:
    """The app with /mcp and /health, and the means to add further routes that need a token."""
    origins = Origins(settings)
    max_bytes = 2 * settings.max_text_bytes + MB
    manager = StreamableHTTPSessionManager(
        create_server(toolbox), stateless=True, json_response=True, max_request_body_size=max_bytes
    )

    @web.middleware
    async def check_request(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not origins.allows_host(request.headers.get(hdrs.HOST, "")):
            auth.record_rejection(request, Message("server.wrong_host"))
            raise web.HTTPForbidden(text=str(Message("server.host_forbidden")))
        if isinstance(request.match_info.http_exception, web.HTTPNotFound):
            if mistake := mistake_in(request):
                auth.record_rejection(request, mistake)
            raise web.HTTPNotFound(text="")
        try:
            return await handler(request)
        except (web.RequestPayloadError, ConnectionResetError) as err:
            raise web.HTTPBadRequest(text=str(Message("server.bad_body"))) from err

    async def mcp(request: web.Request, actor: Actor) -> web.Response:
        if not _accepts_a_reply(request.headers.get(hdrs.ACCEPT) or "*/*"):
            auth.record_rejection(request, Message("server.wrong_accept", name=actor.name))
            raise web.HTTPNotAcceptable(text=str(Message("server.not_acceptable")))
        body = await request.read()
        return await asgi_bridge.call(
            manager.handle_request, request, body, headers=_ACCEPT_BOTH, state={"actor": actor}
        )

    async def running(_: web.Application) -> AsyncIterator[None]:
        async with manager.run():
            yield

    app = web.Application(client_max_size=max_bytes, middlewares=[check_request])
    app.cleanup_ctx.append(running)
    app.router.add_get("/health", _health)
    routes = AuthenticatedRoutes(app, auth, origins)
    routes.add("POST", "/mcp", mcp)
    return app, routes


async def _health(_: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


def _accepts_a_reply(accept: str) -> bool:
    return any(_REPLY_TYPE.match(kind) and not _REFUSED.search(kind) for kind in accept.split(","))
