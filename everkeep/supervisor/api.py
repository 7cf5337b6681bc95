"""A client for the Supervisor's API: the few routes that an add-on without any role may call."""

from collections.abc import Mapping
from typing import Any

import aiohttp

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message

_TIMEOUT = aiohttp.ClientTimeout(total=60)


class SupervisorError(EverkeepError):
    def __init__(self, reason: str | Message) -> None:
        super().__init__("supervisor.failed", reason=reason)


class Supervisor:
    def __init__(self, environment: Mapping[str, str]) -> None:
        self._url = environment.get("SUPERVISOR_API", "http://supervisor")
        self._headers = {"Authorization": f"Bearer {environment['SUPERVISOR_TOKEN']}"}

    async def info(self) -> dict[str, Any]:
        """About this add-on: `hostname`, `options`, `network` and more."""
        return await self._request("GET", "/addons/self/info")

    async def configure(self, **switches: object) -> None:
        """Given `options` replace all of them, and hold from the next start."""
        await self._request("POST", "/addons/self/options", switches)

    async def restart(self) -> None:
        await self._request("POST", "/addons/self/restart")

    async def announce(self, service: str, config: Mapping[str, str]) -> str:
        """Offer `config` to the integration named `service`. A repeat updates it, under the same id."""
        return str(
            (await self._request("POST", "/discovery", {"service": service, "config": config}))["uuid"]
        )

    async def withdraw(self, announcement: str) -> None:
        """Home Assistant then removes what it set up from the announcement."""
        await self._request("DELETE", f"/discovery/{announcement}")

    async def _request(self, method: str, path: str, body: object = None) -> dict[str, Any]:
        try:
            async with aiohttp.request(
                method, self._url + path, json=body, headers=self._headers, timeout=_TIMEOUT
            ) as response:
                if method == "DELETE" and response.status == 404:
                    return {}
                answer = await response.json() if response.content_type == "application/json" else {}
        except (aiohttp.ClientError, TimeoutError) as err:
            raise SupervisorError(str(err) or Message("supervisor.timeout")) from err
        if answer.get("result") != "ok":
            raise SupervisorError(str(answer.get("message") or response.reason))
        return dict(answer["data"])
