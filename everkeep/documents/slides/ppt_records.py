"""A ppt file's comments, footers, tables and inserted files. Records are named as in [MS-PPT], [MS-ODRAW]."""

import struct
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from everkeep.documents.binary import uint
from everkeep.documents.paragraphs import comment_label, labelled

_SLIDE_LIST, _SLIDE_ENTRY, _OBJECT = 4080, 1011, 4113
_SLIDE_FOOTERS = 3
_FOOTERS = 4057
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


class SlideExtras(NamedTuple):
    comments_and_footers: list[str]
    tables: list[Table]
    has_list_numbers: bool


def object_records(stream: memoryview, offsets: dict[int, int]) -> Iterator[PptRecord]:
    """Those that hold an inserted file."""
    for at in sorted(offsets.values()):
        yield from (record for record in islice(_records(stream[at:]), 1) if record.kind == _OBJECT)


def persist_directory(stream: memoryview, edit: int) -> dict[int, int]:
    """Where each slide and object lies. Every save appends what it changed, so the newest entry wins."""
    offsets: dict[int, int] = {}
    while edit:
        previous, directory = struct.unpack_from("<II", stream, edit + 16)
        words = (word for (word,) in struct.iter_unpack("<I", next(_records(stream[directory:])).content))
        for run in words:
            for index in range(run >> 20):
                offsets.setdefault((run & 0xFFFFF) + index, next(words))
        edit = previous if previous < edit else 0
    return offsets


def slide_extras(stream: memoryview, document: int, offsets: dict[int, int]) -> Iterator[SlideExtras]:
    shared: list[str] = []
    entries: list[int] = []
    for kind, instance, _, content in _records(next(_records(stream[document:])).content):
        if kind == _FOOTERS and instance == _SLIDE_FOOTERS:
            shared = _footer(content)
        elif kind == _SLIDE_LIST and instance == 0:
            listed = (entry.content for entry in _records(content) if entry.kind == _SLIDE_ENTRY)
            entries = [uint(entry, 0, 4) for entry in listed]
    for entry in entries:
        slide = next(_records(stream[offsets[entry] :])).content
        yield SlideExtras([*shared, *_comments(slide)], list(_tables(slide)), _has_list_numbers(slide))
        shared = []


def _records(data: memoryview) -> Iterator[PptRecord]:
    at = 0
    while at + 8 <= len(data):
        flags, kind, length = struct.unpack_from("<HHI", data, at)
        holds_records = flags & 0xF == 0xF or kind == _TAG_DATA
        yield PptRecord(kind, flags >> 4, holds_records, data[at + 8 : at + 8 + length])
        at += 8 + length


def _footer(container: memoryview) -> list[str]:
    return labelled("footer", _strings(container).values())


def _comments(slide: memoryview) -> Iterator[str]:
    for record in _below(slide, _COMMENT, _FOOTERS):
        if record.kind == _COMMENT:
            strings = _strings(record.content)
            yield from labelled(comment_label(strings.get(0)), [strings.get(1, "")])
        else:
            yield from _footer(record.content)


def _tables(slide: memoryview) -> Iterator[Table]:
    """A table is a group of text boxes, whose first shape says that it is one."""
    for group in _below(slide, _GROUP):
        shapes = [record.content for record in _records(group.content) if record.kind == _SHAPE]
        options = (bytes(found.content) for shape in shapes[:1] for found in _below(shape, _MORE_OPTIONS))
        if any(_TABLE_OPTION in option for option in options):
            yield _table(shapes[1:])


def _has_list_numbers(slide: memoryview) -> bool:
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
    for record in _records(container):
        if record.kind in kinds:
            yield record
        if record.holds_records:
            yield from _below(record.content, *kinds)


def _strings(container: memoryview) -> dict[int, str]:
    found = _records(container)
    return {key: str(content, "utf-16-le", "replace") for kind, key, _, content in found if kind == _STRING}
