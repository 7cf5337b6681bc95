"""Setting and clearing policy markers, for the owner's page and the command line alike."""

from collections.abc import Iterator
from contextlib import contextmanager

from everkeep.policy.marker import Damage, Fields, Marker, Mode, dump_marker, is_private, mode_fields
from everkeep.policy.names import DEFAULT_TRASH, MARKER
from everkeep.policy.rules import ForbiddenError
from everkeep.vault.errors import DiskError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

NEW_VAULT_POLICY: Fields = {**mode_fields(Mode.REV), "trash": DEFAULT_TRASH}


def set_policy(vault: Vault, folder: VaultPath, fields: Fields, *, keep_others: bool = True) -> None:
    """Write these fields into the folder's marker. A broken marker is replaced.

    A private folder stays so unless `fields` has `private: False`. That is stored by leaving the field out,
    since 1.0.0 takes it for damage, and is refused below a private folder.
    """
    with _changing_marker(vault, folder, "set policy") as (plan, own):
        kept = {} if own is None or isinstance(own, Damage) else dict(own)
        kept = {key: value for key, value in kept.items() if keep_others or key == "_"}
        merged = {**kept, "private": is_private(own), **fields}
        if merged["private"] is False:
            del merged["private"]
        content, path = Content.of(dump_marker(merged)), _marker_path(plan, folder)
        makes_public = fields.get("private") is False
        if makes_public:
            _check_not_below_private(vault, path.parent)
        is_emptied = makes_public and not merged
        if isinstance(own, Damage) or (is_emptied and own is not None):
            _remove(plan, path)
        if not is_emptied:
            plan.put(path, content)


def clear_policy(vault: Vault, folder: VaultPath) -> bool:
    """Remove the folder's marker, and tell whether it had one."""
    with _changing_marker(vault, folder, "clear policy") as (plan, own):
        if own is not None:
            _remove(plan, _marker_path(plan, folder))
    return plan.change is not None


@contextmanager
def _changing_marker(vault: Vault, folder: VaultPath, action: str) -> Iterator[tuple[Plan, Marker | None]]:
    with vault.writing(action) as plan:
        before = vault.marker(folder)
        yield plan, before
    # Reading the marker also puts a folder that has become private on record.
    if not is_private(vault.marker(folder)) and is_private(before):
        vault.private_folders.release(vault.stat(folder).path)


def _check_not_below_private(vault: Vault, folder: VaultPath) -> None:
    above = vault.policy(folder).private_in
    if above is not None and above != folder.parts:
        path, parent = vault.display_path(folder), vault.display_path(VaultPath(above))
        raise ForbiddenError("policy.below_private", path=path, parent=parent)


def _marker_path(plan: Plan, folder: VaultPath) -> VaultPath:
    if not plan.actor.is_owner:
        raise ForbiddenError("vault.owner_sets_policies")
    return plan.find(folder).path / MARKER


def _remove(plan: Plan, path: VaultPath) -> None:
    """Whatever bears the name goes; a folder is only renamed, since it may hold files."""
    target = plan.overlay.find_unfollowed(path)
    if target.is_folder:
        aside = plan.find(path.parent / f"vault-policy-{plan.now:%Y%m%dT%H%M%SZ}")
        plan.overlay.move_folder(target, aside, plan.overlay.below(target))
        return
    entry = target.node and target.node.disk
    try:
        plan.overlay.remove(target, keep_version=bool(entry and entry.is_file))
    except DiskError:
        plan.overlay.remove(target, keep_version=False)
