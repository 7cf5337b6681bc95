"""The agenda of a folder between two days."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.queries.agenda import CalendarFile, DatedItems
from everkeep.index.queries.notes import front_matter_problems
from everkeep.index.queries.states import FileSets
from everkeep.index.queries.superseded import SupersededNotes
from everkeep.index.snapshot import IndexSnapshot
from everkeep.memory.agenda.calendars import Calendars
from everkeep.memory.agenda.due import due_items
from everkeep.memory.agenda.items import AgendaItem, ItemKind
from everkeep.memory.agenda.properties import other_dates, yearly_dates
from everkeep.messages.message import Message
from everkeep.text.state_words import DUE_KEYS
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

DEFAULT_PERIOD = timedelta(days=31)
_MAX_OVERDUE = 50
_MAX_YEARS = 10
_INDEX_WAIT_S = 3
_CALENDAR_WAIT_S = 15
_YEARS = range(1900, 2200)
_KNOWN_TWICE = (ItemKind.EVENT, ItemKind.TO_DO, ItemKind.BIRTHDAY, ItemKind.ANNIVERSARY)
"""Exports overlap, and a person may have both a note and a vCard."""


@dataclass(frozen=True, kw_only=True, slots=True)
class AgendaPeriod:
    since: date
    until: date
    """The last day."""
    items: list[AgendaItem]
    """What is overdue and still open, even from before `since`, and then the others. Each part is by date."""
    gaps: list[Message]
    """What could not be seen."""
    older: int
    """How many more are overdue from before `since`."""
    lapsed: int
    """How many notes and papers were due so long ago that they count as settled."""
    unread: int
    """How many files wait for the index or for OCR."""


class Agenda:
    """Its methods take the vault as the caller sees it, and tell nothing of what lies beyond it."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.locale = index.locale
        self._calendars = Calendars()

    def close(self) -> None:
        self._calendars.close()

    def period(
        self,
        vault: Vault,
        path: VaultPath | None = None,
        since: date | None = None,
        until: date | None = None,
        *,
        only_due: bool = False,
        at_once: bool = False,
    ) -> AgendaPeriod:
        """From today unless told, for 31 days. `only_due` keeps to what `ticks` can close.

        `at_once` waits neither for the index nor for calendar files, and names among the gaps what is unread.
        """
        today = vault.clock().astimezone().date()
        first = since or min(today, until or today)
        if first.year not in _YEARS:
            raise EverkeepError("memory.bad_period", years=_MAX_YEARS)
        last = until or first + DEFAULT_PERIOD
        if last < first or last.year - first.year > _MAX_YEARS:
            raise EverkeepError("memory.bad_period", years=_MAX_YEARS)

        def ask(view: IndexSnapshot) -> tuple[AgendaPeriod, list[CalendarFile]]:
            dated = DatedItems(view, FileSets(view, SupersededNotes(view, vault.may_see).ids()))
            items, older, lapsed = due_items(dated, today, first, last, _MAX_OVERDUE)
            gaps = list(_gaps(vault, view, dated))
            found = AgendaPeriod(
                since=first,
                until=last,
                items=items,
                gaps=gaps,
                older=older,
                lapsed=lapsed,
                unread=view.pending + view.scans,
            )
            if only_due:
                return found, []
            items += other_dates(dated, today, first, last)
            items += yearly_dates(dated, self.locale, first, last)
            return found, dated.calendar_files()

        found, files = self._index.query(vault, path, ask, wait=0 if at_once else _INDEX_WAIT_S)
        entries, gaps = self._calendars.items(vault, files, first, last, 0 if at_once else _CALENDAR_WAIT_S)
        items = found.items + [
            replace(item, is_overdue=True) if item.kind is ItemKind.TO_DO and item.day < today else item
            for item in entries
            if item.last_day >= first or item.day < today
        ]
        items.sort(key=lambda item: (not item.is_overdue, item.order))
        return replace(found, items=_distinct(items), gaps=found.gaps + gaps)


def _gaps(vault: Vault, view: IndexSnapshot, dated: DatedItems) -> Iterator[Message]:
    if gaps := view.coverage_warnings():
        yield Message("memory.index_gaps", gaps=gaps)
    if broken := front_matter_problems(view):
        yield Message("memory.properties_unread", count=len(broken), path=vault.display_path(broken[0]))
    if undated := [row for row in dated.non_dates(DUE_KEYS) if row.id not in dated.sets.settled]:
        path = vault.display_path(dated.file(undated[0].id).path)
        yield Message("memory.due_unread", count=len(undated), path=path)
    if masked := dated.masked_dates():
        path = vault.display_path(dated.file(masked[0]).path)
        yield Message("memory.dates_masked", count=len(masked), path=path)


def _distinct(items: list[AgendaItem]) -> list[AgendaItem]:
    first: dict[object, AgendaItem] = {}
    for number, item in enumerate(items):
        same = (item.kind, item.title.casefold(), item.start, item.end, item.years)
        first.setdefault(same if item.kind in _KNOWN_TWICE else number, item)
    return list(first.values())
