"""One ranked search, from the question to its hits."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.search.notes.filters import EVERYTHING, FILES, Filter, order_by
from everkeep.search.notes.queries import Summary, summary_of
from everkeep.search.ranking.collection import Collection
from everkeep.search.ranking.marks import Marker, densest
from everkeep.search.ranking.phrases import Span, lowered
from everkeep.search.ranking.query import Question, parse_question, unquoted
from everkeep.search.ranking.scoring import Score, score_complete_files, score_files
from everkeep.search.ranking.snippets import Line, around, lines_of
from everkeep.search.ranking.table import offsets_of
from everkeep.search.view import View
from everkeep.text.frontmatter import body_start
from everkeep.text.places import PlacedText
from everkeep.vault.paths import VaultPath

RELEVANCE = "relevance"
PATIENCE_S = 10
_BLOCK = 10
"""Hits are read, and put in their final order, so many at a time. Any `limit` thus gives the same order."""
_OTHER_PHRASINGS = 0.3
"""A file scores by the phrasing that suits it best, and by this share of the others."""

TextOf = Callable[[VaultPath], tuple[PlacedText, str]]
"""A file's current text and rev, as `Index.text_of` gives them."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Request:
    phrasings: Sequence[str]
    """The question, and other ways to put it."""
    only: Filter = EVERYTHING
    sort: str = RELEVANCE
    """Any order of `filters.order_by` lists the files that have all the words."""
    limit: int = 10
    offset: int = 0


@dataclass(frozen=True, kw_only=True, slots=True)
class Hit:
    file: Summary
    rev: str
    format: str | None
    """None for a note."""
    lines: tuple[Line, ...]
    start: int
    """Where those lines begin in the file's text."""
    score: float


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


class _Reading(NamedTuple):
    """What one phrasing makes of one file."""

    score: Score
    question: Question


def search(view: View, text_of: TextOf, request: Request) -> Results:
    """Quotes in a sentence may mark a name in another form: they are dropped if they leave no hit."""
    results = _Search(view, text_of, request).run()
    relaxed = [unquoted(phrasing) for phrasing in request.phrasings]
    if results.found or relaxed == list(request.phrasings):
        return results
    return replace(_Search(view, text_of, replace(request, phrasings=relaxed)).run(), ignores_quotes=True)


class _Search:
    def __init__(self, view: View, text_of: TextOf, request: Request) -> None:
        self._view = view
        self._text_of = text_of
        self._request = request
        self._collection = Collection(view, request.only)
        self._questions = [parse_question(phrasing) for phrasing in dict.fromkeys(request.phrasings)]
        self._marker = Marker(
            {term: self._collection.occurrences(term) for each in self._questions for term in each.terms}
        )
        self._deadline = time.monotonic() + PATIENCE_S
        self._gaps: list[str] = []

    def run(self) -> Results:
        request = self._request
        wanted = request.offset + request.limit
        readings = self._readings(depth=max(60, 2 * wanted))
        waiting = self._ordered(readings)[::-1]
        found = self._hits(waiting, readings)
        hits: list[Hit] = []
        while len(hits) < wanted and (block := list(islice(found, _BLOCK))):
            hits += sorted(block, key=lambda hit: -hit.score) if request.sort == RELEVANCE else block
        return Results(
            hits=hits[request.offset : wanted],
            found=bool(hits),
            has_more=len(hits) > wanted or (len(hits) == wanted and bool(waiting)),
            searched=self._collection.files,
            gaps=", ".join(filter(None, dict.fromkeys([self._view.gaps(), *self._gaps]))),
        )

    def _readings(self, depth: int) -> dict[int, list[_Reading]]:
        readings: dict[int, list[_Reading]] = {}
        for question in self._questions:
            if self._request.sort == RELEVANCE:
                scores = score_files(self._collection, question, depth)
            else:
                scores = score_complete_files(self._collection, question)
            for file_id, score in scores.items():
                readings.setdefault(file_id, []).append(_Reading(score, question))
        return readings

    def _ordered(self, readings: dict[int, list[_Reading]]) -> list[int]:
        if self._request.sort == RELEVANCE:
            return sorted(readings, key=lambda file_id: (-_value(readings[file_id]), -file_id))
        order = order_by(self._request.sort)
        rows = self._view.connection.execute(
            f"SELECT id FROM {FILES} WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {order.text}",
            (json.dumps(list(readings)), *order.parameters),
        )
        return [file_id for (file_id,) in rows]

    def _hits(self, waiting: list[int], readings: dict[int, list[_Reading]]) -> Iterator[Hit]:
        """Takes files from the end of `waiting` as they are needed."""
        while waiting:
            if time.monotonic() > self._deadline:
                self._gaps.append(f"{len(waiting)} file(s) not read within {PATIENCE_S} s; narrow the search")
                return
            file_id = waiting.pop()
            file = summary_of(self._view, file_id)
            if file is None:
                continue
            try:
                placed, rev = self._text_of(file.path)
            except EverkeepError:
                self._gaps.append("some matching files could not be read just now")
                continue
            if hit := self._hit(file_id, file, placed, rev, readings[file_id]):
                yield hit

    def _hit(
        self, file_id: int, file: Summary, placed: PlacedText, rev: str, readings: list[_Reading]
    ) -> Hit | None:
        text, offsets = placed.text, offsets_of(self._view.connection, file_id)
        for (_, passage), question in sorted(readings, key=lambda reading: -reading.score.value):
            start, end = (offsets[passage - 1], offsets[passage]) if passage else (0, 0)
            quoted = _find_phrases(question, text, start, file.path)
            if quoted is not None:
                break
        else:
            return None
        inside = self._marker.marks(text, start, end)
        focus = densest(inside)[1]
        # The words of the name and title count as close to every passage.
        named = self._marker.marks(f"{file.path.name} {file.title or ''}")
        unnamed = [mark for mark in inside if all(mark.term != other.term for other in named)]
        closeness = densest(named)[0] + densest(unnamed)[0]
        if quoted:
            focus = quoted[0]
        elif not inside:
            focus = (max(start, body_start(text)),) * 2
        extent = around(text, focus) if focus[1] > focus[0] else (focus[0], around(text, focus)[1])
        marks = [(mark.start, mark.end) for mark in self._marker.marks(text, *extent)]
        return Hit(
            file=file,
            rev=rev,
            format=placed.format,
            lines=lines_of(placed, extent, [*marks, *quoted]),
            start=extent[0],
            score=_value(readings) + closeness,
        )


def _value(readings: list[_Reading]) -> float:
    values = [reading.score.value for reading in readings]
    return max(values) + _OTHER_PHRASINGS * (sum(values) - max(values))


def _find_phrases(question: Question, text: str, start: int, path: VaultPath) -> list[Span] | None:
    """Where each phrase stands, by preference from `start` on. None if one is in neither text nor path."""
    spans = []
    plain = lowered(text) if question.quotations else ""
    for _, phrase in question.quotations:
        if span := phrase.find(plain, start) or (start and phrase.find(plain)):
            spans.append(span)
        elif not phrase.find(lowered(str(path))):
            return None
    return spans
