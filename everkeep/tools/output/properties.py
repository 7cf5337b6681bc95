"""A file's date, tags and properties in an answer, and what a filter on them may have misjudged."""

from collections.abc import Iterator, Sequence

from everkeep.index.queries.doubts import Reason, doubts
from everkeep.index.queries.filters import MetadataFilter
from everkeep.index.queries.notes import Summary
from everkeep.index.snapshot import IndexSnapshot
from everkeep.text.properties import read_property
from everkeep.text.state_words import DUE_KEYS
from everkeep.vault.reader import VaultReader

_ALWAYS_SHOWN = ("kind", "state", "priority", "project", *DUE_KEYS, "total", "currency", "issuer")
_SHOWN_TAGS = 10
_VALUE_CHARS = 60
_NAME_CHARS = 100
_DOUBTS = {
    Reason.NO_DATE: "{count} file(s) could not be compared, as their {key} is no date",
    Reason.NO_NUMBER: "{count} file(s) could not be compared, as their {key} is no number",
    Reason.MISSING: "{count} document(s) could not be compared, as no {key} is known of them",
    Reason.ASSUMED: "In {count} file(s) the {key} has several readings, and the locale {locale} decided",
    Reason.OTHER_CURRENCY: 'Currencies are not converted: choose one with where=["currency=…"]. '
    "In {count} file(s) the {key} is not in the commonest one",
    Reason.LONGER: "{count} file(s) were left out, as their {key} has more than that text",
    Reason.UNDATED: "{count} document(s) have no known date, and went by their last change",
    Reason.FRONT_MATTER: "{count} file(s) may have been missed, as their front matter is not valid",
}


def file_facts(file: Summary, keys: Sequence[str] = ()) -> list[str]:
    """With the usual properties, and those of `keys`."""
    day = file.date.date().isoformat()
    if file.format and not file.has_own_date:
        day = f"modified {day}" if "date" in keys else ""
    elif "date" in file.assumed:
        day += " (by the locale)"
    tags = " ".join(f"#{tag[:_VALUE_CHARS]}" for tag in file.tags[:_SHOWN_TAGS])
    facts = [file.format, file.title, day, tags]
    for key in dict.fromkeys((*_ALWAYS_SHOWN, *keys)):
        is_shown_above = key in ("title", "tags") or (key == "date" and file.has_own_date)
        if key in file.properties and not is_shown_above:
            value = " ".join(", ".join(file.properties[key]).split())[:_VALUE_CHARS]
            facts.append(f"{key[:_VALUE_CHARS]}={value}{_reading(file, key)}")
    facts.append("⚠ its front matter is not valid" if file.has_problem else "")
    return [fact for fact in facts if fact]


def filter_warnings(
    vault: VaultReader,
    snapshot: IndexSnapshot,
    only: MetadataFilter,
    sort_key: str | None,
    times: Sequence[str],
) -> Iterator[str]:
    """`times` are `since` and `until` as they were typed."""
    typed = [each.operand for each in only.conditions()]
    for each in (*typed, *(read_property("", time, only.locale) for time in times)):
        if each.is_assumed:
            yield f"⚠ {each.value[:_VALUE_CHARS]} was read as {each.comparable}, by the locale {only.locale}."
    for reason, key, count, examples in doubts(snapshot, only, sort_key):
        names = [vault.display_path(path)[-_NAME_CHARS:] for path in examples]
        cause = _DOUBTS[reason].format(count=count, key=key[:_VALUE_CHARS], locale=only.locale)
        yield f"⚠ {cause}: {', '.join(names)}{', …' if count > len(names) else ''}"


def _reading(file: Summary, key: str) -> str:
    if key not in file.assumed:
        return ""
    read_as = file.assumed[key]
    read_as = f"{read_as:.15g}" if isinstance(read_as, float) else read_as
    is_plain = any(value.casefold() in (read_as, f"{read_as}0") for value in file.properties[key])
    return " (by the locale)" if is_plain else f" ({read_as} by the locale)"
