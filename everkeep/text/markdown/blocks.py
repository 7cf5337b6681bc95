"""CommonMark block scanner: what is a heading, what is prose, what is code.

Indexing runs this on every note, where a full parser is far too slow. The tests hold it to one.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from everkeep.text.lines import end_of_line
from everkeep.text.markdown.frontmatter import body_start

CODE_MASK = "\0"
"""Stands in for each character of a code span."""

_MAX_NESTING = 32
_QUOTE = 0
_QUOTE_MARK = re.compile(r" {0,3}> ?")
_OPENER = re.compile(
    r"""[ ]{0,3}(?:
      (?P<quote>>[ ]?)
    | (?P<heading>\#{1,6})(?:[ ]|$)
    | (?P<fence>`{3,}+(?=[^`]*+$)|~{3,})
    | (?P<rule>(?:(?>-[ ]*+){3,}+|(?>\*[ ]*+){3,}+|(?>_[ ]*+){3,}+)$)
    | (?P<item>[-+*]|[0-9]{1,9}[.)])(?:[ ]{1,4}(?=[^ ])|[ ]|$)
    | (?P<raw><(?i:pre|script|style|textarea)(?:[ >]|$))
    | (?P<comment><!--)
    | (?P<html></?(?i:blockquote|center|details|div|dl|figure|h[1-6]|hr|iframe|li|ol|p|section|summary
                      |table|tbody|td|th|thead|tr|ul)(?:[ >]|/>|$))
    | (?P<tag></?[A-Za-z][A-Za-z0-9-]*+(?:[ ][^<>]*+)?/?>$)
    )""",
    re.VERBOSE,
)
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|-+)$")
_RAW_END = re.compile(r"</(?:pre|script|style|textarea)>", re.IGNORECASE)
_COMMENT_END = re.compile("-->")
_BLANK = re.compile("^$")
_PLAIN_LINES = re.compile(r"(?>[ \t]*+[^\s#>`~*+_=<0-9-].*+\n)*+")
_TABLE_RULE = re.compile(r"\n[> \t]*+(?>[-: ]*+\|)++[-: ]*+\r?\n")
_BACKTICKS = re.compile(r"\\\\|(\\)?(`+)")


class BlockKind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    HTML = auto()
    RULE = auto()


@dataclass(slots=True)
class Block:
    """A run of whole lines."""

    kind: BlockKind
    start: int
    end: int
    lead: str
    """Its first line without quote, list or heading marks."""
    is_nested: bool
    """Inside a list or a quote."""
    opens_item: bool
    level: int = 0

    @property
    def is_prose(self) -> bool:
        return self.kind in (BlockKind.PARAGRAPH, BlockKind.HEADING)

    @property
    def starts_section(self) -> bool:
        """A heading inside a quote or a list starts none."""
        return self.kind is BlockKind.HEADING and not self.is_nested


def blocks(text: str) -> Iterator[Block]:
    """The blocks after the front matter. Lazy, so a caller pays only for as many as it takes."""
    return _Scanner(text).scan()


def without_code_spans(prose: str) -> str:
    """One block's text, of the same length, with CODE_MASK in place of its code spans."""
    if "`" not in prose:
        return prose
    if _TABLE_RULE.search(prose):
        return "\n".join(map(_masked, prose.split("\n")))
    return _masked(prose)


def _masked(prose: str) -> str:
    """A run of backticks opens a span, which the next run of the same length closes."""
    runs = [(*run.span(2), bool(run[1])) for run in _BACKTICKS.finditer(prose) if run[2]]
    ends_by_length: dict[int, list[int]] = {}
    for start, end, _ in reversed(runs):
        ends_by_length.setdefault(end - start, []).append(end)
    pieces: list[str] = []
    done = 0
    for start, end, is_escaped in runs:
        ends_by_length[end - start].pop()
        opening = start + 1 if is_escaped else start
        if start >= done and (closings := ends_by_length.get(end - opening)):
            pieces += prose[done:opening], CODE_MASK * (closings[-1] - opening)
            done = closings[-1]
    return "".join([*pieces, prose[done:]])


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._containers: list[int] = []
        """Outermost first: _QUOTE, or the indentation of a list item's content."""
        self._is_item_empty = False
        self._block: Block | None = None
        self._in_paragraph = False
        self._closer: re.Pattern[str] | None = None
        """While in a fence or HTML: what its last line holds."""

    def scan(self) -> Iterator[Block]:
        text = self._text
        start = body_start(text) or (1 if text.startswith("\ufeff") else 0)
        while start < len(text):
            end = end_of_line(text, start)
            previous = self._block
            self._read(text[start:end].rstrip(" \t\r\n").expandtabs(4), start, end)
            if previous and previous is not self._block:
                yield previous
            if self._in_paragraph and self._block and (plain := _PLAIN_LINES.match(text, end)):
                end = self._block.end = plain.end()
            start = end
        if self._block:
            yield self._block

    def _read(self, line: str, start: int, end: int) -> None:
        column, depth = self._continued(line) if self._containers else (0, 0)
        is_inside = depth == len(self._containers)
        if self._block and self._closer and is_inside:
            self._block.end = end
            if self._closer.search(line[column:]):
                self._closer = None
            return
        self._closer = None
        if column >= len(line):
            del self._containers[depth:]
            self._in_paragraph = False
        elif self._block and self._in_paragraph and is_inside and (mark := _UNDERLINE.match(line, column)):
            self._block.kind, self._block.end = BlockKind.HEADING, end
            self._block.level = 1 if mark[1] else 2
            self._in_paragraph = False
        elif self._block and self._in_paragraph and not _interrupts(line, column, is_inside=is_inside):
            self._block.end = end
        else:
            del self._containers[depth:]
            self._open(line, column, start, end)

    def _continued(self, line: str) -> tuple[int, int]:
        """The column after the marks of the containers that this line stays in, and their number."""
        column = 0
        for depth, width in enumerate(self._containers):
            if width == _QUOTE:
                if not (mark := _QUOTE_MARK.match(line, column)):
                    return column, depth
                column = mark.end()
            elif column < len(line):
                if not line.startswith(" " * width, column):
                    return column, depth
                column += width
            elif self._is_item_empty and depth == len(self._containers) - 1:
                self._is_item_empty = False
                return column, depth
        return column, len(self._containers)

    def _open(self, line: str, column: int, start: int, end: int) -> None:
        opens_item = self._in_paragraph = False
        while (opener := _OPENER.match(line, column)) and opener.lastgroup in ("quote", "item"):
            if len(self._containers) == _MAX_NESTING:
                opener = None
                break
            opens_item = opener.lastgroup == "item"
            width = max(opener.end(), opener.end("item") + 1) - column
            self._containers.append(width if opens_item else _QUOTE)
            column = opener.end()
        self._is_item_empty = opens_item and column >= len(line)
        if column >= len(line):
            return
        block = Block(
            BlockKind.PARAGRAPH, start, end, line[column:].lstrip(), bool(self._containers), opens_item
        )
        self._block = block
        if opener:
            self._classify(block, opener)
        elif line.startswith("    ", column):
            block.kind = BlockKind.CODE
        else:
            self._in_paragraph = True

    def _classify(self, block: Block, opener: re.Match[str]) -> None:
        match opener.lastgroup:
            case "heading":
                block.kind, block.level = BlockKind.HEADING, len(opener["heading"])
                title = block.lead[block.level :]
                unclosed = title.rstrip("#")
                block.lead = (unclosed if unclosed.endswith(" ") else title).strip()
            case "rule":
                block.kind = BlockKind.RULE
            case "fence":
                fence = opener["fence"]
                block.kind = BlockKind.CODE
                self._closer = re.compile(f"^ {{0,3}}{fence[0]}{{{len(fence)},}}$")
            case name:
                block.kind = BlockKind.CODE if name == "raw" else BlockKind.HTML
                closer = {"raw": _RAW_END, "comment": _COMMENT_END}.get(name or "", _BLANK)
                self._closer = None if closer.search(block.lead) else closer


def _interrupts(line: str, column: int, *, is_inside: bool) -> bool:
    """Whether a line ends the paragraph above it."""
    opener = _OPENER.match(line, column)
    if opener and opener.lastgroup == "item" and is_inside:
        return opener.end() < len(line) and opener["item"][:-1] in ("", "1")
    return opener is not None and opener.lastgroup != "tag"
