"""Routes that need a token: each exists with a Bearer header, and under the secret path."""

from collections.abc import Awaitable, Callable

from aiohttp import hdrs, web

from everkeep.server.gate import Gate
from everkeep.server.origins import Origins
from everkeep.server.request_log import ACTOR
from everkeep.vault.actors import Actor

Admitted = Callable[[web.Request, Actor], Awaitable[web.StreamResponse]]


class Doors:
    def __init__(self, app: web.Application, gate: Gate, origins: Origins) -> None:
        self._router = app.router
        self._gate = gate
        self._origins = origins

    def add(self, method: str, path: str, handler: Admitted) -> None:
        """The token is checked first, so that a stranger learns nothing and sends no body to be read."""

        async def handle(request: web.Request) -> web.StreamResponse:
            if not self._origins.allows_origin(request.headers.get(hdrs.ORIGIN)):
                self._gate.note(request, "A request came from a web page that is not in allowed_hosts.")
                raise web.HTTPForbidden(text="This Origin is not allowed. Add its name to allowed_hosts.")
            request[ACTOR] = actor = self._gate.admit(request, request.match_info.get("token"))
            if request.method != method:
                raise web.HTTPMethodNotAllowed(request.method, [method])
            try:
                if (request.content_length or 0) > request.client_max_size:
                    raise web.HTTPRequestEntityTooLarge(request.client_max_size, request.content_length or 0)
                return await handler(request, actor)
            except web.HTTPRequestEntityTooLarge:
                self._gate.note(request, f'"{actor.name}" sent more than max_text_bytes allows.')
                raise

        self._router.add_route("*", path, handle)
        self._router.add_route("*", "/private_{token}" + path, handle)
