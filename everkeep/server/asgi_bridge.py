"""An ASGI adapter, which runs the SDK's handlers for an aiohttp request. Replies are never streamed."""

import asyncio
from collections.abc import Mapping

from aiohttp import web
from multidict import CIMultiDict
from starlette.types import ASGIApp, Message


async def call(
    app: ASGIApp,
    request: web.Request,
    body: bytes,
    *,
    headers: Mapping[bytes, bytes] | None = None,
    state: Mapping[str, object] | None = None,
) -> web.Response:
    """`headers` replace the request's own. Handlers find `state` in their scope."""
    replaced = {b"content-length": str(len(body)).encode(), **(headers or {})}
    kept = [(key, value) for name, value in request.raw_headers if (key := name.lower()) not in replaced]
    scope = {
        "type": "http",
        "http_version": "1.1",
        "method": request.method,
        "scheme": request.scheme,
        "path": request.path,
        "query_string": request.rel_url.raw_query_string.encode(errors="replace"),
        "headers": [*kept, *replaced.items()],
        "state": state or {},
    }
    incoming: list[Message] = [{"type": "http.request", "body": body}]
    sent: list[Message] = []
    finished = asyncio.Event()

    async def receive() -> Message:
        if incoming:
            return incoming.pop()
        await finished.wait()  # An earlier disconnect would cancel the handler.
        return {"type": "http.disconnect"}

    async def send(message: Message) -> None:
        sent.append(message)
        if message["type"] == "http.response.body" and not message.get("more_body"):
            finished.set()

    await app(scope, receive, send)
    start, *parts = sent
    return web.Response(
        status=start["status"],
        headers=CIMultiDict((k.decode(), v.decode("latin-1")) for k, v in start.get("headers", ())),
        body=b"".join(part.get("body", b"") for part in parts),
    )
