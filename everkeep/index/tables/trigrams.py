"""Trigram index, which tells grep which files a pattern can match.

It may name too many files, never too few. For each file it holds
- the trigrams of its words, in one letter case, and of capitalised words as they are written;
- the trigrams of every second letter of its longer words, since a big file has most plain trigrams;
- the pairs and trigrams of its skeleton, for amounts, times and markup;
- the shapes of its numbers and codes, for patterns without any literal text.
"""

import json
import re
import string
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import apsw

from everkeep.text.patterns.folding import TextFlags, casefold_for_grep, spellings
from everkeep.text.patterns.literals import RequiredLiterals
from everkeep.text.patterns.matcher import Matcher
from everkeep.text.patterns.scanning import chunks
from everkeep.text.patterns.shapes import Shape, shape_grams, skeleton

VERSION = 7
SCHEMA = """
CREATE VIRTUAL TABLE trigrams USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='trigram case_sensitive 1'
);
CREATE VIRTUAL TABLE shapes USING fts5(
    words, content='', contentless_delete=1, detail=none, tokenize='ascii'
);
"""

_MAX_REQUIRED = 6
_MAX_FORMS = 3
"""Skeletons and shapes are in so many files that each further one costs more than it saves."""
_MAX_GRAMS = 24
_FEW_ALTERNATIVES = 8
_MAX_COMPARED = 32
_LONG_WORD_CHARS = 5
_SEPARATORS = bytes(range(32)) + string.punctuation.encode().translate(None, b"_$%@")
_SEPARATORS_AS_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_WORD_WITH_EDGES = re.compile(r"(?=((?:^| )[^ ]+ ?))")
# Chinese characters and symbols say much by themselves. With a gap on each side, even one has a trigram.
_DISTINCTIVE = "[$%@\xa1-\xbf\u2030-\U0010ffff]"
_DISTINCTIVE_RUN = re.compile(f"({_DISTINCTIVE}{_DISTINCTIVE}*)")  # With "+", `re` takes three times as long.
_GAP = "\x01"
_CAPITALISED = re.compile("[A-ZА-Я][A-Za-zА-я]{2,}")


class _Alphabet:
    """The characters in which one kind of trigram is stored, apart from the other kinds.

    None is ASCII. FTS5's hash puts all ASCII trigrams in some 2,000 buckets, which makes storing them half
    again as slow. A few characters share a code, so that none becomes a surrogate.
    """

    def __init__(self, shift: int) -> None:
        self._table = bytes(byte % 0xD0 + shift for byte in range(256))

    def encode(self, text: str) -> str:
        return text.encode("utf-16-le").translate(self._table).decode("utf-16-le")

    def trigrams(self, text: str) -> list[str]:
        encoded = self.encode(text)
        return [encoded[at : at + 3] for at in range(len(encoded) - 2)]


_WORDS, _HALVES, _SKELETON = map(_Alphabet, (1, 2, 3))


class Vocabulary(NamedTuple):
    """What each table is given of one text."""

    trigrams: str
    shapes: str


def words_of(text: str, flags: TextFlags) -> Vocabulary:
    words: set[bytes] = set()
    marks: set[bytes] = set()
    shapes: set[str] = set()
    for chunk in (spelling for _, lines in chunks(text, "\n") for spelling in spellings(lines, flags)):
        words.update(_spaced(chunk).split())
        marks.update(skeleton(chunk, flags).split())
        shapes |= shape_grams(chunk, flags)
    written, marked = b" ".join(words).decode(), b" ".join(marks).decode()
    plain, distinctive = _set_apart(casefold_for_grep(written))
    folded = set(plain.split(" "))
    # Two spaces, so that one remains whichever half is taken.
    long_words = "  ".join([word for word in folded if len(word) >= _LONG_WORD_CHARS])
    stored = (
        _WORDS.encode(
            " ".join(("", *folded, _with_gaps(" ".join(distinctive)), *_CAPITALISED.findall(written)))
        ),
        _HALVES.encode(f"{long_words[::2]} {long_words[1::2]}"),
        _SKELETON.encode(f"{marked} {_with_gaps(marked)}"),
    )
    return Vocabulary("".join(stored), " ".join(shapes))


def add(connection: apsw.Connection, file_id: int, words: Vocabulary) -> None:
    connection.execute("INSERT INTO trigrams (rowid, words) VALUES (?, ?)", (file_id, words.trigrams))
    connection.execute("INSERT INTO shapes (rowid, words) VALUES (?, ?)", (file_id, words.shapes))


def remove(connection: apsw.Connection, file_id: int) -> None:
    connection.execute("DELETE FROM trigrams WHERE rowid = ?1", (file_id,))
    connection.execute("DELETE FROM shapes WHERE rowid = ?1", (file_id,))


def candidates(connection: apsw.Connection, matcher: Matcher) -> set[int] | None:
    """The ids of the files that may match. None: any file may."""
    word_terms = (
        _terms(matcher.folded_literals, _word_trigrams)
        | _terms(matcher.written_literals, _capital_trigrams)
        | _terms(matcher.skeleton_literals[:_MAX_FORMS], _skeleton_trigrams)
    )
    shape_terms = {
        term
        for shape, required in matcher.shape_literals.items()
        for term in _terms(required[:_MAX_FORMS], partial(_shape_grams, shape))
    }
    found = [
        connection.execute(f"SELECT json_group_array(rowid) FROM {table}(?)", (" AND ".join(terms),)).get
        for table, terms in {"trigrams": word_terms, "shapes": shape_terms}.items()
        if terms
    ]
    return set.intersection(*(set(json.loads(ids)) for ids in found)) if found else None


def _terms(required: list[RequiredLiterals], grams_of: Callable[[str], Iterable[str]]) -> set[str]:
    """FTS5 expressions that all hold for a file with a match. No gram needs quotes."""
    terms: set[str] = set()
    for literals in required[:_MAX_REQUIRED]:
        alternatives = [frozenset(islice(grams_of(text), _MAX_GRAMS)) for text in literals]
        terms |= (shared := frozenset.intersection(*alternatives))
        own = {grams - shared for grams in alternatives}
        if len(own) <= _MAX_COMPARED:
            own = {grams for grams in own if not any(other < grams for other in own)}
        if all(own) and (len(own) <= _FEW_ALTERNATIVES or not shared):
            terms.add(f"({' OR '.join(' AND '.join(sorted(grams)) for grams in own)})")
    return terms


def _word_trigrams(folded: str) -> Iterator[str]:
    plain, distinctive = _set_apart(_spaced(folded).decode())
    for run in distinctive:
        yield from _WORDS.trigrams(_with_gaps(run))
    # Words are stored in no order, so a trigram may end or start at a space, but not span one.
    for edged in _WORD_WITH_EDGES.findall(plain):
        grams, word = _WORDS.trigrams(edged), edged.strip(" ")
        # The halves rule out most files, so three plain trigrams do. Each has a long list to go through.
        if grams:
            yield from (grams[0], grams[len(grams) // 2], grams[-1])
        yield from (*_HALVES.trigrams(word[::2]), *_HALVES.trigrams(word[1::2]))


def _capital_trigrams(written: str) -> Iterator[str]:
    for word in _CAPITALISED.findall(written):
        yield from (gram for at, gram in enumerate(_WORDS.trigrams(word)) if not word[at : at + 3].islower())


def _skeleton_trigrams(marks: str) -> list[str]:
    if len(marks) == 2:
        return _SKELETON.trigrams(_GAP.join(marks))
    # Nearly every file has three digits in a row.
    return [gram for at, gram in enumerate(_SKELETON.trigrams(marks)) if marks[at : at + 3] != "000"]


def _shape_grams(shape: Shape, spelled: str) -> Iterable[str]:
    """Two of the longest, since they overlap so far that more would tell little more."""
    grams = sorted(shape.grams(spelled.encode()))
    length = max(map(len, grams), default=0)
    longest = [shape.name + gram.decode() for gram in grams if len(gram) == length]
    return longest[:1] + longest[-1:]


def _spaced(text: str) -> bytes:
    return text.encode(errors="replace").translate(_SEPARATORS_AS_SPACES)


def _set_apart(text: str) -> tuple[str, list[str]]:
    """The text with a space for each run of distinctive characters, and those runs."""
    parts = _DISTINCTIVE_RUN.split(text)
    return " ".join(parts[::2]), parts[1::2]


def _with_gaps(text: str) -> str:
    return _GAP + _GAP.join(text) + _GAP
