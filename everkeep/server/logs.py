"""The log. It goes to stderr, and no token reaches it."""

import logging
import re

from aiohttp import hdrs, web
from aiohttp.abc import AbstractAccessLogger
from aiohttp.http import HttpProcessingError

from everkeep.vault.actors import Actor

REQUEST_LOGGER = logging.getLogger(__name__)
ACTOR = web.RequestKey("actor", Actor)
"""Who a request turned out to come from."""

# Whatever has the shape of a token goes too: a mistyped address is still nearly the secret.
_SECRET = re.compile(r"(private_|Bearer )[^/\s]+|[A-Za-z0-9._~%-]{32,}", re.IGNORECASE)


class _Masking(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        return _SECRET.sub(r"\1***", line) if record.name.startswith(("aiohttp", "mcp", __name__)) else line


def _is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for each malformed request, so any stranger could fill the log."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Masking("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("everkeep").setLevel(logging.INFO)
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)


class RequestLog(AbstractAccessLogger):
    """One line a request. The query is left out, since OAuth carries codes there."""

    def log(self, request: web.BaseRequest, response: web.StreamResponse, time: float) -> None:
        actor = request.get(ACTOR)
        self.logger.info(
            "%s %s %d %.0f ms from %s as %s %r",
            request.method,
            request.rel_url.raw_path[:300],
            response.status,
            time * 1000,
            request.remote,
            actor.name if actor else "-",
            request.headers.get(hdrs.USER_AGENT, "")[:100],
        )
