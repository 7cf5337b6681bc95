"""OOXML packages: the parts of a docx, xlsx or pptx file, and the relationships between them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from everkeep.documents.errors import DamagedDocumentError
from everkeep.documents.zip import MAX_UNPACKED, Archive
from everkeep.messages.message import Message

R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"

_STRICT = re.compile(rb"(?<==[\"'])http://purl\.oclc\.org/ooxml/(\w+)/")


class Relationship(NamedTuple):
    kind: str
    """The last word of the relationship's type: "header", "comments", "chart"."""
    part: str


class Package(Archive):
    """Strict files read like ordinary ones, from which they differ in little but their namespaces."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._links: dict[str, dict[str, Relationship]] = {}

    def chunks(self, name: str, limit: int = MAX_UNPACKED) -> Iterator[bytes]:
        for chunk in super().chunks(name, limit):
            if b"purl.oclc.org" in chunk and name.endswith(".xml"):
                yield _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", chunk)
            else:
                yield chunk

    def links(self, part: str) -> dict[str, Relationship]:
        """What a part refers to inside the package, by relationship id."""
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = posixpath.join(folder, "_rels", f"{name}.rels")
            self._links[part] = {
                entry.get("Id", ""): Relationship(
                    entry.get("Type", "").rpartition("/")[2],
                    posixpath.normpath(posixpath.join("/", folder, entry.get("Target", ""))).lstrip("/"),
                )
                for entry in (self.xml(listing) if listing in self else ())
                if entry.get("TargetMode") != "External"
            }
        return self._links[part]

    def related(self, part: str, *kinds: str) -> list[str]:
        return list(dict.fromkeys(link.part for link in self.links(part).values() if link.kind in kinds))

    def main_part(self) -> str:
        for part in self.related("", "officeDocument"):
            return part
        raise DamagedDocumentError(Message("documents.no_main_part"))
