"""YAML serializer for one-line values, with quotes only where a parser would misread them."""

import json
import re
from collections.abc import Mapping

from everkeep.errors import EverkeepError
from everkeep.text.markdown.yaml_tree import MAX_DEPTH, Value

_UNPRINTABLE = "\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"
_NEEDS_ESCAPE = re.compile(f"[{_UNPRINTABLE}]")
_SYNTAX = re.compile(
    rf"""^(?:[\s\-?:,\[\]{{}}#&*!|>'"%@`]|\.\.\.|$)|[\s:]$|:\s|\s#|[\x00-\x1f{_UNPRINTABLE}]"""
)
_FLOW_SYNTAX = re.compile(r"[,\[\]{}?:]")
# What YAML 1.1 or 1.2 takes for a number, boolean or null. Dates stay bare, as Obsidian writes them.
_TYPED = re.compile(
    r"true|false|yes|no|on|off|null|~|=|<<|\+?\.(?:inf|nan)|\+?0[xob][\da-f_]+"
    r"|\+?(?:\d[\d_:]*+(?:\.[\d_]*+)?|\.[\d_]++)(?:e[-+]?\d+)?",
    re.IGNORECASE,
)


def dump_value(value: object, *, in_flow: bool = False) -> str:
    """A JSON-like value that `parsed_form` has accepted, as YAML."""
    if isinstance(value, Mapping):
        pairs = (
            f"{dump_value(str(k), in_flow=True)}: {dump_value(v, in_flow=True)}" for k, v in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        # The space keeps a list in a list from reading as a [[link]].
        items = ", ".join(dump_value(item, in_flow=True) for item in value)
        return f"[ {items} ]" if items.startswith("[") else f"[{items}]"
    if not isinstance(value, str):
        return _literal(value)
    if _SYNTAX.search(value) or _TYPED.fullmatch(value) or (in_flow and _FLOW_SYNTAX.search(value)):
        return _NEEDS_ESCAPE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
    return value


def parsed_form(value: object, depth: int = 2) -> Value:
    """What parsing the dumped value gives back: the same shape, with strings for scalars."""
    if depth > MAX_DEPTH:
        raise EverkeepError("text.property_too_deep", limit=MAX_DEPTH - 2)
    if isinstance(value, Mapping):
        return {str(key): parsed_form(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [parsed_form(item, depth + 1) for item in value]
    return value if isinstance(value, str) else _literal(value)


def _literal(value: object) -> str:
    if isinstance(value, float) and "." not in str(value):
        return str(value).replace("e", ".0e")  # YAML 1.1 takes 1e-05 for text.
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)
