"""Setting and clearing policy markers, for the owner's page and the command line alike."""

from everkeep.policy.marker import Damage, Fields, Mode, dump_marker, mode_fields
from everkeep.policy.names import DEFAULT_TRASH, MARKER
from everkeep.policy.rules import ForbiddenError
from everkeep.vault.errors import DiskError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan

NEW_VAULT_POLICY: Fields = {**mode_fields(Mode.REV), "trash": DEFAULT_TRASH}


def set_policy(vault: Vault, folder: VaultPath, fields: Fields, *, keep_others: bool = True) -> None:
    """Write these fields into the folder's marker. A broken marker is replaced."""
    with vault.writing("set policy") as plan:
        own = vault.marker(folder)
        kept = {} if own is None or isinstance(own, Damage) else dict(own)
        kept = {key: value for key, value in kept.items() if keep_others or key == "_"}
        content = Content.of(dump_marker({**kept, **fields}))
        path = _marker_path(plan, folder)
        if isinstance(own, Damage):
            _remove(plan, path)
        plan.put(path, content)


def clear_policy(vault: Vault, folder: VaultPath) -> bool:
    """Remove the folder's marker, and tell whether it had one."""
    with vault.writing("clear policy") as plan:
        if vault.marker(folder) is not None:
            _remove(plan, _marker_path(plan, folder))
    return plan.change is not None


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
