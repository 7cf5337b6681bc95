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
from everkeep.ui.pagination import portion_of, sections_of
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
class _FileRow:
    path: VaultPath
    is_folder: bool
    entry: Entry | None
    """None for a folder, and for a symlink that leads nowhere."""


@routes.get("/files")
@routes.get("/files/{path}")
def show(visit: PageRequest) -> web.Response:
    entry = visit.services.vault.stat(visit.path(default=ROOT))
    return _folder(visit, entry.path) if entry.is_folder else _file(visit, entry)


@routes.post("/files/{path}/folder")
def make_folder(visit: PageRequest) -> web.Response:
    vault = visit.services.vault
    path = new_path(vault, visit.path(), visit.value("name").strip(), is_folder=True)
    with vault.writing("create folder") as plan:
        if plan.find(path).node:
            raise ExistsError(vault.display_path(path))
        plan.make_folder(path)
    return visit.go_to(f"/files/{id_of(path)}", "folder_made", name=path.name)


@routes.post("/files/{path}/discard")
def discard(visit: PageRequest) -> web.Response:
    path = visit.path()
    with visit.services.vault.writing("discard") as plan:
        plan.discard(path)
    return visit.go_to(f"/files/{id_of(path.parent)}", "discarded", name=path.name)


def _folder(visit: PageRequest, folder: VaultPath) -> web.Response:
    vault, start = visit.services.vault, visit.number("start", 0)
    policy, everything = vault.policy(folder), vault.names(folder)
    trash = policy.trash if policy.trash_in == folder.parts else None
    names = [(name, is_folder) for name, is_folder in everything if name[0] != "." and name != trash]
    names.sort(key=lambda each: (not each[1], filesystem_key(each[0])))
    return visit.page(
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


def _row(vault: VaultReader, path: VaultPath, is_folder: bool) -> _FileRow:
    with suppress(EverkeepError):
        return _FileRow(path, is_folder, None if is_folder else vault.stat(path))
    return _FileRow(path, is_folder, None)


def _file(visit: PageRequest, entry: Entry) -> web.Response:
    backend, path = visit.services, entry.path
    with backend.vault.open(path) as file:
        content = _content(visit, file)
    response = visit.page("file", path=path, entry=entry, policy=backend.vault.policy(path), **content)
    if content["kind"] == "pending":
        response.set_status(503)  # The page's script asks again until it is no longer so.
    return response


def _content(visit: PageRequest, file: OpenFile) -> dict[str, object]:
    found = format_of(file)
    is_picture = found is not None and found.reader == PICTURE
    try:
        placed = visit.services.extractor.read(file, extract=True, deadline=time.monotonic() + TIMEOUT_S)
    except StillReadingError:
        return {"kind": "picture" if is_picture else "pending"}
    except EverkeepError as err:
        return {"kind": "problem", "problem": render_error(err, visit.translator)}
    if is_picture and not placed.text.strip() and len(placed.locations) < 2:
        return {"kind": "picture"}
    return _text(visit, file.path, placed)


def _text(visit: PageRequest, path: VaultPath, placed: DocumentText) -> dict[str, object]:
    number, line = visit.number("part", 0), visit.number("line", 0)
    if placed.format or path.suffix.lower() not in MARKDOWN_SUFFIXES:
        portion, sections = sections_of(placed, number, line)
        return {"kind": "lines", "portion": portion, "sections": sections, "document": placed, "line": line}
    from everkeep.ui.markdown import render_note

    portion = portion_of(placed.text, number, line, is_markdown=True)
    front = read_front_matter("" if portion.number else portion.text)
    end = 0 if front.problem else front.end
    hit = line - portion.first_line - portion.text.count("\n", 0, end) if line else None
    return {
        "kind": "note",
        "portion": portion,
        "properties": list(read_note(portion.text[:end]).properties.items())[:_MAX_PROPERTIES],
        "html": render_note(portion.text[end:], f"{visit.prefix}/files/{id_of(path)}", hit),
    }
