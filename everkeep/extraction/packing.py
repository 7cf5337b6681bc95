"""A document's text as bytes, in which form it leaves the worker and rests in the cache."""

import json
from dataclasses import astuple
from typing import NamedTuple

from everkeep.text.places import Place, PlacedText


class Extract(NamedTuple):
    """What a reader found, before OCR."""

    text: PlacedText
    digest: str
    """Of the file's bytes, if it has image pages: OCR is kept by content, so that it survives a move."""


def pack(extract: Extract) -> bytes:
    text = extract.text
    header = [extract.digest, text.format, list(map(astuple, text.places)), text.omissions, text.image_pages]
    return json.dumps(header).encode() + b"\n" + text.text.encode(errors="replace")


def unpack(packed: bytes) -> Extract:
    end = packed.index(b"\n")
    digest, label, places, omissions, image_pages = json.loads(packed[:end])
    words = str(memoryview(packed)[end + 1 :], "utf-8")
    placed = tuple(Place(*place) for place in places)
    return Extract(PlacedText(words, label, placed, tuple(omissions), tuple(image_pages)), digest)
