"""The add-on's set-up through the Supervisor: its options, restarts, and discovery by integrations."""

import asyncio
import logging
from pathlib import Path
from typing import Literal

from everkeep.access.clients import Clients
from everkeep.access.rights import ASSIST, INTEGRATION, Rights
from everkeep.errors import EverkeepError
from everkeep.settings import Settings
from everkeep.state.json_file import JsonFile
from everkeep.supervisor.api import Supervisor

_LOGGER = logging.getLogger(__name__)
_MAX_PAUSE_S = 300
# A voice assistant's model reads every tool's description with each sentence, so it gets the short list.
_FIRST_ASSIST_RIGHTS = Rights(read_only=True, profile="memory", mask_secrets=True)


class Addon:
    def __init__(self, settings: Settings, clients: Clients, supervisor: Supervisor) -> None:
        self._settings = settings
        self._clients = clients
        self._supervisor = supervisor
        self._state = JsonFile(settings.state_dir / "addon.json", fallback={})
        self._restart_wanted = asyncio.Event()

    async def run(self) -> None:
        """The background job. The server does not wait for it, and works without a Supervisor's answer."""
        await self._set_up()
        while await self._restart_wanted.wait():
            self._restart_wanted.clear()
            # The page that asked for the restart is still on its way to the browser.
            await asyncio.sleep(1)
            try:
                await self._supervisor.restart()
            except EverkeepError as err:
                _LOGGER.warning("%s", err)

    async def switch_on(self, option: Literal["oauth", "assist"]) -> None:
        """Save the option, and restart a moment later so that it holds."""
        await self._set_option(option, True)

    async def adopt(self, old: Path) -> None:
        """Restart, and take over the history and the clients that the vault had at its old path."""
        await self._set_option("moved_from", str(old))

    async def published_port(self) -> int | None:
        """The MCP port as the home network sees it, which the owner can change or close."""
        port: int | None = (await self._supervisor.info())["network"].get(f"{self._settings.port}/tcp")
        return port

    async def announce(self) -> None:
        """Hand Home Assistant new tokens for its two clients. Everkeep keeps only their digests."""
        url = f"http://{(await self._supervisor.info())['hostname']}:{self._settings.port}"
        token = await asyncio.to_thread(self._clients.provide, INTEGRATION, Rights())
        # With its client revoked the integration still relays, which needs no token.
        await self._supervisor.announce("everkeep", {"url": url, "token": token} if token else {"url": url})
        await self._announce_to_assist(f"{url}/mcp")

    async def _set_option(self, name: str, value: object) -> None:
        options = (await self._supervisor.info())["options"]
        await self._supervisor.configure(options={**options, name: value})
        self._restart_wanted.set()

    async def _set_up(self) -> None:
        pause = 1
        while True:
            try:
                await self._enable_panel_and_watchdog()
                await self.announce()
            except EverkeepError as err:
                _LOGGER.warning("%s Everkeep tries again in %d s.", err, pause)
                await asyncio.sleep(pause)
                pause = min(2 * pause, _MAX_PAUSE_S)
            else:
                return

    async def _enable_panel_and_watchdog(self) -> None:
        """Both are off after an install. From then on they are the owner's to change."""
        if not self._state.read().get("has_started"):
            await self._supervisor.configure(ingress_panel=True, watchdog=True)
            await asyncio.to_thread(self._remember, has_started=True)

    async def _announce_to_assist(self, url: str) -> None:
        token = announcement = None
        if self._settings.assist:
            token = await asyncio.to_thread(self._clients.provide, ASSIST, _FIRST_ASSIST_RIGHTS)
        else:
            await asyncio.to_thread(self._clients.withdraw, ASSIST)
        if token:
            announcement = await self._supervisor.announce("mcp", {"url": url, "token": token})
        elif earlier := self._state.read().get("assist_announcement"):
            await self._supervisor.withdraw(earlier)
        await asyncio.to_thread(self._remember, assist_announcement=announcement)

    def _remember(self, **facts: object) -> None:
        with self._state.editing() as state:
            state.update(facts)
