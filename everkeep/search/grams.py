"""The part of the index that tells which files a pattern can match.

It may name too many files, never too few. For each file it holds
- the trigrams of its words, in one letter case;
- the trigrams of every second letter of its longer words, since a big file has most plain trigrams;
- the shapes of its numbers and codes, for patterns without any literal text.
"""

import re
from collections.abc import Callable, Iterable
from functools import partial

import apsw

from everkeep.search.patterns.matcher import Matcher
from everkeep.search.patterns.needs import Need
from everkeep.search.patterns.renderings import SHAPES, Shape, fold, spell_folded, spellings
from everkeep.vault.paths import printable

VERSION = 1
SCHEMA = """
CREATE VIRTUAL TABLE trigrams USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE shapes USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='ascii'
);
"""

_MOST_NEEDS = 6
_MOST_GRAMS = 32
_CHUNK_CHARS = 1_000_000
_SHAPE_LENGTHS = (6, 8, 10, 12, 16)
_LONG_WORD = re.compile(r"[^\W\d_]{5,}")
# Chinese characters and symbols say much by themselves. With a gap on each side, even one has a trigram.
_TELLING = re.compile("[$%@\xa1-\xbf\u2030-\U0010ffff]+")
_GAP = "\x01"
_SHAPE_WINDOW = re.compile(rb"0(?=((?:x?0){3,15}))")


def add(connection: apsw.Connection, file_id: int, text: str) -> None:
    words: set[str] = set()
    shapes: set[str] = set()
    for spelling in spellings(text):
        start = 0
        while start < len(spelling):
            end = spelling.find("\n", start + _CHUNK_CHARS) + 1 or len(spelling)
            chunk, start = spelling[start:end], end
            words.update(chunk.split())
            for shape in SHAPES:
                windows = {b"0" + found[1] for found in _SHAPE_WINDOW.finditer(shape.render(chunk))}
                shapes.update(
                    shape.name + window[:length].decode()
                    for window in windows
                    for length in _SHAPE_LENGTHS
                    if length <= len(window)
                )
    folded = _storable(fold(f" {' '.join(words)} "))
    # Two spaces, so that one remains whichever half is taken.
    long_words = "  ".join(set(_LONG_WORD.findall(folded)))
    stored = " ".join((_with_gaps(folded), *_halves(long_words)))
    connection.execute("INSERT INTO trigrams (rowid, words) VALUES (?, ?)", (file_id, stored))
    connection.execute("INSERT INTO shapes (rowid, words) VALUES (?, ?)", (file_id, " ".join(shapes)))


def remove(connection: apsw.Connection, file_id: int) -> None:
    connection.execute("DELETE FROM trigrams WHERE rowid = ?1", (file_id,))
    connection.execute("DELETE FROM shapes WHERE rowid = ?1", (file_id,))


def candidates(matcher: Matcher) -> tuple[str, list[str]] | None:
    """A SELECT of the ids of the files that may match, with its parameters. None: any file may."""
    shape_terms = [
        term
        for shape in SHAPES
        for term in _terms(
            matcher.needs(partial(shape.spell, ignores_case=matcher.outline.ignores_case)),
            partial(_shape_grams, shape),
        )
    ]
    queries = {"trigrams": _terms(matcher.needs(spell_folded), _trigrams), "shapes": shape_terms}
    asked = {table: " AND ".join(terms) for table, terms in queries.items() if terms}
    if not asked:
        return None
    return " INTERSECT ".join(f"SELECT rowid FROM {table}(?)" for table in asked), list(asked.values())


def _terms(needs: list[Need], grams_of: Callable[[str], Iterable[str]]) -> list[str]:
    """An FTS5 expression for each need whose every alternative has grams."""
    terms = []
    for need in needs:
        alternatives = {tuple(sorted(set(grams_of(text)))[:_MOST_GRAMS]) for text in need}
        if all(alternatives):
            each = (
                " AND ".join('"' + gram.replace('"', '""') + '"' for gram in grams) for grams in alternatives
            )
            terms.append(f"({' OR '.join(each)})")
    return terms[:_MOST_NEEDS]


def _trigrams(folded: str) -> Iterable[str]:
    folded = _storable(folded)
    # Words are stored in no order, so a trigram may end or start at a space, but not span one.
    words = re.findall(r"(?=((?:^| )\S+ ?))", re.sub(r"\s+", " ", folded))
    halves = [half for word in _LONG_WORD.findall(folded) for half in _halves(word)]
    for piece in (*map(_with_gaps, words), *halves):
        yield from (piece[at : at + 3] for at in range(len(piece) - 2))


def _shape_grams(shape: Shape, spelled: str) -> Iterable[str]:
    for run in re.findall(r"0(?:x?0){3,}", spelled):
        if length := max((length for length in _SHAPE_LENGTHS if length <= len(run)), default=0):
            windows = (run[at : at + length] for at in range(len(run) - length + 1) if run[at] == "0")
            yield from (shape.name + window for window in windows if window.count("0") >= 4)


def _storable(text: str) -> str:
    return printable(text).replace("\0", _GAP)


def _with_gaps(text: str) -> str:
    return _TELLING.sub(lambda run: _GAP + _GAP.join(run[0]) + _GAP, text)


def _halves(text: str) -> tuple[str, str]:
    """In capitals, which keeps their trigrams apart from the plain ones."""
    return text[::2].upper(), text[1::2].upper()
