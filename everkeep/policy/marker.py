"""The `.vault-policy` file format: parsing, validation and serialisation."""

import difflib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import voluptuous as vol

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.policy.names import is_trash_name

MAX_MARKER_BYTES = 64 * 1024
MAX_RETENTION_DAYS = 3650
MODE_FIELDS = ("readonly", "overwrite")
_TRASH_FIELD = re.compile(r"""trash["'”]?\s*:\s*["'“]([^"'”\n]+)["'”]""")

Fields = Mapping[str, Any]


class Mode(StrEnum):
    """What assistants may do to the files of a folder."""

    READONLY = "readonly"
    NEVER = "never"
    REV = "rev"
    FREE = "free"


@dataclass(frozen=True, slots=True)
class Damage:
    """Why a marker cannot be trusted."""

    reason: Message
    may_be_private: bool = False
    """Whether the owner may have meant the folder to be private. It is then hidden as well as locked."""
    trash: str | None = None
    """The trash that it still names, which must not turn into an ordinary folder."""


Marker = Fields | Damage


def _trash(value: object) -> object:
    if value is not None and not (isinstance(value, str) and is_trash_name(value)):
        raise ValueError(value)
    return value


def _days(value: object) -> int:
    if type(value) not in (int, float) or value not in range(1, MAX_RETENTION_DAYS + 1):
        raise ValueError(value)
    return int(float(str(value)))


SCHEMA_MARKER = vol.Schema(
    {
        "private": bool,
        "readonly": bool,
        "overwrite": vol.In(("rev", "never", "free")),
        "trash": _trash,
        "retention_enabled": bool,
        "retention_days": _days,
        "_": object,
    }
)
_BAD_VALUE = {
    "private": Message("policy.bad_flag", field="private"),
    "readonly": Message("policy.bad_flag", field="readonly"),
    "overwrite": Message("policy.bad_overwrite"),
    "trash": Message("policy.bad_trash"),
    "retention_enabled": Message("policy.bad_flag", field="retention_enabled"),
    "retention_days": Message("policy.bad_days", limit=MAX_RETENTION_DAYS),
}


@lru_cache(maxsize=256)
def parse_marker(data: bytes) -> Marker:
    if len(data) > MAX_MARKER_BYTES:
        return _unparsed(Message("policy.too_large", kilobytes=MAX_MARKER_BYTES // 1024), data)
    try:
        values = json.loads(data, object_pairs_hook=_without_repeats)
    except EverkeepError as err:
        return _unparsed(Message("policy.not_json", detail=err.message), data)
    except (ValueError, RecursionError) as err:
        return _unparsed(Message("policy.not_json", detail=str(err)), data)
    if not isinstance(values, dict):
        return _unparsed(Message("policy.not_an_object"), data)
    return _validate(values)


def is_private(marker: Marker | None) -> bool:
    """Whether this marker by itself hides its folder."""
    if isinstance(marker, Damage):
        return marker.may_be_private
    return bool(marker and marker.get("private"))


def sets_mode(marker: Marker | None) -> bool:
    """Whether this marker decides its folder's mode, as a broken one does too."""
    return isinstance(marker, Damage) or any(field in (marker or ()) for field in MODE_FIELDS)


def _unparsed(reason: Message, data: bytes) -> Damage:
    # Without its NUL bytes, UTF-16 reads as ASCII.
    text = data.replace(b"\0", b"").decode(errors="replace")
    trash = _TRASH_FIELD.search(text)
    return Damage(reason, _mentions_private(re.findall(r"[A-Za-z]+", text)), _usable(trash and trash[1]))


def _usable(trash: object) -> str | None:
    return trash if isinstance(trash, str) and is_trash_name(trash) else None


def _mentions_private(words: Iterable[str]) -> bool:
    folded = {word.casefold() for word in words}
    return any("priv" in word for word in folded) or bool(
        difflib.get_close_matches("private", folded, cutoff=0.7)
    )


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key != "_" and values.get(key, value) != value:
            raise EverkeepError("policy.repeated_field", field=key[:40])
        values[key] = value
    return values


def _validate(values: dict[str, Any]) -> Marker:
    try:
        return MappingProxyType(SCHEMA_MARKER(values))
    except vol.Invalid as err:
        key = str(err.path[0])
        reason = _BAD_VALUE.get(key) or Message("policy.unknown_field", field=key[:40])
        names = (name for name, value in values.items() if name != "private" or value is not False)
        return Damage(reason, _mentions_private(names), _usable(values.get("trash")))


def mode_fields(mode: Mode) -> Fields:
    """Both fields are always stored, so that the mode takes effect below a read-only parent too."""
    if mode is Mode.READONLY:
        return {"readonly": True, "overwrite": "never"}
    return {"readonly": False, "overwrite": mode.value}


def retention_fields(days: int | None) -> Fields:
    if days is None:
        return {"retention_enabled": False}
    return {"retention_enabled": True, "retention_days": days}


def dump_marker(fields: Fields) -> bytes:
    if isinstance(checked := _validate(dict(fields)), Damage):
        raise EverkeepError("policy.invalid", reason=checked.reason)
    return (json.dumps(dict(checked), indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
