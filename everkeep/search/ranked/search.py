"""Ranked search: scoring, reading and paging the hits of one query."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice, pairwise

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.queries.filters import EVERYTHING, MetadataFilter
from everkeep.index.queries.notes import Summary, other_half, summary_of
from everkeep.index.queries.superseded import IndexedFile, SupersededNotes
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.passages import FLAG_MASK
from everkeep.index.vectors.coverage import VectorCoverage
from everkeep.index.vectors.service import Vectors
from everkeep.messages.message import Message
from everkeep.search.meaning import MeaningSearch, Nearest
from everkeep.search.ranked.fusion import FusedRanking, close_files
from everkeep.search.ranked.hits import Hit, HitReader
from everkeep.search.ranked.postings import ScopedPostings
from everkeep.search.ranked.query import Term, parse_question, unquoted
from everkeep.search.ranked.rows import files_of
from everkeep.search.ranked.sidecars import joined
from everkeep.search.ranked.spelling import Speller
from everkeep.search.ranked.words import RELEVANCE, Candidate, WordRanking
from everkeep.text.tokenizer import UNSPACED
from everkeep.vault.reader import VaultReader

TIMEOUT_S = 10
MIN_COVERAGE = 0.4
"""Below it, no file matches well by its words."""

_BLOCK = 10
"""Hits are read, and put in their final order, so many at a time, whatever the size of a page."""
_NAME_ENDINGS = "aeinoа"
"""One of these makes another name: Paula, Julian. The last is Cyrillic."""
_SUPERSEDED = 0.5
"""What a superseded note keeps of its score."""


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
    coverage: float
    """How much of the question the best file holds in its words, from 0 to 1."""
    is_weak: bool
    """No file matches well, or in another order than relevance, none has all the words."""
    absent: list[str]
    """The words that no file has, of the phrasing that the files answer best."""
    corrections: dict[str, str]
    """The words that were taken for typing errors, and what was searched instead."""
    meaning_coverage: VectorCoverage
    """How much of the searched text has its vectors. It is complete if meaning had no part in the search."""
    meaning_problem: Message | None
    """Why the search went by words alone, although the model is installed."""
    ignores_quotes: bool = False


def search(
    index: Index, vault: VaultReader, view: IndexSnapshot, query: SearchQuery, vectors: Vectors | None = None
) -> Results:
    """By words, and given `vectors` by meaning too, which may take seconds while the model is loaded.

    Quotes in a sentence may mark a name in another form: they are dropped if they leave no hit.
    """
    results = _Search(index, vault, view, query, vectors).run()
    relaxed = [unquoted(phrasing) for phrasing in query.phrasings]
    if results.found or relaxed == list(query.phrasings):
        return results
    results = _Search(index, vault, view, replace(query, phrasings=relaxed), vectors).run()
    return replace(results, ignores_quotes=True)


def best_files(view: IndexSnapshot, words: str, limit: int) -> list[Summary]:
    """By the index alone, for a caller that needs no excerpts. Quotes mean nothing here."""
    question = replace(parse_question(words), quotations=())
    ranking = WordRanking(view, ScopedPostings(view, EVERYTHING), [question], RELEVANCE)
    found = (summary_of(view, each.file_id) for each in ranking.candidates())
    return list(islice(filter(None, found), limit))


class _Search:
    def __init__(
        self,
        index: Index,
        vault: VaultReader,
        view: IndexSnapshot,
        query: SearchQuery,
        vectors: Vectors | None,
    ) -> None:
        self._view = view
        self._query = query
        # In order of date, the one file with a compound of a common word may be the first.
        self._postings = postings = ScopedPostings(view, query.only, is_exhaustive=query.sort != RELEVANCE)
        parsed = [parse_question(phrasing) for phrasing in query.phrasings]
        asked = [phrasing for phrasing, each in zip(query.phrasings, parsed, strict=True) if each.has_meaning]
        self._meaning = None
        if vectors and asked and query.sort == RELEVANCE and vectors.is_enabled:
            self._meaning = MeaningSearch(vectors, view, asked, postings.ids)
        text_of = partial(index.text_of, vault)
        first, *others = (
            each.with_whole_numbers(lambda term: postings.occurrences(term).exact) for each in parsed
        )
        # Further phrasings are an assistant's guesses, which the files often lack and it seldom mistypes.
        self._question, self._corrections = Speller(view, text_of, postings, self._answers).corrected(first)
        questions = list(dict.fromkeys([self._question, *others]))
        self._words = WordRanking(view, postings, questions, query.sort)
        trust = dict(zip(questions, self._words.trust, strict=True))
        self._best_question = max(questions, key=trust.__getitem__)
        self._reader = HitReader(view, text_of, postings, trust)
        self._superseded = SupersededNotes(view, vault.may_see)
        self._is_quoted = all(question.quotations for question in questions)
        self._taken: set[int] = set()
        self._gaps: list[Message] = []
        self._has_candidates = True
        self._ranking: WordRanking | FusedRanking = self._words
        if self._nearest.files:
            self._ranking = FusedRanking(self._words, self._nearest, self._with_numbers() or set())
        self._deadline = time.monotonic() + TIMEOUT_S

    def run(self) -> Results:
        query = self._query
        wanted = query.offset + query.limit
        found = self._hits()
        hits: list[Hit] = []
        while len(hits) < wanted and (block := list(islice(found, _BLOCK))):
            hits += self._in_order(block) if query.sort == RELEVANCE else block
        gaps = [self._view.search_gaps(), *map(str, dict.fromkeys(self._gaps))]
        return Results(
            hits=hits[query.offset : wanted],
            found=bool(hits),
            has_more=len(hits) > wanted or self._has_candidates,
            searched=self._postings.files,
            gaps=", ".join(filter(None, gaps)),
            coverage=self._words.coverage,
            is_weak=not self._matches_well(),
            absent=self._absent(),
            corrections=self._corrections,
            meaning_coverage=self._nearest.coverage,
            meaning_problem=self._nearest.problem,
        )

    @property
    def _nearest(self) -> Nearest:
        return self._meaning.nearest if self._meaning else Nearest()

    def _answers(self) -> set[int]:
        """The files that match the question by meaning, as it was typed. None while some have no vectors."""
        return set() if self._nearest.waiting else close_files(self._nearest)

    def _with_numbers(self) -> set[int] | None:
        """The files that hold every number of the question. None if it has none."""
        numbers = (term for term in self._question.terms if term.is_number and not term.is_optional)
        holders = [files_of(self._postings.occurrences(term).exact) for term in numbers]
        return set.intersection(*holders) if holders else None

    def _matches_well(self) -> bool:
        if self._query.sort != RELEVANCE:
            return self._words.has_all_words
        is_covered = self._words.coverage >= MIN_COVERAGE
        if not isinstance(self._ranking, FusedRanking):
            return is_covered
        if self._with_numbers() == set():
            return False
        # Meaning cannot speak against files that it has not seen.
        return self._ranking.matches_well or (is_covered and bool(self._nearest.waiting))

    def _hits(self) -> Iterator[Hit]:
        for candidate, following in pairwise(chain(self._ranking.candidates(), [None])):
            if time.monotonic() > self._deadline:
                self._gaps.append(Message("search.not_read_in_time", seconds=TIMEOUT_S))
                break
            self._has_candidates = following is not None
            if candidate and candidate.file_id not in self._taken and (hit := self._read(candidate)):
                yield hit
        self._has_candidates = False

    def _read(self, candidate: Candidate) -> Hit | None:
        try:
            hit = self._reader.read(candidate)
            if hit and (hit.file.sidecar or hit.file.document):
                hit = joined(hit, self._other_half(hit))
        except EverkeepError:
            self._gaps.append(Message("search.hits_unreadable"))
            return None
        if hit is None:
            return None
        self._taken.add(candidate.file_id)
        succession = self._superseded.succession(IndexedFile(hit.file_id, hit.file.path))
        return replace(hit, succession=succession) if succession else hit

    def _other_half(self, hit: Hit) -> Hit | None:
        if (file_id := other_half(self._view, hit.file)) is None:
            return None
        self._taken.add(file_id)
        return self._reader.read(self._ranking.candidate(file_id))

    def _in_order(self, block: list[Hit]) -> list[Hit]:
        """A successor takes the rank of the note that it supersedes, even if it has none of the words."""
        hits = {hit.file_id: hit for hit in block}
        for old in sorted((hit for hit in block if hit.succession), key=lambda hit: -hit.score):
            hits[old.file_id] = replace(old, score=_SUPERSEDED * old.score)
            successor = old.succession and old.succession.successor
            new = successor and (hits.get(successor.id) or self._successor(successor))
            if new and new.score < old.score:
                new = replace(new, score=old.score, supersedes=old.file.path)
            if new:
                hits[new.file_id] = new
        return sorted(hits.values(), key=lambda hit: (-hit.score, bool(hit.succession)))

    def _successor(self, note: IndexedFile) -> Hit | None:
        """None if it has had its turn, or the filters or quotes rule it out."""
        if note.id in self._taken or not self._postings.covers(note.id):
            return None
        candidate = self._ranking.candidate(note.id)
        return self._read(candidate) if candidate.questions or not self._is_quoted else None

    def _absent(self) -> list[str]:
        """In a script without spaces, the terms are pieces of a clause, and no words to name."""
        terms = self._best_question.terms
        words = (term for term in terms if not (term.is_optional or UNSPACED.search(term.typed)))
        return list(dict.fromkeys(term.typed for term in words if not self._occurs(term)))

    def _occurs(self, term: Term) -> bool:
        """What may be a name must stand there whole: Daniel and Daniela are no forms of each other."""
        found = self._postings.occurrences(term)
        if found.loose and not found.exact and term.typed[:1].isupper():
            longer = self._postings.holding(term.tokens[0] + letter for letter in _NAME_ENDINGS)
            others = {row | FLAG_MASK for rows in longer.values() for row in rows}
            return any(
                row | FLAG_MASK not in others for row in self._postings.occurrences(term.whole()).loose
            )
        return bool(found.loose)
