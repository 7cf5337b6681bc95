"""Validators for tool arguments. Each also knows its JSON schema, so the two cannot disagree.

Clients send arrays, objects, numbers and booleans as JSON strings at times, and null for what they omit.
Schemas keep to what every client and Home Assistant can convert: one plain type, no references or unions.
"""

import difflib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import voluptuous as vol

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message

Json = dict[str, Any]


class ArgumentError(EverkeepError):
    """A tool was called with arguments that it cannot take."""


@dataclass(frozen=True, slots=True)
class ArgumentType:
    """A voluptuous validator with its JSON schema."""

    schema: Json
    check: Any

    def __call__(self, value: object) -> Any:
        if isinstance(value, str) and self.schema["type"] != "string":
            decoded = _from_json(value)
            # A lone text for a list of texts keeps its spelling: the tag 1.10 is not the tag 1.1.
            if isinstance(decoded, list | str) or self.schema.get("items", {}).get("type") != "string":
                value = decoded
        return self.check(value)

    def about(self, description: str) -> "ArgumentType":
        return ArgumentType({**self.schema, "description": description}, self.check)


def _from_json(text: str) -> object:
    try:
        return json.loads(text.lower() if text in ("True", "False") else text)
    except (ValueError, RecursionError):
        return text


def _invalid(problem: Message, path: list[Any] | None = None) -> vol.Invalid:
    """voluptuous adds the argument's path, and hands back whatever it was given as the text."""
    return vol.Invalid(problem, path)  # type: ignore[arg-type]


def _typed(kind: type, problem: Message) -> Callable[[object], Any]:
    def check(value: object) -> Any:
        if type(value) is not kind:
            raise _invalid(problem)
        return value

    return check


def _rev(value: object) -> str | None:
    # A rev of digits alone may arrive as a number.
    rev = (f"{value:08}" if type(value) is int else str(value)).strip().lower()
    if rev in ("", "null"):
        return None
    if not re.fullmatch(r"\w{1,64}", rev):
        raise _invalid(Message("tools.not_rev"))
    return rev


TEXT = ArgumentType({"type": "string"}, _typed(str, Message("tools.not_string")))
FLAG = ArgumentType({"type": "boolean"}, _typed(bool, Message("tools.not_boolean")))
OBJECT = ArgumentType({"type": "object"}, _typed(dict, Message("tools.not_object")))
REV = ArgumentType({"type": "string"}, _rev)


def integer(minimum: int = 0, maximum: int | None = None) -> ArgumentType:
    def check(value: object) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if type(value) is int and minimum <= value <= (maximum or 2**53):
            return value
        if maximum:
            raise _invalid(Message("tools.not_integer_between", minimum=minimum, maximum=maximum))
        raise _invalid(Message("tools.not_integer_from", minimum=minimum))

    return ArgumentType({"type": "integer"} | ({"maximum": maximum} if maximum else {}), check)


def choice(*values: str) -> ArgumentType:
    def check(value: object) -> object:
        if value not in values:
            raise _invalid(Message("tools.not_a_choice", choices=list(values)))
        return value

    return ArgumentType({"type": "string", "enum": list(values)}, check)


def list_of(item: ArgumentType, *, minimum: int = 0, maximum: int = 1000) -> ArgumentType:
    """A lone item is taken for a list of one."""
    items = vol.Schema([item])

    def check(value: object) -> Any:
        if not isinstance(value, list):
            value = [value if item.schema["type"] != "string" or isinstance(value, dict) else str(value)]
        if not minimum <= len(value) <= maximum:
            raise _invalid(Message("tools.wrong_length", minimum=minimum, maximum=maximum))
        return items(value)

    return ArgumentType({"type": "array", "items": item.schema}, check)


def fields(kinds: Mapping[Any, ArgumentType]) -> ArgumentType:
    """An object with these keys and no others. A key is a name, `vol.Required` or `vol.Optional`."""
    validate = vol.Schema(dict(kinds))
    by_name = {str(key): kind for key, kind in kinds.items()}

    def check(value: object) -> Any:
        given = OBJECT(value)
        for name in given.keys() - by_name.keys():
            raise _invalid(_unknown(name, list(by_name)), [name[:80]])
        return validate({name: v for name, v in given.items() if not _is_absent(v, by_name[name])})

    properties = {str(key): kind.schema | _default(key) for key, kind in kinds.items()}
    required = [str(key) for key in kinds if isinstance(key, vol.Required)]
    return ArgumentType(
        {"type": "object", "properties": properties} | ({"required": required} if required else {}), check
    )


def _unknown(name: str, names: list[str]) -> Message:
    if close := difflib.get_close_matches(name, names, n=1):
        return Message("tools.misspelled_argument", similar=close[0])
    return Message("tools.unknown_argument", names=names) if names else Message("tools.takes_no_arguments")


def _is_absent(value: object, kind: ArgumentType) -> bool:
    is_free_text = kind.schema["type"] == "string" and "enum" not in kind.schema
    return value is None or (not is_free_text and value in ("null", ""))


def _default(key: object) -> Json:
    default = getattr(key, "default", None)
    return {"default": default()} if callable(default) else {}


def validate(tool: str, kind: ArgumentType, arguments: object) -> Json:
    """The arguments under Python's names: `dryRun` becomes `dry_run`."""
    try:
        checked = kind(arguments)
    except vol.Invalid as err:
        name = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in err.path).lstrip(".")
        problem = Message("tools.required") if err.msg == "required key not provided" else err.msg
        if not name:
            raise ArgumentError("tools.bad_argument_list", tool=tool, problem=problem) from err
        raise ArgumentError("tools.bad_argument", tool=tool, name=name, problem=problem) from err
    return {re.sub("(?=[A-Z])", "_", name).lower(): value for name, value in checked.items()}
