"""A message as a code and its values, which each face words for its own reader."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any


@dataclass(frozen=True, slots=True)
class Message:
    """`str()` gives the text for assistants and terminals. The owner's pages translate the code instead.

    A value is a string, a number, another message or a list of these.
    """

    code: str
    values: Mapping[str, Any] = field(hash=False)

    def __init__(self, code: str, /, **values: Any) -> None:
        object.__setattr__(self, "code", code)
        object.__setattr__(self, "values", values)

    def __str__(self) -> str:
        return fill(" ".join(template_of(self.code)), self.values)

    @property
    def cause(self) -> str:
        """What went wrong, without the advice or a full stop: for a report on many files."""
        return fill(template_of(self.code)[0], self.values).removesuffix(".")

    def to_json(self) -> dict[str, Any]:
        return {"code": self.code, "values": {name: _to_json(value) for name, value in self.values.items()}}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Message":
        return cls(data["code"], **{name: _from_json(value) for name, value in data["values"].items()})


def template_of(code: str) -> list[str]:
    """A code's cause, followed by its advice if it has any."""
    subject, _, name = code.partition(".")
    entry = _catalogue(subject)[name]
    return [entry] if isinstance(entry, str) else [entry["cause"], entry["advice"]]


def fill(template: str, values: Mapping[str, Any]) -> str:
    """`str.format`, in which a list's format spec is its separator: `{names: or }`. The default is ", "."""
    return _ListFormatter().vformat(template, (), values)


class _ListFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list):
            return (format_spec or ", ").join(map(str, value))
        return format(value, format_spec)


@cache
def _catalogue(subject: str) -> dict[str, Any]:
    import tomllib  # Most commands and workers never word a message.

    return tomllib.loads(Path(__file__).with_name(f"{subject}.toml").read_text(encoding="utf-8"))


def _to_json(value: Any) -> Any:
    if isinstance(value, Message):
        return value.to_json()
    if isinstance(value, list):
        return [_to_json(item) for item in value]
    return value if isinstance(value, int | float) else str(value)


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return Message.from_json(value)
    if isinstance(value, list):
        return [_from_json(item) for item in value]
    return value
