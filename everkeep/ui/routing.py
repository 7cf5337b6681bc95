"""Declaring handlers. Every POST needs the form token."""

import asyncio
import hmac
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from typing import TypeVar

from aiohttp import web

from everkeep.ui.errors import PageError
from everkeep.ui.request import PageRequest

VISIT = web.RequestKey("visit", PageRequest)

_Handler = TypeVar(
    "_Handler", bound=Callable[[PageRequest], web.StreamResponse | Awaitable[web.StreamResponse]]
)


class Routes(list[web.RouteDef]):
    """A plain function runs in a thread, so that it may wait for the disk."""

    def get(self, address: str, threads: Executor | None = None) -> Callable[[_Handler], _Handler]:
        return self._route("GET", address, threads)

    def post(self, address: str) -> Callable[[_Handler], _Handler]:
        return self._route("POST", address, None)

    def _route(self, method: str, address: str, threads: Executor | None) -> Callable[[_Handler], _Handler]:
        def add(handler: _Handler) -> _Handler:
            async def handle(request: web.Request) -> web.StreamResponse:
                visit = request[VISIT]
                if method == "POST":
                    await _read_form(visit)
                is_async, loop = inspect.iscoroutinefunction(handler), asyncio.get_running_loop()
                answer = handler(visit) if is_async else await loop.run_in_executor(threads, handler, visit)
                return await answer if inspect.isawaitable(answer) else answer

            # With a head request, a page would spend what it shows only once.
            options = {"allow_head": False} if method == "GET" else {}
            self.append(web.route(method, address, handle, **options))
            return handler

        return add


async def _read_form(visit: PageRequest) -> None:
    """An upload's body is the file, so it has the token in a header. Ingress sends no usable Origin."""
    request = visit.http
    if request.content_type == "application/x-www-form-urlencoded":
        try:
            visit.form = {name: str(value) for name, value in (await request.post()).items()}
        except (ValueError, LookupError) as err:
            raise PageError("stale_form") from err
    sent = request.headers.get("X-Form-Token") or visit.form.get("form_token", "")
    if not hmac.compare_digest(sent.encode(errors="replace"), visit.form_token.encode()):
        raise PageError("stale_form", status=403)
