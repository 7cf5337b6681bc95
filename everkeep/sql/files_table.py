"""A folder as the table `files`, and warnings about the papers that a query reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import apsw

from everkeep.messages.message import Message
from everkeep.sql import converted
from everkeep.sql.converted import ColumnInfo
from everkeep.sql.names import first_few


class ListedFile(NamedTuple):
    path: str
    title: str | None
    date: str | None
    due: str | None
    total: float | None
    currency: str | None
    issuer: str | None
    tags: str
    properties: str
    size: int
    modified: str
    rev: str | None
    assumed: str | None
    """The keys for which the locale chose, as JSON."""
    is_paper: bool
    """A document, of which a date and a total are expected."""


_TYPES = {
    "date": "date",
    "due": "date",
    "total": "real",
    "size": "integer",
    "modified": "date and time",
    "tags": "JSON array",
    "properties": "JSON object",
    "is_paper": "integer",
}
# SQLite works out a view's column only for the rows in which the query gets to it.
_WATCHED = {
    "total": """CASE WHEN total NOT NULL THEN priced(
            path, iif(instr(assumed, '"total"'), guessed(total, path), total), currency, date, due)
        WHEN is_paper THEN lacks('total', path) END""",
    "date": """CASE WHEN instr(assumed, '"date"') THEN guessed(date, path) WHEN date NOT NULL THEN date
        WHEN is_paper OR total NOT NULL THEN lacks('date', path) END""",
    "due": """CASE WHEN instr(assumed, '"due"') THEN guessed(due, path) ELSE due END""",
    "issuer": """CASE WHEN issuer NOT NULL THEN issuer
        WHEN is_paper AND total NOT NULL THEN lacks('issuer', path) END""",
}


def write_files_table(target: str, rows: Iterable[ListedFile]) -> None:
    columns = [ColumnInfo(name, _TYPES.get(name, "text")) for name in ListedFile._fields]
    with converted.creating(target) as connection:
        connection.execute(converted.definition("_files", columns))
        connection.executemany(f"INSERT INTO _files VALUES ({', '.join('?' * len(columns))})", rows)
        shown = columns[:-2]
        # The cast gives a column its affinity back, without which `date >= 2026` would hold for all.
        selected = (
            f"CAST({_WATCHED[name]} AS {'REAL' if kind == 'real' else 'TEXT'}) AS {name}"
            if name in _WATCHED
            else name
            for name, kind, *_ in shown
        )
        connection.execute(f"CREATE VIEW files AS SELECT {', '.join(selected)} FROM _files")
        converted.add_columns(connection, "files", shown)


class PaperWarnings:
    """Gives a connection the functions that `files` calls."""

    def __init__(self, connection: apsw.Connection) -> None:
        self._lacking: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._priced: dict[str, tuple[Any, ...]] = {}
        self._guessed: dict[str, None] = {}
        connection.create_scalar_function("guessed", self._guess, 2, flags=apsw.SQLITE_INNOCUOUS)
        connection.create_scalar_function("lacks", self._lacks, 2, flags=apsw.SQLITE_INNOCUOUS)
        connection.create_scalar_function("priced", self._price, 5, flags=apsw.SQLITE_INNOCUOUS)

    def _lacks(self, *arguments: Any) -> None:
        column, path = arguments
        self._lacking[column][path] = None

    def _guess(self, *arguments: Any) -> Any:
        value, path = arguments
        self._guessed[path] = None
        return value

    def _price(self, *arguments: Any) -> Any:
        self._priced[arguments[0]] = arguments[1:]
        return arguments[1]

    def notes(self) -> Iterator[Message]:
        for column, paths in self._lacking.items():
            yield Message("sql.papers_lack", count=len(paths), column=column, files=first_few(list(paths)))
        if guessed := list(self._guessed):
            yield Message("sql.papers_guessed", count=len(guessed), files=first_few(guessed))
        if len(currencies := {currency or "unknown" for _, currency, *_ in self._priced.values()}) > 1:
            yield Message("sql.mixed_totals", currencies=sorted(currencies))
        yield from self._copies()

    def _copies(self) -> Iterator[Message]:
        """Not by the issuer, whom a mail and the bill that it announces name differently."""
        first: dict[tuple[Any, ...], str] = {}
        pairs, sums = [], defaultdict[str, float](float)
        for path, (total, currency, day, due) in self._priced.items():
            days = [(key, value) for key, value in (("date", day), ("due", due)) if value]
            if others := {first.setdefault((total, currency, each), path) for each in days} - {path}:
                pairs.append(f"{path} = {min(others)}")
                sums[currency or ""] += total
        if pairs:
            amounts = [f"{total:.2f} {currency}".strip() for currency, total in sums.items()]
            yield Message("sql.repeated_papers", count=len(pairs), files=first_few(pairs), amounts=amounts)
