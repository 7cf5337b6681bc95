"""Tesseract's language check, and the merging of OCR results into a document's text."""

import subprocess
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from everkeep.extraction.cache import RecognisedPage
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.lines import split_lines


class Tesseract:
    """Its installed languages are listed once, when the first scan turns up."""

    def __init__(self, wanted: str) -> None:
        self._wanted = wanted.split("+")

    @cached_property
    def _installed(self) -> list[str] | None:
        try:
            listing = subprocess.run(
                ["tesseract", "--list-langs"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=60,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return None
        return listing.stdout.decode(errors="replace").splitlines()[1:]

    @property
    def languages(self) -> str:
        """Those that are both wanted and installed. Empty if OCR cannot run."""
        return "+".join(name for name in self._wanted if name in (self._installed or ()))

    @property
    def problem(self) -> Message | None:
        if self._installed is None:
            return Message("extraction.no_tesseract")
        if missing := [name for name in self._wanted if name not in self._installed]:
            installed = [name for name in self._installed if name != "osd"]
            return Message("extraction.no_language_data", missing=missing, installed=installed)
        return None


def with_recognised(text: DocumentText, pages: Mapping[int, RecognisedPage]) -> DocumentText:
    """Put each location's recognised lines after its own lines, such as a stamp or a comment."""
    if not pages:
        return text
    own = [line.removesuffix("\n") for line in split_lines(text.text)]
    lines = own[: text.locations[0].line - 1]
    locations, omissions = [], list(text.omissions)
    ends = [*(location.line for location in text.locations[1:]), len(own) + 1]
    for number, (location, end) in enumerate(zip(text.locations, ends, strict=True), 1):
        kept = own[location.line - 1 : end - 1]
        page = pages.get(number, RecognisedPage())
        added = [line for line in page.text.split("\n") if line and line not in kept]
        is_ocr = bool(added) or (number in pages and not (kept or page.failure))
        locations.append(replace(location, line=len(lines) + 1, ocr=is_ocr))
        lines += kept + added
        if page.failure:
            omissions.append(Message("extraction.ocr_failed", location=location.heading, reason=page.failure))
    waiting = tuple(page for page in text.image_pages if page not in pages)
    return DocumentText(
        "\n".join(lines), text.format, tuple(locations), tuple(omissions), waiting, text.readers
    )
