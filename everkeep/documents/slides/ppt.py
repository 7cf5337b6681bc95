"""ppt reader, for PowerPoint 97 to 2003. office-oxide reads the slides; the rest comes from the records."""

import zlib
from collections.abc import Iterable
from functools import partial

from everkeep.documents.attachments import MAX_BYTES
from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import PasswordProtectedError, UnsupportedDocumentError
from everkeep.documents.office.embedded import add_stored_pictures, attach_object
from everkeep.documents.office.oxide import outline_lines, sections, word_key
from everkeep.documents.paragraphs import labelled, row_lines
from everkeep.documents.slides.ppt_records import (
    PptRecord,
    SlideExtras,
    Table,
    object_records,
    persist_directory,
    slide_extras,
)
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

_ENCRYPTED = b"\xdf\xc4\xd1\xf3"


def read_ppt(data: bytes) -> DocumentText:
    ole, builder = open_ole(data), DocumentBuilder()
    user = ole.openstream("Current User").read() if ole.exists("Current User") else b""
    if user[12:16] == _ENCRYPTED:
        raise PasswordProtectedError
    if ole.exists("Header") and not ole.exists("PP97_DUALSTORAGE") and len(user) < 20:
        raise UnsupportedDocumentError(Message("documents.powerpoint_95"))
    stream = memoryview(ole.openstream("PowerPoint Document").read())
    extras: dict[int, SlideExtras] = {}
    offsets: dict[int, int] = {}
    with builder.part(Message("documents.slide_extras")):
        edit = uint(user, 16, 4)
        offsets = persist_directory(stream, edit)
        document = offsets[uint(stream, edit + 24, 4)]
        extras = dict(enumerate(slide_extras(stream, document, offsets), 1))
    for number, slide in enumerate(sections(data, "ppt"), 1):
        builder.start(LocationKind.SLIDE, number, hidden=bool(slide.get("hidden")))
        extra = extras.get(number, SlideExtras([], [], has_list_numbers=False))
        lines = _in_rows(list(outline_lines(slide["elements"])), extra.tables)
        builder.add(lines)
        builder.add(labelled("notes", outline_lines(slide.get("speaker_notes"))))
        builder.add(line for line in extra.comments_and_footers if line.partition("] ")[2] not in lines)
    if numbered := [number for number, extra in extras.items() if extra.has_list_numbers]:
        builder.omit(Message("documents.unnumbered_lists", slides=numbered))
    add_stored_pictures(builder, ole.openstream("Pictures").read() if ole.exists("Pictures") else b"")
    builder.flush_pictures(within=False)
    for number, record in enumerate(object_records(stream, offsets), 1):
        attach_object(builder, f"object {number}", partial(_object, record))
    return builder.finish()


def _object(record: PptRecord) -> bytes:
    is_compressed = record.instance
    if is_compressed:
        return zlib.decompressobj().decompress(record.content[4:], MAX_BYTES // 4)
    return bytes(record.content)


def _in_rows(lines: list[str], found: Iterable[Table]) -> list[str]:
    """Put each table's rows where its cells stand, one on a line."""
    for loose, rows in found:
        keys, wanted = list(map(word_key, lines)), list(map(word_key, loose))
        starts = (at for at in range(len(lines)) if keys[at : at + len(loose)] == wanted)
        if (start := next(starts, None)) is not None:
            cells = ([[lines[start + at] for at in cell] for cell in row] for row in rows)
            lines[start : start + len(loose)] = [line for row in cells for line in row_lines(row)]
    return lines
