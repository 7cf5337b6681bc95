"""ZIP export of the vault, or of one folder."""

import os
import re
import stat
import time
import zipfile
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import IO
from urllib.parse import quote

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy.names import TEMP_PREFIX
from everkeep.vault.errors import UnavailableError
from everkeep.vault.files import OpenFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader

_PACKED = re.compile(r"\.(7z|docx|epub|gz|heic|jpe?g|m4a|mov|mp[34]|png|pptx|webp|xlsx|zip)", re.IGNORECASE)
_UNSPELLABLE = re.compile(r"[\x00-\x1f\udc80-\udcff]")
_ZIP_YEARS_S = (315_619_200, 4_354_000_000)


@dataclass(slots=True)
class Exported:
    files: int = 0
    left_out: list[Message] = field(default_factory=list)
    """For each entry that the archive lacks, why."""


def export_zip(vault: VaultReader, folder: VaultPath, output: IO[bytes]) -> Exported:
    """Everything but the trashes, hidden files and markers included. `output` need not be seekable."""
    folder, exported = vault.stat(folder).path, Exported()
    for away in vault.unavailable():
        if away.is_within(folder):
            raise UnavailableError(vault.display_path(away))
    trashes: list[VaultPath] = []
    with zipfile.ZipFile(output, "w") as archive:
        for entry in vault.scan(folder, everything=True):
            if entry.path.name.startswith(TEMP_PREFIX) or (trashes and entry.path.is_within(trashes[-1])):
                continue
            name = _UNSPELLABLE.sub(_escaped, "/".join(entry.path.parts[len(folder.parts) :]))
            if entry.is_folder and vault.policy(entry.path).inside_trash == entry.path.parts:
                trashes.append(entry.path)
            elif entry.is_folder:
                archive.mkdir(name, 0o755)
            elif stat.S_ISLNK(entry.stat.st_mode) and _leads_to_folder(vault, entry.path):
                exported.left_out.append(
                    Message("transfer.folder_symlink", path=vault.display_path(entry.path))
                )
            else:
                _add_file(vault, entry.path, archive, name, exported)
    return exported


def _escaped(character: re.Match[str]) -> str:
    """One sign for them all would give two files the same name, and unpacking would lose one."""
    return quote(os.fsencode(character[0]))


def _leads_to_folder(vault: VaultReader, link: VaultPath) -> bool:
    with suppress(EverkeepError):
        return vault.stat(link).is_folder
    return False


def _add_file(
    vault: VaultReader, path: VaultPath, archive: zipfile.ZipFile, name: str, exported: Exported
) -> None:
    """A file that cannot be opened is named. Any later failure ends the export, lest a file be cut short."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(vault.open(path))
        except EverkeepError as err:
            exported.left_out.append(err.message)
            return
        with archive.open(_member(name, file), "w") as member:
            for chunk in file.chunks():
                member.write(chunk)
    exported.files += 1


def _member(name: str, file: OpenFile) -> zipfile.ZipInfo:
    earliest, latest = _ZIP_YEARS_S
    member = zipfile.ZipInfo(name, time.localtime(min(max(file.stat.st_mtime, earliest), latest))[:6])
    member.compress_type = zipfile.ZIP_STORED if _PACKED.fullmatch(file.path.suffix) else zipfile.ZIP_DEFLATED
    member.external_attr = file.stat.st_mode << 16
    member.file_size = file.stat.st_size
    return member
