"""Files: folders, notes, documents and pictures."""

import time
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web

from everkeep.errors import EverkeepError
from everkeep.extraction.errors import StillReadingError
from everkeep.extraction.extractor import format_of
from everkeep.extraction.file_kinds import PICTURE
from everkeep.policy.names import filesystem_key
from everkeep.text.document import DocumentText
from everkeep.text.markdown.frontmatter import read_front_matter
from everkeep.text.markdown.metadata import MARKDOWN_SUFFIXES, read_note
from everkeep.ui.errors import render_error
from everkeep.ui.name_checks import new_path
from everkeep.ui.pagination import page_of, sections_of
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import id_of
from everkeep.vault.errors import ExistsError
from everkeep.vault.files import Entry, OpenFile
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader

routes = Routes()
ENTRIES_A_PAGE = 200
TIMEOUT_S = 2.0
_MAX_PROPERTIES = 50


@dataclass(frozen=True, slots=True)
class _ListingRow:
    path: VaultPath
    is_folder: bool
    entry: Entry | None = None
    """None for a folder, and for a symlink that leads nowhere."""
    is_private: bool = False
    """Told of folders only."""


@routes.get("/files")
@routes.get("/files/{path}")
def show(request: PageRequest) -> web.Response:
    entry = request.services.vault.stat(request.path(default=ROOT))
    return _folder(request, entry.path) if entry.is_folder else _file(request, entry)


@routes.post("/files/{path}/folder")
def make_folder(request: PageRequest) -> web.Response:
    vault = request.services.vault
    path = new_path(vault, request.path(), request.value("name").strip(), is_folder=True)
    with vault.writing("create folder") as plan:
        if plan.find(path).node:
            raise ExistsError(vault.display_path(path))
        plan.make_folder(path)
    return request.redirect(f"/files/{id_of(path)}", "folder_made", name=path.name)


@routes.post("/files/{path}/discard")
def discard(request: PageRequest) -> web.Response:
    path = request.path()
    with request.services.vault.writing("discard") as plan:
        plan.discard(path)
    return request.redirect(f"/files/{id_of(path.parent)}", "discarded", name=path.name)


def _folder(request: PageRequest, folder: VaultPath) -> web.Response:
    vault, start = request.services.vault, request.number("start", 0)
    policy, everything = vault.policy(folder), vault.names(folder)
    trash = policy.trash if policy.trash_in == folder.parts else None
    names = [(name, is_folder) for name, is_folder in everything if name[0] != "." and name != trash]
    names.sort(key=lambda each: (not each[1], filesystem_key(each[0])))
    return request.page(
        "folder",
        path=folder,
        policy=policy,
        rows=[
            _row(vault, folder / name, is_folder) for name, is_folder in names[start : start + ENTRIES_A_PAGE]
        ],
        start=start,
        step=ENTRIES_A_PAGE,
        total=len(names),
        can_discard=bool(not everything and policy.trash and not policy.inside_trash),
    )


def _row(vault: VaultReader, path: VaultPath, is_folder: bool) -> _ListingRow:
    with suppress(EverkeepError):
        if is_folder:
            return _ListingRow(path, is_folder, is_private=vault.policy(path).private)
        return _ListingRow(path, is_folder, vault.stat(path))
    return _ListingRow(path, is_folder)


def _file(request: PageRequest, entry: Entry) -> web.Response:
    services, path = request.services, entry.path
    with services.vault.open(path) as file:
        content = _content(request, file)
    response = request.page("file", path=path, entry=entry, policy=services.vault.policy(path), **content)
    if content["kind"] == "pending":
        response.set_status(503)  # The page's script asks again until it is no longer so.
    return response


def _content(request: PageRequest, file: OpenFile) -> dict[str, object]:
    found = format_of(file)
    is_picture = found is not None and found.reader == PICTURE
    try:
        document = request.services.extractor.read(file, extract=True, deadline=time.monotonic() + TIMEOUT_S)
    except StillReadingError:
        return {"kind": "picture" if is_picture else "pending"}
    except EverkeepError as err:
        return {"kind": "problem", "problem": render_error(err, request.translator)}
    if is_picture and not document.text.strip() and len(document.locations) < 2:
        return {"kind": "picture"}
    return _text(request, file.path, document)


def _text(request: PageRequest, path: VaultPath, document: DocumentText) -> dict[str, object]:
    number, line = request.number("part", 0), request.number("line", 0)
    if document.format or path.suffix.lower() not in MARKDOWN_SUFFIXES:
        text_page, sections = sections_of(document, number, line)
        return {
            "kind": "lines",
            "text_page": text_page,
            "sections": sections,
            "document": document,
            "line": line,
        }
    from everkeep.ui.markdown import render_note

    text_page = page_of(document.text, number, line, is_markdown=True)
    front = read_front_matter("" if text_page.number else text_page.text)
    end = 0 if front.problem else front.end
    hit = line - text_page.first_line - text_page.text.count("\n", 0, end) if line else None
    return {
        "kind": "note",
        "text_page": text_page,
        "properties": list(read_note(text_page.text[:end]).properties.items())[:_MAX_PROPERTIES],
        "html": render_note(text_page.text[end:], f"{request.prefix}/files/{id_of(path)}", hit),
    }
