"""The `.vault-policy` file: reading it, and changing some of its fields."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from types import MappingProxyType
from typing import Any

import voluptuous as vol

from everkeep.errors import EverkeepError
from everkeep.policy.names import is_trash_name

MAX_MARKER_BYTES = 64 * 1024
MAX_RETENTION_DAYS = 3650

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

    reason: str


Marker = Fields | Damage


class BadPolicyError(EverkeepError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"That policy is not valid: {reason}. Nothing was written.")


def _trash(value: object) -> object:
    if value is not None and not (isinstance(value, str) and is_trash_name(value)):
        raise vol.Invalid("must be null or one folder name that no other program uses")
    return value


def _days(value: object) -> int:
    if type(value) not in (int, float) or value not in range(1, MAX_RETENTION_DAYS + 1):
        raise vol.Invalid(f"must be a whole number from 1 to {MAX_RETENTION_DAYS}")
    return int(float(str(value)))


_FLAG = vol.All(bool, msg="must be true or false")
SCHEMA_MARKER = vol.Schema(
    {
        "readonly": _FLAG,
        "overwrite": vol.In(("rev", "never", "free"), msg='must be "rev", "never" or "free"'),
        "trash": _trash,
        "retention_enabled": _FLAG,
        "retention_days": _days,
        "_": object,
    }
)


@lru_cache(maxsize=256)
def parse_marker(data: bytes) -> Marker:
    if len(data) > MAX_MARKER_BYTES:
        return Damage(f"it is larger than {MAX_MARKER_BYTES // 1024} KB")
    try:
        values = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as err:
        return Damage(f"it is not valid JSON ({err})")
    return _validate(values) if isinstance(values, dict) else Damage("it is not a JSON object")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key != "_" and values.get(key, value) != value:
            raise ValueError(f'"{key[:40]}" is given twice')
        values[key] = value
    return values


def _validate(values: dict[str, Any]) -> Marker:
    try:
        return MappingProxyType(SCHEMA_MARKER(values))
    except vol.Invalid as err:
        key = str(err.path[0])
        return Damage(f'"{key}" {err.msg}' if key in SCHEMA_MARKER.schema else f"unknown field {key[:40]!r}")


def mode_fields(mode: Mode) -> Fields:
    """Both fields are always stored, so that the mode takes effect below a read-only parent too."""
    if mode is Mode.READONLY:
        return {"readonly": True, "overwrite": "never"}
    return {"readonly": False, "overwrite": mode.value}


def retention_fields(days: int | None) -> Fields:
    return (
        {"retention_enabled": False} if days is None else {"retention_enabled": True, "retention_days": days}
    )


def dump_marker(fields: Fields) -> bytes:
    if isinstance(checked := _validate(dict(fields)), Damage):
        raise BadPolicyError(checked.reason)
    return (json.dumps(dict(checked), indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
