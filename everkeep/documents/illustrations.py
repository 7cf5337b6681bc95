"""Finds the pictures inside Office documents. People paste receipts and screenshots into them."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from everkeep.documents.errors import DocumentError, explained
from everkeep.documents.transcript import Transcript

if TYPE_CHECKING:
    from everkeep.documents.package import Package

# The length of an OfficeArtBlip record for a JPEG or PNG, then one or two ids and a tag, as in [MS-ODRAW].
_BLIP = re.compile(rb"[\x1d\x1e]\xf0(....)((?:.{17}|.{33})(?=\xff\xd8\xff|\x89PNG))", re.DOTALL)


def add_picture(transcript: Transcript, fetch: Callable[[], bytes]) -> None:
    """A picture that cannot be had costs only itself."""
    try:
        with explained():
            transcript.add_picture(fetch())
    except DocumentError as err:
        transcript.omit(f"A picture in it {err.cause}.")


def add_linked_pictures(transcript: Transcript, package: "Package", part: str) -> None:
    """Those that a part of a docx, xlsx or pptx file shows."""
    for name in package.related(part, "image"):
        if package.is_first_use(name):
            add_picture(transcript, partial(package.read, name))


def add_stored_pictures(transcript: Transcript, stream: bytes) -> None:
    """Those in a stream of a doc, xls or ppt file."""
    at = 0
    while blip := _BLIP.search(stream, at):
        at = max(blip.start(2) + int.from_bytes(blip[1], "little"), blip.end())
        transcript.add_picture(stream[blip.end() : at])
