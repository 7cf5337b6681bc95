"""A file's bytes. Only pictures that a worker has decoded are ever shown in place."""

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
_REASONS_SHOWN = 5
# A note's many pictures queue for one worker. On the loop's own threads they would hold up every page.
_DRAWING = ThreadPoolExecutor(2, "picture")


@routes.get("/files/{path}/download")
async def download(visit: PageRequest) -> web.StreamResponse:
    path = visit.path()

    def write(output: IO[bytes]) -> None:
        with visit.services.vault.open(path) as file:
            output.writelines(file.chunks())

    return await send_attachment(visit.http, path.name, write)


@routes.get("/files/{path}/export")
async def export(visit: PageRequest) -> web.StreamResponse:
    vault, folder = visit.services.vault, visit.path()

    def write(output: IO[bytes]) -> None:
        if left_out := export_zip(vault, folder, output).left_out:
            reasons = "; ".join(left_out[:_REASONS_SHOWN])
            visit.leave("warning", visit.translator("files.left_out", n=len(left_out), reasons=reasons))

    name = f"{folder.name or 'everkeep'}-{vault.clock().astimezone():%Y-%m-%d}.zip"
    return await send_attachment(visit.http, name, write)


@routes.get("/files/{path}/picture", _DRAWING)
def picture(visit: PageRequest) -> web.Response:
    return _picture(visit, visit.path())


@routes.get("/files/{path}/{style:link|wiki}/{target}")
def follow(visit: PageRequest) -> web.Response:
    return visit.go_to(f"/files/{id_of(_linked(visit))}")


@routes.get("/files/{path}/{style:link|wiki}/{target}/picture", _DRAWING)
def embedded(visit: PageRequest) -> web.Response:
    return _picture(visit, _linked(visit))


def _picture(visit: PageRequest, path: VaultPath) -> web.Response:
    extractor = visit.services.extractor
    with visit.services.vault.open(path) as file:
        found = format_of(file)
        if kind := picture_kind(path.name, file.head(HEAD_BYTES)):
            data, media_type = extractor.fit_picture(file, kind, visit.number("page", 1))
        elif found and found.reader == "pdf":
            data, media_type = extractor.draw_page(file, visit.number("page", 1))[0], "image/jpeg"
        else:
            raise PageError("no_page", status=404)
    return web.Response(body=data, content_type=media_type, headers=INERT)


def _linked(visit: PageRequest) -> VaultPath:
    """The file that a link in a note means. It is looked up when followed, so notes open quickly."""
    vault, index = visit.services.vault, visit.services.index
    note, target = visit.path(), text_of(visit.value("target"))
    style = LinkStyle.WIKI if visit.value("style") == "wiki" else LinkStyle.MARKDOWN
    link = Link(style, target, fragment="", alias="", start=0, end=0, target_start=0, spelling=target)
    if found := resolve(link, str(note), lambda name: map(str, index.paths_named(vault, name))):
        return VaultPath.of(found)
    try:  # The index has no folders to offer, and nothing from hidden ones such as .attachments.
        return vault.stat(vault.parse(f"./{note.parent}/{target}")).path
    except EverkeepError as err:
        raise PageError("broken_link", status=404, name=escape_name(target)) from err
