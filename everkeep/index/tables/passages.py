"""BM25 postings: for each token, the passages that hold it.

FTS5 stores bare lists of row numbers and does no scoring, since its statistics would reach beyond the
caller's folder. A row number holds all that scoring needs, from its high bits to its low: the file's id,
its length class, and the passage's number. Number 0 is the file's label: its title, path and tags.
"""

import json
import math
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import apsw

from everkeep.index.chunking import split_passages
from everkeep.index.schema import IndexTable
from everkeep.index.tables.metadata import is_markdown, label_of
from everkeep.text.document import DocumentText
from everkeep.text.formatting import printable
from everkeep.text.markdown.outline import outline
from everkeep.text.tokenizer import WORD, WordCache, tokens_of_word
from everkeep.vault.paths import VaultPath

REPEATED = "+"
"""Marks a token that a passage holds more than once."""
HEADING = "#"
"""Marks a token of a passage's headings, or of the file's label."""
TAIL = "~"
"""Marks the end of a long stem, by which the last words of a compound are found."""
MIN_HEAD_CHARS = 3
MIN_TAIL_CHARS = 4
MAX_TAIL_CHARS = 8
LONG_STEM_CHARS = MIN_HEAD_CHARS + MIN_TAIL_CHARS

NUMBER_BITS = 16
FILE_SHIFT = NUMBER_BITS + 6
NUMBER_MASK = (1 << NUMBER_BITS) - 1
LENGTHS = [2 ** (length_class / 3) for length_class in range(64)]
_PAGE_CHARS = 100_000

SCHEMA = f"""
CREATE VIRTUAL TABLE passage_tokens USING fts5(
    tokens, content='', contentless_delete=1, detail=none,
    tokenize="ascii tokenchars '.{REPEATED}{HEADING}{TAIL}'"
);
CREATE TABLE passage_files (
    id INTEGER PRIMARY KEY,  -- as in files
    length INTEGER NOT NULL,
    passages INTEGER NOT NULL
);
CREATE TABLE passage_cuts (
    id INTEGER PRIMARY KEY,
    offsets BLOB NOT NULL  -- passage n lies between the offsets n - 1 and n
);
CREATE TABLE passage_totals (files INTEGER, length INTEGER, passages INTEGER);
INSERT INTO passage_totals VALUES (0, 0, 0);
"""


class Passages(NamedTuple):
    tokens: list[str]
    offsets: Sequence[int]
    """One more than there are passages; the last is the length of the text."""


def prepare(path: VaultPath, document: DocumentText) -> Passages:
    text = document.text
    sections = outline(text) if document.format is None and is_markdown(path) else ()
    tokens, offsets = [], [0]
    for start, end, headings in split_passages(document, sections):
        tokens.append(f"{_body_tokens(text[start:end])} {_heading_tokens(headings)}")
        offsets.append(end)
    return Passages(tokens, offsets)


def add(connection: apsw.Connection, file_id: int, path: VaultPath, passages: Passages) -> None:
    label = "\n".join([printable(str(path)).removesuffix(path.suffix), *label_of(connection, file_id)])
    length, count = passages.offsets[-1], len(passages.tokens)
    rows = enumerate([_heading_tokens(label), *passages.tokens], _first_row(file_id, length))
    connection.executemany("INSERT INTO passage_tokens (rowid, tokens) VALUES (?, ?)", rows)
    connection.execute("INSERT INTO passage_files VALUES (?, ?, ?)", (file_id, length, count))
    offsets = array("I", passages.offsets).tobytes()
    connection.execute("INSERT INTO passage_cuts VALUES (?, ?)", (file_id, offsets))
    _count(connection, 1, length, count)


def remove(connection: apsw.Connection, file_id: int) -> None:
    found = connection.execute("SELECT length, passages FROM passage_files WHERE id = ?", (file_id,)).get
    if found is None:
        return
    length, passages = found
    first = _first_row(file_id, length)
    rows = ((row,) for row in range(first, first + passages + 1))
    connection.executemany("DELETE FROM passage_tokens WHERE rowid = ?", rows)
    connection.execute("DELETE FROM passage_files WHERE id = ?", (file_id,))
    connection.execute("DELETE FROM passage_cuts WHERE id = ?", (file_id,))
    _count(connection, -1, -length, -passages)


TABLE = IndexTable(schema=SCHEMA, version=5, prepare=prepare, add=add, remove=remove)
"""It comes after the metadata tables, from which it takes each label."""


def rows_matching(
    connection: apsw.Connection, match: str, first_id: int, last_id: int
) -> Iterator[list[int]]:
    """The rows that an FTS5 expression finds in these files, in ascending order, a page at a time."""
    # One string crosses into Python several times faster than its rows would.
    query = "SELECT group_concat(rowid) FROM passage_tokens(?) WHERE rowid >= ? AND rowid < ?"
    listed = connection.execute(query, (match, first_id << FILE_SHIFT, (last_id + 1) << FILE_SHIFT)).get or ""
    start = 0
    while start < len(listed):
        end = listed.find(",", start + _PAGE_CHARS) + 1 or len(listed) + 1
        yield json.loads(f"[{listed[start : end - 1]}]")
        start = end


def _with_tails(token: str) -> str:
    starts = range(MIN_HEAD_CHARS, len(token) - MIN_TAIL_CHARS + 1) if token.isalpha() else ()
    return f" {TAIL}".join([token, *[token[start : start + MAX_TAIL_CHARS] for start in starts]])


def _forms_of_word(word: str) -> tuple[str, ...]:
    return tuple(
        [each if len(each) < LONG_STEM_CHARS else _with_tails(each) for each in tokens_of_word(word)]
    )


_cached_forms = WordCache(_forms_of_word, 40_000).__getitem__


def _forms(text: str) -> Iterator[str]:
    """Each token, followed by its tails. A mark that is put in front thus goes to the token alone."""
    return chain.from_iterable(map(_cached_forms, WORD.findall(text.lower())))


def _body_tokens(text: str) -> str:
    counts = Counter(_forms(text))
    return f" {REPEATED}".join([" ".join(counts), *[form for form, count in counts.items() if count > 1]])


@lru_cache(1)
def _heading_tokens(text: str) -> str:
    forms = list(_forms(text))
    return f" {HEADING}".join([" ".join(forms), *forms])


def _first_row(file_id: int, length: int) -> int:
    length_class = min(round(3 * math.log2(length + 1)), len(LENGTHS) - 1)
    return file_id << FILE_SHIFT | length_class << NUMBER_BITS


def _count(connection: apsw.Connection, files: int, length: int, passages: int) -> None:
    connection.execute(
        "UPDATE passage_totals SET files = files + ?, length = length + ?, passages = passages + ? "
        "WHERE rowid = 1",
        (files, length, passages),
    )
