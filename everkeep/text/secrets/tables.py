"""Secrets in tables: a column under a label, or the cell beside one. Markdown, CSV, sheets and plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from everkeep.text.lines import end_of_line, start_of_line
from everkeep.text.secrets.bookings import booking_columns, is_money
from everkeep.text.secrets.candidates import is_value, looks_like_password, looks_random
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, is_field_name, label_of_name, labels_in
from everkeep.text.secrets.rows import DELIMITERS, TextRow, read_row, within_lines
from everkeep.text.table_rows import ROW_NUMBER

_Kinds = dict[int, Kind]
"""What the columns with secrets hold."""

_RULE = re.compile(r"[ |:]*+-[ |:-]*+\r?$", re.MULTILINE)
_NAME = re.compile(r' ?"?[^\W\d][\w-]*+(?: [\w-]++)?\.?"?\s*+')
_NEXT_ROW = re.compile(r"(?:[-= ]*+\r?\n)?+([^\n]++)")
_WORDS_OF_A_NAME = 4
_SAMPLE_ROWS = 5
_MAX_LINES_BETWEEN_ROWS = 1
_MAX_TYPED_COLUMNS = 30
"""A wider table was written by a program. Realigning each short row with it would take cubic time."""


def kind_of_name(name: str) -> Kind | None:
    """What each cell of a column with this name holds."""
    label = label_of_name(name)
    return label and (Kind.PASSWORD if label.kind is Kind.PLURAL else label.kind)


def table_secrets(text: str, line_start: int) -> tuple[list[Span], int]:
    """Those of a table's line that holds a label, or of all rows below it; and where the search ended."""
    line_end = end_of_line(text, line_start)
    line = text[line_start:line_end].strip()
    has_rule = bool(_RULE.match(text, line_end)) and "|" in text[line_end : end_of_line(text, line_end)]
    has_borders = has_rule or line[:1] == line[-1:] == "|"
    for delimiter in DELIMITERS:
        if delimiter not in line or not _is_row(line, delimiter, text, line_end):
            continue
        row = read_row(text, line_start, delimiter, has_borders=has_borders and delimiter == "|")
        if not (kinds := _kinds(row)) or (len(row.filled) < 2 and not line.startswith("|")):
            continue
        if _RULE.match(text, row.end):
            return _columns(text, row, end_of_line(text, row.end), delimiter)
        beside = list(_beside(text, row, kinds))
        if not _is_header(text, row, kinds, delimiter):
            return beside, row.end
        spans, end = _columns(text, row, row.end, delimiter)
        may_be_secret = looks_like_password if any(map(is_field_name, row.cells)) else looks_random
        return spans + [span for span in beside if _is_paired(row) or may_be_secret(text[slice(*span)])], end
    return [], line_end


def _is_row(line: str, delimiter: str, text: str, line_end: int) -> bool:
    """In prose, a space follows every comma. A typed table has short names, and a row of cells below."""
    if delimiter in "|\t":
        return True
    if delimiter in ";," and f"{delimiter} " not in line:
        return '":' not in line  # JSON
    if not ((below := _NEXT_ROW.match(text, line_end)) and delimiter in below[1].strip()):
        return False
    names = line.split(delimiter)
    if delimiter in ";," and all(map(_NAME.fullmatch, names)):
        return True
    are_short = all(len(name.split()) <= _WORDS_OF_A_NAME and ":" not in name for name in names)
    return are_short and any(map(is_field_name, names))


def _kinds(row: TextRow) -> _Kinds:
    if not any(labels_in("\n".join(row.cells))):  # One search a row, and not one a cell.
        return {}
    return {column: kind for column, cell in enumerate(row.cells) if (kind := kind_of_name(cell))}


def _is_header(text: str, row: TextRow, kinds: _Kinds, delimiter: str) -> bool:
    """Or else each label names the cell beside it. Where both may be so, it is one."""
    first = min(kinds)
    before, after = row.cells[:first], [cell for cell in row.cells[first + 1 :] if cell]
    if any(map(is_money, row.cells)):
        return False
    if (before and all(map(is_field_name, before))) or any(map(is_field_name, after[:1])):
        return True
    below = list(islice(_rows_below(text, row, delimiter), _SAMPLE_ROWS))
    if any(looks_like_password(cell) for cells in below for cell in cells[first : first + 1]):
        return True
    if after and (looks_like_password(after[0]) or len(row.filled) == len(("label", "value"))):
        return False
    if _is_paired(row):
        return bool(below) and not is_field_name(below[0][0])
    if any(map(is_field_name, row.cells)) or len(kinds) > 1 or not after:
        return True
    return not (any(cell.isdigit() for cell in row.cells) or _is_within_table(text, row, first, delimiter))


def _rows_below(text: str, row: TextRow, delimiter: str) -> Iterator[list[str]]:
    while len((row := read_row(text, row.end, delimiter, has_borders=row.has_borders)).cells) > 1:
        yield row.cells


def _is_within_table(text: str, row: TextRow, column: int, delimiter: str) -> bool:
    """Whether the line above is a row of the same table, as "User | a | b" above "Password | x | y"."""
    start = start_of_line(text, row.spans[0][0])
    above = start_of_line(text, max(start - 1, 0))
    if delimiter not in text[above:start]:
        return False
    if _RULE.match(text, above):
        return not column  # Converters put an empty header above a table's own.
    other = read_row(text, above, delimiter)
    is_title = len(other.filled) < 2
    return not is_title and (row.has_borders or (not column and is_field_name(other.cells[0])))


def _is_paired(row: TextRow) -> bool:
    """As "Password | x", or "User | bob | Password | x"."""
    cells = [cell for cell in row.cells if cell]
    names, values = cells[::2], cells[1::2]
    are_names = all(is_field_name(name) or kind_of_name(name) for name in names)
    return len(names) == len(values) and are_names and not any(map(is_field_name, values))


def _beside(text: str, row: TextRow, kinds: _Kinds) -> Iterator[Span]:
    """A label that opens its row names all single words in it, as where each column is an account."""
    named = {column + 1: kind for column, kind in kinds.items()}
    if kinds and min(kinds) == row.filled[0] and not _is_paired(row):
        words = (column for column in row.filled[1:] if " " not in row.cells[column])
        named = dict.fromkeys(words, kinds[min(kinds)]) | named
    elif kinds and len(row.filled) == len(("label", "value")):
        named = {row.filled[1]: kinds[min(kinds)]}
    taken = {*kinds, *booking_columns(row.cells)} if kinds else set()
    columns = (column for column in row.filled if column in named and column not in taken)
    return _values(text, row, ((at, named[at]) for at in columns if not is_field_name(row.cells[at])))


def _values(text: str, row: TextRow, kinds: Iterable[tuple[int, Kind]]) -> Iterator[Span]:
    for column, kind in kinds:
        if column < len(row.cells) and is_value(row.cells[column], kind):
            yield from within_lines(text, row.spans[column])


def _columns(text: str, header: TextRow, at: int, delimiter: str) -> tuple[list[Span], int]:
    """Outside Markdown, a table goes on after one other line. One of accounts also does after empty ones."""
    spans: list[Span] = []
    kinds, end, skipped = _kinds(header), at, 0
    is_of_accounts = any(map(is_field_name, header.cells))
    while at < len(text) and skipped <= _MAX_LINES_BETWEEN_ROWS:
        row = read_row(text, at, delimiter, has_borders=header.has_borders)
        follows_gap = at > end
        is_marked_as_row = text.startswith("|", at) if header.has_borders else ROW_NUMBER.match(text, at)
        at = row.end
        if (len(row.cells) < 2 and not is_marked_as_row) or (follows_gap and _is_prose(row)):
            if header.has_borders:
                break
            skipped += bool(row.filled) or not is_of_accounts
            continue
        if own := _kinds(row):
            others = [cell for column, cell in enumerate(row.cells) if cell and column not in own]
            if _is_next_header(others, follows_gap=follows_gap):
                break
            if _may_be_header(others):
                kinds |= {column: kind for column, kind in own.items() if column}
            spans += (span for span in _beside(text, row, own) if looks_random(text[slice(*span)]))
        spans += _values(text, row, _aligned(row, header, kinds, delimiter))
        end, skipped = at, 0
    return spans, end


def _is_next_header(names: list[str], *, follows_gap: bool) -> bool:
    """That of another table, as on the next sheet, by the cells beside its labels."""
    fields = sum(map(is_field_name, names))
    return bool(fields) and (follows_gap or fields == len(names))


def _may_be_header(names: list[str]) -> bool:
    are_names = any(map(is_field_name, names)) or all(name[0].isupper() for name in names)
    return are_names and not any(map(looks_random, names))


def _is_prose(row: TextRow) -> bool:
    is_sentence = row.cells[-1].endswith(".") and len(" ".join(row.cells).split()) > len(row.cells) + 2
    return is_sentence and not any(map(looks_like_password, row.cells))


def _aligned(row: TextRow, header: TextRow, kinds: _Kinds, delimiter: str) -> Iterator[tuple[int, Kind]]:
    """The cells that may be secrets. A typed row may have more cells than its header, or fewer."""
    is_exported = max(len(header.cells), len(kinds)) > _MAX_TYPED_COLUMNS
    if is_exported or (len(row.cells) == len(header.cells) and delimiter != "\t"):
        yield from ((column, kinds[column]) for column in row.filled if column in kinds)
        return
    columns, headed = list(range(len(row.cells))), list(range(len(header.cells)))
    if delimiter == "\t" and _is_padded(row, header, kinds):
        columns, headed = row.filled, header.filled
    while len(columns) > len(headed) and not row.cells[columns[-1]]:
        columns.pop()
    surplus = len(columns) - len(headed)
    for column, kind in kinds.items():
        place = headed.index(column) if column in headed else column
        own = columns[place : place + 1]
        if surplus > 0 and not (header.cells[-1] and is_field_name(header.cells[-1], "note")):
            own = columns[place : place + 1 + surplus]
        elif not own and column == min(kinds) and delimiter != "|":
            own = columns[1:][-1:]
        if not any(looks_like_password(row.cells[each]) for each in own):
            near = columns[max(place + min(surplus, 0), 1) : place + 1 + max(surplus, 0)]
            own += (each for each in near if looks_like_password(row.cells[each]))
        yield from ((each, kind) for each in own)


def _is_padded(row: TextRow, header: TextRow, kinds: _Kinds) -> bool:
    """Whether tabs were typed until the columns lined up, so that empty cells mean nothing."""
    if len(row.cells) == len(header.cells):
        return len(row.filled) == len(header.filled) and not kinds.keys() & row.filled
    return len(row.filled) == len(header.filled) or len(row.filled) < len(header.filled) < len(row.cells)
