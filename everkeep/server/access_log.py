"""The HTTP access log."""

import logging

from aiohttp import hdrs, web
from aiohttp.abc import AbstractAccessLogger
from aiohttp.http import HttpProcessingError

from everkeep.vault.actors import Actor

REQUEST_LOGGER = logging.getLogger(__name__)
ACTOR = web.RequestKey("actor", Actor)
"""Who a request turned out to come from."""


def is_our_fault(record: logging.LogRecord) -> bool:
    """aiohttp logs a traceback for each malformed request, so any stranger could fill the log."""
    error = record.exc_info and record.exc_info[1]
    return not isinstance(error, HttpProcessingError | web.RequestPayloadError)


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
