"""ZIP import of notes and attachments. Files keep their bytes and names, so their links keep working."""

import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from everkeep.messages.message import Message
from everkeep.policy.names import portable_name
from everkeep.transfer.items import BadExportError, ImportItem, Skipped

MAX_FILES = 200_000
_MAX_GROWTH = 100
_SMALL_BYTES = 64 * 1024 * 1024
_UTF8_NAME = 0x800


def read_archive(archive: zipfile.ZipFile, max_file_bytes: int) -> Iterator[ImportItem | Skipped]:
    members = [each for each in archive.infolist() if not each.is_dir() and "__MACOSX/" not in each.filename]
    packed = sum(each.compress_size for each in members)
    unpacked = sum(each.file_size for each in members)
    if len(members) > MAX_FILES or unpacked > max(_SMALL_BYTES, _MAX_GROWTH * packed):
        raise BadExportError(
            "transfer.archive_too_large",
            files=len(members),
            size=unpacked,
            max_files=MAX_FILES,
            max_growth=_MAX_GROWTH,
        )
    for member in members:
        name = _name_of(member)
        parts = [part for part in re.split(r"[/\\]", name) if part != "."]
        if ".." in parts or not all(parts) or re.match(r"[A-Za-z]:[/\\]", name):
            yield Skipped(name, Message("transfer.member_outside"))
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield Skipped(name, Message("transfer.member_symlink"))
        elif member.file_size > max_file_bytes:
            yield Skipped(name, Message("transfer.member_too_large"))
        else:
            yield _unpacked(archive, member, tuple(map(portable_name, parts)))


def _unpacked(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, parts: tuple[str, ...]
) -> ImportItem | Skipped:
    if member.flag_bits & 1:
        return Skipped(member.filename, Message("transfer.member_encrypted"))
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Skipped(member.filename, Message("transfer.member_compression"))
    try:
        with archive.open(member) as file:
            return ImportItem(parts, file.read(member.file_size + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError):
        return Skipped(member.filename, Message("transfer.member_damaged"))


def _name_of(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without the flag that says so."""
    with suppress(UnicodeError):
        if not member.flag_bits & _UTF8_NAME:
            return member.filename.encode("cp437").decode()
    return member.filename
