"""Listening on a port, until it is time to stop."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.server.logs import REQUEST_LOGGER, RequestLog

_GRACE_S = 8


class ListenError(EverkeepError):
    def __init__(self, host: str, port: int, setting: str, cause: OSError) -> None:
        super().__init__(
            f"Everkeep cannot listen on {host} port {port}: {cause.strerror}. Stop the program that uses "
            f"it, or choose another with {setting}."
        )


@asynccontextmanager
async def listening(
    app: web.Application, host: str, port: int, *, setting: str, log_requests: bool = False
) -> AsyncIterator[int]:
    """Gives the port. On leaving, requests under way get a few seconds to be answered."""
    log = REQUEST_LOGGER if log_requests else None
    runner = web.AppRunner(app, shutdown_timeout=_GRACE_S, access_log=log, access_log_class=RequestLog)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as err:
            raise ListenError(host, port, setting, err) from err
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
