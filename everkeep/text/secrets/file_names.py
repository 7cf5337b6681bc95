"""Secrets whose only label is their file's name, as in `password.txt` or `secrets.yaml`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.lines import end_of_line, start_of_line
from everkeep.text.markdown.frontmatter import body_start
from everkeep.text.secrets.candidates import PHRASE_WORDS, SEED_WORDS, is_value, looks_like_password
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, is_field_name, label_of_name, labels_in
from everkeep.text.secrets.lists import unlabelled_secrets
from everkeep.text.secrets.nested import fields_from, values_in_json
from everkeep.text.secrets.rows import read_row, within_lines
from everkeep.text.secrets.tables import table_secrets

_NAME_PARTS = re.compile(r"\.|__")
"""The second stands before the trash's timestamp."""
_SETTINGS_FILE = re.compile(r"\.(?:ya?ml|json|toml|ini|conf|env)\b", re.IGNORECASE)
_JSON = re.compile(r'\ufeff?\s*+[\[{]\s*+["\[{]')
_TABLE_FILE = re.compile(r"\.[ct]sv\b", re.IGNORECASE)
_KEY = (
    r"""(?:"[^"\n]{1,200}+" ?|'[^'\n]{1,200}+' ?|[\w.-](?:[\w .@/+-]|:(?=\S)){0,199}+)"""
    r"(?::(?=\s|$)|=(?!=))"
)
_SETTING = re.compile(
    # Not a section, a group or its end.
    rf"^(?![ \t]*+(?:\[[\w. -]++\]|{_KEY}(?<=:)(?: ++# .*+)?|---|[\]}}],?)[ \t\r]*+$)"
    rf"[ \t]*+(?:[# ]*+(?:- )?{_KEY}[ \t]*+(?=\S)|(?:- )?(?!#))(\S[^\r\n]*+)",
    re.MULTILINE,
)
"""Also one that is commented out, an item of a list, and a line of a long value."""
_FIRST_LINE = re.compile(r"(?:\s*+#[ ][^\n]*+)?\s*+([^\r\n]++)\s*+")
_FILLED_LINE = re.compile(r"^[ \t]*+[^#\s]", re.MULTILINE)
_LINES_PER_SECRET = 5
_LINES_OF_A_SHORT_NOTE = 30
"""A longer text with few secrets in it is prose about them."""
_NO_SECRET = re.compile(r"#+ |[-*>] |---|```|[{<]|!?\[|[^:=]{1,40}(?::| =)(?:\s|$)")


@lru_cache(maxsize=64)
def kind_of_file(name: str) -> Kind | None:
    return next((label.kind for part in _NAME_PARTS.split(name) if (label := label_of_name(part))), None)


def named_secrets(text: str, name: str) -> list[Span]:
    """The values in a list of "secrets", or the one "password", in no order. Prose about them has none."""
    if not (kind := kind_of_file(name)):
        return []
    if _JSON.match(text):
        return list(values_in_json(text, kind))
    if kind is Kind.PLURAL and _SETTINGS_FILE.search(name):
        return [found.span(1) for found in _SETTING.finditer(text) if is_value(found[1], kind)]
    start = body_start(text)
    rows = _rows_of_tables(text)
    if not rows and _TABLE_FILE.search(name) and (cells := list(_all_but_first_column(text, kind))):
        return cells
    fields = fields_from(text, 0, kind)[0] if kind is Kind.PLURAL else []
    listed = {*fields, *unlabelled_secrets(text, start, kind)}
    if len(_FILLED_LINE.findall(text, start)) > max(_LINES_OF_A_SHORT_NOTE, len(listed) * _LINES_PER_SECRET):
        listed.clear()
    if rows:
        return [span for span in listed if span[0] >= rows.get(start_of_line(text, span[0]), 0)]
    return [*listed, *(() if listed and kind is Kind.PLURAL else _first_line(text, start, kind))]


def _rows_of_tables(text: str) -> dict[int, int]:
    """Where each row starts, and where its last secret ends. A note beyond that may hold an old password."""
    rows: dict[int, int] = {}
    end = 0
    for label in labels_in(text):
        if label.start >= end:
            header = start_of_line(text, label.start)
            cells, end = table_secrets(text, header)
            if cells:
                rows[header] = end_of_line(text, header)
                rows.update((start_of_line(text, start), stop) for start, stop in sorted(cells))
    return rows


def _all_but_first_column(text: str, kind: Kind) -> Iterator[Span]:
    """Where no header tells which column has the secrets."""
    delimiter, at = max("\t;,", key=text.count), 0
    while at < len(text):
        row = read_row(text, at, delimiter)
        for (start, end), cell in zip(row.spans, row.cells, strict=True):
            is_secret = looks_like_password(cell) if start == row.spans[0][0] else not is_field_name(cell)
            if is_secret and is_value(cell, kind):
                yield from within_lines(text, (start, end))
        at = row.end


def _first_line(text: str, start: int, kind: Kind) -> list[Span]:
    """The file's only line, or a single word on the first of several."""
    if not (first := _FIRST_LINE.match(text, start)) or _NO_SECRET.match(line := first[1].rstrip()):
        return []
    words = len(line.split())
    if first.end() == len(text):
        fits = words <= PHRASE_WORDS or words in SEED_WORDS
    else:
        fits = words == 1 and any(map(str.isalnum, line))
    return [(first.start(1), first.start(1) + len(line))] if fits and is_value(line, kind) else []


def secrets_of_attachments(document: DocumentText) -> Iterator[Span]:
    """Those of such a file in a ZIP or a mail."""
    text, line, offset = document.text, 1, 0

    def offset_of(later_line: int) -> int:
        nonlocal line, offset
        while line < later_line:
            line, offset = line + 1, end_of_line(text, offset)
        return offset

    for location, following in zip_longest(document.locations, document.locations[1:]):
        names = [level.name for level in location.levels if level.kind == LocationKind.ATTACHMENT]
        if names and kind_of_file(name := names[-1].rpartition("/")[2]):
            first, last = offset_of(location.line), offset_of(following.line) if following else len(text)
            yield from ((first + start, first + end) for start, end in named_secrets(text[first:last], name))
