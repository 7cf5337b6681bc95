"""Downloads, ZIP exports and pictures. Only pictures that a worker has decoded are shown inline."""

from concurrent.futures import ThreadPoolExecutor
from typing import IO

from aiohttp import web

from everkeep.documents.formats import HEAD_BYTES
from everkeep.errors import EverkeepError
from everkeep.extraction.extractor import format_of
from everkeep.extraction.file_kinds import picture_kind
from everkeep.text.markdown.link_targets import resolve
from everkeep.text.markdown.links import Link, LinkStyle
from everkeep.transfer.export import export_zip
from everkeep.ui.errors import PageError
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.streaming import INERT, send_attachment
from everkeep.ui.url_ids import id_of, text_of
from everkeep.vault.paths import VaultPath, escape_name

routes = Routes()
_MAX_REASONS = 5
# A note's many pictures queue for one worker. On the loop's own threads they would hold up every page.
_DRAWING = ThreadPoolExecutor(2, "picture")


@routes.get("/files/{path}/download")
async def download(request: PageRequest) -> web.StreamResponse:
    path = request.path()

    def write(output: IO[bytes]) -> None:
        with request.services.vault.open(path) as file:
            output.writelines(file.chunks())

    return await send_attachment(request.http, path.name, write)


@routes.get("/files/{path}/export")
async def export(request: PageRequest) -> web.StreamResponse:
    vault, folder = request.services.vault, request.path()

    def write(output: IO[bytes]) -> None:
        if left_out := export_zip(vault, folder, output).left_out:
            reasons = "; ".join(reason.cause for reason in left_out[:_MAX_REASONS])
            request.flash("warning", request.translator("files.left_out", n=len(left_out), reasons=reasons))

    name = f"{folder.name or 'everkeep'}-{vault.clock().astimezone():%Y-%m-%d}.zip"
    return await send_attachment(request.http, name, write)


@routes.get("/files/{path}/picture", _DRAWING)
def picture(request: PageRequest) -> web.Response:
    return _picture(request, request.path())


@routes.get("/files/{path}/{style:link|wiki}/{target}")
def follow(request: PageRequest) -> web.Response:
    return request.redirect(f"/files/{id_of(_linked(request))}")


@routes.get("/files/{path}/{style:link|wiki}/{target}/picture", _DRAWING)
def embedded(request: PageRequest) -> web.Response:
    return _picture(request, _linked(request))


def _picture(request: PageRequest, path: VaultPath) -> web.Response:
    extractor = request.services.extractor
    with request.services.vault.open(path) as file:
        found = format_of(file)
        if kind := picture_kind(path.name, file.head(HEAD_BYTES)):
            data, media_type = extractor.fit_picture(file, kind, request.number("page", 1))
        elif found and found.reader == "pdf":
            data, media_type = extractor.draw_page(file, request.number("page", 1))[0], "image/jpeg"
        else:
            raise PageError("no_page", status=404)
    return web.Response(body=data, content_type=media_type, headers=INERT)


def _linked(request: PageRequest) -> VaultPath:
    """The file that a link in a note means. It is looked up when followed, so notes open quickly."""
    vault, index = request.services.vault, request.services.index
    note, target = request.path(), text_of(request.value("target"))
    style = LinkStyle.WIKI if request.value("style") == "wiki" else LinkStyle.MARKDOWN
    link = Link(style, target, fragment="", alias="", start=0, end=0, target_start=0, spelling=target)
    if found := resolve(link, str(note), lambda name: map(str, index.paths_named(vault, name))):
        return VaultPath.of(found)
    try:  # The index has no folders to offer, and nothing from hidden ones such as .attachments.
        return vault.stat(vault.parse(f"./{note.parent}/{target}")).path
    except EverkeepError as err:
        raise PageError("broken_link", status=404, name=escape_name(target)) from err
