"""Result types of the converters. This module alone is light enough for the server to import."""

from dataclasses import dataclass

HTML_TYPES = ("text/html", "application/xhtml+xml")
TEXT_TYPES = ("text/markdown", "text/x-markdown", "text/plain")
_MAX_CHARS = 300


@dataclass(frozen=True, slots=True)
class ConvertedPage:
    title: str
    markdown: str
    properties: dict[str, str]
    """What the page says of itself: author, published, description."""
    links: list[str]
    """All of them, those of its menus included."""
    needs_scripts: bool = False
    forwards_to: str | None = None


@dataclass(frozen=True, slots=True)
class FeedEntry:
    """One item of a feed."""

    id: str
    title: str
    markdown: str
    properties: dict[str, str]
    id_without_title: str | None = None
    """Where `id` depends on the title: what stays the same when that is corrected."""


def clean_title(text: str) -> str:
    """Short and printable, as a title or a property must be."""
    return "".join(filter(str.isprintable, " ".join(text.split())[:_MAX_CHARS]))
