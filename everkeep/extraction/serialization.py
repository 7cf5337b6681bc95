"""A document's text as bytes, in which form it leaves the worker and rests in the cache."""

import json
from dataclasses import astuple
from typing import NamedTuple

from everkeep.text.document import DocumentText, Format, Location, LocationKind

PACKING_VERSION = 2


class Extract(NamedTuple):
    """What a reader found, before OCR."""

    text: DocumentText
    digest: str
    """Of the file's bytes, if it has image pages: OCR is kept by content, so that it survives a move."""


def pack(extract: Extract) -> bytes:
    text = extract.text
    found, places = text.format and astuple(text.format), list(map(astuple, text.locations))
    header = [extract.digest, found, places, text.omissions, text.image_pages, text.readers]
    return json.dumps(header).encode() + b"\n" + text.text.encode(errors="replace")


def unpack(packed: bytes) -> Extract:
    end = packed.index(b"\n")
    digest, found, places, *lists = json.loads(packed[:end])
    words = str(memoryview(packed)[end + 1 :], "utf-8")
    placed = tuple(Location(line, LocationKind(kind), *rest) for line, kind, *rest in places)
    return Extract(DocumentText(words, found and Format(*found), placed, *map(tuple, lists)), digest)
