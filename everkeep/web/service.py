"""Saving from the web for a client: one page now, or a site in the background."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from yarl import URL

from everkeep.access.clients import Clients
from everkeep.net.client import MAX_REDIRECTS, Fetcher, RedirectLoopError
from everkeep.net.url_rules import WebError, check_url
from everkeep.settings import Settings
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.web.converter import Converter
from everkeep.web.crawl.crawler import Crawl
from everkeep.web.crawl.jobs import Crawls
from everkeep.web.file_names import file_name, mirrored, page_key, short_hash, site_name
from everkeep.web.save_page import ACCEPT, FetchedPage, SavedFile, clip, file_clipping, open_folder

DEFAULT_FOLDER = "web"
_TIMEOUT_S = 3
_PAGE_TIMEOUT_S = 45


@dataclass(frozen=True, kw_only=True, slots=True)
class SaveRequest:
    url: URL
    path: VaultPath | None = None
    """A folder, or for one page a file that ends in .md or .pdf."""
    tags: Sequence[str] = ()
    overwrite: bool = False
    rev: str | None = None
    max_depth: int = 0
    max_pages: int = 100

    @property
    def file(self) -> VaultPath | None:
        return self.path if self.path and self.path.suffix.lower() in (".md", ".pdf") else None


class WebService:
    """Each method takes the caller's own view of the vault."""

    def __init__(self, vault: Vault, settings: Settings, clients: Clients) -> None:
        self._private_hosts = settings.web_private_hosts
        self._converter = Converter()
        self.crawls = Crawls(vault, settings, clients, self._converter)

    def save_page(self, vault: Vault, order: SaveRequest) -> tuple[FetchedPage, SavedFile, int | None]:
        """Also gives the change's number, if there was one."""
        folder = self._folder(vault, order)
        clipping = asyncio.run(self._clip(order.url))
        if order.file and order.file.suffix.lower() != clipping.suffix:
            if clipping.page:
                raise WebError("web.page_needs_md", url=str(clipping.url))
            raise WebError("web.pdf_needs_pdf", url=str(clipping.url))
        if order.path:
            wish = order.file or clipping.place_in(folder, [file_name(clipping.title)])
        else:
            wish = clipping.place_in(folder.parent, [site_name(clipping.url), *mirrored(clipping.url)])
        with vault.writing("save_url") as plan:
            filed = file_clipping(
                plan,
                clipping,
                wish,
                tags=order.tags,
                overwrite=order.overwrite,
                rev=order.rev,
                is_exact=bool(order.file),
            )
        return clipping, filed, plan.change

    def crawl(self, vault: Vault, order: SaveRequest) -> Crawl | None:
        """Start a crawl, or tell how the caller's crawl of that address stands. None for a single page."""
        actor = vault.actor
        name = short_hash(f"{actor.name}\n{actor.folder}\n{page_key(order.url)}", 16)
        known = self.crawls.unreported(name)
        if not order.max_depth:
            is_a_look = known and (order.path is None or str(order.path) == known.folder)
            return self.crawls.progress(name, _TIMEOUT_S) if is_a_look else None
        if order.file:
            raise WebError("web.crawl_needs_folder")
        crawl = Crawl(
            name=name,
            url=str(order.url),
            client=actor.name,
            client_id=None,
            client_folder=str(actor.folder),
            folder=str(self._folder(vault, order)),
            is_whole_path=order.path is None,
            tags=list(order.tags),
            max_depth=order.max_depth,
            max_pages=order.max_pages,
            overwrite=order.overwrite,
        )
        if known is None or _terms(known) != _terms(crawl):
            if known and known.ended is None:
                raise WebError("web.crawl_differs")
            self.crawls.start(crawl)
        return self.crawls.progress(name, _TIMEOUT_S)

    def close(self) -> None:
        """A process that does not serve waits here for its crawls, since no other may come to finish them."""
        self.crawls.wait()
        self._converter.close()

    def _folder(self, vault: Vault, order: SaveRequest) -> VaultPath:
        """Refuse before anything leaves the house, if nothing could be saved."""
        check_url(order.url, self._private_hosts)
        default = vault.actor.folder / DEFAULT_FOLDER / site_name(order.url)
        return open_folder(vault, order.file.parent if order.file else order.path or default)

    async def _clip(self, url: URL) -> FetchedPage:
        try:
            async with asyncio.timeout(_PAGE_TIMEOUT_S), Fetcher(self._private_hosts) as web:
                for _ in range(MAX_REDIRECTS):
                    clipping = await clip(web, self._converter, await web.get(url, ACCEPT))
                    if clipping.forwards_to is None:
                        return clipping
                    url = web.step(clipping.url, clipping.forwards_to)
        except TimeoutError as err:
            raise WebError("web.timeout", url=str(url), seconds=_PAGE_TIMEOUT_S) from err
        raise RedirectLoopError(url)


def _terms(crawl: Crawl) -> tuple[object, ...]:
    return crawl.folder, crawl.tags, crawl.max_depth, crawl.max_pages, crawl.overwrite
