"""PowerPoint 97 to 2003. office-oxide reads the slides; the rest comes from the records."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from everkeep.documents.attachments import MAX_BYTES
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import PasswordProtectedError, UnsupportedDocumentError
from everkeep.documents.office.embedded import add_stored_pictures, attach_object
from everkeep.documents.office.oxide import outline_lines, sections
from everkeep.documents.paragraphs import labelled
from everkeep.documents.slides.ppt_records import (
    FOOTERS,
    Table,
    comments,
    footer,
    has_list_numbers,
    records,
    tables,
)
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

_ENCRYPTED = b"\xdf\xc4\xd1\xf3"
_SLIDE_LIST, _SLIDE_ENTRY, _OBJECT = 4080, 1011, 4113
_SLIDE_FOOTERS = 3


class _Slide(NamedTuple):
    comments_and_footers: list[str]
    tables: list[Table]
    has_list_numbers: bool


def read_ppt(data: bytes) -> DocumentText:
    ole, builder = open_ole(data), DocumentBuilder()
    user = ole.openstream("Current User").read() if ole.exists("Current User") else b""
    if user[12:16] == _ENCRYPTED:
        raise PasswordProtectedError
    if ole.exists("Header") and not ole.exists("PP97_DUALSTORAGE") and len(user) < 20:
        raise UnsupportedDocumentError(Message("documents.powerpoint_95"))
    stream = memoryview(ole.openstream("PowerPoint Document").read())
    extras: dict[int, _Slide] = {}
    offsets: dict[int, int] = {}
    with builder.part(Message("documents.slide_extras")):
        edit = int.from_bytes(user[16:20], "little")
        offsets = _directory(stream, edit)
        document = offsets[struct.unpack_from("<I", stream, edit + 24)[0]]
        extras = dict(enumerate(_slides(stream, document, offsets), 1))
    for number, slide in enumerate(sections(data, "ppt"), 1):
        builder.start(LocationKind.SLIDE, number, hidden=bool(slide.get("hidden")))
        extra = extras.get(number, _Slide([], [], has_list_numbers=False))
        lines = _in_rows(list(outline_lines(slide["elements"])), extra.tables)
        builder.add(lines)
        builder.add(labelled("notes", outline_lines(slide.get("speaker_notes"))))
        builder.add(line for line in extra.comments_and_footers if line.partition("] ")[2] not in lines)
    if numbered := [number for number, extra in extras.items() if extra.has_list_numbers]:
        builder.omit(Message("documents.unnumbered_lists", slides=numbered))
    add_stored_pictures(builder, ole.openstream("Pictures").read() if ole.exists("Pictures") else b"")
    builder.flush_pictures(within=False)
    objects = (
        r for at in sorted(offsets.values()) for r in islice(records(stream[at:]), 1) if r[0] == _OBJECT
    )
    for number, (_, is_packed, _, content) in enumerate(objects, 1):
        attach_object(builder, f"object {number}", partial(_object, content, bool(is_packed)))
    return builder.finish()


def _object(content: memoryview, is_packed: bool) -> bytes:
    return zlib.decompressobj().decompress(content[4:], MAX_BYTES // 4) if is_packed else bytes(content)


def _directory(stream: memoryview, edit: int) -> dict[int, int]:
    """Where each slide and object lies. Every save appends what it changed, so the newest entry wins."""
    offsets: dict[int, int] = {}
    while edit:
        previous, directory = struct.unpack_from("<II", stream, edit + 16)
        words = (word for (word,) in struct.iter_unpack("<I", next(records(stream[directory:])).content))
        for run in words:
            for index in range(run >> 20):
                offsets.setdefault((run & 0xFFFFF) + index, next(words))
        edit = previous if previous < edit else 0
    return offsets


def _slides(stream: memoryview, document: int, offsets: dict[int, int]) -> Iterator[_Slide]:
    shared: list[str] = []
    entries: list[int] = []
    for kind, instance, _, content in records(next(records(stream[document:])).content):
        if kind == FOOTERS and instance == _SLIDE_FOOTERS:
            shared = footer(content)
        elif kind == _SLIDE_LIST and instance == 0:
            listed = (entry.content for entry in records(content) if entry.kind == _SLIDE_ENTRY)
            entries = [int.from_bytes(entry[:4], "little") for entry in listed]
    for entry in entries:
        slide = next(records(stream[offsets[entry] :])).content
        yield _Slide([*shared, *comments(slide)], list(tables(slide)), has_list_numbers(slide))
        shared = []


def _in_rows(lines: list[str], found: Iterable[Table]) -> list[str]:
    """Put each table's rows where its cells stand, one on a line."""
    for loose, rows in found:
        starts = (at for at in range(len(lines)) if lines[at : at + len(loose)] == loose)
        if (start := next(starts, None)) is not None:
            lines[start : start + len(loose)] = rows
    return lines
