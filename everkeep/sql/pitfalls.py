"""Queries that SQLite runs without complaint, and answers otherwise than they were meant.

They are found in the query's text, which is good enough for a warning.
"""

import re
from collections.abc import Iterator

from everkeep.messages.message import Message
from everkeep.sql.converted import ColumnInfo

_SUMMED = re.compile(
    r"""\b(?:sum|avg|total)\s*\(\s*-?(?:\w+\.)?(?:"([^"]+)"|\[([^\]]+)\]|`([^`]+)`|(\w+))\s*\)""",
    re.IGNORECASE,
)
_TEXT_AGAINST_NUMBER = re.compile(
    r"(?<![-+*/] )(?<![-+*/])\b(strftime|substr)\s*\([^()]*\)\s*(?:[!<=>]{1,2}|BETWEEN\s|IN\s*\()\s*\d",
    re.IGNORECASE,
)
_LITERAL = r"('[^']+'|\d+)"
_COMPARISON = (
    rf"""["`\]]?\s*(?:([<=>]{{1,2}}|\bLIKE\b)\s*{_LITERAL}|\bBETWEEN\s*{_LITERAL}\s*AND\s*{_LITERAL})"""
)
_YEAR_OR_MONTH = re.compile(r"\d{4}(?:-\d\d)?")
_ISO = re.compile(r"\d{4}(?:-\d\d(?:-\d\d(?:[ T].*)?)?)?")
_UP_TO_A_BARE_DAY = re.compile(r"(?:\bAND|[^>]=|>)\s*'\d{4}-\d\d-\d\d'", re.IGNORECASE)


def summed_columns(sql: str) -> set[str]:
    """In lower case."""
    return {"".join(names).lower() for names in _SUMMED.findall(sql)}


def query_pitfalls(sql: str) -> Iterator[Message]:
    if found := _TEXT_AGAINST_NUMBER.search(sql):
        yield Message("sql.text_against_number", function=found[1].lower())


def date_pitfalls(sql: str, column: ColumnInfo) -> Iterator[Message]:
    """Of a column that the query reads."""
    if column.type in ("date", "date and time"):
        misfits = (value for operator, value in _comparisons(sql, column.name) if _misfits(operator, value))
        if value := next(misfits, None):
            yield Message("sql.no_whole_day", column=column.name, value=value[:40])
    if column.type == "date and time" and _UP_TO_A_BARE_DAY.search(sql) and "date(" not in sql.lower():
        yield Message("sql.has_times", column=column.name)


def _comparisons(sql: str, column: str) -> Iterator[tuple[str, str]]:
    """Each operator with the literal after it."""
    pattern = rf"(?<!\w){re.escape(column)}{_COMPARISON}"
    for operator, value, low, high in re.findall(pattern, sql, re.IGNORECASE):
        pairs = [(operator.upper(), value)] if operator else [(">=", low), ("<=", high)]
        yield from ((each, literal.strip("'")) for each, literal in pairs)


def _misfits(operator: str, value: str) -> bool:
    """As text, a year or a month sorts before all of its days."""
    if operator == "LIKE":
        return "." in value or "/" in value
    return not _ISO.fullmatch(value) or (
        bool(_YEAR_OR_MONTH.fullmatch(value)) and operator not in (">=", "<")
    )
