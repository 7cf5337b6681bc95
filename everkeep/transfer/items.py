"""Import items: the common form that every import format is read into."""

from collections.abc import Mapping
from dataclasses import dataclass

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.formatting import printable
from everkeep.text.markdown.frontmatter import set_properties


class BadExportError(EverkeepError):
    """The file is not an export that can be imported."""


@dataclass(frozen=True, slots=True)
class ImportItem:
    parts: tuple[str, ...]
    """Its path below the folder that it is imported into."""
    data: bytes


@dataclass(frozen=True, slots=True)
class PrivateFolder:
    """A folder that must be private. It comes before the items in it."""

    parts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Skipped:
    name: str
    reason: Message


Item = ImportItem | PrivateFolder | Skipped


def note(parts: tuple[str, ...], body: str, properties: Mapping[str, object]) -> ImportItem:
    """The front matter is made apart, so that a body that starts with dashes stays a body."""
    given = {
        key: printable(value) if isinstance(value, str) else value
        for key, value in properties.items()
        if value not in (None, "", [])
    }
    return ImportItem(parts, (set_properties("", given) + printable(body).rstrip("\n") + "\n").encode())
