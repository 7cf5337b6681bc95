"""Trigram index, which tells grep which files a pattern can match.

It may name too many files, never too few. For each file it holds
- the trigrams of its words, in one letter case, and of capitalised words as they are written;
- the trigrams of every second letter of its longer words, since a big file has most plain trigrams;
- the shapes of its numbers and codes, for patterns without any literal text.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from typing import NamedTuple

import apsw

from everkeep.text.formatting import printable
from everkeep.text.patterns.folding import SHAPES, Shape, TextFlags, casefold_for_grep, spellings
from everkeep.text.patterns.literals import RequiredLiterals
from everkeep.text.patterns.matcher import Matcher

VERSION = 4
SCHEMA = """
CREATE VIRTUAL TABLE trigrams USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE shapes USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='ascii'
);
"""

_MAX_REQUIRED = 6
_MAX_GRAMS = 48
_CHUNK_CHARS = 1_000_000
_FEW_ALTERNATIVES = 8
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
# Chinese characters and symbols say much by themselves. With a gap on each side, even one has a trigram.
_DISTINCTIVE = re.compile("[$%@\xa1-\xbf\u2030-\U0010ffff]+")
_GAP = "\x01"
_CAPITALISED = re.compile("[A-ZА-Я][A-Za-zА-я]{2,}")


class Vocabulary(NamedTuple):
    """What each table is given of one text."""

    trigrams: str
    shapes: str


def words_of(text: str, flags: TextFlags) -> Vocabulary:
    words: set[str] = set()
    shapes: set[str] = set()
    for spelling in spellings(text, flags):
        start = 0
        while start < len(spelling):
            end = spelling.find("\n", start + _CHUNK_CHARS) + 1 or len(spelling)
            chunk, start = spelling[start:end], end
            words.update(chunk.split())
            shapes.update(
                shape.name + gram.decode()
                for shape in SHAPES
                for gram in shape.grams(shape.render(chunk, flags))
            )
    written = f" {' '.join(words)} "
    folded = _storable(casefold_for_grep(written))
    # Two spaces, so that one remains whichever half is taken.
    long_words = "  ".join(set(_LONG_WORD.findall(folded)))
    stored = " ".join((_with_gaps(folded), *_halves(long_words), *set(_CAPITALISED.findall(written))))
    return Vocabulary(stored, " ".join(shapes))


def add(connection: apsw.Connection, file_id: int, words: Vocabulary) -> None:
    connection.execute("INSERT INTO trigrams (rowid, words) VALUES (?, ?)", (file_id, words.trigrams))
    connection.execute("INSERT INTO shapes (rowid, words) VALUES (?, ?)", (file_id, words.shapes))


def remove(connection: apsw.Connection, file_id: int) -> None:
    connection.execute("DELETE FROM trigrams WHERE rowid = ?1", (file_id,))
    connection.execute("DELETE FROM shapes WHERE rowid = ?1", (file_id,))


def candidates(matcher: Matcher) -> tuple[str, list[str]] | None:
    """A SELECT of the ids of the files that may match, with its parameters. None: any file may."""
    word_terms = _terms(matcher.folded_literals, _trigrams) | _terms(
        matcher.written_literals, _capital_trigrams
    )
    shape_terms = {
        term
        for shape, required in matcher.shape_literals.items()
        for term in _terms(required, partial(_shape_grams, shape))
    }
    queries = {"trigrams": word_terms, "shapes": shape_terms}
    asked = {table: " AND ".join(terms) for table, terms in queries.items() if terms}
    if not asked:
        return None
    return " INTERSECT ".join(f"SELECT rowid FROM {table}(?)" for table in asked), list(asked.values())


def _terms(required: list[RequiredLiterals], grams_of: Callable[[str], Iterable[str]]) -> set[str]:
    """FTS5 expressions that all hold for a file with a match."""
    terms: set[str] = set()
    for literals in required[:_MAX_REQUIRED]:
        alternatives = [frozenset(islice(grams_of(text), _MAX_GRAMS)) for text in literals]
        shared = frozenset.intersection(*alternatives)
        terms.update(map(_quoted, shared))
        own = {grams - shared for grams in alternatives}
        if all(own) and (len(own) <= _FEW_ALTERNATIVES or not shared):
            terms.add(f"({' OR '.join(' AND '.join(map(_quoted, sorted(grams))) for grams in own)})")
    return terms


def _quoted(gram: str) -> str:
    return '"' + gram.replace('"', '""') + '"'


def _capital_trigrams(written: str) -> Iterable[str]:
    return (
        word[at : at + 3]
        for word in _CAPITALISED.findall(written)
        for at in range(len(word) - 2)
        if not word[at : at + 3].islower()
    )


def _trigrams(folded: str) -> Iterable[str]:
    folded = _storable(folded)
    # Words are stored in no order, so a trigram may end or start at a space, but not span one.
    words = re.findall(r"(?=((?:^| )\S+ ?))", re.sub(r"\s+", " ", folded))
    halves = [half for word in _LONG_WORD.findall(folded) for half in _halves(word)]
    for piece in (*map(_with_gaps, words), *halves):
        yield from (piece[at : at + 3] for at in range(len(piece) - 2))


def _shape_grams(shape: Shape, spelled: str) -> Iterable[str]:
    grams = shape.grams(spelled.encode())
    longest = max(map(len, grams), default=0)
    return (shape.name + gram.decode() for gram in grams if len(gram) == longest)


def _storable(text: str) -> str:
    return printable(text).replace("\0", _GAP)


def _with_gaps(text: str) -> str:
    return _DISTINCTIVE.sub(lambda run: _GAP + _GAP.join(run[0]) + _GAP, text)


def _halves(text: str) -> tuple[str, str]:
    """In capitals, which keeps their trigrams apart from the plain ones."""
    return text[::2].upper(), text[1::2].upper()
