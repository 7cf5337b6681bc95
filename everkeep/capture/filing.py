"""Putting what was fetched into the vault, without ever replacing something else."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.text.frontmatter import read_front_matter, set_properties
from everkeep.vault.errors import ExistsError
from everkeep.vault.guard import Guard
from everkeep.vault.paths import VaultPath
from everkeep.vault.plan import Plan
from everkeep.vault.vault import Vault


def note_text(properties: Mapping[str, object], markdown: str) -> str:
    return f"{set_properties('', properties)}\n{markdown}"


def open_folder(vault: Vault, folder: VaultPath) -> VaultPath:
    """The real path of a folder, present or not, to which the actor may add. Ask before fetching."""
    with vault.writing("check", dry_run=True) as plan:
        Guard(vault, answer_chars=0).check_add(plan.find(folder), is_folder=True)
        return plan.make_folder(folder)


def free_place(
    plan: Plan, wish: VaultPath, mark: str | None, is_same: Callable[[Mapping[str, object]], bool]
) -> tuple[VaultPath, bool]:
    """Where a note belongs, and whether it is there already. A name that is taken gets `mark` added."""
    for path in (wish, marked(wish, mark)) if mark else (wish,):
        if plan.find(path).node is None:
            return path, False
        with suppress(EverkeepError):  # It is no note.
            if is_same(read_front_matter(plan.text(path)).properties):
                return path, True
    raise ExistsError(plan.show(path))


def marked(path: VaultPath, mark: str) -> VaultPath:
    return path.parent / f"{path.name.removesuffix(path.suffix)} {mark[:8]}{path.suffix}"
