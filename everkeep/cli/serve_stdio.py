"""The stdio server, and the start-up that it shares with the HTTP server."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from everkeep.cli.services import Services
from everkeep.errors import EverkeepError
from everkeep.memory.instructions import start_vault
from everkeep.server import background_jobs, memory_tuning
from everkeep.server.logs import start_logging
from everkeep.server.mcp import create_server
from everkeep.server.stdio import StdioStreams, serve_stdio
from everkeep.settings import Settings
from everkeep.vault.actors import Actor
from everkeep.vault.purge import purge
from everkeep.vault.relocation import LEADER_LOCK

_LOGGER = logging.getLogger(__name__)
_DAY_S = 24 * 3600
_RELEASE_S = 30
_BASELINE_WAIT_S = 0.25
_FIRST_PURGE_S = 5
"""A purge goes through every folder, which would hold up the scan that the first search waits for."""


def run_stdio(settings: Settings) -> None:
    async def serve(services: Services) -> None:
        streams = StdioStreams()
        background_jobs.on_stop_signal(streams.end)
        async with background_work(services):
            server = create_server(services.toolbox, Actor("stdio", profile=settings.profile))
            memory_tuning.freeze_gc()
            await serve_stdio(server, streams)

    memory_tuning.keep_small()
    start_logging()
    with Services(settings) as services:
        asyncio.run(serve(services))


@asynccontextmanager
async def background_work(services: Services) -> AsyncIterator[None]:
    """Recovery and the background jobs of any server.

    An unavailable vault does not stop the start: its disk may come later, and the owner's page helps.
    """
    vault, history = services.vault, services.history
    start_vault(vault)
    is_new = False
    try:
        with vault.write_lock():  # Taking it recovers a change that a crash interrupted.
            is_new = not history.maintainer.has_baseline
    except EverkeepError as err:
        _LOGGER.warning("%s", err)
    services.extractor.resume()

    def release_memory() -> None:
        vault.journal.release_memory()
        memory_tuning.trim_heap()

    leader_jobs = [
        history.run,
        services.vectors.run,
        services.feeds.run,
        services.mailboxes.run,
        services.webhooks.run,
        background_jobs.every(_DAY_S, lambda: purge(vault), first_in=_FIRST_PURGE_S),
    ]
    async with background_jobs.running(
        [
            services.index.run,
            services.web.crawls.run,
            background_jobs.every(_RELEASE_S, release_memory, first_in=_RELEASE_S),
            background_jobs.leading(vault.state / LEADER_LOCK, leader_jobs),
        ]
    ):
        if is_new:  # A small vault is then protected from the first answer on.
            await asyncio.to_thread(history.maintainer.baseline_taken.wait, _BASELINE_WAIT_S)
        yield
