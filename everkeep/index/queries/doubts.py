"""The files that a filter or an order may have misjudged, so that an answer can name them."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum, auto
from typing import NamedTuple

from everkeep.index.queries.filters import FILES, Condition, MetadataFilter, ids_having
from everkeep.index.schema import path_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.text.properties import NOTE_DATE_KEYS, ValueKind
from everkeep.vault.paths import VaultPath

_NAMED = 3
_OF_EVERY_PAPER = ("date", "total")
_AMOUNTS = ("total", "payable")
_IS_PAPER = "notes.id IS NULL"


class Reason(StrEnum):
    NO_DATE = auto()
    """The value is none, and was to be compared with one."""
    NO_NUMBER = auto()
    MISSING = auto()
    """A document has no value for the key."""
    ASSUMED = auto()
    """The locale chose how to read the value."""
    OTHER_CURRENCY = auto()
    """The amount was compared with others, most of which are in another currency."""
    LONGER = auto()
    """The value holds the text that it was to equal, as "Acme Ltd" holds "Acme"."""
    UNDATED = auto()
    """A document has no date of its own, and went by its last change."""
    FRONT_MATTER = auto()


class Doubt(NamedTuple):
    reason: Reason
    key: str
    files: int
    examples: list[VaultPath]


def doubts(snapshot: IndexSnapshot, only: MetadataFilter, sort_key: str | None) -> list[Doubt]:
    """Each counts among the files that pass the rest of the filter."""
    return [doubt for doubt in _doubts(snapshot, only, sort_key) if doubt.files]


def _doubts(snapshot: IndexSnapshot, only: MetadataFilter, sort_key: str | None) -> Iterator[Doubt]:
    def doubt(reason: Reason, key: str, among: MetadataFilter, condition: str, *values: str) -> Doubt:
        rest = among.condition()
        found = snapshot.connection.execute(
            f"SELECT files.path, count(*) OVER () FROM {FILES} WHERE is_listed AND {snapshot.scope} "
            f"AND {condition} AND {rest.text} ORDER BY files.path LIMIT {_NAMED}",
            (*values, *rest.parameters),
        )
        rows = list(found)
        return Doubt(reason, key, rows[0][1] if rows else 0, [path_of(path) for path, _ in rows])

    conditions = only.conditions()
    keys = [each.operand.key for each in conditions if each.operand.value]
    for key in dict.fromkeys(filter(None, [*keys, sort_key])):
        others = [text for text, each in zip(only.where, conditions, strict=True) if each.operand.key != key]
        among, having = replace(only, where=others), ids_having(key)
        yield doubt(Reason.ASSUMED, key, among, f"id IN ({having} AND is_assumed)", key)
        if kinds := _compared_kinds(conditions, key):
            reason = Reason.NO_NUMBER if ValueKind.NUMBER in kinds else Reason.NO_DATE
            fitting = f"{having} AND kind IN ({', '.join(f'{kind:d}' for kind in kinds)})"
            yield doubt(reason, key, among, f"id IN ({having}) AND id NOT IN ({fitting})", key, key)
            if key in _OF_EVERY_PAPER:
                yield doubt(Reason.MISSING, key, among, f"{_IS_PAPER} AND id NOT IN ({having})", key)
        for text in _equalled_texts(conditions, key):
            holding, equal = f"{having} AND instr(' ' || comparable, ?)", f"{having} AND comparable = ?"
            longer = f"id IN ({holding}) AND id NOT IN ({equal})"
            yield doubt(Reason.LONGER, key, among, longer, key, f" {text}", key, text)
        is_compared = key == sort_key or ValueKind.NUMBER in kinds
        if key in _AMOUNTS and is_compared and (usual := _usual_currency(snapshot, among, key)):
            yield doubt(Reason.OTHER_CURRENCY, key, among, f"currency != ? AND id IN ({having})", usual, key)
    if only.is_timed and not only.by_last_change:
        among = replace(only, since=None, until=None)
        yield doubt(Reason.UNDATED, "date", among, f"{_IS_PAPER} AND day IS NULL")
        if "date" not in keys:
            dated = f"SELECT id FROM note_properties WHERE is_assumed AND key IN {NOTE_DATE_KEYS!r}"
            yield doubt(Reason.ASSUMED, "date", among, f"id IN ({dated})")
    if only.tags or only.where:
        # A sidecar's problem is its document's.
        broken = "SELECT subject FROM notes CROSS JOIN file_values USING (id) WHERE has_problem"
        yield doubt(Reason.FRONT_MATTER, "", MetadataFilter(), f"id IN ({broken})")


def _usual_currency(snapshot: IndexSnapshot, among: MetadataFilter, key: str) -> str | None:
    rest = among.condition()
    usual: str | None = snapshot.connection.execute(
        f"SELECT currency FROM {FILES} WHERE is_listed AND {snapshot.scope} AND currency NOT NULL "
        f"AND id IN ({ids_having(key)}) AND {rest.text} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1",
        (key, *rest.parameters),
    ).get
    return usual


def _equalled_texts(conditions: list[Condition], key: str) -> list[str]:
    """Not a month, which stands for all its days."""
    equalled = (each for each in conditions if each.operand.key == key and each.operator == "=")
    operands = (each.operand for each in equalled if each.readings().keys() == {ValueKind.TEXT})
    return [str(each.comparable) for each in operands if each.value]


def _compared_kinds(conditions: list[Condition], key: str) -> set[ValueKind]:
    """Whoever asks for state=open expects other words, but not whoever asks for a day or for more than 5."""
    readings = (
        each.readings()
        for each in conditions
        if each.operand.key == key and (each.is_ordering or ValueKind.DATE in each.readings())
    )
    return {kind for each in readings for kind in each} - {ValueKind.TEXT}
