"""What is due: notes, papers and checkboxes, and which of them are overdue."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from everkeep.index.queries.agenda import DatedCheckbox, DatedItems, PropertyRow
from everkeep.memory.agenda.items import AgendaItem, ItemKind, local_moment
from everkeep.text.state_words import DUE_KEYS, FLAGS, STATE_KEYS

LAPSE = timedelta(days=30)
"""A bill is paid where Everkeep cannot see it. Unless it says it is open, it is overdue this long."""
_EARLIEST = date(1900, 1, 1)

_DueRow = tuple[str, PropertyRow | DatedCheckbox]


class DueItems(NamedTuple):
    items: list[AgendaItem]
    older: int
    """How many more are overdue."""
    lapsed: int
    """How many were due so long ago that they count as settled."""


def due_items(dated: DatedItems, today: date, since: date, until: date, max_earlier: int) -> DueItems:
    """Those of the period, and the latest of what is overdue from before it. In no order."""
    sets, lapse = dated.sets, today - LAPSE
    # Most of an archive's bills are long past, and are only counted.
    long_ago = (_EARLIEST, min(since, lapse) - timedelta(days=1))
    old = dated.ids(DUE_KEYS, *long_ago) - sets.settled
    later = dated.dates(DUE_KEYS, min(since, lapse), until)
    dated_ids = old.union(row.id for row in later)
    says_open = sets.work | sets.with_key(*STATE_KEYS, *FLAGS, among=dated_ids)
    files = dated.dates(DUE_KEYS, *long_ago, among=old & says_open) + later
    rows: list[_DueRow] = [(row.comparable, row) for row in files if row.id not in sets.settled]
    rows += [(box.due, box) for box in dated.checkboxes(_EARLIEST, today, until) if box.id not in sets.closed]
    first, now, lapse_day = since.isoformat(), today.isoformat(), lapse.isoformat()
    earlier = sorted((each for each in rows if each[0] < min(first, now)), key=lambda each: each[0])

    def is_overdue(due: str, row: PropertyRow | DatedCheckbox) -> bool:
        return due < now and (due >= lapse_day or row.id in says_open or isinstance(row, DatedCheckbox))

    listed = earlier[-max_earlier:] + [each for each in rows if each[0] >= first]
    items = [_item(dated, row, is_overdue=is_overdue(due, row)) for due, row in listed]
    return DueItems(list(_marking_copies(items)), max(0, len(earlier) - max_earlier), len(old - says_open))


def _marking_copies(items: list[AgendaItem]) -> Iterator[AgendaItem]:
    """A bill often lies both in a mail and beside it. None is dropped: two contracts can cost the same."""
    first: dict[object, AgendaItem] = {}
    for item in sorted(items, key=lambda item: item.path):
        is_copy = item.total and first.setdefault((item.day, item.total, item.currency), item) is not item
        yield replace(item, may_be_copy=True) if is_copy else item


def _item(dated: DatedItems, row: PropertyRow | DatedCheckbox, *, is_overdue: bool) -> AgendaItem:
    file = dated.file(row.id)
    if isinstance(row, DatedCheckbox):
        return AgendaItem(
            kind=ItemKind.CHECKBOX,
            title=row.title,
            start=local_moment(row.due),
            path=file.path,
            rev=file.rev,
            line=row.line,
            text=row.text,
            is_assumed=bool(row.is_assumed),
            is_overdue=is_overdue,
        )
    return AgendaItem(
        kind=ItemKind.DUE,
        title=file.title,
        start=day_or_time(row),
        path=file.path,
        rev=file.rev,
        total=file.total if file.payable is None else file.payable,
        currency=file.currency,
        is_assumed=bool(row.is_assumed),
        is_overdue=is_overdue,
    )


def day_or_time(row: PropertyRow) -> date:
    """Programs that know no bare day write midnight."""
    return local_moment(row.comparable.removesuffix("T00:00:00"))
