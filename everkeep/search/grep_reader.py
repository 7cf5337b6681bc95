"""Reading grep's candidate files: a note, a page's source or a document's extracted text."""

import os
from codecs import BOM_UTF8
from collections import Counter
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.extraction.errors import UnreadableError
from everkeep.extraction.extractor import format_of, note_bytes
from everkeep.extraction.file_kinds import is_grepped_raw
from everkeep.extraction.notes import NoteText
from everkeep.index.index import Index
from everkeep.index.indexer import state_of
from everkeep.index.rereading import UTF_8, as_text, read_unchanged, shown_text
from everkeep.index.schema import Audience, FileState, path_of
from everkeep.search.grep_candidates import GrepFile
from everkeep.text.document import DocumentText
from everkeep.text.encoding import NotTextError
from everkeep.text.formatting import printable
from everkeep.text.patterns.folding import TextFlags
from everkeep.text.patterns.matcher import Matcher
from everkeep.text.secrets.masking import document_holds_secret, mask_document
from everkeep.vault.errors import NotFoundError
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader

_PLAIN_NOTE = DocumentText("")


class SearchedText(NamedTuple):
    data: bytes
    """Valid UTF-8."""
    rev: str | None = None
    """None for a document."""
    flags: TextFlags = TextFlags.UNKNOWN
    source: DocumentText = _PLAIN_NOTE
    """For its format, locations and encoding."""


class CandidateReader:
    """Reads for one search, and counts what it cannot read."""

    def __init__(
        self,
        index: Index,
        vault: VaultReader,
        matcher: Matcher,
        *,
        deadline: float,
        documents_until: float | None,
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

    def read(self, candidate: GrepFile, *, required: bool) -> SearchedText | None:
        """None if the file has no match, or cannot be searched. The latter raises if it is `required`."""
        key, stamp, rev, encoding, flags, audience = candidate
        if encoding and (data := read_unchanged(self._root, key, stamp)) is not None:
            self.size += len(data)
            known = TextFlags(flags)
            if audience != Audience.MASKED and encoding == UTF_8 and TextFlags.WELL_FORMED in known:
                return SearchedText(data.removeprefix(BOM_UTF8), rev, known)
            return _encoded(shown_text(key, data, encoding, audience), rev, known)
        try:
            return self._read_afresh(path_of(key), stamp is not None)
        except EverkeepError as err:
            if required:
                raise
            if isinstance(err, NotFoundError):
                self.skipped += 1
            elif isinstance(err, NotTextError):
                self.skipped += 1
                self.problems[FileState.BINARY] += 1
            else:
                self.problems[FileState.UNREADABLE] += 1
            return None

    def _read_afresh(self, path: VaultPath, is_indexed: bool) -> SearchedText | None:
        actor = self._vault.actor
        with self._vault.open(path) as file:
            found = format_of(file)
            if is_grepped_raw(found) and not (found and actor.mask_secrets and self._may_show_secret(path)):
                data = note_bytes(file, self._index.max_text_bytes)
                self.size += len(data)
                if not actor.mask_secrets and self._has_no_match(data):
                    return None
                note = NoteText.of(data, file.path.name, masked=actor.mask_secrets)
                return _encoded(note, note.rev)
        if self._documents_until is None:
            self.skipped += 1
            return None
        if (text := self._index.extractor.lookup(file.path, deadline=self._documents_until)) is None:
            self.pending += 1
            return None
        state, problem = state_of(text)
        if problem and not is_indexed:
            self.problems[state] += 1
        self.size += len(text.text)
        return _encoded(mask_document(text, file.path.name) if actor.mask_secrets else text)

    def _may_show_secret(self, page: VaultPath) -> bool:
        """Such a page counts as a document, since markup can hide a secret from the detector."""
        try:
            text = self._index.extractor.lookup(page, deadline=self._documents_until or self._deadline)
        except UnreadableError:
            return False
        return text is None or document_holds_secret(text, page.name)

    def _has_no_match(self, data: bytes) -> bool:
        """Rule out most files that are not indexed yet, for less than it costs to detect their encoding."""
        # UTF-16, ISO-2022 and lines that end in a carriage return alone would pass for plain UTF-8.
        if b"\0" in data or b"\x1b" in data or (b"\r" in data and b"\n" not in data):
            return False
        data = data.removeprefix(BOM_UTF8)
        if "\ufffd" in as_text(data, UTF_8) or self._matcher.may_need_much_memory(data, self._deadline):
            return False
        return not any(self._matcher.lines(data, self._deadline))


def _encoded(
    text: DocumentText, rev: str | None = None, flags: TextFlags = TextFlags.UNKNOWN
) -> SearchedText:
    try:
        data = text.text.encode()
    except UnicodeEncodeError:
        data = printable(text.text).encode()
    return SearchedText(data, rev, flags, text)
