"""vCard reader, for versions 2.1 to 4.0 and the additions of Android and Apple."""

import re
from dataclasses import dataclass

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.exports.content_lines import Component, Property, parse_components
from everkeep.documents.paragraphs import field_lines
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText

_LABELS = {
    "TEL": "Phone",
    "ADR": "Address",
    "LABEL": "Address",
    "ORG": "Organization",
    "URL": "Link",
    "IMPP": "Messenger",
    "BDAY": "Birthday",
    "X-ABDATE": "Date",
    "X-ABRELATEDNAMES": "Related",
}
_DATES = ("BDAY", "ANNIVERSARY", "X-ANNIVERSARY", "X-ABDATE")
_IN_PARTS = ("ADR", "ORG")
_NOT_SHOWN = re.compile(
    "FN|N|VERSION|PRODID|REV|UID|CLASS|PHOTO|LOGO|SOUND|X-AB(?:LABEL|ADR|UID|SHOWAS)|X-IMAGE.*|X-ADDRESSING.*"
)
_PLAIN_TYPES = frozenset(("", "pref", "voice", "internet", "quoted-printable", "8bit"))
_ANDROID_KINDS = {"nickname": "NICKNAME", "relation": "RELATED", "contact_event": "X-ABDATE"}
_ANDROID_EVENTS = {"1": "ANNIVERSARY", "3": "BDAY"}
_DAY = re.compile(r"(\d{4}|-)-?(0[1-9]|1[0-2])-?([0-3]\d)(?:T.*)?")
_APPLE_NO_YEAR = "1604"


@dataclass(frozen=True, slots=True)
class Day:
    """A birthday or anniversary, whose year may be unknown."""

    year: int | None
    month: int
    day: int

    def __str__(self) -> str:
        if self.year is None:
            return f"--{self.month:02}-{self.day:02} (no year)"
        return f"{self.year}-{self.month:02}-{self.day:02}"


@dataclass(frozen=True, slots=True)
class Detail:
    label: str
    """Such as "Phone" or "Birthday"."""
    kind: str
    """Such as "cell, work"."""
    value: str | Day


@dataclass(frozen=True, slots=True)
class Contact:
    name: str
    details: list[Detail]


def read_contacts(data: bytes) -> DocumentText:
    builder, components = DocumentBuilder(), parse_components(data)
    for contact in contacts_in(components):
        builder.add([f"Contact: {contact.name or '(no name)'}"])
        builder.add(
            field_lines(
                (f"{each.label} ({each.kind})" if each.kind else each.label, each.value)
                for each in contact.details
            )
        )
    if not all(component.is_complete for component in components):
        builder.omit(Message("documents.document_truncated"))
    return builder.finish()


def contacts_in(components: list[Component]) -> list[Contact]:
    return [_contact(component) for component in components if component.name == "VCARD"]


def _contact(card: Component) -> Contact:
    name_parts = next((found.parts for found in card.all("N")), [])
    family, given, middle, prefix, suffix = (name_parts + [""] * 5)[:5]
    parts = [part for part in (prefix, given, middle, family, suffix) if part]
    name = card.text("FN") or " ".join(parts) or card.text("ORG").strip(";")
    details = [] if all(part in name for part in parts) else [Detail("Full name", "", " ".join(parts))]
    # Apple puts a value's label in a property of its own, and marks the built-in ones: _$!<Mother>!$_
    kinds = {each.group: each.text.strip("_$!<>") for each in card.all("X-ABLABEL") if each.group}
    for found in map(_from_android, card.properties):
        if not (found.is_binary or _NOT_SHOWN.fullmatch(found.name)):
            label = _LABELS.get(found.name) or found.name.removeprefix("X-").replace("-", " ").capitalize()
            details.append(Detail(label, kinds.get(found.group) or _kind(found), _value(found)))
    return Contact(name, details)


def _from_android(found: Property) -> Property:
    """Android writes a row of its database for what vCard 2.1 lacks: its kind, value, type and label."""
    if found.name != "X-ANDROID-CUSTOM":
        return found
    row, value, number, label, *_ = *found.parts, "", "", ""
    name = _ANDROID_KINDS.get(row.rpartition("/")[2], "OTHER")
    if name == "X-ABDATE":
        name = _ANDROID_EVENTS.get(number, name)
    return Property(name, value, {"TYPE": label})


def _kind(found: Property) -> str:
    types = (each.lower().removeprefix("x-") for each in found.parameters.get("TYPE", "").split(","))
    return ", ".join(each for each in types if each not in _PLAIN_TYPES)


def _value(found: Property) -> str | Day:
    if found.name in _DATES and (day := _DAY.fullmatch(found.text)):
        has_year = day[1] not in ("-", "0000", _APPLE_NO_YEAR)
        return Day(int(day[1]) if has_year else None, int(day[2]), int(day[3]))
    if found.name in _IN_PARTS:
        return ", ".join(line for part in found.parts for line in part.splitlines() if line)
    return found.text.removeprefix("tel:")
