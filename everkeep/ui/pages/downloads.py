"""A file's bytes. Only pictures that a worker has decoded are ever shown in place."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from aiohttp import web

from everkeep.documents.formats import HEAD_BYTES
from everkeep.extraction.extractor import format_of
from everkeep.extraction.kinds import picture_kind
from everkeep.text.linkpaths import resolve
from everkeep.text.links import Link, Style
from everkeep.ui.ids import id_of, text_of
from everkeep.ui.problems import PageError
from everkeep.ui.routing import Routes
from everkeep.ui.visit import Visit
from everkeep.vault.paths import VaultPath, one_line

routes = Routes()
_INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}


@routes.get("/files/{path}/download")
async def download(visit: Visit) -> web.StreamResponse:
    path = visit.path()

    def chunks() -> Iterator[bytes]:
        with visit.backend.vault.open(path) as file:
            yield from file.chunks()

    return await send_file(visit, path.name, chunks())


@routes.get("/files/{path}/picture")
def picture(visit: Visit) -> web.Response:
    return _picture(visit, visit.path())


@routes.get("/files/{path}/{style:link|wiki}/{target}")
def follow(visit: Visit) -> web.Response:
    return visit.go_to(f"/files/{id_of(_linked(visit))}")


@routes.get("/files/{path}/{style:link|wiki}/{target}/picture")
def embedded(visit: Visit) -> web.Response:
    return _picture(visit, _linked(visit))


async def send_file(visit: Visit, name: str, chunks: Iterator[bytes]) -> web.StreamResponse:
    """As an attachment. What goes wrong before the first chunk still becomes a page."""
    name = one_line(name)
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    response = web.StreamResponse(headers={**_INERT, "Content-Disposition": disposition})
    response.content_type = "application/octet-stream"
    chunk = await asyncio.to_thread(next, chunks, None)
    with suppress(ConnectionError):
        await response.prepare(visit.request)
        while chunk is not None:
            await response.write(chunk)
            chunk = await asyncio.to_thread(next, chunks, None)
    return response


def _picture(visit: Visit, path: VaultPath) -> web.Response:
    extractor = visit.backend.extractor
    with visit.backend.vault.open(path) as file:
        found = format_of(file)
        if kind := picture_kind(path.name, file.head(HEAD_BYTES)):
            data, media_type = extractor.fit_picture(file, kind, visit.number("page", 1))
        elif found and found.reader == "pdf":
            data, media_type = extractor.draw_page(file, visit.number("page", 1))[0], "image/jpeg"
        else:
            raise PageError("no_page", status=404)
    return web.Response(body=data, content_type=media_type, headers=_INERT)


def _linked(visit: Visit) -> VaultPath:
    """The file that a link in a note means. It is looked up when followed, so notes open quickly."""
    backend, target = visit.backend, text_of(visit.value("target"))
    style = Style.WIKI if visit.value("style") == "wiki" else Style.MARKDOWN
    link = Link(style, target, fragment="", alias="", start=0, end=0, target_start=0, spelling=target)
    found = resolve(
        link, str(visit.path()), lambda name: map(str, backend.index.paths_named(backend.vault, name))
    )
    if found is None:
        raise PageError("broken_link", status=404, name=one_line(target))
    return VaultPath.of(found)
