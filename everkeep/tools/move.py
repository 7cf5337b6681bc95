"""Tools that make folders, and move, merge or discard what is there."""

import re
from collections.abc import Iterator

from voluptuous import Optional, Required

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.tables.metadata import is_markdown
from everkeep.memory.budget import clip
from everkeep.memory.link_repair import links_left_behind, move_with_links
from everkeep.memory.merging import merge_notes
from everkeep.memory.repairs import Repair
from everkeep.text.markdown.yaml import dump_value
from everkeep.tools.arguments import FLAG, REV, TEXT
from everkeep.tools.definition import Effect, tool
from everkeep.tools.output.repairs import repair_warnings, repaired_notes
from everkeep.tools.output.write_result import WriteResult, sidecar_remark
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

_MAX_BACKLINKS_SHOWN = 10


@tool(
    "Create a folder",
    "Create a folder and its parents.",
    {Required("path"): TEXT},
    effect=Effect.ADDS,
    idempotent=True,
)
def create_directory(plan: Plan, *, path: str) -> WriteResult:
    return WriteResult(f"Folder {plan.display_path(plan.make_folder(plan.parse(path)))} is there")


@tool(
    "Move or rename",
    "Move or rename a file (pass its rev) or folder, repairing links to it. Never replaces anything. "
    "Moving out of the trash restores. merge joins a note into an existing one.",
    {
        Required("source"): TEXT,
        Required("destination"): TEXT,
        "rev": REV,
        Optional("update_links", default=True): FLAG,
        "merge": FLAG,
    },
    effect=Effect.CHANGES,
)
def move_file(
    plan: Plan,
    vault: Vault,
    index: Index,
    *,
    source: str,
    destination: str,
    update_links: bool,
    rev: str | None = None,
    merge: bool = False,
) -> WriteResult:
    if merge:
        return _merge(plan, vault, index, plan.parse(source), plan.parse(destination), rev)
    origin = plan.find(plan.parse(source))
    if update_links:
        moved, repair = move_with_links(plan, vault, index, plan.parse(source), plan.parse(destination), rev)
    else:
        moved, repair = plan.move(plan.parse(source), plan.parse(destination), rev=rev), Repair()
    warnings = repair_warnings(plan, repair, "Links")
    if not origin.is_folder and _has_extension(origin.path) and not _has_extension(moved):
        loss = "it is no longer a note" if is_markdown(origin.path) else "other programs may not open it"
        warnings.append(f"Without {origin.path.suffix} {loss}. Move it again if that was not meant.")
    summary = (
        f"Moved {plan.display_path(origin.path)} to {plan.display_path(moved)}{sidecar_remark(plan, moved)}"
    )
    return WriteResult(summary, _rev(plan, moved), _extent(repair), repaired_notes(plan, repair), warnings)


def _has_extension(path: VaultPath) -> bool:
    """The end of "Dr. Smith" or "notes v1.2" is none."""
    return bool(re.fullmatch(r"\.\d?[A-Za-z][A-Za-z0-9]{0,7}", path.suffix))


def _merge(
    plan: Plan, vault: Vault, index: Index, source: VaultPath, destination: VaultPath, rev: str | None
) -> WriteResult:
    merge = merge_notes(plan, vault, index, source, destination, rev=rev)
    detail, warnings = repaired_notes(plan, merge.links), repair_warnings(plan, merge.links, "Links")
    if merge.trashed:
        detail.append(f"The note as it was is in the trash: {plan.display_path(merge.trashed)}")
    if left_out := merge.joined.left_out:
        warnings.append(f"Properties that were not taken over: {clip(dump_value(left_out), 1000)}")
    if repeated := merge.joined.repeated_headings:
        warnings.append(f"Both had these headings, so links find the first: {clip(', '.join(repeated), 500)}")
    summary = f"Merged {plan.display_path(source)} into {plan.display_path(merge.path)}"
    return WriteResult(summary, plan.rev(merge.path), _extent(merge.links), detail, warnings)


def _extent(repair: Repair) -> str | None:
    if not repair.repaired:
        return None
    return f"repaired {sum(repair.repaired.values())} link(s) in {len(repair.repaired)} note(s)"


@tool(
    "Discard a file",
    "Move a file (pass its rev) or an empty folder to the trash, if the policy has one.",
    {Required("path"): TEXT, "rev": REV},
    effect=Effect.CHANGES,
)
def trash_file(plan: Plan, vault: Vault, index: Index, *, path: str, rev: str | None = None) -> WriteResult:
    origin = plan.parse(path)
    found = plan.find(origin)
    trashed = plan.discard(origin, rev=rev)
    summary = f"Moved {plan.display_path(origin)} to the trash: {plan.display_path(trashed)}"
    warnings = [] if found.is_folder else list(_backlink_warnings(plan, vault, index, found.path))
    return WriteResult(summary + sidecar_remark(plan, trashed), _rev(plan, trashed), warnings=warnings)


def _backlink_warnings(plan: Plan, vault: Vault, index: Index, gone: VaultPath) -> Iterator[str]:
    try:
        links, unchecked = links_left_behind(plan, vault, index, gone)
    except EverkeepError as err:
        yield f"Links to it are not known: {err}"
        return
    if places := [f"{plan.display_path(note)}:{line}" for note, line in links]:
        more = len(places) - _MAX_BACKLINKS_SHOWN
        listed = ", ".join(places[:_MAX_BACKLINKS_SHOWN]) + (f" and {more} more" if more > 0 else "")
        advice = " To keep them, restore it and use move_file with merge." if is_markdown(gone) else ""
        yield f"{links.total()} link(s) to it no longer find it: {listed}.{advice}"
    if unchecked:
        yield f"{unchecked} note(s) are not indexed yet, and were not checked for links to it."


def _rev(plan: Plan, path: VaultPath) -> str | None:
    return None if plan.find(path).is_folder else plan.rev(path)
