"""Background jobs of a serving process, and the signal that stops it."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.state.locks import BusyError, locked

_LOGGER = logging.getLogger(__name__)
_RETRY_S = 10

Job = Callable[[], Awaitable[None]]


@asynccontextmanager
async def running(jobs: Iterable[Job]) -> AsyncIterator[None]:
    """Run the jobs beside the block. One that fails is logged and started again."""
    tasks = [asyncio.create_task(_run_with_restarts(job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def leading(lock: Path, jobs: Iterable[Job]) -> Job:
    """Leader election: only one of a vault's processes runs the jobs. When it ends, another takes over."""

    async def lead() -> None:
        while True:
            with suppress(BusyError), locked(lock, timeout=0):
                async with running(jobs):
                    await asyncio.Future()
            await asyncio.sleep(_RETRY_S)

    return lead


def every(seconds: float, work: Callable[[], object], *, first_in: float) -> Job:
    """Do blocking work after a first pause, and again after each of `seconds`."""

    async def repeat() -> None:
        await asyncio.sleep(first_in)
        while True:
            try:
                await asyncio.to_thread(work)
            except EverkeepError as err:
                _LOGGER.warning("%s", err)
            await asyncio.sleep(seconds)

    return repeat


def on_stop_signal(stop: Callable[[], None]) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop)


async def _run_with_restarts(job: Job) -> None:
    pause = _RETRY_S
    while True:
        try:
            return await job()
        except EverkeepError as err:
            _LOGGER.warning("%s", err)
        except Exception:
            _LOGGER.exception("A background job failed, and starts again in %d s", pause)
        await asyncio.sleep(pause)
        pause = min(2 * pause, 600)
