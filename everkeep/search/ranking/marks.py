"""Finding the words of a question in a stretch of text, and where they stand closest together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from everkeep.search.ranking.analyser import UNSPACED, WORD, tokens_of_word
from everkeep.search.ranking.collection import Occurrences
from everkeep.search.ranking.query import Term

_WINDOW_CHARS = 150
"""About a sentence."""
_NEIGHBOUR_CHARS = 6
"""Room for a small word between two that belong together."""

Span = tuple[int, int]


class Mark(NamedTuple):
    start: int
    end: int
    term: int
    weight: float


class Marker:
    def __init__(self, found: Mapping[Term, Occurrences]) -> None:
        self._terms = [(term, each) for term, each in found.items() if each.loose]
        self._tokens = {token for term, _ in self._terms for token in (*term.tokens, *term.parts)}
        self._fragments = [part for term, _ in self._terms for part in (*term.beginnings, *term.insides)]
        self._of_word: dict[str, list[Mark]] = {}

    def marks(self, text: str, start: int, end: int) -> list[Mark]:
        marks = []
        for match in WORD.finditer(text, start, end):
            word = match[0]
            if word not in self._of_word:
                self._of_word[word] = sorted(self._marks_in(word))
            for first, last, term, weight in self._of_word[word]:
                marks.append(Mark(match.start() + first, match.start() + last, term, weight))
        return marks

    def _marks_in(self, word: str) -> Iterator[Mark]:
        tokens = tokens_of_word(word)
        if self._tokens.isdisjoint(tokens) and not any(map(" ".join(tokens).__contains__, self._fragments)):
            return
        for number, (term, each) in enumerate(self._terms):
            if own := next((token for token in term.tokens if token in tokens), None):
                start, end = _span_in(word, own)
                yield Mark(start, end, number, each.exact_weight + each.loose_weight)
            elif any(_is_related(term, token) for token in tokens):
                yield Mark(0, len(word), number, each.loose_weight)


def densest(marks: Sequence[Mark]) -> tuple[float, Span]:
    """The window whose different words weigh most, with half as much again for each pair of neighbours."""
    best: tuple[float, Span] = (0.0, (0, 0))
    for index, first in enumerate(marks):
        weights: dict[int | tuple[int, int], float] = {}
        previous, end = first, first.end
        for mark in marks[index : index + 30]:
            if mark.start - first.start > _WINDOW_CHARS:
                break
            if mark.weight > weights.get(mark.term, 0):
                weights[mark.term], end = mark.weight, max(end, mark.end)
            if mark.term == previous.term + 1 and mark.start - previous.end <= _NEIGHBOUR_CHARS:
                weights[previous.term, mark.term] = min(mark.weight, previous.weight) / 2
            previous = mark
        if (weight := sum(weights.values())) > best[0]:
            best = (weight, (first.start, end))
    return best


def _is_related(term: Term, token: str) -> bool:
    is_compound = any(inside in token[3:] for inside in term.insides)
    return is_compound or token in term.parts or token.startswith(term.beginnings)


def _span_in(word: str, token: str) -> Span:
    """All of a word, but only the matching characters of a clause without spaces."""
    start = word.lower().find(token) if not word.isascii() and UNSPACED.search(word) else -1
    return (start, start + len(token)) if start >= 0 else (0, len(word))
