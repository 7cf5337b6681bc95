"""ppt reader, for PowerPoint 97 to 2003. office-oxide reads the slides; the rest comes from the records.

Records are named as in [MS-PPT] and [MS-ODRAW].
"""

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
from everkeep.documents.office.oxide import outline_lines, sections, word_key
from everkeep.documents.paragraphs import comment_label, labelled, row_lines
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

_ENCRYPTED = b"\xdf\xc4\xd1\xf3"
_SLIDE_LIST, _SLIDE_ENTRY, _OBJECT = 4080, 1011, 4113
_SLIDE_FOOTERS = 3
FOOTERS = 4057
_WIDE_TEXT, _NARROW_TEXT, _LIST_STYLES, _STRING, _TAG_DATA, _COMMENT = 4000, 4008, 4012, 4026, 5003, 12000
_GROUP, _SHAPE, _CHILD_ANCHOR, _MORE_OPTIONS = 0xF003, 0xF004, 0xF00F, 0xF122
_TABLE_OPTION = b"\x9f\x03"
_HAS_PICTURE, _HAS_SCHEME, _HAS_NUMBER_FLAG = 1 << 23, 1 << 24, 1 << 25


class PptRecord(NamedTuple):
    kind: int
    instance: int
    holds_records: bool
    content: memoryview


class Table(NamedTuple):
    loose: list[str]
    """The cells' lines in the order in which they are stored."""
    rows: list[list[range]]
    """For each cell, the places of its lines in `loose`."""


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
        keys, wanted = list(map(word_key, lines)), list(map(word_key, loose))
        starts = (at for at in range(len(lines)) if keys[at : at + len(loose)] == wanted)
        if (start := next(starts, None)) is not None:
            cells = ([[lines[start + at] for at in cell] for cell in row] for row in rows)
            lines[start : start + len(loose)] = [line for row in cells for line in row_lines(row)]
    return lines


def records(data: memoryview) -> Iterator[PptRecord]:
    at = 0
    while at + 8 <= len(data):
        flags, kind, length = struct.unpack_from("<HHI", data, at)
        holds_records = flags & 0xF == 0xF or kind == _TAG_DATA
        yield PptRecord(kind, flags >> 4, holds_records, data[at + 8 : at + 8 + length])
        at += 8 + length


def footer(container: memoryview) -> list[str]:
    return labelled("footer", _strings(container).values())


def comments(slide: memoryview) -> Iterator[str]:
    for record in _below(slide, _COMMENT, FOOTERS):
        if record.kind == _COMMENT:
            strings = _strings(record.content)
            yield from labelled(comment_label(strings.get(0)), [strings.get(1, "")])
        else:
            yield from footer(record.content)


def tables(slide: memoryview) -> Iterator[Table]:
    """A table is a group of text boxes, whose first shape says that it is one."""
    for group in _below(slide, _GROUP):
        shapes = [record.content for record in records(group.content) if record.kind == _SHAPE]
        options = (bytes(found.content) for shape in shapes[:1] for found in _below(shape, _MORE_OPTIONS))
        if any(_TABLE_OPTION in option for option in options):
            yield _table(shapes[1:])


def has_list_numbers(slide: memoryview) -> bool:
    for styles in _below(slide, _LIST_STYLES):
        at = 0
        while at + 12 <= len(styles.content):
            (mask,) = struct.unpack_from("<I", styles.content, at)
            at += 6 if mask & _HAS_PICTURE else 4
            if mask & _HAS_NUMBER_FLAG:
                if styles.content[at] == 1:
                    return True
                at += 2
            at += 12 if mask & _HAS_SCHEME else 8
    return False


def _table(shapes: list[memoryview]) -> Table:
    cells: dict[tuple[int, int], range] = {}
    loose: list[str] = []
    for shape in shapes:
        for anchor in _below(shape, _CHILD_ANCHOR):
            left, top = struct.unpack_from("<ii", anchor.content)
            if lines := _text(shape):
                cells[top, left] = range(len(loose), len(loose) + len(lines))
                loose += lines
    columns = sorted({left for _, left in cells})
    tops = sorted({top for top, _ in cells})
    return Table(loose, [[cells.get((top, left), range(0)) for left in columns] for top in tops])


def _text(shape: memoryview) -> list[str]:
    text = "".join(
        str(record.content, "utf-16-le" if record.kind == _WIDE_TEXT else "latin-1", "replace")
        for record in _below(shape, _WIDE_TEXT, _NARROW_TEXT)
    )
    return list(filter(None, map(str.strip, text.splitlines())))


def _below(container: memoryview, *kinds: int) -> Iterator[PptRecord]:
    for record in records(container):
        if record.kind in kinds:
            yield record
        if record.holds_records:
            yield from _below(record.content, *kinds)


def _strings(container: memoryview) -> dict[int, str]:
    found = records(container)
    return {key: str(content, "utf-16-le", "replace") for kind, key, _, content in found if kind == _STRING}
