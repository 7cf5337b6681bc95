"""Grep over a folder. The index picks the files; the lines come from the files themselves."""

import os
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge
from itertools import islice
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.extraction.file_kinds import is_named_as_document
from everkeep.index.index import Index
from everkeep.index.schema import FileState, GrepSource, key_of, path_of
from everkeep.index.snapshot import IndexSnapshot, describe_gaps
from everkeep.index.stale_paths import PathState
from everkeep.search.filenames import PathFilter
from everkeep.search.globs import compile_globs
from everkeep.search.grep_candidates import GrepFile, covered_files
from everkeep.search.grep_reader import CandidateReader, SearchedText
from everkeep.text.patterns.matcher import Matcher
from everkeep.text.patterns.scanning import FoundLine
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.workers import JobCrashedError, JobMemoryError, JobTimeoutError

TIME_LIMIT_S = 10
_DOCUMENT_SHARE = 0.7
_FEW_CHANGED = 400


@dataclass(frozen=True, kw_only=True, slots=True)
class GrepQuery:
    matcher: Matcher
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    documents: bool = True
    max_results: int = 50
    seconds: float = TIME_LIMIT_S


class FileHits(NamedTuple):
    path: VaultPath
    text: SearchedText
    lines: list[FoundLine]


@dataclass(frozen=True, kw_only=True, slots=True)
class GrepStats:
    """What a search covered. Files that the index ruled out count as scanned, but add nothing to `size`."""

    total: int
    scanned: int
    size: int
    gaps: str
    has_more: bool
    ran_out_of_time: bool


class Grep:
    """One search. Go through `hits` as far as wanted, then ask for `stats`."""

    def __init__(self, index: Index, vault: VaultReader, view: IndexSnapshot, query: GrepQuery) -> None:
        self._index = index
        self._vault = vault
        self._view = view
        self._query = query
        started = time.monotonic()
        self._deadline = started + query.seconds
        self._reader = CandidateReader(
            index,
            vault,
            query.matcher,
            deadline=self._deadline,
            documents_until=started + _DOCUMENT_SHARE * query.seconds if query.documents else None,
        )
        self._own_key = key_of(view.folder)
        is_file = view.changed.get(self._own_key, PathState()).is_file
        include = compile_globs(query.include) if query.include else None
        self._filter = PathFilter(view.folder.parent if is_file else view.folder, include, query.exclude)
        self._changed = sorted(
            key for key, state in view.changed.items() if state.is_file and self._is_included(key)
        )
        self._covered = covered_files(view, self._filter, documents=query.documents)
        self._reached: bytes | None = None
        self._has_more = self._ran_out_of_time = False

    def hits(self) -> Iterator[FileHits]:
        """In the order of the paths."""
        query, remaining = self._query, self._query.max_results
        indexed = self._covered.candidates(self._view, query.matcher)
        for candidate in merge(indexed, map(GrepFile, self._changed)):
            self._reached, since = candidate.key, time.monotonic()
            try:
                if since > self._deadline:
                    raise TimeoutError
                if not (text := self._reader.read(candidate, required=candidate.key == self._own_key)):
                    continue
                found = self._match(text, remaining + 1, candidate.key)
            except TimeoutError as err:
                is_stuck = time.monotonic() - since > query.seconds / 10
                if is_stuck or (remaining == query.max_results and len(self._changed) < _FEW_CHANGED):
                    path = self._vault.display_path(path_of(candidate.key))
                    raise EverkeepError("search.timeout", seconds=query.seconds, path=path) from err
                self._ran_out_of_time = True
                return
            if len(found) > remaining:
                self._has_more = True
                found.pop()
            if found:
                remaining -= len(found)
                yield FileHits(path_of(candidate.key), text, found)
            if self._has_more:
                return
        self._reached = None

    def stats(self) -> GrepStats:
        view, reader = self._view, self._reader
        known = view.connection.execute(
            f"""SELECT path, state FROM files WHERE problem IS NOT NULL AND {view.scope}
            AND coalesce(source, '{GrepSource.DOCUMENT}') = '{GrepSource.DOCUMENT}'"""
        )
        problems = Counter(state for key, state in known if self._is_missed(key, state))
        problems[FileState.BINARY] = self._covered.binary
        total = passed = len(self._covered.ids) + len(self._changed)
        if self._reached:
            passed = self._covered.count_up_to(view, self._reached)
            passed += bisect_right(self._changed, self._reached)
        return GrepStats(
            total=total - reader.skipped + problems[FileState.UNREADABLE],
            scanned=passed - reader.skipped - reader.pending - reader.problems[FileState.UNREADABLE],
            size=reader.size,
            gaps=describe_gaps(reader.pending, problems + reader.problems, len(view.unavailable)),
            has_more=self._has_more,
            ran_out_of_time=self._ran_out_of_time,
        )

    def _is_missed(self, key: bytes, state: str) -> bool:
        """Whether a file's problem is a gap in this search. Documents that were not asked for are none."""
        is_note = state == FileState.UNREADABLE and not is_named_as_document(path_of(key).name)
        return (self._query.documents or is_note) and self._is_included(key)

    def _match(self, text: SearchedText, count: int, key: bytes) -> list[FoundLine]:
        matcher = self._query.matcher
        if not matcher.may_need_much_memory(text.data, self._deadline):
            return list(islice(matcher.lines(text.data, self._deadline, text.flags), count))
        job = (
            "everkeep.text.patterns.matcher:first_lines",
            matcher.pattern,
            matcher.ignore_case,
            text.data.decode(),
            count,
        )
        try:
            return [
                FoundLine(*hit)
                for hit in self._index.matching.run(*job, timeout=None, deadline=self._deadline)
            ]
        except JobTimeoutError as err:
            raise TimeoutError from err
        except (JobMemoryError, JobCrashedError) as err:
            path = self._vault.display_path(path_of(key))
            raise EverkeepError("search.pattern_memory", path=path) from err

    def _is_included(self, key: bytes) -> bool:
        return self._filter.takes_all or any(self._filter.matches([os.fsdecode(key[1:-1])]))
