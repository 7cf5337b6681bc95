"""OCR inputs: scanned pages, and the pictures inside documents."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from everkeep.text.document import DocumentText


class DoubtfulText(NamedTuple):
    """Text on a PDF's page that OCR may replace: a scanner's own reading, or what looks like nonsense."""

    lines: int
    """How many of the page's first lines it is."""
    is_from_scanner: bool


class Scan(NamedTuple):
    data: bytes
    """A PDF or a picture."""
    page: int = 1
    doubtful: DoubtfulText | None = None


@dataclass(frozen=True, slots=True)
class TextWithScans(DocumentText):
    """Its `image_pages` are numbers of locations, from 1. In a PDF those are the page numbers too."""

    scans: Mapping[int, Scan] = field(default_factory=dict, repr=False)
    """What to recognise for each of the `image_pages`. These never leave the worker."""


def scans_of(text: DocumentText) -> Mapping[int, Scan]:
    return text.scans if isinstance(text, TextWithScans) else {}
