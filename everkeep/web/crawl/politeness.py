"""Crawl politeness: obey robots.txt, send one request at a time, and back off when told to."""

import asyncio
import time
from typing import TYPE_CHECKING

from yarl import URL

from everkeep.net.client import Fetcher
from everkeep.net.response import AGENT, Response, StatusError
from everkeep.net.url_rules import WebError
from everkeep.web.save_page import ACCEPT

if TYPE_CHECKING:
    from protego import Protego

PAUSE_S = 0.1
"""From the start of one request to the start of the next."""
LONGEST_PAUSE_S = 60
_BUSY = (429, 503)
_TRIES = 3
_MAX_ROBOTS_BYTES = 500 * 1024


class CrawlRefusedError(WebError):
    """The site does not want to be crawled now."""


class PoliteFetcher:
    def __init__(self, web: Fetcher) -> None:
        self._web = web
        self._robots: dict[URL, Protego] = {}
        self._pause_s = PAUSE_S
        self._last = 0.0

    async def may_fetch(self, url: URL) -> bool:
        if (site := url.origin()) not in self._robots:
            self._robots[site] = await self._read_robots(site)
        return bool(self._robots[site].can_fetch(str(url), AGENT))

    async def get(self, url: URL) -> Response:
        """Redirects are not followed, since the rules hold for their targets too."""
        pause = self._pause_s
        for _ in range(_TRIES):
            await asyncio.sleep(self._last + pause - time.monotonic())
            self._last = time.monotonic()
            response = await self._web.get(url, ACCEPT, follow=False)
            if response.status not in _BUSY:
                return response
            self._pause_s = max(self._pause_s, min(2 * self._pause_s, 2))
            pause = max(self._pause_s, response.retry_after_s or 1)
            if pause > LONGEST_PAUSE_S:
                break
        raise CrawlRefusedError.of(StatusError(response).message)

    async def _read_robots(self, site: URL) -> "Protego":
        """As in RFC 9309: with no such file everything is allowed, and with a failing server nothing."""
        from protego import Protego

        response = await self._web.get(site / "robots.txt")
        if response.status >= 500 or response.status in _BUSY:
            raise CrawlRefusedError("web.robots_unreadable", reason=StatusError(response).message)
        robots = Protego.parse(response.body[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", errors="replace"))
        self._pause_s = max(self._pause_s, robots.crawl_delay(AGENT) or 0)
        self._last = time.monotonic()
        if self._pause_s > LONGEST_PAUSE_S:
            raise CrawlRefusedError("web.robots_delay", seconds=self._pause_s)
        return robots
