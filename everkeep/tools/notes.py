"""write_note and append_file: writes that know about front matter and sections."""

from collections.abc import Iterator
from dataclasses import replace

from voluptuous import Required

from everkeep.access.browser_addresses import BrowserAddresses
from everkeep.documents.formats import suffix_of
from everkeep.documents.tables.formats import DELIMITED_SUFFIXES
from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.tables.metadata import is_markdown
from everkeep.memory.budget import clip
from everkeep.memory.notes import file_or_note, note_path, save_note
from everkeep.memory.request_ids import claim_request
from everkeep.memory.sidecars import takes_sidecar, write_sidecar
from everkeep.memory.similar_notes import similar_notes
from everkeep.text.markdown.appending import append_text, new_heading
from everkeep.text.markdown.frontmatter import FrontMatterError
from everkeep.text.markdown.metadata import split_tags
from everkeep.text.markdown.outline import SectionError
from everkeep.tools.arguments import OBJECT, REV, TEXT, Json, list_of
from everkeep.tools.binary import check_text_name
from everkeep.tools.definition import Effect, tool
from everkeep.tools.output.write_result import WriteResult
from everkeep.tools.write import text_written
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Edited, Plan

_MAX_STEPS_COMPARED = 20
"""Further into a batch no similar notes are looked for, since each look is a search."""

_MISFIT_ROW = (
    "Line {line} does not have the columns of the rows above, so sums would misread it. Correct it: use "
    "their delimiter and number of cells, and quote a cell that holds the delimiter."
)
_IS_SIDECAR = "The file itself is unchanged. This is its sidecar, whose tags and properties count for it."


@tool(
    "Write a note",
    "Remember something in a Markdown note. content replaces the body; without it only the given keys change "
    "(null removes one). On a document: tags or corrects it. Pass an existing note's rev. get_brief lists by "
    "these properties: kind (preference, decision, task, progress, handoff), state (open, done), priority "
    "(1 is first), project, supersedes; add source if known.",
    {
        Required("path"): TEXT,
        "content": TEXT,
        "title": TEXT,
        "tags": list_of(TEXT),
        "properties": OBJECT,
        "rev": REV,
    },
    effect=Effect.CHANGES,
    idempotent=True,
)
def write_note(
    plan: Plan,
    vault: Vault,
    index: Index,
    addresses: BrowserAddresses,
    *,
    path: str,
    content: str | None = None,
    title: str | None = None,
    tags: list[str] | None = None,
    properties: Json | None = None,
    rev: str | None = None,
) -> WriteResult:
    named: Json = {"title": title} if title else {}
    if tags is not None:
        named["tags"] = list(dict.fromkeys(filter(None, (t.lstrip("#") for t in split_tags(tags))))) or None
    changes = named | {key: value for key, value in (properties or {}).items() if key.casefold() not in named}
    typed = plan.parse(path)
    is_document = takes_sidecar(plan, typed)
    note = typed if is_document else note_path(plan, typed)
    try:
        if is_document:
            edited = write_sidecar(plan, typed, changes, content=content, rev=rev)
            return text_written(plan, edited, "Updated", _IS_SIDECAR, *_page_lines(addresses, edited))
        edited = save_note(plan, note, content, changes, rev=rev)
    except (FrontMatterError, SectionError) as err:
        raise EverkeepError(
            "tools.cannot_write_note", path=plan.display_path(note), reason=err.message
        ) from err
    result = text_written(plan, edited, "Updated", *_page_lines(addresses, edited))
    if content and edited.after != edited.before and len(plan.overlay.planned) <= _MAX_STEPS_COMPARED:
        return replace(result, warnings=list(_similar_warnings(vault, index, edited)))
    return result


def _page_lines(addresses: BrowserAddresses, edited: Edited) -> list[str]:
    page = addresses.page_of(edited.path)
    return [f"The owner can open it at {page}"] if page else []


def _similar_warnings(vault: Vault, index: Index, edited: Edited) -> Iterator[str]:
    similar = similar_notes(vault, index, edited.path, edited.after)
    for note in similar:
        yield f'A similar note exists: {vault.display_path(note.path)} · "{clip(note.passage, 120)}"'
    if similar:
        yield "If it is the same fact, use move_file with merge. If this one replaces it, set supersedes."


@tool(
    "Add to a file",
    "Add lines at the end of a text file, or under the heading named by section. Creates the file if "
    "needed; else pass its rev. A repeated request_id adds nothing.",
    {Required("path"): TEXT, Required("content"): TEXT, "section": TEXT, "rev": REV, "request_id": TEXT},
    effect=Effect.CHANGES,
)
def append_file(
    plan: Plan,
    vault: Vault,
    *,
    path: str,
    content: str,
    section: str | None = None,
    rev: str | None = None,
    request_id: str | None = None,
) -> WriteResult:
    target = plan.find(file_or_note(plan, plan.parse(path)))
    note, heading = target.path, (section or "").strip() or None
    if request_id and (earlier := claim_request(plan, vault.journal, note, request_id)):
        current = plan.rev(note) if target.node else None
        return WriteResult(f"Already added to {plan.display_path(note)} by {earlier}", current)
    if rev is None and target.node and plan.actor.is_script:
        rev = plan.rev(note)

    def transform(old: str) -> str:
        if not old:
            check_text_name(plan, note)
        if heading and not old:
            return append_text(new_heading(heading), content)
        return append_text(old, content, heading, markdown=is_markdown(note) or heading is not None)

    try:
        edited = plan.edit(note, transform, rev=rev, create=True)
    except (FrontMatterError, SectionError) as err:
        raise EverkeepError("tools.cannot_append", path=plan.display_path(note), reason=err.message) from err
    result = text_written(plan, edited, "Appended to")
    if suffix_of(note.name) in DELIMITED_SUFFIXES:
        from everkeep.documents.tables.appended_rows import first_misfit

        if line := first_misfit(edited.before or "", edited.after):
            return replace(result, warnings=[_MISFIT_ROW.format(line=line)])
    return result
