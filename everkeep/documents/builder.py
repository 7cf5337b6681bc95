"""Builder of a `DocumentText`: collects the lines, locations and omissions that a reader finds."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentError,
    DocumentTooLargeError,
    translate_errors,
)
from everkeep.documents.ocr_inputs import Scan, TextWithScans, scans_of
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Location, LocationKind
from everkeep.text.table_rows import own_pipes_in, with_pipes

MAX_CHARACTERS = 64_000_000
MAX_OMISSIONS = 8
"""So few that an answer lists them all, with the count of the others."""
MAX_PICTURES = 200

# What looks like a space, or like nothing, must be found by someone who types what they see.
_SPACES = re.compile("[\x0b\x0c\r\x85\xa0\u2000-\u200a\u2028\u2029\u202f]")
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)


def collapse_spaces(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def _on_one_line(value: Any) -> Any:
    """A message's values come from the document, and may hold line breaks and control characters."""
    if isinstance(value, Message):
        return Message(value.code, **{name: _on_one_line(inner) for name, inner in value.values.items()})
    return collapse_spaces(value) if isinstance(value, str) else value


def _normalize(text: str) -> str:
    """Unicode normalization: ligatures become their letters, and an accent joins its letter."""
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    return unicodedata.normalize("NFC", text.replace("\u2010", "-").replace("\u2011", "-"))


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise DocumentTooLargeError(Message("documents.too_many_characters", limit=MAX_CHARACTERS))


class DocumentBuilder:
    def __init__(self) -> None:
        self._blocks: list[str] = []
        self._lines = 0
        self._characters = 0
        self._locations: list[Location] = []
        self._omissions: dict[str, Message] = {}
        self._scans: dict[int, Scan] = {}
        self._pictures: list[bytes] = []
        self._seen_pictures: set[bytes] = set()
        self._own_pipes: dict[str, Sequence[int]] = {}

    def add(self, lines: Iterable[str]) -> None:
        """Append lines. A line feed inside one starts another."""
        block = "\n".join(lines)
        check_length(self._characters + len(block))
        if not with_pipes(block).replace("\n", "").replace("\t", "").isprintable():
            block = _SPACES.sub(" ", _INVISIBLE.sub("", block.replace("\r\n", "\n")))
        if not with_pipes(block).isascii():
            block = _normalize(block)
        self._own_pipes.update(own_pipes_in(block))
        self._append(with_pipes(block))

    def start(
        self,
        kind: LocationKind,
        number: int,
        name: str = "",
        *,
        hidden: bool = False,
        scan: Scan | None = None,
    ) -> None:
        self.flush_pictures()
        self._locations.append(
            Location.of(self._lines + 1, kind, number, collapse_spaces(name), hidden=hidden)
        )
        if scan:
            self._scans[len(self._locations)] = scan

    def add_picture(self, data: bytes) -> None:
        """Keep it for OCR, as a location after the current one. Icons and repeats are passed over."""
        from everkeep.documents.images.pictures import may_hold_text

        if data in self._seen_pictures or not may_hold_text(data):
            return
        if len(self._seen_pictures) >= MAX_PICTURES:
            self.omit(Message("documents.too_many_pictures", limit=MAX_PICTURES))
        else:
            self._seen_pictures.add(data)
            self._pictures.append(data)

    def flush_pictures(self, *, within: bool = True) -> None:
        """Give the kept pictures locations, named as parts of the current one if they lie `within` it."""
        pictures, self._pictures = self._pictures, []
        outer = self._locations[-1] if within and self._locations else None
        for number, data in enumerate(pictures, 1):
            location = Location.of(self._lines + 1, LocationKind.PICTURE, number)
            self._locations.append(outer.nested(location, location.line) if outer else location)
            self._scans[len(self._locations)] = Scan(data)

    def omit(self, omission: Message) -> None:
        """Record that something was not read. Repeats count once."""
        omission = _on_one_line(omission)
        self._omissions[str(omission)] = omission

    @contextmanager
    def part(self, name: Message, errors: type[DocumentError] = DamagedDocumentError) -> Iterator[None]:
        """Let such an error cost only this part, and say so."""
        try:
            with translate_errors():
                yield
        except errors as err:
            self.omit(err.as_omission(name))

    def include(self, inner: DocumentText, kind: LocationKind, number: int = 0, name: str = "") -> None:
        """Append another document as a location. Its own pages or sheets become locations within that one."""
        check_length(self._characters + len(inner.text))
        self.flush_pictures()
        outer, locations = Location.of(self._lines + 1, kind, number, collapse_spaces(name)), inner.locations
        if (
            len(locations) == 1
            and locations[0].line == 1
            and locations[0].kind is not LocationKind.ATTACHMENT
        ):
            locations = ()
        if not locations or locations[0].line > 1:
            self._locations.append(outer)
        self._locations += (outer.nested(location, self._lines + location.line) for location in locations)
        before = len(self._locations) - len(inner.locations)
        self._scans |= {before + number: scan for number, scan in scans_of(inner).items()}
        self._own_pipes.update(inner.own_pipes)
        self._append(inner.text.removesuffix("\n"))
        for omission in inner.omissions:
            self.omit(Message("documents.omitted_within", location=outer.citation, omission=omission))

    def finish(self) -> DocumentText:
        self.flush_pictures()
        omissions = list(self._omissions.values())
        if len(omissions) > MAX_OMISSIONS + 1:
            omissions[MAX_OMISSIONS:] = [
                Message("documents.more_omissions", count=len(omissions) - MAX_OMISSIONS)
            ]
        return TextWithScans(
            "\n".join(self._blocks),
            locations=tuple(self._locations),
            omissions=tuple(omissions),
            image_pages=tuple(self._scans),
            scans=self._scans,
            own_pipes=self._own_pipes,
        )

    def _append(self, block: str) -> None:
        if block:
            self._blocks.append(block)
            self._characters += len(block)
            self._lines += block.count("\n") + 1


def plain_document(lines: Iterable[str]) -> DocumentText:
    """For a document without locations."""
    builder = DocumentBuilder()
    builder.add(lines)
    return builder.finish()
