"""Regular expression parser, for the part of the `regex` syntax that is known here.

The tree may accept more than the pattern does, never less. Anything unfamiliar clears
`is_understood`, and such a pattern takes no shortcut.
"""

import re
from dataclasses import dataclass

ANY, DIGIT, SPACE, WORD = "any", "digit", "space", "word"
"""Members of a `Char` that stand for many characters."""

_MAX_RANGE = 64
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPE = r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[pP]\{[\w=]+\}|.)"
_MEMBER = re.compile(rf"\[:[a-z]+:\]|{_ESCAPE}|.", re.DOTALL)
_TOKEN = re.compile(
    rf"""(?P<flags>\(\?[ims]+\))
    |(?P<call>\(\?(?:R|[-+]?[0-9]|&|P[>&]))
    |(?P<look>\(\?<?[=!])
    |(?P<group>\((?:\?(?:[ims]*:|P?<\w+>)|(?![?*])))
    |(?P<set>\[\^?+\]?+(?>(?:\[:[a-z]+:\]|\\.|[^\]\\])*)\])
    |(?P<repeat>(?:[*+?]|\{{(?:[0-9]+|[0-9]*,[0-9]*)\}})\??)
    |(?P<anchor>[$^])
    |(?P<boundary>\\[bB])
    |(?P<single>{_ESCAPE}|.)""",
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Char:
    members: frozenset[str]
    source: str
    """As the pattern writes it."""


@dataclass(frozen=True, slots=True)
class LineAnchor:
    sign: str
    """^ or $."""


@dataclass(frozen=True, slots=True)
class Series:
    nodes: tuple["Node", ...] = ()


@dataclass(frozen=True, slots=True)
class Choice:
    nodes: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    node: "Node"
    min_count: int
    max_count: int | None


Node = Char | LineAnchor | Series | Choice | Repeat


class ParsedPattern:
    """Raises RecursionError for a pattern whose groups are nested absurdly deep."""

    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        self.is_understood = True
        self.ignores_case = ignore_case
        """True even if only some of the pattern does."""
        self.calls_itself = self.repeats_a_group = False
        self.size = 0
        """About how many elements the pattern has once its counted repeats are written out."""
        self._tokens = [(token.lastgroup, token[0]) for token in _TOKEN.finditer(pattern)][::-1]
        self.root = self._choice()
        while self._tokens:
            self.is_understood = False
            self._choice()

    def _choice(self) -> Node:
        """Read up to and including the closing parenthesis."""
        branches: list[list[Node]] = [[]]
        size_before = self.size
        while self._tokens:
            kind, text = self._tokens.pop()
            nodes = branches[-1]
            if text == ")":
                break
            if text == "|":
                branches.append([])
            elif kind == "repeat" and nodes:
                nodes.append(self._repeat(nodes.pop(), text, self.size - size_before))
            else:
                size_before = self.size
                nodes.append(self._atom(kind, text))
        return Choice(tuple(Series(tuple(nodes)) for nodes in branches))

    def _repeat(self, node: Node, text: str, size: int) -> Node:
        counts = {"*": "0,", "+": "1,", "?": "0,1"}.get(text[0]) or text.strip("{}?")
        first, comma, last = counts.partition(",")
        min_count = int(first or 0)
        max_count: int | None = min_count
        if comma:
            max_count = int(last) if last else None
        # The second of two quantifiers makes the first possessive. After a flag or an anchor, a
        # quantifier may belong to what stands before.
        self.is_understood &= not isinstance(node, Repeat | LineAnchor | Series)
        self.repeats_a_group |= max_count != 1 and not isinstance(node, Char)
        self.size += size * min_count
        return Repeat(node, min_count, max_count)

    def _atom(self, kind: str | None, text: str) -> Node:
        self.size += 1
        if kind in ("flags", "group") and "<" not in text:
            self.ignores_case |= "i" in text
        if kind == "group":
            return self._choice()
        if kind == "look":
            self._choice()
        if kind in ("flags", "look", "boundary"):
            return Series()
        if kind == "anchor":
            return LineAnchor(text)
        if kind == "set":
            return Char(self._set(text[1:-1]), text)
        if text.startswith("("):
            self.is_understood = False
            self.calls_itself |= kind == "call"
            return self._choice()
        # A brace may open a fuzzy match, such as {e<=1}.
        self.is_understood &= kind == "single" and text not in "{["
        return Char(frozenset([ANY if text == "." else self._member(text)]), text)

    def _set(self, inside: str) -> frozenset[str]:
        items = _MEMBER.findall(inside)
        self.is_understood &= "[" not in items
        if inside.startswith("^"):
            return frozenset([ANY])
        members: set[str] = set()
        while items:
            first = self._member(items.pop(0))
            if len(items) >= 2 and items[0] == "-":
                last = self._member(items[1])
                del items[:2]
                self.is_understood &= len(first) == len(last) == 1
                span = range(ord(first[0]), ord(last[0]) + 1)
                members.update(map(chr, span) if len(span) <= _MAX_RANGE else [ANY])
            else:
                members.add(first)
        return frozenset(members)

    def _member(self, text: str) -> str:
        if len(text) == 1:
            return text
        letter = text[1]
        if letter in "xu" and len(text) > 2:
            return chr(int(text.lstrip("\\xu"), 16))
        if len(text) > 2 or letter in "WDS":
            return ANY
        if known := {"d": DIGIT, "s": SPACE, "w": WORD, **_CONTROLS}.get(letter):
            return known
        self.is_understood &= not letter.isalnum()
        return letter


def members_of(node: Node) -> set[str]:
    """Those of every `Char` in it."""
    match node:
        case Char(members):
            return set(members)
        case LineAnchor():
            return set()
        case Repeat(inner):
            return members_of(inner)
        case Series(nodes) | Choice(nodes):
            return set().union(*map(members_of, nodes))
