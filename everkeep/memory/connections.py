"""Where a file's links lead, what links to it, and which links lead nowhere."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.memory.linkmap import LinkMap
from everkeep.search.index import Index
from everkeep.search.notes.links import NoteLink, all_links
from everkeep.search.view import View
from everkeep.text.linkpaths import literal_place, resolve
from everkeep.text.links import Link
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

_MOST_NOTES_READ = 200


class Outgoing(NamedTuple):
    link: Link
    target: VaultPath | None
    """None if nothing is there that the caller may see."""


@dataclass(frozen=True, slots=True)
class Connections:
    outgoing: list[Outgoing]
    incoming: list[NoteLink]
    unchecked: int
    """Notes that may link here too, but are not indexed yet."""


def connections_of(vault: Vault, index: Index, path: VaultPath, own_links: list[Link]) -> Connections:
    def ask(view: View) -> Connections:
        links, notes_read = LinkMap(view), count()
        unchecked = links.catch_up(vault, index.max_text_bytes, lambda: next(notes_read) < _MOST_NOTES_READ)
        incoming = [
            NoteLink(source, link)
            for source, link in links.links_naming([path])
            if source != path and resolve(link, str(source), links.paths_named) == str(path)
        ]
        return Connections(
            [Outgoing(link, _target(vault, links, link, path)) for link in own_links if link.target],
            sorted(incoming, key=lambda found: (found.source, found.link.start)),
            unchecked,
        )

    return index.query(vault, None, ask, wait=0)


def broken_links(vault: Vault, index: Index, folder: VaultPath) -> list[NoteLink]:
    """Those in the indexed notes of a folder. They may lead anywhere in the caller's own."""

    def ask(view: View) -> list[NoteLink]:
        links = LinkMap(view)
        links.catch_up(vault, index.max_text_bytes, lambda: False)
        return list(_broken(vault, links, folder))

    return index.query(vault, None, ask)


def _broken(vault: Vault, links: LinkMap, folder: VaultPath) -> Iterator[NoteLink]:
    for source, link in all_links(links.view):
        if source.is_within(folder) and _target(vault, links, link, source) is None:
            yield NoteLink(source, link)


def _target(vault: Vault, links: LinkMap, link: Link, source: VaultPath) -> VaultPath | None:
    if (found := resolve(link, str(source), links.paths_named)) is not None:
        return VaultPath.of(found)
    # Folders, symlinks and hidden files are not in the index.
    if place := literal_place(link, str(source)):
        with suppress(EverkeepError), vault.spot(vault.parse(place)) as spot:
            return spot.path if spot.found else None
    return None
