"""get_agenda: what is overdue and what is coming up."""

from contextlib import suppress
from datetime import date

from everkeep.errors import EverkeepError
from everkeep.memory.agenda.due import LAPSE
from everkeep.memory.agenda.lines import agenda_line
from everkeep.memory.agenda.service import Agenda, AgendaPeriod
from everkeep.settings import Settings
from everkeep.text import utf8
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale
from everkeep.text.values.periods import parse_duration, parse_period
from everkeep.tools.arguments import TEXT
from everkeep.tools.definition import tool
from everkeep.tools.output.paging import lines_that_fit
from everkeep.vault.vault import Vault

_MAX_GAPS = 5
_FOOTER_BYTES = 1500


@tool(
    "Get the agenda",
    "What is overdue, due or coming up: tasks, bills, expiries, events, birthdays. Default: 31 days on.",
    {"since": TEXT.about("Day or month"), "until": TEXT, "path": TEXT},
)
def get_agenda(
    vault: Vault, agenda: Agenda, settings: Settings, *, since: str = "", until: str = "", path: str = ""
) -> str:
    today, folder = vault.clock().astimezone().date(), vault.parse(path)
    first = _day(since, today, agenda.locale, is_last=False)
    last = _day(until, today, agenda.locale, is_last=True) or _end_of_period(since, today)
    period = agenda.period(vault, folder, first, last)
    items, late = period.items, sum(item.is_overdue for item in period.items)
    remarks = _remarks(period)
    room = settings.answer_bytes - _FOOTER_BYTES - utf8.size("".join(remarks))
    lines = lines_that_fit((agenda_line(vault, item) for item in items), room)
    scope = f"from {period.since} to {period.until} in {vault.display_path(folder)}"
    footer = [f"— {len(items) - late} item(s) {scope}, and {late} overdue · today is {today}"]
    if period.older:
        footer.append(f"⚠ {period.older} more are overdue for longer: ask with an earlier since.")
    if rest := items[len(lines) :]:
        footer.append(f"⚠ {len(rest)} more did not fit: ask with since={rest[0].day}, or for one folder.")
    return "\n".join([*lines, *footer, *remarks])


def _remarks(period: AgendaPeriod) -> list[str]:
    remarks = [f"⚠ {gap}" for gap in period.gaps[:_MAX_GAPS]]
    if len(period.gaps) > _MAX_GAPS:
        remarks.append(f"⚠ {len(period.gaps) - _MAX_GAPS} more calendar file(s) were not read in full.")
    if period.lapsed:
        remarks.append(
            f"{period.lapsed} file(s) due over {LAPSE.days} days ago, and not marked open, count as done."
        )
    return remarks


def _end_of_period(text: str, today: date) -> date | None:
    """Its last day, if it has several."""
    period = parse_period(text, today)
    return period.last if period and period.last > period.first else None


def _day(text: str, today: date, locale: Locale, *, is_last: bool) -> date | None:
    """A period counts whole. A span such as 2w lies back for `since` and ahead for `until`; +2w ahead."""
    if not (typed := text.strip().lower()):
        return None
    if period := parse_period(text, today):
        return period.last if is_last else period.first
    # Whoever types 1m may mean a month.
    if (span := parse_duration(typed.removeprefix("+"))) is not None and not (span.minutes or span.hours):
        is_ahead = typed.startswith("+") or (is_last and not typed.endswith("ago"))
        with suppress(ValueError, OverflowError):
            return today + span if is_ahead else today - span
    if day := read_date(text, locale):
        return day
    raise EverkeepError("memory.bad_day", text=text[:80])
