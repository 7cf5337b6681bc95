"""Listening on a port, until it is time to stop."""

import errno
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.server.access_log import REQUEST_LOGGER, RequestLog, is_our_fault

_GRACE_S = 8


class ListenError(EverkeepError):
    def __init__(self, host: str, port: int, setting: str, cause: OSError) -> None:
        # A failed lookup has a negative number. The text of any other error repeats the address.
        reason = os.strerror(cause.errno) if cause.errno and cause.errno > 0 else cause.strerror or cause
        advice = {
            errno.EADDRINUSE: f"Stop the program that uses it, or choose another with {setting}",
            errno.EACCES: f"Choose a port above 1023 with {setting}",
        }.get(cause.errno or 0, "Give --host an address of this machine, or 0.0.0.0 for all")
        super().__init__(f"Everkeep cannot listen on {host} port {port}: {reason}. {advice}.")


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
                raise ListenError(host, port, setting, err) from err
            await web.TCPSite(runner, host, 0).start()
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
