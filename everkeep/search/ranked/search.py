"""Ranked search: scoring, reading and paging the hits of one query."""

import json
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from everkeep.errors import EverkeepError
from everkeep.index.queries.filters import EVERYTHING, FILES, MetadataFilter, order_by
from everkeep.index.snapshot import IndexSnapshot
from everkeep.messages.message import Message
from everkeep.search.ranked.bm25 import Scores, files_with_all_words, score_best_files, score_files
from everkeep.search.ranked.hits import Hit, HitReader, QueryScore, TextOf, combined_score
from everkeep.search.ranked.postings import ScopedPostings
from everkeep.search.ranked.query import parse_question, unquoted

RELEVANCE = "relevance"
TIMEOUT_S = 10

# Neither of these depends on `limit` or `offset`, so that pages of any size follow one order.
_BLOCK = 10
"""Hits are read, and put in their final order, so many at a time."""
_FIRST_DEPTH = 60
"""Of very many files, so many are scored at first, and eight times as many whenever those run out."""

_ScoresByFile = dict[int, list[QueryScore]]


@dataclass(frozen=True, kw_only=True, slots=True)
class SearchQuery:
    phrasings: Sequence[str]
    """The question, and other ways to put it."""
    only: MetadataFilter = EVERYTHING
    sort: str = RELEVANCE
    """Any order of `filters.order_by` lists the files that have all the words."""
    limit: int = 10
    offset: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Results:
    hits: list[Hit]
    found: bool
    """Whether there is any hit, before `offset` included."""
    has_more: bool
    searched: int
    """How many files."""
    gaps: str
    """What was not searched; empty if nothing."""
    ignores_quotes: bool = False


def search(view: IndexSnapshot, text_of: TextOf, query: SearchQuery) -> Results:
    """Quotes in a sentence may mark a name in another form: they are dropped if they leave no hit."""
    results = _Search(view, text_of, query).run()
    relaxed = [unquoted(phrasing) for phrasing in query.phrasings]
    if results.found or relaxed == list(query.phrasings):
        return results
    return replace(_Search(view, text_of, replace(query, phrasings=relaxed)).run(), ignores_quotes=True)


class _Search:
    def __init__(self, view: IndexSnapshot, text_of: TextOf, query: SearchQuery) -> None:
        self._view = view
        self._query = query
        self._postings = ScopedPostings(view, query.only)
        self._questions = [parse_question(phrasing) for phrasing in dict.fromkeys(query.phrasings)]
        self._reader = HitReader(view, text_of, self._postings, self._questions)
        self._deadline = time.monotonic() + TIMEOUT_S
        self._gaps: list[Message] = []
        self._has_candidates = True

    def run(self) -> Results:
        query = self._query
        wanted = query.offset + query.limit
        found = self._hits()
        hits: list[Hit] = []
        while len(hits) < wanted and (block := list(islice(found, _BLOCK))):
            hits += sorted(block, key=lambda hit: -hit.score) if query.sort == RELEVANCE else block
        gaps = [self._view.search_gaps(), *map(str, dict.fromkeys(self._gaps))]
        return Results(
            hits=hits[query.offset : wanted],
            found=bool(hits),
            has_more=len(hits) > wanted or self._has_candidates,
            searched=self._postings.files,
            gaps=", ".join(filter(None, gaps)),
        )

    def _hits(self) -> Iterator[Hit]:
        for file_id, by_file, is_last in self._candidates():
            if time.monotonic() > self._deadline:
                self._gaps.append(Message("search.not_read_in_time", seconds=TIMEOUT_S))
                break
            self._has_candidates = not is_last
            try:
                if hit := self._reader.read(file_id, by_file):
                    yield hit
            except EverkeepError:
                self._gaps.append(Message("search.hits_unreadable"))
        self._has_candidates = False

    def _candidates(self) -> Iterator[tuple[int, list[QueryScore], bool]]:
        """Each file that may be a hit, once, and whether it is the last."""
        taken: set[int] = set()
        depth, is_complete = _FIRST_DEPTH, False
        while not is_complete:
            scores = self._best(depth) if self._query.sort == RELEVANCE else self._first(depth)
            by_file, is_complete = self._by_file(scores), all(each.is_complete for each in scores)
            ids = [file_id for file_id in self._ordered(by_file) if file_id not in taken]
            # Further down, files that have not been scored would belong in between.
            for file_id in ids if is_complete else ids[: depth // 2]:
                taken.add(file_id)
                yield file_id, by_file[file_id], is_complete and file_id == ids[-1]
            depth *= 8

    def _best(self, depth: int) -> list[Scores]:
        return [score_best_files(self._postings, question, depth) for question in self._questions]

    def _first(self, depth: int) -> list[Scores]:
        """In another order than relevance, scores only choose the passage to show."""
        matching = [files_with_all_words(self._postings, question) for question in self._questions]
        ordered = self._sorted(set().union(*matching))
        return [
            Scores(score_files(self._postings, question, ids & {*ordered[:depth]}), len(ordered) <= depth)
            for question, ids in zip(self._questions, matching, strict=True)
        ]

    def _by_file(self, scores: Sequence[Scores]) -> _ScoresByFile:
        by_file: _ScoresByFile = {}
        for question, each in zip(self._questions, scores, strict=True):
            for file_id, score in each.of_files.items():
                by_file.setdefault(file_id, []).append(QueryScore(score, question))
        return by_file

    def _ordered(self, by_file: _ScoresByFile) -> list[int]:
        if self._query.sort == RELEVANCE:
            return sorted(by_file, key=lambda file_id: (-combined_score(by_file[file_id]), -file_id))
        return self._sorted(by_file)

    def _sorted(self, ids: Iterable[int]) -> list[int]:
        order = order_by(self._query.sort)
        rows = self._view.connection.execute(
            f"SELECT id FROM {FILES} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {order.text}",
            (json.dumps(list(ids)), *order.parameters),
        )
        return [file_id for (file_id,) in rows]
