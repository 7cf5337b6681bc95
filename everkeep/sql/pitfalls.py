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
_LITERAL = r"""('[^']+'|\d[\d./-]*+)(?!\s*\|\|)"""
_COMPARISON = (
    rf"""["`\]]?\s*(?:(!?[<=>]{{1,2}}|\bLIKE\b|\bIN(?=\s*\())[\s(]*{_LITERAL}"""
    rf"|\bBETWEEN\s*{_LITERAL}\s*AND\s*{_LITERAL})"
)
_ISO = re.compile(r"\d{4}|'\d{4}(?:-\d\d(?:-\d\d(?:[ T].*)?)?)?'")
"""Without quotes, 2030-01-31 is a subtraction."""
_T_OR_OFFSET = re.compile(r"[TZ+-]")
_DAY_CHARS = len("2030-01-31")


def summed_columns(sql: str) -> set[str]:
    """In lower case."""
    return {"".join(names).lower() for names in _SUMMED.findall(sql)}


def query_pitfalls(sql: str) -> Iterator[Message]:
    if found := _TEXT_AGAINST_NUMBER.search(sql):
        yield Message("sql.text_against_number", function=found[1].lower())


def date_pitfalls(sql: str, column: ColumnInfo) -> Iterator[Message]:
    """Of a column that the query reads."""
    if column.type in ("date", "date and time"):
        found = (_date_pitfall(column, *each) for each in _comparisons(sql, column.name))
        yield from {each.code: each for each in found if each}.values()


def _comparisons(sql: str, column: str) -> Iterator[tuple[str, str]]:
    """Each operator with the literal after it."""
    name = rf"(?<!\w){re.escape(column)}"
    in_datetime = rf"""\bdatetime\([^()]{{0,200}}?{name}\b[^()]{{0,200}}+\)(?:,\s*"?{name}"?\))?"""
    pattern = rf"(?:{name}|{in_datetime}){_COMPARISON}"
    for operator, literal, low, high in re.findall(pattern, sql, re.IGNORECASE):
        yield from [(operator.upper(), literal)] if operator else [(">=", low), ("<=", high)]


def _date_pitfall(column: ColumnInfo, operator: str, literal: str) -> Message | None:
    """As text, a year or a month sorts before all of its days, and a day before all of its times."""
    value, has_times = literal.strip("'"), column.type == "date and time"
    is_start = operator in (">=", "<")
    if operator == "LIKE":
        fits = "." not in value and "/" not in value
    elif not _ISO.fullmatch(literal):
        fits = False
    elif len(value) < _DAY_CHARS:
        fits = is_start
    elif len(value) > _DAY_CHARS:
        is_end = operator in ("<=", ">") or (operator == "<" and "23:59" in value)
        fits = not _T_OR_OFFSET.search(value, _DAY_CHARS) if has_times else is_end
    elif has_times and not is_start:
        return Message("sql.has_times", column=column.name)
    else:
        fits = True
    example = "2030-01-31 12:00:00" if has_times else "2030-01-31"
    return (
        None if fits else Message("sql.no_whole_day", column=column.name, example=example, value=literal[:40])
    )
