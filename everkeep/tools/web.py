"""save_url: saving a web page, or crawling a site."""

from collections.abc import Iterator
from datetime import datetime

from voluptuous import Optional, Required

from everkeep.net.url_rules import WebError, parse_url
from everkeep.text.markdown.metadata import split_tags
from everkeep.tools.arguments import FLAG, REV, TEXT, integer, list_of
from everkeep.tools.definition import Answer, Effect, tool
from everkeep.tools.output.write_result import WriteResult
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.web.crawl.crawler import MAX_DEPTH, MAX_PAGES, Crawl
from everkeep.web.save_page import SaveStatus
from everkeep.web.service import SaveRequest, WebService


@tool(
    "Save from the web",
    "Save a web page as Markdown, or a PDF, to path (a folder or file; default web/SITE). With "
    "max_depth, crawl the site below url in the background; call again for progress. Skips what is saved "
    "unless overwrite. Never put private text in a URL.",
    {
        Required("url"): TEXT,
        "path": TEXT,
        "tags": list_of(TEXT, maximum=50),
        Optional("max_depth", default=0): integer(0, MAX_DEPTH),
        Optional("max_pages", default=100): integer(1, MAX_PAGES),
        "overwrite": FLAG,
        "rev": REV,
    },
    effect=Effect.CHANGES,
    idempotent=True,
    open_world=True,
)
def save_url(
    vault: Vault,
    service: WebService,
    *,
    url: str,
    max_depth: int,
    max_pages: int,
    path: str = "",
    tags: list[str] | None = None,
    overwrite: bool = False,
    rev: str | None = None,
) -> WriteResult | Answer:
    request = SaveRequest(
        url=parse_url(url),
        path=vault.parse(path) if path else None,
        tags=[tag.lstrip("#") for tag in split_tags(tags or ())],
        overwrite=overwrite,
        rev=rev,
        max_depth=max_depth,
        max_pages=max_pages,
    )
    if crawl := service.crawl(vault, request):
        return Answer([crawl_report(vault, crawl)], in_progress=crawl.ended is None)
    fetched, saved, change = service.save_page(vault, request)
    file = vault.display_path(saved.path)
    if saved.status is not SaveStatus.KEPT:
        source = f"{fetched.title} · {fetched.url}"
        return WriteResult(f"{saved.status.capitalize()} {file}", saved.rev, detail=[source], change=change)
    advice = "It is up to date." if overwrite or not fetched.page else "Pass overwrite to replace it."
    return WriteResult(f"Already saved as {file}", saved.rev, detail=[advice])


def crawl_report(vault: Vault, crawl: Crawl) -> str:
    """Raises WebError for a crawl that stopped before it came to any page."""
    if crawl.stopped_by and not crawl.counts:
        raise WebError("tools.crawl_saved_nothing", url=str(crawl.url), reason=crawl.stopped_by)
    return "\n".join(_report_lines(vault, crawl))


def _report_lines(vault: Vault, crawl: Crawl) -> Iterator[str]:
    ending = "stopped early" if crawl.stopped_by else "finished"
    state = "is running" if crawl.ended is None else ending
    when = f" at {datetime.fromtimestamp(crawl.ended).astimezone():%Y-%m-%d %H:%M}" if crawl.ended else ""
    yield f"The crawl of {crawl.url} {state}{when} · {vault.display_path(VaultPath.of(crawl.folder))}"
    counts = ", ".join(f"{n} {what}" for what, n in ({SaveStatus.SAVED.value: 0} | crawl.counts).items())
    changes = f"change {', '.join(map(str, crawl.changes))}" if crawl.changes else "nothing changed"
    yield f"Pages: {counts} · {changes}"
    yield from (f"⚠ {problem}" for problem in filter(None, (crawl.stopped_by, *crawl.problems)))
    if crawl.ended is None:
        yield f"{crawl.waiting} more found so far. Call save_url again with this url for its progress."
        return
    if crawl.waiting and not crawl.stopped_by:
        yield f"⚠ It ended at max_pages ({crawl.max_pages}), with {crawl.waiting} more pages found."
    if crawl.outside:
        yield f"{crawl.outside} linked pages of the site lie outside {crawl.part} and were left out."
