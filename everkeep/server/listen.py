"""Binding an aiohttp app to a port, with a graceful shutdown."""

import errno
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.server.access_log import REQUEST_LOGGER, RequestLog, is_our_fault

_GRACE_S = 8


@asynccontextmanager
async def listening(
    app: web.Application,
    host: str,
    port: int,
    *,
    setting: str,
    log_requests: bool = False,
    or_any: bool = False,
) -> AsyncIterator[int]:
    """Gives the port, which with `or_any` is a free one if `port` is taken.

    On leaving, requests under way get a few seconds to be answered.
    """
    logging.getLogger("aiohttp.server").addFilter(is_our_fault)
    log = REQUEST_LOGGER if log_requests else None
    runner = web.AppRunner(app, shutdown_timeout=_GRACE_S, access_log=log, access_log_class=RequestLog)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as err:
            if not (or_any and err.errno == errno.EADDRINUSE):
                raise _listen_error(host, port, setting, err) from err
            await web.TCPSite(runner, host, 0).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


def _listen_error(host: str, port: int, setting: str, cause: OSError) -> EverkeepError:
    # A failed lookup has a negative number. The text of any other error repeats the address.
    number = cause.errno or 0
    reason = os.strerror(number) if number > 0 else str(cause.strerror or cause)
    if number == errno.EADDRINUSE:
        return EverkeepError("server.port_in_use", host=host, port=port, reason=reason, setting=setting)
    if number == errno.EACCES:
        return EverkeepError("server.port_privileged", host=host, port=port, reason=reason, setting=setting)
    return EverkeepError("server.cannot_listen", host=host, port=port, reason=reason)
