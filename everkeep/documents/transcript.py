"""Collects what a reader finds, and hands it over as lines with places."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from everkeep.documents.errors import DamagedDocumentError, DocumentTooLargeError, explained
from everkeep.text.places import Place, PlacedText

MAX_CHARACTERS = 64_000_000
MAX_OMISSIONS = 20

# What looks like a space, or like nothing, must be found by someone who types what they see.
_SPACES = re.compile("[\x0b\x0c\r\x85\xa0\u2000-\u200a\u2028\u2029\u202f]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff\ud800-\udfff]")


def one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise DocumentTooLargeError(f"it holds more than {MAX_CHARACTERS:,} characters")


class Transcript:
    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._lines = 0
        self._characters = 0
        self._places: list[Place] = []
        self._omissions: dict[str, None] = {}

    def add(self, lines: Iterable[str]) -> None:
        """Append lines. A line feed inside one starts another."""
        block = "\n".join(lines)
        if not block:
            return
        self._characters += len(block)
        check_length(self._characters)
        if not block.replace("\n", "").replace("\t", "").isprintable():
            block = _SPACES.sub(" ", _INVISIBLE.sub("", block.replace("\r\n", "\n")))
        self._blocks.append(block)
        self._lines += block.count("\n") + 1

    def start(self, heading: str, citation: str, *, ocr: bool = False) -> None:
        self._places.append(Place(self._lines + 1, one_line(heading), one_line(citation), ocr=ocr))

    def start_slide(self, number: int, *, hidden: bool = False) -> None:
        self.start(f"slide {number}{' (hidden)' * hidden}", f"slide {number}")

    def omit(self, sentence: str) -> None:
        self._omissions[one_line(sentence)] = None

    @contextmanager
    def part(self, name: str) -> Iterator[None]:
        """Let damage in this part cost only the part, and say so."""
        try:
            with explained():
                yield
        except DamagedDocumentError as err:
            self.omit(f"{name} {err.cause}.")

    def include(self, inner: PlacedText, heading: str, citation: str) -> None:
        """Append another document as a place. Its own pages or sheets become places within that one."""
        places = inner.places
        if len(places) == 1 and places[0].line == 1 and not places[0].citation.startswith("attachment"):
            places = ()
        if not places or places[0].line > 1:
            self.start(heading, citation)
        self._places += (
            replace(
                place,
                line=self._lines + place.line,
                heading=f"{one_line(heading)}, {place.heading}",
                citation=f"{one_line(citation)}, {place.citation}",
                page=None,
            )
            for place in places
        )
        self.add([inner.text.removesuffix("\n")])
        for sentence in inner.omissions:
            self.omit(f"In {citation}: {sentence}")

    def finish(self) -> PlacedText:
        omissions = list(self._omissions)
        if len(omissions) > MAX_OMISSIONS + 1:
            omissions[MAX_OMISSIONS:] = [f"{len(omissions) - MAX_OMISSIONS} more parts were not read."]
        return PlacedText("\n".join(self._blocks), places=tuple(self._places), omissions=tuple(omissions))


def transcribe(lines: Iterable[str]) -> PlacedText:
    """For a document without places."""
    transcript = Transcript()
    transcript.add(lines)
    return transcript.finish()
