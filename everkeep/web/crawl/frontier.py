"""The crawl frontier: breadth first, each page once, and only within one part of the site."""

import re
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from yarl import URL

from everkeep.net.client import MAX_REDIRECTS, RedirectLoopError
from everkeep.net.url_rules import WebError, parse_url
from everkeep.web.file_names import page_key

_MAX_KNOWN = 20_000
_NO_PAGE = re.compile(
    r"\.(png|jpe?g|gif|svg|webp|avif|ico|css|json|xml|rss|atom|txt|csv|zip|t?gz|bz2|xz|zst|7z|whl|deb|rpm|exe"
    r"|msi|dmg|iso|mp[34]|webm|ogg|woff2?|ttf|epub|docx?|xlsx?|pptx?)$",
    re.IGNORECASE,
)
# Sphinx's index of words has dozens of pages, each of which would match almost any search.
_WORD_INDEX = re.compile(r"/genindex(-[^/]+)?(\.html|/)$")


class CrawlItem(NamedTuple):
    url: URL
    depth: int
    redirects: tuple[URL, ...] = ()
    """The addresses that redirected here."""


class Frontier:
    def __init__(self, start: URL, max_depth: int) -> None:
        self.waiting = deque([CrawlItem(start, 0)])
        self.folder = "/"
        """The part of the site that is crawled. The first page settles it, and the site too."""
        self.outside: set[str] = set()
        """The pages of the site that were linked, but lie outside that folder."""
        self._site: str | None = None
        self._max_depth = max_depth
        self._known = {page_key(start)}

    def redirect(self, item: CrawlItem, target: URL) -> None:
        if target in (redirects := (*item.redirects, item.url)) or len(redirects) > MAX_REDIRECTS:
            raise RedirectLoopError(target)
        is_respelled = page_key(target) == page_key(item.url)
        if self._site is None or is_respelled or self._admit(target):
            self._known.add(page_key(target))
            self.waiting.appendleft(CrawlItem(target, item.depth, redirects))

    def extend(self, item: CrawlItem, links: Iterable[str]) -> None:
        if self._site and item.depth >= self._max_depth:
            return
        urls = []
        for link in links:
            with suppress(WebError):
                urls.append(parse_url(link))
        urls = [url for url in urls if not (_NO_PAGE.search(url.path) or _WORD_INDEX.search(url.path))]
        if self._site is None:
            self._set_scope(item.url, urls)
        self.waiting.extend(CrawlItem(url, item.depth + 1) for url in urls if self._admit(url))

    def _set_scope(self, start: URL, links: list[URL]) -> None:
        """The start page's folder, or the nearest one above in which it links to another page."""
        self._site = start.host_port_subcomponent
        on_site = (url for url in links if url.host_port_subcomponent == self._site)
        paths = [url.raw_path for url in on_site if page_key(url) != page_key(start)]
        # /docs may be the front page of /docs/.
        self.folder = start.raw_path.removesuffix("/") + "/"
        while self.folder != "/" and not any(path.startswith(self.folder) for path in paths):
            self.folder = self.folder[: self.folder.rindex("/", 0, -1) + 1]

    def _admit(self, url: URL) -> bool:
        key = page_key(url)
        if url.host_port_subcomponent != self._site or key in self._known or len(self._known) >= _MAX_KNOWN:
            return False
        self._known.add(key)
        if not f"{url.raw_path}/".startswith(self.folder):
            self.outside.add(key)
        return key not in self.outside
