"""PowerPoint 97 to 2003. office-oxide reads the slides; comments and footers come from the records."""

import struct
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice

from everkeep.documents.attachments import MAX_BYTES
from everkeep.documents.containers import open_ole
from everkeep.documents.embedded import attach_object
from everkeep.documents.errors import PasswordProtectedError, UnsupportedDocumentError
from everkeep.documents.flow import comment_label, labelled
from everkeep.documents.oxide import outline_lines, sections
from everkeep.documents.transcript import Transcript
from everkeep.text.places import PlacedText

_ENCRYPTED = b"\xdf\xc4\xd1\xf3"
_SLIDE_LIST, _SLIDE_ENTRY, _STRING, _FOOTERS, _TAG_DATA, _COMMENT = 4080, 1011, 4026, 4057, 5003, 12000
_OBJECT, _SLIDE_FOOTERS = 4113, 3


def read_ppt(data: bytes) -> PlacedText:
    ole, transcript = open_ole(data), Transcript()
    user = ole.openstream("Current User").read() if ole.exists("Current User") else b""
    if user[12:16] == _ENCRYPTED:
        raise PasswordProtectedError
    if ole.exists("Header") and not ole.exists("PP97_DUALSTORAGE") and len(user) < 20:
        raise UnsupportedDocumentError("it is from PowerPoint 95 or older")
    stream = memoryview(ole.openstream("PowerPoint Document").read())
    remarks: dict[int, list[str]] = {}
    offsets: dict[int, int] = {}
    with transcript.part("The list of comments, footers and inserted files"):
        edit = int.from_bytes(user[16:20], "little")
        offsets = _directory(stream, edit)
        document = offsets[struct.unpack_from("<I", stream, edit + 24)[0]]
        remarks = dict(enumerate(_remarks(stream, document, offsets), 1))
    for number, slide in enumerate(sections(data, "ppt"), 1):
        transcript.start_slide(number, hidden=bool(slide.get("hidden")))
        lines = list(outline_lines(slide["elements"]))
        transcript.add(lines)
        transcript.add(labelled("notes", outline_lines(slide.get("speaker_notes"))))
        transcript.add(line for line in remarks.get(number, ()) if line.partition("] ")[2] not in lines)
    objects = (
        r for at in sorted(offsets.values()) for r in islice(_records(stream[at:]), 1) if r[0] == _OBJECT
    )
    for number, (_, is_packed, _, content) in enumerate(objects, 1):
        attach_object(transcript, f"object {number}", partial(_object, content, bool(is_packed)))
    return transcript.finish()


def _object(content: memoryview, is_packed: bool) -> bytes:
    return zlib.decompressobj().decompress(content[4:], MAX_BYTES // 4) if is_packed else bytes(content)


def _records(data: memoryview) -> Iterator[tuple[int, int, bool, memoryview]]:
    """The type, the instance, whether it holds other records, and the content."""
    at = 0
    while at + 8 <= len(data):
        flags, kind, length = struct.unpack_from("<HHI", data, at)
        yield kind, flags >> 4, flags & 0xF == 0xF or kind == _TAG_DATA, data[at + 8 : at + 8 + length]
        at += 8 + length


def _directory(stream: memoryview, edit: int) -> dict[int, int]:
    """Where each slide and object lies. Every save appends what it changed, so the newest entry wins."""
    offsets: dict[int, int] = {}
    while edit:
        previous, directory = struct.unpack_from("<II", stream, edit + 16)
        words = (word for (word,) in struct.iter_unpack("<I", next(_records(stream[directory:]))[3]))
        for run in words:
            for index in range(run >> 20):
                offsets.setdefault((run & 0xFFFFF) + index, next(words))
        edit = previous if previous < edit else 0
    return offsets


def _remarks(stream: memoryview, document: int, offsets: dict[int, int]) -> Iterator[list[str]]:
    """For each slide in order."""
    shared: list[str] = []
    entries: list[int] = []
    for kind, instance, _, content in _records(next(_records(stream[document:]))[3]):
        if kind == _FOOTERS and instance == _SLIDE_FOOTERS:
            shared = labelled("footer", _strings(content).values())
        elif kind == _SLIDE_LIST and instance == 0:
            entries = [int.from_bytes(r[3][:4], "little") for r in _records(content) if r[0] == _SLIDE_ENTRY]
    for entry in entries:
        yield [*shared, *_slide_remarks(next(_records(stream[offsets[entry] :]))[3])]
        shared = []


def _slide_remarks(container: memoryview) -> Iterator[str]:
    for kind, _, holds_records, content in _records(container):
        if kind == _COMMENT:
            strings = _strings(content)
            yield from labelled(comment_label(strings.get(0)), [strings.get(1, "")])
        elif kind == _FOOTERS:
            yield from labelled("footer", _strings(content).values())
        elif holds_records:
            yield from _slide_remarks(content)


def _strings(container: memoryview) -> dict[int, str]:
    found = _records(container)
    return {key: str(content, "utf-16-le", "replace") for kind, key, _, content in found if kind == _STRING}
