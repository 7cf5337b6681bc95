"""Looking for a pattern in a folder. The index picks the files; the lines come from the files themselves."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from heapq import merge
from itertools import islice
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.extraction.extractor import format_of, note_bytes
from everkeep.search import grams
from everkeep.search.catalogue import Source, State, key_of, path_of, stamp_text
from everkeep.search.globs import compile_globs
from everkeep.search.index import Index
from everkeep.search.indexer import as_utf8, judge
from everkeep.search.names import PathFilter
from everkeep.search.patterns.matcher import Matcher
from everkeep.search.view import View, describe_gaps
from everkeep.text.decoding import NotTextError, decode
from everkeep.text.places import PlacedText
from everkeep.vault.errors import NotFoundError
from everkeep.vault.files import rev_of
from everkeep.vault.paths import VaultPath
from everkeep.vault.reading import Reader

TIME_LIMIT_S = 10
_DOCUMENT_SHARE = 0.7


class RunawayPatternError(EverkeepError):
    def __init__(self, seconds: float, shown: str) -> None:
        super().__init__(
            f"The search timed out and was stopped after {seconds:g} s, in {shown}. The pattern takes too "
            "long: avoid nested repeats such as (a+)+, add a literal word, or search a smaller folder."
        )


@dataclass(frozen=True, kw_only=True, slots=True)
class Request:
    matcher: Matcher
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    documents: bool = True
    max_results: int = 50
    seconds: float = TIME_LIMIT_S


@dataclass(frozen=True, slots=True)
class FileHits:
    path: VaultPath
    text: PlacedText
    rev: str | None
    """None for a document."""
    columns: dict[int, int]
    """By line number: where the line's first match starts."""


@dataclass(slots=True)
class Tally:
    """What a search covered. Files that the index ruled out count as scanned."""

    total: int = 0
    scanned: int = 0
    chars: int = 0
    gaps: str = ""
    has_more: bool = False
    ran_out_of_time: bool = False


class _Candidate(NamedTuple):
    key: bytes
    utf8_stamp: str | None = None
    """If the file still has this stamp, it is a note in UTF-8."""


@dataclass(slots=True)
class Grep:
    """One search. Go through `hits` as far as wanted, then ask for `tally`."""

    index: Index
    vault: Reader
    view: View
    request: Request
    _started: float = field(default_factory=time.monotonic)
    _tally: Tally = field(default_factory=Tally)
    _problems: Counter[str] = field(default_factory=Counter)
    _unread: Counter[str] = field(default_factory=Counter)
    _reached: bytes | None = None
    _filter: PathFilter = field(init=False)
    _changed: list[bytes] = field(init=False)

    def __post_init__(self) -> None:
        request, view = self.request, self.view
        is_file = not self.vault.stat(view.folder).is_folder
        include = compile_globs(request.include) if request.include else None
        self._filter = PathFilter(view.folder.parent if is_file else view.folder, include, request.exclude)
        self._changed = sorted(key for key, mark in view.changed.items() if mark.is_file and self._takes(key))

    def hits(self) -> Iterator[FileHits]:
        """In the order of the paths."""
        room = self.request.max_results
        deadline = self._started + self.request.seconds
        for candidate in merge(self._indexed(), map(_Candidate, self._changed), key=lambda each: each.key):
            self._reached, path, since = candidate.key, path_of(candidate.key), time.monotonic()
            try:
                if since > deadline:
                    raise TimeoutError
                text, data = self._read(path, candidate)
                columns = dict(islice(self.request.matcher.lines(text.text, deadline), room + 1))
            except TimeoutError as err:
                if time.monotonic() - since > self.request.seconds / 2 or room == self.request.max_results:
                    raise RunawayPatternError(self.request.seconds, self.vault.show(path)) from err
                self._tally.ran_out_of_time = True
                return
            self._tally.chars += len(text.text)
            if len(columns) > room:
                self._tally.has_more = True
                columns.popitem()
            if columns:
                room -= len(columns)
                yield FileHits(path, text, None if data is None else rev_of(data), columns)
            if self._tally.has_more:
                return
        self._reached = None

    def tally(self) -> Tally:
        tally, view = self._tally, self.view
        problems = f"SELECT path, state FROM files WHERE problem IS NOT NULL AND {view.scope}"
        known = view.connection.execute(f"{problems} AND coalesce(source, 'document') = 'document'")
        states = (state for key, state in known if self._takes(key))
        missing = Counter(state for state in states if self.request.documents or state == State.UNREADABLE)
        readable = self._count(None) + len(self._changed) - self._unread["skipped"]
        tally.total = readable + missing[State.UNREADABLE]
        if (reached := self._reached) is not None:
            changed = sum(key <= reached for key in self._changed) - self._unread["skipped"]
            readable = self._count(reached) + changed
        tally.scanned = readable - self._unread["pending"] - self._problems[State.UNREADABLE]
        tally.gaps = describe_gaps(self._unread["pending"], missing + self._problems, len(view.away))
        return tally

    def _kinds(self) -> str:
        """An SQL condition for the rows that have lines to look at."""
        return "source IS NOT NULL" if self.request.documents else f"source != '{Source.DOCUMENT}'"

    def _indexed(self) -> Iterator[_Candidate]:
        chosen, parameters = grams.candidates(self.request.matcher) or ("", [])
        rows = self.view.connection.execute(
            f"""SELECT path, iif(source = '{Source.UTF8}', stamp, NULL) FROM files INDEXED BY files_by_source
            WHERE {self.view.scope} AND {self._kinds()} {chosen and f"AND +id IN ({chosen})"}
            ORDER BY path""",
            parameters,
        )
        return (_Candidate(*row) for row in rows if self._takes(row[0]))

    def _count(self, last: bytes | None) -> int:
        condition = self._kinds() + (f" AND path <= x'{last.hex()}'" if last else "")
        if not self._filter.takes_all:
            return sum(len(self._filter.choose(page)) for page in self.view.paths(condition))
        count = f"SELECT count(*) FROM files WHERE {self.view.scope} AND {condition}"
        return int(self.view.connection.execute(count).get)

    def _takes(self, key: bytes) -> bool:
        return self._filter.takes_all or bool(self._filter.choose([str(path_of(key))]))

    def _read(self, path: VaultPath, candidate: _Candidate) -> tuple[PlacedText, bytes | None]:
        """The file's lines, and its bytes unless it is a document. No lines if it cannot be searched."""
        try:
            with self.vault.open(path) as file:
                if stamp_text(file.stat) == candidate.utf8_stamp:
                    data = file.read(self.index.max_text_bytes)
                    return PlacedText(as_utf8(data)), data
                kind = format_of(file)
                if kind is None or kind.grep_sees_source:
                    data = note_bytes(file, self.index.max_text_bytes)
                    if self._is_without_match(data):
                        self._tally.chars += len(data)
                        return PlacedText(""), None
                    return PlacedText(decode(data).text), data
            if self.request.documents:
                return self._extract(path), None
            self._unread["skipped"] += 1
        except EverkeepError as err:
            if path == self.view.folder:
                raise
            if isinstance(err, NotTextError | NotFoundError):
                self._unread["skipped"] += 1
            else:
                self._problems[State.UNREADABLE] += 1
        return PlacedText(""), None

    def _is_without_match(self, data: bytes) -> bool:
        """Rule out most files that are not indexed yet, for less than it costs to detect their encoding."""
        if b"\0" in data or b"\x1b" in data or "\ufffd" in (text := as_utf8(data)):
            return False
        return not any(self.request.matcher.lines(text, self._started + self.request.seconds))

    def _extract(self, path: VaultPath) -> PlacedText:
        deadline = self._started + _DOCUMENT_SHARE * self.request.seconds
        if (text := self.index.extractor.lookup(path, deadline=deadline)) is None:
            self._unread["pending"] += 1
            return PlacedText("")
        state, problem = judge(text)
        if problem and key_of(path) in self.view.changed:
            self._problems[state] += 1
        return text
