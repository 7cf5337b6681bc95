"""What every serving process does, and the one that speaks over stdio."""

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
_FIRST_LOOK_S = 0.25


def run_stdio(settings: Settings) -> None:
    async def serve(services: Services) -> None:
        pipes = StdioStreams()
        background_jobs.on_stop_signal(pipes.end)
        async with in_service(services):
            memory_tuning.freeze_gc()
            await serve_stdio(
                create_server(services.toolbox, Actor("stdio", profile=settings.profile)), pipes
            )

    memory_tuning.keep_small()
    start_logging()
    with Services(settings) as services:
        asyncio.run(serve(services))


@asynccontextmanager
async def in_service(services: Services) -> AsyncIterator[None]:
    """An unavailable vault does not stop the start: its disk may come later, and the owner's page helps."""
    vault, history = services.vault, services.history
    start_vault(vault)
    is_new = False
    try:
        with vault.write_lock():  # Taking it settles a change that a crash interrupted.
            is_new = not history.maintainer.has_baseline
    except EverkeepError as err:
        _LOGGER.warning("%s", err)
    services.extractor.resume()
    once_a_vault = [
        history.run,
        services.feeds.run,
        services.webhooks.run,
        background_jobs.every(_DAY_S, lambda: purge(vault)),
    ]
    async with background_jobs.running(
        [
            services.index.run,
            services.web.crawls.run,
            background_jobs.leading(vault.state / LEADER_LOCK, once_a_vault),
        ]
    ):
        if is_new:  # A small vault is then protected from the first answer on.
            await asyncio.to_thread(history.maintainer.baseline_taken.wait, _FIRST_LOOK_S)
        yield
