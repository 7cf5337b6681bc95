"""The state folder: where each vault's state and cache lie, and atomic writes of private files."""

import hashlib
import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message


class StateError(EverkeepError):
    def __init__(self, path: Path, reason: object) -> None:
        reason = reason if isinstance(reason, Message) else str(reason)
        super().__init__("state.unusable", path=str(path), reason=reason)


def vault_state(state_dir: Path, vault: Path) -> Path:
    """The folder for what is kept per vault and must be backed up: history, clients, feeds."""
    return private_folder(state_folder(state_dir) / "vaults" / vault_key(vault))


def vault_cache(state_dir: Path, vault: Path) -> Path:
    """The folder for what is kept per vault and can be rebuilt: the index and document text."""
    return private_folder(state_folder(state_dir) / "cache" / vault_key(vault))


def vault_key(vault: Path) -> str:
    return hashlib.sha256(os.fsencode(vault.resolve())).hexdigest()[:16]


def state_folder(path: Path) -> Path:
    """The state folder, with mode 0700 even if someone else made it.

    One that serves other programs too, such as /tmp or /srv, keeps its mode. What we put in it is private.
    """
    private_folder(path)
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & 0o077 and not mode & stat.S_ISVTX:
            folders = {entry.name for entry in path.iterdir() if entry.is_dir()}
            if folders <= {"vaults", "cache", "lost+found"}:
                path.chmod(0o700)
    return path


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as err:
        raise StateError.of(Message("state.unusable_folder", path=str(path), reason=err.strerror)) from err
    return path


def write_private(path: Path, content: bytes) -> None:
    """Replace a state file atomically and durably, with mode 0600."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
        folder = os.open(path.parent, os.O_RDONLY | os.O_DIRECTORY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as err:
        with suppress(OSError):
            temporary.unlink()
        raise StateError(path, err.strerror) from err
