"""CSV and TSV, in any encoding and with any usual delimiter. The file is streamed."""

import csv
import io
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import BinaryIO

from everkeep.documents.tables.cells import VALUES, CellKind, kind_of
from everkeep.documents.tables.sheet import Line, Sheet
from everkeep.errors import EverkeepError
from everkeep.text.encoding import decode
from everkeep.text.secrets.file_names import kind_of_file
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.masking import MASK, find_secrets, may_hold_secret
from everkeep.text.splicing import Splice, apply_splices

_DELIMITERS = "\t;|,"
"""The earlier wins a tie, since a comma is also a decimal mark."""
_STATED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_LINE = re.compile(r".*\n|.+")
_SAMPLE_BYTES = 256 * 1024
_SAMPLE_LINES = 100
_SECRET_LINES = 200
_MAX_CELL_CHARS = 1_000_000
_MAX_MASKED_MB = 50


def delimited_sheet(file: BinaryIO, name: str, *, masked: bool) -> Sheet:
    encoding = decode(_sample(file)).encoding
    delimiter, is_stated = _dialect(
        tuple(islice(chain.from_iterable(_blocks(file, encoding)), _SAMPLE_LINES))
    )
    lines: Iterator[str] = chain.from_iterable(_blocks(file, encoding))
    if masked and (kind_of_file(name) or _may_hold_secret(_blocks(file, encoding))):
        lines = _masked_lines(file, encoding, name, delimiter)
    rows = _rows(lines, delimiter)
    if is_stated:
        next(rows)
    return Sheet("", rows, usual_mark="." if delimiter == "," else None)


def rows_in_text(text: str, start: int, delimiter: str = "") -> Iterator[Line]:
    """Those of a file that is decoded already, from the offset at which one begins."""

    def lines(start: int) -> Iterator[str]:
        if start == 0 and text.startswith("\ufeff"):
            start = 1
        return (line[0].replace("\r", "") for line in _LINE.finditer(text, start))

    is_stated = False
    if not delimiter:
        delimiter, is_stated = _dialect(tuple(islice(lines(0), _SAMPLE_LINES)))
    rows = _rows(lines(start), delimiter, text.count("\n", 0, start))
    return islice(rows, 1, None) if is_stated and start == 0 else rows


@lru_cache(maxsize=1)
def _dialect(head: tuple[str, ...]) -> tuple[str, bool]:
    """The delimiter, and whether the first line only states it."""
    csv.field_size_limit(_MAX_CELL_CHARS)
    stated = _STATED.fullmatch(head[0]) if head else None
    return (stated[1], True) if stated else (_delimiter(list(head)), False)


def _sample(file: BinaryIO) -> bytes:
    """The first stretch that is more than ASCII, which alone tells the encoding."""
    file.seek(0)
    first = chunk = file.read(_SAMPLE_BYTES)
    while chunk and chunk.isascii() and b"\0" not in chunk:
        chunk = file.read(_SAMPLE_BYTES)
    return chunk + file.read(_SAMPLE_BYTES) if chunk else first


def _blocks(file: BinaryIO, encoding: str) -> Iterator[list[str]]:
    """Its lines, without the NULs with which some programs pad their texts."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, "replace")
    try:
        while lines := text.readlines(_SAMPLE_BYTES):
            yield [line.replace("\0", "").removeprefix("\ufeff") for line in lines]
    finally:
        if not file.closed:
            text.detach()  # Or else it would close the file.


def _masked_lines(file: BinaryIO, encoding: str, name: str, delimiter: str) -> Iterator[str]:
    """Masking takes all of the text at once, since a label may stand far above its secrets."""
    if file.seek(0, os.SEEK_END) > _MAX_MASKED_MB * 1024 * 1024:
        raise EverkeepError("documents.table_too_large_to_mask", megabytes=_MAX_MASKED_MB)
    text = "".join(map("".join, _blocks(file, encoding)))
    spans = _within_cells(find_secrets(text, name), text, delimiter)
    text = apply_splices(text, (Splice(start, end, MASK) for start, end in spans))
    return (line[0] for line in _LINE.finditer(text))


def _within_cells(spans: list[Span], text: str, delimiter: str) -> Iterator[Span]:
    """The spans without the delimiters and quotes of the cells that they cover, so that no cell is lost."""
    waiting = deque(spans)
    for cell in re.finditer(f' *+"((?>[^"]++|"")*+)"|([^{re.escape(delimiter)}\n]++)', text):
        first, last = cell.span(cell.lastindex or 0)
        while waiting and waiting[0][0] < last:
            start, end = waiting[0]
            if max(start, first) < min(end, last):
                yield max(start, first), min(end, last)
            if end > last:
                break
            waiting.popleft()


def _may_hold_secret(blocks: Iterator[list[str]]) -> bool:
    before: list[str] = []
    for lines in blocks:
        if may_hold_secret("".join(before + lines)):
            return True
        before = lines[-_SECRET_LINES:]
    return False


def _rows(lines: Iterator[str], delimiter: str, skipped: int = 0) -> Iterator[Line]:
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), skipped + 1
    try:
        for row in reader:
            if skipped + reader.line_num > line and _has_swallowed_rows(row, delimiter):
                raise EverkeepError("documents.open_quote", line=line)
            yield line, row
            line = skipped + reader.line_num + 1
    except csv.Error as err:
        if skipped + reader.line_num == line:
            raise EverkeepError("documents.cell_too_long", line=line, limit=_MAX_CELL_CHARS) from err
        raise EverkeepError("documents.open_quote", line=line) from err


def _has_swallowed_rows(row: list[str], delimiter: str) -> bool:
    """A quote that is never closed makes one cell of the rows after it, with their dates or numbers."""
    for cell in row:
        for line in cell.split("\n")[1:]:
            pieces = line.split(delimiter)
            # In prose, a space follows every comma.
            is_row = len(pieces) >= max(len(row), 2) and f"{delimiter} " not in line
            if is_row and any(kind_of(piece) in VALUES for piece in pieces):
                return True
    return False


def _delimiter(head: list[str]) -> str:
    """The one that sets the most dates free, and then the one that leaves the fewest lines whole."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # Reading the rows will tell of it.
            rows += filter(None, csv.reader(head, delimiter=delimiter, skipinitialspace=True))
        dates = sum(kind_of(cell) is CellKind.DATE for row in rows if len(row) > 1 for cell in row)
        return dates, -sum(len(row) == 1 for row in rows)

    best = max(_DELIMITERS, key=merit)
    filled = [line for line in head if line.strip()]
    is_one_column = (
        filled and best not in filled[0] and all(kind_of(line) is CellKind.NUMBER for line in filled[1:])
    )
    return "\t" if is_one_column else best
