"""Search hits: reading a file that scored, checking its phrases, and choosing the lines to show."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from everkeep.index.queries.notes import Summary, summary_of
from everkeep.index.schema import path_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.passages import NUMBER_MASK
from everkeep.search.ranked.bm25 import Score
from everkeep.search.ranked.highlight import Highlighter, densest
from everkeep.search.ranked.postings import ScopedPostings, rows_of_files
from everkeep.search.ranked.query import Question, Quotation, Span
from everkeep.search.ranked.snippets import Line, around, lines_of
from everkeep.text.document import DocumentText, Format
from everkeep.text.markdown.frontmatter import body_start
from everkeep.vault.paths import VaultPath

_OTHER_PHRASINGS = 0.3
"""A file scores by the phrasing that suits it best, and by this share of the others."""

_MARGIN_CHARS = 75

TextOf = Callable[[VaultPath], tuple[DocumentText, str]]
"""A file's current text and rev, as `Index.text_of` gives them."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Hit:
    file: Summary
    rev: str
    format: Format | None
    """None for a note."""
    lines: tuple[Line, ...]
    start: int
    """Where those lines begin in the file's text."""
    score: float
    guessed_encoding: str | None


class QueryScore(NamedTuple):
    """One file's score for one phrasing."""

    score: Score
    question: Question


class _PassageOffsets(NamedTuple):
    """Where a file's passages lie."""

    file_id: int
    path: VaultPath
    offsets: Sequence[int]

    def span(self, passage: int) -> Span:
        return (self.offsets[passage - 1], self.offsets[passage]) if passage else (0, 0)


def combined_score(scores: Sequence[QueryScore]) -> float:
    values = [each.score.value for each in scores]
    return max(values) + _OTHER_PHRASINGS * (sum(values) - max(values))


class HitReader:
    def __init__(
        self, view: IndexSnapshot, text_of: TextOf, postings: ScopedPostings, questions: Sequence[Question]
    ) -> None:
        self._view = view
        self._text_of = text_of
        self._postings = postings
        self._highlighter = Highlighter(
            {term: postings.occurrences(term) for each in questions for term in each.terms}
        )

    def read(self, file_id: int, scores: Sequence[QueryScore]) -> Hit | None:
        """None if the file lacks a quoted phrase, or has changed. Raises EverkeepError if unreadable."""
        offsets = self._offsets(file_id)
        if offsets is None:
            return None
        document, rev = self._text_of(offsets.path)
        for (_, passage), question in sorted(scores, key=lambda each: -each.score.value):
            quoted = self._find_phrases(question, document.text, offsets, passage)
            if quoted is not None and (file := summary_of(self._view, file_id)):
                closeness, extent = self._weigh(file, document.text, offsets.span(passage), quoted)
                matches = [
                    (match.start, match.end) for match in self._highlighter.matches(document.text, *extent)
                ]
                return Hit(
                    file=file,
                    rev=rev,
                    format=document.format,
                    guessed_encoding=document.guessed_encoding,
                    lines=lines_of(document, extent, [*matches, *quoted]),
                    start=extent[0],
                    score=combined_score(scores) + closeness,
                )
        return None

    def _offsets(self, file_id: int) -> _PassageOffsets | None:
        query = "SELECT path, offsets FROM passage_cuts JOIN files USING (id) WHERE id = ?"
        found = self._view.connection.execute(f"{query} AND {self._view.scope}", (file_id,)).get
        return _PassageOffsets(file_id, path_of(found[0]), array("I", found[1])) if found else None

    def _weigh(self, file: Summary, text: str, passage: Span, quoted: Sequence[Span]) -> tuple[float, Span]:
        """What the closeness of the words is worth, and the stretch of text to show."""
        inside = self._highlighter.matches(text, *_widened(text, passage))
        # The words of the name and title count as close to every passage.
        named = self._highlighter.matches(f"{file.path.name} {file.title or ''}")
        in_name = {match.term for match in named}
        closeness = densest(named)[0] + densest([match for match in inside if match.term not in in_name])[0]
        if quoted or inside:
            return closeness, around(text, quoted[0] if quoted else densest(inside)[1])
        start = max(passage[0], body_start(text))
        return closeness, (start, around(text, (start, start))[1])

    def _find_phrases(
        self, question: Question, text: str, offsets: _PassageOffsets, best: int
    ) -> list[Span] | None:
        """Where each phrase stands, if possible in the best passage. None if one is not in text or path."""
        spans = []
        for quotation in question.quotations:
            passages = sorted(
                self._passages_for(quotation, offsets.file_id), key=lambda number: number != best
            )
            found = (quotation.phrase.find(text, offsets.span(number)) for number in passages)
            if span := next(filter(None, found), None):
                spans.append(span)
            elif not quotation.phrase.find(str(offsets.path)):
                return None
        return spans

    def _passages_for(self, quotation: Quotation, file_id: int) -> list[int]:
        """Those that hold the rarest word of the phrase."""
        rarest = min((self._postings.occurrences(term).exact for term in quotation.terms), key=len)
        return [row & NUMBER_MASK for row in rows_of_files(rarest, {file_id})]


def _widened(text: str, passage: Span) -> Span:
    """With a few more words on each side, since a cut may part two that belong together."""
    start, end = passage
    if not end:
        return passage
    before = text.find(" ", max(0, start - _MARGIN_CHARS), start)
    return start if before < 0 else before, max(end, text.rfind(" ", end, end + _MARGIN_CHARS))
