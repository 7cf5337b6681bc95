"""The `moved_from` option: `everkeep vault moved-from` for an owner who has no terminal."""

from pathlib import Path

from everkeep.settings import Settings
from everkeep.state.json_file import JsonFile
from everkeep.vault.relocation import RelocationError, adopt_state, known_vaults


def former_vaults(settings: Settings) -> list[Path]:
    """The paths that this vault may have moved from: those with a history whose folder is gone or empty."""
    others = (path for path in known_vaults(settings.state_dir) if path != settings.vault_root)
    return sorted(path for path in others if not any(path.glob("*")))


def follow_moved_vault(settings: Settings) -> str | None:
    """Act on `moved_from` once, however long it stays set. Gives what the log should say."""
    vault, old = settings.vault_root, settings.moved_from
    with JsonFile(settings.state_dir / "addon.json", fallback={}).editing() as state:
        last, followed = state.get("vault"), state.get("moved_from")
        state.update(vault=str(vault), moved_from=old and str(old))
        if old and str(old) != followed:
            if not vault.is_dir():
                raise RelocationError("supervisor.vault_missing", path=str(vault))
            try:
                adopt_state(settings.state_dir, old, vault)
            except RelocationError as err:
                raise RelocationError("supervisor.bad_moved_from", reason=err.message) from err
            return f"{vault} now has the history and clients of {old}."
    if last not in (None, str(vault)):
        return (
            f"The vault was {last} until now. Each folder has its own history and clients. If you moved it, "
            f'set "moved_from" to {last} on the Configuration tab, and they follow.'
        )
    return None
