"""ZIP import of notes and attachments. Files keep their bytes and names, so their links keep working."""

import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack

from everkeep.documents.zip import names_of
from everkeep.messages.message import Message
from everkeep.policy.marker import is_private, parse_marker
from everkeep.policy.names import MARKER, portable_name
from everkeep.transfer.items import BadExportError, ImportItem, Item, PrivateFolder, Skipped

MAX_FILES = 200_000
_MAX_GROWTH = 100
_SMALL_BYTES = 64 * 1024 * 1024
_NOTION_PART = re.compile(r"(?:[^/]+/)?[^/]*Export[^/]*-Part-\d+\.zip")


def read_archive(archive: zipfile.ZipFile, max_file_bytes: int) -> Iterator[Item]:
    """Notion packs its export a second time, in parts. Any other ZIP in a ZIP is a file like the rest."""
    members = _members(archive)
    packed = sum(each.compress_size for each in members)
    _check_size(members, packed)
    if not all(_NOTION_PART.fullmatch(member.filename) for member in members):
        yield from _read_files(archive, max_file_bytes)
        return
    with ExitStack() as opened:
        parts = []
        for member in members:
            if refusal := _refusal(member):
                yield Skipped(member.filename, refusal)
                continue
            try:
                parts.append(_open_part(archive, member, opened))
            except (zipfile.BadZipFile, zlib.error, EOFError):
                yield Skipped(member.filename, Message("transfer.member_damaged"))
            except OSError as err:
                raise BadExportError(
                    "transfer.unreadable", file=member.filename, reason=err.strerror
                ) from err
        _check_size([member for part in parts for member in _members(part)], packed)
        for part in parts:
            yield from _read_files(part, max_file_bytes)


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [each for each in archive.infolist() if not each.is_dir() and "__MACOSX/" not in each.filename]


def _open_part(archive: zipfile.ZipFile, member: zipfile.ZipInfo, opened: ExitStack) -> zipfile.ZipFile:
    """From a copy on disk: a part may take gigabytes, and seeking in a packed one starts from its top."""
    copy = opened.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    with archive.open(member) as part:
        shutil.copyfileobj(part, copy)
    return opened.enter_context(zipfile.ZipFile(copy))


def _check_size(members: list[zipfile.ZipInfo], packed: int) -> None:
    unpacked = sum(each.file_size for each in members)
    if len(members) > MAX_FILES or unpacked > max(_SMALL_BYTES, _MAX_GROWTH * packed):
        raise BadExportError(
            "transfer.archive_too_large",
            files=len(members),
            size=unpacked,
            max_files=MAX_FILES,
            max_growth=_MAX_GROWTH,
        )


def _read_files(archive: zipfile.ZipFile, max_file_bytes: int) -> Iterator[Item]:
    names = names_of(_members(archive))
    for member, name in sorted(names.items(), key=lambda each: not each[1].endswith(MARKER)):
        parts = [part for part in re.split(r"[/\\]", name) if part != "."]
        if ".." in parts or not all(parts) or re.match(r"[A-Za-z]:[/\\]", name):
            yield Skipped(name, Message("transfer.member_outside"))
        elif stat.S_ISLNK(member.external_attr >> 16):
            yield Skipped(name, Message("transfer.member_symlink"))
        elif member.file_size > max_file_bytes:
            yield Skipped(name, Message("transfer.member_too_large"))
        else:
            item = _unpacked(archive, member, tuple(map(portable_name, parts)))
            if isinstance(item, ImportItem) and parts[-1] == MARKER and is_private(parse_marker(item.data)):
                yield PrivateFolder(item.parts[:-1])
            yield item


def _unpacked(
    archive: zipfile.ZipFile, member: zipfile.ZipInfo, parts: tuple[str, ...]
) -> ImportItem | Skipped:
    if refusal := _refusal(member):
        return Skipped(member.filename, refusal)
    try:
        with archive.open(member) as file:
            return ImportItem(parts, file.read(member.file_size + 1))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError):
        return Skipped(member.filename, Message("transfer.member_damaged"))


def _refusal(member: zipfile.ZipInfo) -> Message | None:
    if member.flag_bits & 1:
        return Message("transfer.member_encrypted")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Message("transfer.member_compression")
    return None
