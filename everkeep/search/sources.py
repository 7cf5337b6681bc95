"""Getting the lines that grep looks at, from a note, a page's source or a document's text."""

import os
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.extraction.extractor import format_of, note_bytes
from everkeep.search.catalogue import State, path_of, stamp_text
from everkeep.search.index import Index
from everkeep.search.indexer import as_utf8, is_utf8_of, judge
from everkeep.search.patterns.matcher import Matcher
from everkeep.search.patterns.renderings import Traits
from everkeep.text.decoding import NotTextError, decode
from everkeep.text.places import PlacedText
from everkeep.vault.errors import NotFoundError
from everkeep.vault.files import rev_of
from everkeep.vault.paths import VaultPath
from everkeep.vault.reading import Reader
from everkeep.vault.walk import FILE_FLAGS


class Candidate(NamedTuple):
    key: bytes
    stamp: str | None = None
    """None if the index does not have the file as it is now."""
    rev: str | None = None
    traits: int | None = None
    """None unless it is a text in UTF-8."""


class Lines(NamedTuple):
    text: PlacedText
    rev: str | None = None
    traits: Traits = Traits.UNKNOWN


class Sources:
    """Reads for one search, and counts what it cannot read."""

    def __init__(
        self, index: Index, vault: Reader, matcher: Matcher, *, deadline: float, documents_until: float | None
    ) -> None:
        """Without `documents_until`, documents are skipped."""
        self.size = self.skipped = self.pending = 0
        self.problems: Counter[str] = Counter()
        self._index = index
        self._vault = vault
        self._root = os.fsencode(vault.root)
        self._matcher = matcher
        self._deadline = deadline
        self._documents_until = documents_until

    def read(self, candidate: Candidate, *, must: bool) -> Lines | None:
        """None if the file has no match, or cannot be searched. If it `must` be, that is an error."""
        if candidate.traits is not None and (data := self._unchanged(candidate)) is not None:
            self.size += len(data)
            if self._matcher.rules_out(data, traits := Traits(candidate.traits)):
                return None
            return Lines(PlacedText(as_utf8(data)), candidate.rev, traits)
        try:
            return self._read_afresh(path_of(candidate.key), candidate.stamp is not None)
        except EverkeepError as err:
            if must:
                raise
            if isinstance(err, NotTextError | NotFoundError):
                self.skipped += 1
            else:
                self.problems[State.UNREADABLE] += 1
            return None

    def _unchanged(self, candidate: Candidate) -> bytes | None:
        """The stamp proves that this is the very file that was indexed, wherever the path has led.

        That spares the vault's careful walk, which takes longer than searching a typical note.
        """
        with suppress(OSError):
            fd = os.open(self._root + candidate.key[:-1], FILE_FLAGS)
            try:
                found = os.fstat(fd)
                if (
                    stamp_text(found) == candidate.stamp
                    and len(data := os.read(fd, found.st_size + 1)) == found.st_size
                ):
                    return data
            finally:
                os.close(fd)
        return None

    def _read_afresh(self, path: VaultPath, is_indexed: bool) -> Lines | None:
        with self._vault.open(path) as file:
            kind = format_of(file)
            if kind is None or kind.grep_sees_source:
                data = note_bytes(file, self._index.max_text_bytes)
                self.size += len(data)
                return (
                    None if self._has_no_match(data) else Lines(PlacedText(decode(data).text), rev_of(data))
                )
        if self._documents_until is None:
            self.skipped += 1
            return None
        if (text := self._index.extractor.lookup(file.path, deadline=self._documents_until)) is None:
            self.pending += 1
            return None
        state, problem = judge(text)
        self.problems[state] += bool(problem) and not is_indexed
        self.size += len(text.text)
        return Lines(text)

    def _has_no_match(self, data: bytes) -> bool:
        """Rule out most files that are not indexed yet, for less than it costs to detect their encoding."""
        if b"\0" in data or b"\x1b" in data or not is_utf8_of(data, text := as_utf8(data)):
            return False
        return not any(self._matcher.lines(text, self._deadline))
