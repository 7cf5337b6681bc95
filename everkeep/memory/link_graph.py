"""The link graph: outgoing links and backlinks, from the index and the notes that it lacks."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from heapq import merge
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.index.queries.links import (
    NoteLink,
    links_naming,
    paths_named,
    stored_links,
    unreadable_paths,
)
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.metadata import is_markdown, link_key
from everkeep.journal.models import StepKind
from everkeep.policy.names import is_skipped_folder
from everkeep.text.encoding import decode
from everkeep.text.markdown.link_targets import literal_place, name_key, resolve
from everkeep.text.markdown.links import Link, is_base, is_canvas, links_of
from everkeep.text.secrets.masking import mask
from everkeep.vault.errors import NotFoundError
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.vault import Vault
from everkeep.vault.write.overlay import PlannedStep

MAX_CACHED = 10_000
"""Of names, or of links, that were looked up."""


class _UnindexedNote(NamedTuple):
    """Its links are parsed again when they are asked for: they take many times the memory of its text."""

    names: set[str]
    """The `link_key` of each link."""
    links: Callable[[], Iterator[Link]]


class LinkGraph:
    """Knows nothing beyond the view's folder. What it says of a note's links is a lead: read the note."""

    def __init__(self, view: IndexSnapshot) -> None:
        self.view = view
        """May be replaced by a later view of the same folder."""
        self._indexed: dict[str, list[str]] = {}
        self._added: dict[str, list[str]] = defaultdict(list)
        self._is_there: dict[str, bool] = {}
        """It overrules the index."""
        self._read: dict[VaultPath, _UnindexedNote] = {}
        self._looked_at: set[VaultPath] = set()
        self._unreadable: set[VaultPath] = set()
        self._now: dict[str, str | None] = {}
        """Where the plan has taken a file. These paths are the steps' own strings, which saves memory."""
        self._on_disk: dict[str, str] = {}
        self._steps_followed = 0

    def catch_up(self, vault: VaultReader, max_bytes: int, may_go_on: Callable[[], bool]) -> int:
        """Read the notes that the index does not have as they are now. Gives how many were left unread."""

        def read(path: VaultPath) -> bytes:
            with vault.open(path) as file:
                return file.read(max_bytes)

        left = 0
        for path in self.view.changed_files():
            if str(path) not in self._now:
                self._add(str(path))
            if not holds_links(path) or path in self._looked_at:
                continue
            if left or not may_go_on():
                left += 1
                continue
            self._looked_at.add(path)
            try:
                note = self._parsed(path, partial(read, path))
            except EverkeepError:
                self._unreadable.add(path)
                continue
            if note.names and (now := self._moved(path)):
                self._read.setdefault(now, note)
        return left

    def follow(self, steps: Sequence[PlannedStep]) -> None:
        """Take in the steps of a plan that are new since the last call."""
        for planned in steps[self._steps_followed :]:
            step, path = planned.step, VaultPath.of(planned.step.path)
            is_kept = step.kind not in (StepKind.DISCARD, StepKind.REMOVE) and is_linkable(path)
            if not step.is_of_folder:
                if step.kind is not StepKind.WRITE:
                    self._move(step.source, step.path if is_kept else None)
                if is_kept:
                    self._add(step.path)
                if planned.content and holds_links(path) and planned.content.is_in_memory:
                    with suppress(EverkeepError):
                        self._read[path] = self._parsed(path, planned.content.read)
            self._steps_followed += 1

    def paths_named(self, key: str) -> set[str]:
        """The files whose `name_key` this is."""
        if key not in self._indexed:
            if len(self._indexed) == MAX_CACHED:
                self._indexed.clear()
            self._indexed[key] = list(map(str, paths_named(self.view, key)))
        named = chain(self._indexed[key], self._added.get(key, ()))
        return {path for path in named if self._is_there.get(path, True)}

    def links_naming(self, paths: Iterable[str]) -> Iterator[NoteLink]:
        """The links that end in the name of one of these paths, and so may mean it. By note and in order."""
        names = {link_key(name_key(path)) for path in paths}
        indexed = (
            NoteLink(now, link)
            for source, link in links_naming(self.view, names)
            if (now := self._moved(source)) and now not in self._read
        )
        unindexed = (
            NoteLink(source, link)
            for source in sorted(self._read)
            if not names.isdisjoint(self._read[source].names)
            for link in self._links_in(source)
            if _key(link) in names
        )
        return merge(indexed, unindexed, key=attrgetter("source"))

    def links_to(self, path: VaultPath) -> Iterator[NoteLink]:
        """Those of other notes that mean this file, or would if it were still there."""

        def with_file(key: str) -> set[str]:
            return self.paths_named(key) | ({str(path)} if key == name_key(path.name) else set())

        @lru_cache(MAX_CACHED)
        def leads_here(found: NoteLink) -> bool:
            return found.source != path and resolve(found.link, str(found.source), with_file) == str(path)

        return filter(leads_here, self.links_naming([str(path)]))

    def links_from(self, notes: Collection[str], settled: Container[VaultPath]) -> Iterator[NoteLink]:
        """The links in files that the plan has moved, which are given by their new paths.

        A note is parsed no further once the caller has added it to `settled`.
        """
        read = [note for note in self._read if str(note) in notes]
        for note in read:
            for link in self._links_in(note):
                if note in settled:
                    break
                yield NoteLink(note, link)
        if len(read) < len(notes):
            on_disk = sorted(self._on_disk.get(note, note) for note in notes)
            above = VaultPath.of(posixpath.commonpath([on_disk[0], on_disk[-1]]))
            for source, link in stored_links(self.view, above):
                if (now := self._moved(source)) and str(now) in notes and now not in self._read:
                    yield NoteLink(now, link)

    def unreadable(self) -> list[VaultPath]:
        """The notes and folders whose links nobody knows."""
        known = {path for path, is_folder in unreadable_paths(self.view) if is_folder or holds_links(path)}
        return sorted({*known, *self._unreadable, *self.view.unavailable})

    def _add(self, path: str) -> None:
        if not self._is_there.get(path):
            self._is_there[path] = True
            self._added[name_key(path)].append(path)

    def _parsed(self, path: VaultPath, read: Callable[[], bytes]) -> _UnindexedNote:
        links = partial(_links_of_file, path.name, read, masked=self.view.is_masked)
        return _UnindexedNote(set(map(_key, links())), links)

    def _links_in(self, note: VaultPath) -> Iterator[Link]:
        with suppress(NotFoundError):  # Another program has deleted it meanwhile.
            yield from self._read[note].links()

    def _moved(self, on_disk: VaultPath) -> VaultPath | None:
        if not self._now:
            return on_disk
        now = self._now.get(str(on_disk), str(on_disk))
        return VaultPath.of(now) if now else None

    def _move(self, origin: str, destination: str | None) -> None:
        self._is_there[origin] = False
        if (note := self._read.pop(VaultPath.of(origin), None)) is not None and destination:
            self._read[VaultPath.of(destination)] = note
        # What the plan has put where a file moved out is not that file.
        if on_disk := self._on_disk.pop(origin, None if origin in self._now else origin):
            self._now[on_disk] = destination
            if destination:
                self._on_disk[destination] = on_disk


def holds_links(path: VaultPath) -> bool:
    return is_markdown(path) or is_canvas(path.name) or is_base(path.name)


def is_linkable(path: VaultPath) -> bool:
    """As in Obsidian, no link finds a file in a hidden folder by its name."""
    return not any(map(is_skipped_folder, path.parent.parts))


def _links_of_file(name: str, read: Callable[[], bytes], *, masked: bool) -> Iterator[Link]:
    data = read()
    text = decode(data).text if any(mark in data for mark in (b"]", b"<", b"(")) else ""
    return (link for link in links_of(name, mask(text, name) if masked else text) if link.target)


def _key(link: Link) -> str:
    return link_key(name_key(link.target))


def target_of(vault: Vault, links: LinkGraph, link: Link, source: VaultPath) -> VaultPath | None:
    """None if nothing is there that the caller may see."""
    if (found := resolve(link, str(source), links.paths_named)) is not None:
        return VaultPath.of(found)
    # Folders, symlinks and hidden files are not in the index.
    if place := literal_place(link, str(source)):
        with suppress(EverkeepError), vault.resolve(vault.parse(place)) as resolved:
            return resolved.path if resolved.found else None
    return None
