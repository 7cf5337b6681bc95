"""One page or PDF, from the server's answer to its file in the vault."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from yarl import URL

from everkeep.capture.addresses import WebError, parse_url
from everkeep.capture.converting import Converter
from everkeep.capture.fetching import Fetcher
from everkeep.capture.filing import free_place, marked, note_text
from everkeep.capture.naming import fingerprint, gives_instructions, mirrored, page_key
from everkeep.capture.reading.results import HTML_TYPES, TEXT_TYPES, Page
from everkeep.capture.rendering import find_chromium, render
from everkeep.capture.responses import Response
from everkeep.text.frontmatter import body_start, set_properties
from everkeep.text.notes import read_note, tag_key
from everkeep.vault.errors import ExistsError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.plan import Plan

ACCEPT = {"Accept": "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.5"}


class NotAPageError(WebError):
    def __init__(self, response: Response) -> None:
        super().__init__(
            f"{response.url} is {response.media_type[:60]}. Only pages, text and PDFs are saved."
        )


class Outcome(StrEnum):
    SAVED = "saved"
    UPDATED = "updated"
    KEPT = "already there"


@dataclass(frozen=True, slots=True)
class Clipping:
    url: URL
    page: Page | None
    pdf: bytes = b""

    @property
    def suffix(self) -> str:
        return ".md" if self.page else ".pdf"

    @property
    def title(self) -> str:
        return (self.page and self.page.title) or mirrored(self.url)[-1]

    @property
    def forwards_to(self) -> str | None:
        return self.page.forwards_to if self.page else None

    def place_in(self, folder: VaultPath, names: Sequence[str]) -> VaultPath:
        return VaultPath((*folder.parts, *names[:-1], names[-1] + self.suffix))


@dataclass(frozen=True, slots=True)
class Filed:
    path: VaultPath
    outcome: Outcome
    rev: str


async def clip(web: Fetcher, converter: Converter, response: Response) -> Clipping:
    """Raises WebError if the answer holds nothing to save, and names no other page."""
    if response.check().is_pdf:
        return Clipping(response.url, None, response.body)
    if response.media_type not in (*HTML_TYPES, *TEXT_TYPES):
        raise NotAPageError(response)
    page = await converter.page(response)
    if page.needs_scripts and not page.forwards_to:
        if (chromium := find_chromium()) is None:
            raise WebError(f"{response.url} needs JavaScript, and Chromium is not installed to run it.")
        page = await converter.page(await render(chromium, web, response))
    if not page.forwards_to and not page.markdown.strip():
        raise WebError(f"{response.url} shows no text.")
    return Clipping(response.url, page)


def file_clipping(
    plan: Plan,
    clipping: Clipping,
    wish: VaultPath,
    *,
    tags: Sequence[str],
    overwrite: bool,
    rev: str | None = None,
    is_exact: bool = False,
) -> Filed:
    """Unless the caller named this very file, one that came from elsewhere is left alone."""
    mark = fingerprint(page_key(clipping.url))
    if clipping.page is None:
        return _file_pdf(plan, Content.of(clipping.pdf), [wish] if is_exact else [wish, marked(wish, mark)])

    def is_same(properties: Mapping[str, object]) -> bool:
        with suppress(WebError):
            return page_key(parse_url(str(properties.get("source")))) == page_key(clipping.url)
        return False

    if is_exact and overwrite:
        path, is_there = wish, plan.find(wish).node is not None
    else:
        path, is_there = free_place(plan, wish, None if is_exact else mark, is_same)
    real = plan.find(path).path
    if gives_instructions(real.name.removesuffix(real.suffix)):
        raise WebError(
            f"Assistants obey a note called {real.name}, so no web page is saved as one. Choose another name."
        )
    if is_there and not overwrite:
        return Filed(path, Outcome.KEPT, plan.content(path).rev)
    page, today = clipping.page, plan.now.astimezone().date().isoformat()
    properties = {"title": clipping.title, "source": str(clipping.url), **page.properties}
    if not is_there:
        content = Content.of(
            note_text(properties | {"saved": today, "tags": tags or None}, page.markdown).encode()
        )
        return Filed(plan.create(path, content), Outcome.SAVED, content.rev)
    old = plan.text(path)
    if (new := _renewed(old, properties, tags, page.markdown)) == old:
        return Filed(path, Outcome.KEPT, plan.content(path).rev)
    edited = plan.edit(path, lambda _: set_properties(new, {"updated": today}), rev=rev, whole=True)
    return Filed(edited.path, Outcome.UPDATED, edited.rev)


def _renewed(old: str, properties: Mapping[str, object], tags: Sequence[str], markdown: str) -> str:
    """The properties and tags that the owner has added stay."""
    front = old[: body_start(old)]
    had = read_note(front).properties.get("tags", ())
    if more := [tag for tag in tags if tag_key(tag) not in map(tag_key, had)]:
        properties = {**properties, "tags": [*had, *more]}
    return f"{set_properties(front, properties)}\n{markdown}"


def _file_pdf(plan: Plan, content: Content, places: list[VaultPath]) -> Filed:
    """A document is never replaced, and does not say where it came from: a different one goes beside it."""
    for path in places:
        found = plan.find(path)
        if found.node is None:
            return Filed(plan.create(path, content), Outcome.SAVED, content.rev)
        if not found.is_folder and plan.content(path).digest == content.digest:
            return Filed(path, Outcome.KEPT, content.rev)
    raise ExistsError(plan.show(places[-1]))
