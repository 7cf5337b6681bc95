"""YAML front matter: read as it is written, and changed one key at a time."""

import re
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.encoding import encode
from everkeep.text.lines import (
    end_of_line,
    line_end_of,
    line_numbers,
    start_of_line,
    with_line_ends,
    without_line_end,
)
from everkeep.text.markdown.yaml import (
    Value,
    YamlError,
    YamlNode,
    dump_value,
    flow_list,
    parse_yaml,
    parsed_form,
)
from everkeep.text.splicing import Splice, apply_splices

_MAX_CHARS = 500_000
_OPENING = re.compile(r"\ufeff?---[ \t]*\r?\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z)")
_NEAR_MISSES = {
    re.compile(r"\ufeff?\s*+---[ \t]*\r(?!\n)"): Message("text.front_matter_carriage_returns"),
    re.compile(r"\ufeff?\s*+---[ \t]*\r?\n(?>\s*+# .*+\n)*+[ \t]*+[\"']?\w[\w -]*+[\"']?:\s"): (
        Message("text.front_matter_misplaced")
    ),
    re.compile(r"\ufeff?\+\+\+[ \t]*\r?\n"): Message("text.front_matter_toml"),
}
_AFTER_KEY = re.compile(r"[ \t]*:?")
_COMMENT = re.compile(r"[ \t]+#[^\r\n]*")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*\n", re.MULTILINE)


class FrontMatterError(EverkeepError):
    def __init__(self, problem: Message) -> None:
        super().__init__("text.front_matter_refused", problem=problem)


@dataclass(frozen=True, slots=True)
class FrontMatter:
    properties: dict[str, Value] = field(default_factory=dict)
    """Scalars are strings, as written: 00123, 12:30, no. A key with no value has ""."""
    end: int = 0
    """The offset at which the body starts; 0 if there is no block."""
    problem: Message | None = None
    """Why it cannot be read. There are no properties then."""
    entries: dict[str, tuple[YamlNode, YamlNode]] = field(default_factory=dict, repr=False)
    """Where each key and its value stand."""


@dataclass(frozen=True, slots=True)
class Verbatim:
    """A value for `set_properties` that keeps the spelling it has in another note."""

    value: Value
    spelling: str
    """Everything after its key's colon, to the end of its last line."""


def body_start(text: str) -> int:
    """The offset after the front matter, readable or not; 0 if there is none."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end() - 1)
    return closing.end() if closing else 0


def body_of(text: str) -> str:
    return text[body_start(text) :].removeprefix("\ufeff")


def read_front_matter(text: str) -> FrontMatter:
    """Never raises: what cannot be read comes back as `problem`."""
    end = body_start(text)
    if not end:
        problems = (problem for near_miss, problem in _NEAR_MISSES.items() if near_miss.match(text))
        return FrontMatter(problem=next(problems, None))
    if end > _MAX_CHARS:
        return FrontMatter(end=end, problem=Message("text.front_matter_too_long", limit=_MAX_CHARS))
    try:
        root = parse_yaml(text, end_of_line(text, 0), start_of_line(text, end - 1))
    except YamlError as err:
        line = next(line_numbers(text, [err.offset]))
        return FrontMatter(
            end=end, problem=Message("text.front_matter_invalid", line=line, reason=err.reason)
        )
    if root is None:
        return FrontMatter(end=end)
    if not isinstance(root.value, dict):
        return FrontMatter(end=end, problem=Message("text.front_matter_not_mapping"))
    return FrontMatter(root.value, end, None, dict(zip(root.value, root.pairs(), strict=True)))


def verbatim_properties(text: str) -> dict[str, Verbatim]:
    """Raises FrontMatterError."""
    return {
        name: Verbatim(node.value, text[_after_colon(text, key) : end_of_line(text, node.end)])
        for name, (key, node) in _readable(text).entries.items()
    }


def set_properties(text: str, changes: Mapping[str, object]) -> str:
    """Set the given keys and remove those given as None. Every other character stays.

    As in Obsidian, `tags` also names a key that is spelled `Tags`. Raises FrontMatterError.
    """
    front = _readable(text)
    line_end = line_end_of(text)
    if not front.end:
        if all(value is None for value in changes.values()):
            return text
        bom = "\ufeff" if text.startswith("\ufeff") else ""
        return set_properties(f"{bom}---{line_end}---{line_end}{text.removeprefix(bom)}", changes)
    spellings = {key.casefold(): key for key in front.properties}
    changes = {k if k in front.properties else spellings.get(k.casefold(), k): v for k, v in changes.items()}
    expected = {key: value for key, value in front.properties.items() if key not in changes}
    expected |= {key: _parsed(value) for key, value in changes.items() if value is not None}
    writer = _Writer(text, front, line_end)
    splices = [writer.splice(key, value) for key, value in changes.items()]
    encode("".join(splice.new for splice in splices))  # Half a surrogate pair gets its own error.
    edited = apply_splices(text, splices)
    result = read_front_matter(edited)
    if result.problem or result.properties != expected:
        raise FrontMatterError(Message("text.front_matter_disturbed"))
    return edited


def _readable(text: str) -> FrontMatter:
    front = read_front_matter(text)
    if front.problem:
        raise FrontMatterError(front.problem)
    return front


def _parsed(value: object) -> Value:
    return value.value if isinstance(value, Verbatim) else parsed_form(value)


def _after_colon(text: str, key: YamlNode) -> int:
    return key.end + len(_matched(_AFTER_KEY, text, key.end))


class _Writer:
    def __init__(self, text: str, front: FrontMatter, line_end: str) -> None:
        self._text, self._front, self._line_end = text, front, line_end
        first = next(iter(front.entries.values()), None)
        self._indent = self._indent_of(first[0]) if first else ""

    def splice(self, name: str, value: object) -> Splice:
        text = self._text
        if name not in self._front.entries:
            closing = start_of_line(text, self._front.end - 1)
            added = "" if value is None else f"{self._indent}{dump_value(name)}:{self._value(value)}"
            return Splice(closing, closing, added)
        key, old = self._front.entries[name]
        end = end_of_line(text, old.end)
        if value is None:
            return Splice(start_of_line(text, key.start), end, "")
        is_scalar_retyped = old.style in ("'", '"') and not isinstance(value, str | Verbatim)
        if _parsed(value) == old.value and not is_scalar_retyped:
            return Splice(end, end, "")
        colon = _after_colon(text, key)
        next_line = end_of_line(text, colon)
        if value and isinstance(value, list | tuple) and isinstance(old.value, list) and old.style != "*":
            if old.style == "[":
                return Splice(old.start, old.end, self._flow_list(old, value))
            return Splice(next_line, end, self._block_list(old, value, next_line))
        comment = _matched(_COMMENT, text, colon) or _matched(_COMMENT, text, old.end)
        return Splice(colon, end, self._value(value, comment) + self._comment_lines(old, next_line))

    def _value(self, value: object, comment: str = "") -> str:
        """Everything after a key's colon."""
        if isinstance(value, Verbatim):
            return with_line_ends(value.spelling, self._line_end)
        if value and isinstance(value, list | tuple):
            items = (f"{self._indent}  - {dump_value(item)}{self._line_end}" for item in value)
            return comment + self._line_end + "".join(items)
        return f" {dump_value(value)}{comment}{self._line_end}"

    def _flow_list(self, old: YamlNode, items: Sequence[object]) -> str:
        kept = {repr(child.value): self._text[child.start : child.end] for child in old.children}
        return flow_list(
            kept.get(repr(parsed_form(item))) or dump_value(item, in_flow=True) for item in items
        )

    def _block_list(self, old: YamlNode, items: Sequence[object], start: int) -> str:
        """Items that stay keep their lines, with the comments above and beside them."""
        kept: dict[str, deque[tuple[str, str]]] = defaultdict(deque)
        for child in old.children:
            end = end_of_line(self._text, child.end)
            kept[repr(child.value)].append((self._text[start:end], self._comment_lines(child, start)))
            start = end
        indent = self._indent_of(old)
        lines = []
        for item in items:
            same = kept[repr(parsed_form(item))]
            lines.append(same.popleft()[0] if same else f"{indent}- {dump_value(item)}{self._line_end}")
        return "".join(lines + [comments for dropped in kept.values() for _, comments in dropped])

    def _comment_lines(self, node: YamlNode, start: int) -> str:
        """The whole-line comments from `start` to the node's end. A # inside a scalar is text."""
        comments = []
        for scalar in node.scalars():
            comments += _COMMENT_LINE.findall(self._text, start, scalar.start)
            start = scalar.end
        return "".join(comments)

    def _indent_of(self, node: YamlNode) -> str:
        """The indentation of the line on which a node starts."""
        line = without_line_end(self._text[start_of_line(self._text, node.start) : node.start])
        return " " * (len(line) - len(line.lstrip(" ")))


def _matched(pattern: re.Pattern[str], text: str, offset: int) -> str:
    match = pattern.match(text, offset)
    return match[0] if match else ""
