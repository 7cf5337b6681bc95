"""A file's title, tags and properties: from its front matter or its text, and with its sidecar's on top."""

import json
from dataclasses import dataclass, field, replace
from typing import Self

from everkeep.text.document import DocumentText
from everkeep.text.formatting import printable
from everkeep.text.markdown.metadata import Note
from everkeep.text.papers.detection import detect_values
from everkeep.text.properties import (
    NOTE_DATE_KEYS,
    PropertyValue,
    ValueKind,
    currency_of_total,
    date_in_name,
    has_full_year,
    read_properties,
    read_property,
)
from everkeep.text.values.locales import Locale
from everkeep.vault.paths import VaultPath

_SIDECARS_OWN = ("created", "updated", "modified")
_NO_VALUE = ("null", "~")


@dataclass(frozen=True, kw_only=True, slots=True)
class Values:
    has_text: bool = False
    title: str | None = None
    tags: list[str] = field(default_factory=list)
    properties: list[PropertyValue] = field(default_factory=list)
    day: str | None = None
    """What `since`, `until` and "newest" go by, in ISO form."""
    keys: list[str] = field(default_factory=list)
    """Those that its front matter has, even with no value."""
    quotes: dict[str, str] = field(default_factory=dict)
    """The line that each detected value came from."""
    locale: str | None = None
    """Set if another one might give other values."""

    def first(self, key: str, kind: ValueKind | None = None) -> PropertyValue | None:
        return next((each for each in self.properties if each.key == key and kind in (None, each.kind)), None)

    def with_sidecar(self, sidecar: "Values") -> Self:
        """Each key of the sidecar replaces the document's. With no value, it only removes that."""
        stated = [
            each
            for each in sidecar.properties
            if each.key not in _SIDECARS_OWN and each.value not in _NO_VALUE and each.key in sidecar.keys
        ]
        # What is left to pay was found with the total, and goes with it.
        replaced = [*sidecar.keys, "payable"] if "total" in sidecar.keys else sidecar.keys
        kept = [each for each in self.properties if each.key not in replaced]
        date = next((each for each in stated if each.key == "date"), None)
        return replace(
            self,
            title=sidecar.title if "title" in sidecar.keys else self.title,
            tags=sidecar.tags,
            properties=kept + stated,
            day=date and date.day if "date" in sidecar.keys else self.day,
            quotes={key: quote for key, quote in self.quotes.items() if key not in replaced},
        )

    def dump(self) -> str:
        return json.dumps({name: getattr(self, name) for name in self.__dataclass_fields__})

    @classmethod
    def load(cls, stored: str) -> Self:
        fields = json.loads(stored)
        properties = map(PropertyValue._make, fields.pop("properties"))
        return cls(**fields, properties=[each._replace(kind=ValueKind(each.kind)) for each in properties])


def values_of_note(path: VaultPath, note: Note, locale: Locale) -> Values:
    """A date in its name counts as `date`, unless the front matter has that."""
    properties = read_properties(note.properties, locale)
    keys = [*map(printable, (*note.properties, *note.empty_keys))]
    total = next((each for each in properties if each.key == "total"), None)
    if total and "currency" not in keys and (currency := currency_of_total(total, locale)):
        properties.append(currency)
        keys.append(currency.key)
    if "date" not in note.properties and (named := _date_in_name(path, locale)):
        properties.append(named)
    days = (each.day for key in NOTE_DATE_KEYS for each in properties if each.key == key)
    may_differ = any(each.may_depend_on_locale for each in properties) or (total and "currency" not in keys)
    return Values(
        has_text=True,
        title=note.title and printable(note.title),
        tags=[*map(printable, note.tags)],
        properties=properties,
        day=next(filter(None, days), None),
        keys=keys,
        locale=str(locale) if may_differ else None,
    )


def values_of_document(path: VaultPath, document: DocumentText | None, locale: Locale) -> Values:
    """A date in its name may be the scan's: it places an undated paper in time, but is not its `date`."""
    found = detect_values(document, locale).known() if document and document.text else {}
    properties = [
        read_property(key, str(each.value), locale)._replace(is_assumed=each.is_assumed)
        for key, each in found.items()
    ]
    dated = next((each for each in properties if each.key == "date"), None) or _date_in_name(path, locale)
    may_differ = (
        any(each.is_assumed for each in (*properties, *filter(None, [dated])))
        or any(not has_full_year(found[key].quote) for key in found.keys() & {"date", "due"})
        or ("total" in found and "currency" not in found)
    )
    return Values(
        has_text=bool(document and document.text),
        properties=properties,
        day=dated and dated.day,
        quotes={key: printable(each.quote) for key, each in found.items()},
        locale=str(locale) if may_differ else None,
    )


def values_of_plain_bill(path: VaultPath, text: DocumentText, locale: Locale) -> Values | None:
    """None unless it is a .txt file that calls itself a bill and states a total. Any other is a note."""
    if path.suffix.lower() != ".txt":
        return None
    values = values_of_document(path, text, locale)
    return values if values.first("total") else None


def _date_in_name(path: VaultPath, locale: Locale) -> PropertyValue | None:
    return date_in_name(printable(str(path)).removesuffix(path.suffix), locale)
