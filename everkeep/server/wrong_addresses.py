"""What is wrong with a request for which there is no route, in words for the owner."""

from aiohttp import hdrs, web

from everkeep.messages.message import Message

_OAUTH_PATHS = ("/authorize", "/register", "/token")


def mistake_in(request: web.Request) -> Message | None:
    """None unless it could be a client with a mistyped address. The path may hold a token: never quote it."""
    path = request.path.lower()
    if "/.well-known/" in path:  # Clients look there unasked.
        return None
    if path in _OAUTH_PATHS:
        return Message("server.sign_in_off")
    if path.rstrip("/. ").endswith("/sse"):
        return Message("server.address_sse")
    if request.path.endswith("/mcp"):
        return Message("server.address_start")
    if "/mcp" in path and not path.endswith("/mcp"):
        return Message("server.address_tail")
    if "private_" in path or _is_from_a_program(request):
        return Message("server.address_end")
    return None


def _is_from_a_program(request: web.Request) -> bool:
    return (
        request.method == hdrs.METH_POST
        or hdrs.AUTHORIZATION in request.headers
        or "text/event-stream" in request.headers.get(hdrs.ACCEPT, "")
    )
