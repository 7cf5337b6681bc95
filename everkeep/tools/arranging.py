"""Tools that make folders, and move or discard what is there."""

from voluptuous import Optional, Required

from everkeep.tools.arguments import FLAG, REV, TEXT
from everkeep.tools.definition import Effect, tool
from everkeep.vault.paths import VaultPath
from everkeep.vault.plan import Plan


@tool(
    "Create a folder",
    "Create a folder and its parents.",
    {Required("path"): TEXT},
    effect=Effect.ADDS,
    idempotent=True,
)
def create_directory(plan: Plan, *, path: str) -> str:
    return f"Folder {plan.show(plan.make_folder(plan.parse(path)))} is there"


@tool(
    "Move or rename",
    "Move or rename a file (pass its rev) or folder, repairing links to it. Never replaces anything. "
    "Moving out of the trash restores.",
    {
        Required("source"): TEXT,
        Required("destination"): TEXT,
        "rev": REV,
        Optional("update_links", default=True): FLAG,
    },
    effect=Effect.CHANGES,
)
def move_file(
    plan: Plan, *, source: str, destination: str, update_links: bool, rev: str | None = None
) -> str:
    origin = plan.find(plan.parse(source)).path
    moved = plan.move(plan.parse(source), plan.parse(destination), rev=rev)
    return f"Moved {plan.show(origin)} to {_with_rev(plan, moved)}"


@tool(
    "Discard a file",
    "Move a file (pass its rev) or an empty folder to the trash, if the policy has one.",
    {Required("path"): TEXT, "rev": REV},
    effect=Effect.CHANGES,
)
def trash_file(plan: Plan, *, path: str, rev: str | None = None) -> str:
    origin = plan.parse(path)
    return f"Moved {plan.show(origin)} to the trash: {_with_rev(plan, plan.discard(origin, rev=rev))}"


def _with_rev(plan: Plan, path: VaultPath) -> str:
    return (
        plan.show(path) if plan.find(path).is_folder else f"{plan.show(path)} · rev {plan.content(path).rev}"
    )
