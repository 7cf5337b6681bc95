"""YAML for front matter: a syntax tree with offsets, and a serializer for one-line values.

Every scalar is read as the string that is written, and is quoted only where a parser would misread it.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import yaml

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_MAX_DEPTH = 20
_MAX_ALIASED = 200_000
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# To YAML, an unquoted [[link]] or {{placeholder}} is one collection in another. Nobody means that.
_MEANT_AS_TEXT = re.compile(r"\[\[[^\[\]\n\"]+\]\]|\{\{[^{}\n]+\}\}")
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


class YamlError(ValueError):
    def __init__(self, reason: Message | str, offset: int) -> None:
        super().__init__(reason)
        self.reason, self.offset = reason, offset


@dataclass(slots=True)
class YamlNode:
    value: Value
    start: int
    end: int
    children: tuple["YamlNode", ...] = ()
    """A list's items, or a mapping's keys and values in turn."""
    style: str = ""
    """A scalar's opening quote or block sign, "[" for a flow collection, "*" for an alias."""
    height: int = 0
    weight: int = 1
    """Roughly its characters, with aliases written out."""

    def pairs(self) -> Iterator[tuple["YamlNode", "YamlNode"]]:
        return zip(self.children[::2], self.children[1::2], strict=True)

    def scalars(self) -> Iterator["YamlNode"]:
        if isinstance(self.value, str):
            yield self
        for child in self.children:
            yield from child.scalars()


def parse_yaml(text: str, start: int, end: int) -> YamlNode | None:
    """The document between two offsets, or None if it holds only comments. Raises YamlError."""
    try:
        return _TreeBuilder(text, start, end).document()
    except yaml.MarkedYAMLError as err:
        mark = err.context_mark or err.problem_mark
        raise YamlError(str(err.problem), start + (mark.index if mark else 0)) from err
    except (yaml.YAMLError, UnicodeError) as err:
        raise YamlError(Message("text.yaml_control_character"), start) from err


class _TreeBuilder:
    """Builds from parser events, since PyYAML's own composer has no limit on depth or aliases."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start = text, start
        self._parser: Any = _LOADER(text[start:end])
        self._next = self._parser.get_event
        self._anchors: dict[str, YamlNode] = {}
        self._aliased = 0

    def document(self) -> YamlNode | None:
        self._next()
        if not isinstance(self._next(), yaml.DocumentStartEvent):
            return None
        root = self._node(self._next(), 0)
        self._next()
        if not isinstance(self._next(), yaml.StreamEndEvent):
            raise YamlError(Message("text.yaml_second_document"), root.end)
        return root

    def _node(self, event: Any, depth: int) -> YamlNode:
        start, end = self._start + event.start_mark.index, self._start + event.end_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), start, end, depth)
        if isinstance(event, yaml.ScalarEvent):
            if event.style in ("|", ">"):
                end = start + len(self._text[start:end].rstrip(" \t\r\n"))
            node = YamlNode(event.value, start, end, style=event.style or "", weight=1 + len(event.value))
        else:
            node = self._collection(event, start, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _alias(self, name: str, start: int, end: int, depth: int) -> YamlNode:
        if (target := self._anchors.get(name)) is None:
            raise YamlError(Message("text.yaml_unknown_anchor", name=name[:40]), start)
        self._aliased += target.weight
        if self._aliased > _MAX_ALIASED or depth + target.height > _MAX_DEPTH:
            raise YamlError(Message("text.yaml_aliases_too_large"), start)
        return YamlNode(target.value, start, end, style="*", height=target.height, weight=target.weight)

    def _collection(self, opening: Any, start: int, depth: int) -> YamlNode:
        if depth >= _MAX_DEPTH:
            raise YamlError(Message("text.yaml_too_deep", limit=_MAX_DEPTH), start)
        children = []
        while not self._parser.check_event(yaml.SequenceEndEvent, yaml.MappingEndEvent):
            children.append(self._node(self._next(), depth + 1))
        closing = self._next()
        end = self._start + closing.end_mark.index if opening.flow_style else children[-1].end
        if _MEANT_AS_TEXT.fullmatch(self._text, start, end):
            return YamlNode(self._text[start:end], start, end, weight=end - start)
        node = YamlNode([child.value for child in children], start, end, tuple(children))
        node.style = "[" if opening.flow_style else ""
        node.height = 1 + max((child.height for child in children), default=0)
        node.weight += sum(child.weight for child in children)
        if isinstance(opening, yaml.MappingStartEvent):
            node.value = _mapping(node)
        return node


def _mapping(node: YamlNode) -> dict[str, Value]:
    mapping: dict[str, Value] = {}
    for key, item in node.pairs():
        name = key.value
        if not isinstance(name, str):
            raise YamlError(Message("text.yaml_collection_key"), key.start)
        if name in mapping:
            raise YamlError(Message("text.yaml_duplicate_key", name=name[:40]), key.start)
        mapping[name] = item.value
    return mapping


def dump_value(value: object, *, in_flow: bool = False) -> str:
    """A JSON-like value that `parsed_form` has accepted, as YAML."""
    if isinstance(value, Mapping):
        pairs = (
            f"{dump_value(str(k), in_flow=True)}: {dump_value(v, in_flow=True)}" for k, v in value.items()
        )
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return flow_list(dump_value(item, in_flow=True) for item in value)
    if not isinstance(value, str):
        return _literal(value)
    if _SYNTAX.search(value) or _TYPED.fullmatch(value) or (in_flow and _FLOW_SYNTAX.search(value)):
        return _NEEDS_ESCAPE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
    return value


def flow_list(dumped_items: Iterable[str]) -> str:
    items = ", ".join(dumped_items)
    # The space keeps a list in a list from reading as a [[link]].
    return f"[ {items} ]" if items.startswith("[") else f"[{items}]"


def parsed_form(value: object, depth: int = 2) -> Value:
    """What parsing the dumped value gives back: the same shape, with strings for scalars."""
    if depth > _MAX_DEPTH:
        raise EverkeepError("text.property_too_deep", limit=_MAX_DEPTH - 2)
    if isinstance(value, Mapping):
        return {str(key): parsed_form(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [parsed_form(item, depth + 1) for item in value]
    return value if isinstance(value, str) else _literal(value)


def _literal(value: object) -> str:
    if isinstance(value, float) and "." not in str(value):
        return str(value).replace("e", ".0e")  # YAML 1.1 takes 1e-05 for text.
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)
