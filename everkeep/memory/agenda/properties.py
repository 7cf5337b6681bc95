"""The agenda's items from date properties other than `due`: expiries, renewals, birthdays."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from everkeep.index.queries.agenda import DatedItems, PropertyRow
from everkeep.memory.agenda.due import day_or_time
from everkeep.memory.agenda.items import AgendaItem, ItemKind, yearly
from everkeep.text.state_words import DUE_KEYS, EXPIRY_STEMS, EXPIRY_WORDS, FLAGS
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale
from everkeep.text.values.periods import calendar_month
from everkeep.vault.paths import VaultPath

_BIRTHDAY = re.compile(
    r"birth[ _-]?(day|date)|born|bday|dob|date[ _-]of[ _-]birth"
    r"|geburts(tag|datum)|geboren|(день|дата)[ _-]рождения"
)
_ANNIVERSARY = re.compile(r"(wedding[ _-])?anniversary|(hochzeits|jahres)tag|годовщина")
_DEATH = ("died", "death", "deathday", "deceased", "gestorben")
_OF_THE_PAST = re.compile(
    r".*(created|creation|modified|modification|updated|edited|changed|published)|last|pubdate"
    r"|(saved|fetched|clipped|accessed|added|imported|synced|posted|issued|timestamp|[cm]time|erstellt|geändert)"
    r"|(done|paid|completed|completion|closed|finished|reviewed)([ -]?(at|on|date))?$"
)
_EXPIRY = re.compile("|".join([*EXPIRY_STEMS, *(rf"\b{word}\b" for word in EXPIRY_WORDS)]))
"""Under any other key, "2030-01" may as well be a week, an invoice's number or a daily note's parent."""
_AS_ON_A_CARD = re.compile(r"^\s*(\d\d) ?/ ?(\d\d)\s*$")
_MONTH_AND_DAY = re.compile(r"(?:--|0000-|[?x]{4}-)?(\d\d)-(\d\d)", re.IGNORECASE)
_LEAP_YEAR = 2000


def other_dates(dated: DatedItems, today: date, since: date, until: date) -> Iterator[AgendaItem]:
    """`date` is mostly the day of writing, so it counts only if that day is still to come."""
    keys = [key for key in dated.keys() if _is_to_come(key)]  # noqa: SIM118
    rows = dated.dates(keys, since, until)
    planned = dated.dates(["date"], max(since, today + timedelta(days=1)), until)
    rows += [row for row in planned if _is_planned(dated.file(row.id).path)]
    spans = [*((row, day_or_time(row), None) for row in rows), *_months(dated, keys, since, until)]
    sets = dated.sets
    over = sets.withdrawn | (sets.closed & sets.work) if spans else set()
    for row, start, end in spans:
        if row.id not in over:
            file = dated.file(row.id)
            yield AgendaItem(
                kind=ItemKind.DATE,
                title=file.title,
                start=start,
                end=end,
                path=file.path,
                key=row.key,
                is_assumed=bool(row.is_assumed and not end),
            )


def _months(
    dated: DatedItems, keys: list[str], since: date, until: date
) -> Iterator[tuple[PropertyRow, date, date | None]]:
    """A card or a passport may expire in "03/30". Each has its first day, and the day after its last."""
    for row in dated.non_dates([key for key in keys if _EXPIRY.search(key.replace("_", " "))]):
        month = calendar_month(_AS_ON_A_CARD.sub(r"\1/20\2", row.value))
        if month and month.first <= until and month.last >= since:
            yield row, month.first, month.last + timedelta(days=1)


def yearly_dates(dated: DatedItems, locale: Locale, since: date, until: date) -> Iterator[AgendaItem]:
    kinds = {key: kind for key in dated.keys() if (kind := _yearly_kind(key))}  # noqa: SIM118
    dead = {row.id for row in dated.values(_DEATH) if row.comparable not in ("false", "no", "null")}
    for row in dated.values(kinds):
        if row.id not in dead and (first := _first_day(row, locale)):
            for day, years in yearly(*first, since, until):
                file = dated.file(row.id)
                yield AgendaItem(
                    kind=kinds[row.key],
                    title=file.title,
                    start=day,
                    years=years,
                    path=file.path,
                    is_assumed=bool(row.is_assumed),
                )


def _is_planned(path: VaultPath) -> bool:
    """Not a daily note that was made ahead, whose name is only its date."""
    return any(map(str.isalpha, path.name.removesuffix(path.suffix)))


def _yearly_kind(key: str) -> ItemKind | None:
    name = key.rpartition(".")[2]
    if _BIRTHDAY.fullmatch(name):
        return ItemKind.BIRTHDAY
    return ItemKind.ANNIVERSARY if _ANNIVERSARY.fullmatch(name) else None


def _is_to_come(key: str) -> bool:
    words = key.replace("_", " ").removeprefix("date").lstrip(" -")
    return key not in ("date", *DUE_KEYS, *FLAGS) and not _yearly_kind(key) and not _OF_THE_PAST.match(words)


def _first_day(row: PropertyRow, locale: Locale) -> tuple[int, int, int | None] | None:
    """Month, day and year, which may be missing: "--02-29", "29 February", "29.02."."""
    if row.is_date:
        day = date.fromisoformat(row.comparable[: len("2030-01-31")])
        return day.month, day.day, day.year
    text = row.value.strip()
    if match := _MONTH_AND_DAY.fullmatch(text):
        spellings = [f"{_LEAP_YEAR}-{match[1]}-{match[2]}", f"{_LEAP_YEAR}-{match[2]}-{match[1]}"]
    else:
        spellings = [f"{text.rstrip('.')}{separator}{_LEAP_YEAR}" for separator in (" ", ".", "/")]
    found = next(filter(None, (read_date(each, locale) for each in spellings)), None)
    return (found.month, found.day, None) if found else None
