"""Link extraction: wiki, Markdown and HTML links, links in properties, Obsidian's canvases and bases."""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from heapq import merge
from itertools import takewhile, tee
from operator import attrgetter
from urllib.parse import unquote

from everkeep.text.lines import line_numbers
from everkeep.text.markdown.blocks import CODE_MASK, BlockKind, blocks, without_code_spans
from everkeep.text.markdown.frontmatter import read_front_matter
from everkeep.text.splicing import Splice

_BARE = r"[^\s()\\\0]++|\\\S"
_DESTINATION = (
    r"(?:<(?P<angled>[^<>\n\0]*+)>"
    rf"|(?P<bare>(?!<)(?>{_BARE}|\((?>{_BARE}|\((?>{_BARE})*+\))*+\))++))"
    r"""(?:\s++(?:"[^"]*+"|'[^']*+'|\([^()]*+\)))?"""
)
_INLINE_TAIL = re.compile(rf"\(\s*+{_DESTINATION}\s*+\)")
_DEFINITION = re.compile(
    rf"[ \t>]*+(?P<link>\[(?!\^)(?P<label>[^\[\]]++)\]:\s*+{_DESTINATION})[ \t\r]*+(?:\n|\Z)"
)
# [[1]](https://…) is a Markdown link whose label is [1].
_TOKEN = re.compile(r"\\.|\[\[(?P<wiki>[^\[\]\n]++)\]\](?!\(\w+://)|\[|\]")
_HTML_LINK = re.compile(
    r"""<(?:a|audio|embed|iframe|img|source|video)(?=\s)[^<>]*?\s(?P<key>href|src) ?= ?(?P<mark>["'])"""
    r"(?P<path>(?>&#|(?!(?P=mark))[^<>?#\0\n])*+)"
    r"(?:\?(?>(?!(?P=mark))[^<>#\n])*+)?(?:#(?P<fragment>(?>(?!(?P=mark))[^<>\n])*+))?(?P=mark)",
    re.IGNORECASE,
)
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*+:|//|www\.[^/]+\.[^/]")
_MARKDOWN_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_MAX_LABEL = 1000
_MAX_LINKS_IN_LABEL = 1000
_START = attrgetter("start")
_CANVAS_MEMBER = re.compile(r'"(file|background|text)"\s*+:\s*+"((?>[^"\\]++|\\.)*+)"')
_IN_FORMULA = re.compile(
    r"""\b(?:link|hasLink|file)\(\s*+(\\"|''|"|')(?P<called>(?>(?!\1)[^\[\]#|\\\n])++)"""
    r"|\[\[(?P<wiki>[^\[\]#|\n]++)"
)
_BASE_FENCE = re.compile(r"(?:```|~~~) *base\b")
_JSON_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.IGNORECASE)


class LinkStyle(Enum):
    WIKI = auto()
    MARKDOWN = auto()
    ANGLED = auto()
    """A Markdown link whose destination stands in <angle brackets>."""
    HTML = auto()
    CANVAS = auto()
    """A canvas's card that shows a file."""


@dataclass(slots=True, unsafe_hash=True)
class Link:
    """Equal links of one note lead to one file and need the same repair, so both can be cached."""

    style: LinkStyle
    target: str
    """The name or path, decoded. Empty for a link within the note."""
    fragment: str = field(compare=False)
    """What follows the #: a heading, "^block" or "page=3"."""
    alias: str = field(compare=False)
    start: int = field(compare=False)
    end: int = field(compare=False)
    """`text[start:end]` is the whole link."""
    target_start: int = field(compare=False)
    spelling: str
    """The target as it stands in the text, from `target_start`."""
    is_embed: bool = field(default=False, compare=False)
    line: int = field(default=0, compare=False)
    relation: str | None = None
    """The key of the property that holds the link."""
    quote: str = ""
    """The YAML or JSON quote that the link stands in, if any."""
    is_in_formula: bool = False
    """It stands in a string of a base, as in `link("Movies")`, and resolves as a wiki link."""

    def respelled(self, spelling: str) -> Splice:
        return Splice(self.target_start, self.target_start + len(self.spelling), spelling)


def links_of(name: str, text: str) -> Iterator[Link]:
    """The links in a canvas, a base or a Markdown note, whichever its name says it is. In order, and lazy."""
    if is_canvas(name):
        return _with_lines(text, _canvas_links(text))
    if is_base(name):
        return _with_lines(text, _base_links(text, 0, len(text)))
    return _with_lines(text, merge(_note_links(text), _fenced_base_links(text), key=_START))


def find_links(text: str) -> list[Link]:
    """The links in a piece of Markdown, without web addresses and without anything in code."""
    return list(_with_lines(text, _note_links(text)))


def is_canvas(name: str) -> bool:
    return name.lower().endswith(".canvas")


def is_base(name: str) -> bool:
    return name.lower().endswith(".base")


def _with_lines(text: str, links: Iterable[Link]) -> Iterator[Link]:
    links, places = tee(links)
    for link, line in zip(links, line_numbers(text, map(_START, places)), strict=True):
        link.line = line
        yield link


def _note_links(text: str) -> Iterator[Link]:
    last_tag = max((tag.start() for tag in _HTML_LINK.finditer(text)), default=-1)
    last = max(text.rfind("[["), text.rfind("]("), text.rfind("]:"), last_tag)
    if last < 0:
        return
    yield from sorted(_property_links(text), key=_START)
    for block in takewhile(lambda block: block.start <= last, blocks(text)):
        may_hold_tags = block.start <= last_tag
        may_hold_links = may_hold_tags or text.find("[", block.start, block.end) >= 0
        if may_hold_links and block.kind is not BlockKind.CODE:
            prose = without_code_spans(text[block.start : block.end])
            links = _links_in(text, prose, block.start)
            yield from merge(links, _html_links(prose, block.start), key=_START) if may_hold_tags else links


def _property_links(text: str) -> Iterator[Link]:
    for key, (_, value) in read_front_matter(text).entries.items():
        for scalar in value.scalars():
            for link in _links_in(text, text[scalar.start : scalar.end], scalar.start):
                link.relation = key
                if scalar.style in ("'", '"'):
                    link.quote, spelling = scalar.style, _unquoted(link.spelling, scalar.style)
                    link.target = spelling if link.style is LinkStyle.WIKI else _decoded(spelling)
                yield link


def _unquoted(target: str, quote: str) -> str:
    """Undo YAML's escapes, such as the doubled apostrophe in '[[Ann''s car]]'."""
    if ("''" if quote == "'" else "\\") not in target:
        return target
    return str(read_front_matter(f"---\nk: {quote}{target}{quote}\n---").properties.get("k", target))


def _decoded(destination: str) -> str:
    return unquote(_MARKDOWN_ESCAPE.sub(r"\1", destination), errors="surrogateescape")


def _links_in(text: str, prose: str, origin: int) -> Iterator[Link]:
    """`prose` is the part of `text` from `origin` on, with its code masked."""
    position = 0
    while definition := _DEFINITION.match(prose, position):
        position = definition.end()
        yield from _markdown_link(definition, origin, definition.span("link"), definition["label"])
    brackets: list[int] = []
    found: list[Link] = []
    while token := _TOKEN.search(prose, position):
        position = token.end()
        if token["wiki"]:
            found += _wiki_link(text, token, origin)
        elif token[0] == "[":
            brackets.append(token.start())
        elif token[0] == "]" and brackets:
            start = brackets.pop()
            if tail := _INLINE_TAIL.match(prose, position):
                position = tail.end()
                label = text[origin + start + 1 : origin + min(token.start(), start + _MAX_LABEL)]
                found += _markdown_link(tail, origin, (start, position), label)
        # An open bracket may yet become a link, which comes before those in its label.
        if found and (not brackets or len(found) > _MAX_LINKS_IN_LABEL):
            yield from sorted(found, key=_START)
            found, brackets = [], []
    yield from sorted(found, key=_START)


def _html_links(prose: str, origin: int) -> Iterator[Link]:
    for tag in _HTML_LINK.finditer(prose):
        if tag["path"] and not _EXTERNAL.match(tag["path"]):
            yield Link(
                style=LinkStyle.HTML,
                target=unquote(html.unescape(tag["path"]), errors="surrogateescape"),
                fragment=unquote(tag["fragment"] or ""),
                alias="",
                start=origin + tag.start(),
                end=origin + tag.end(),
                target_start=origin + tag.start("path"),
                spelling=tag["path"],
                is_embed=tag["key"].lower() == "src",
            )


def _wiki_link(text: str, token: re.Match[str], origin: int) -> Iterator[Link]:
    start, end = origin + token.start(), origin + token.end()
    address, bar, alias = text[start + 2 : end - 2].partition("|")
    # In a table the bar is written \|.
    name, _, fragment = (address.removesuffix("\\") if bar else address).partition("#")
    target = name.strip()
    if (target or fragment) and CODE_MASK not in token["wiki"][: len(name)]:
        is_embed = token.string.endswith("!", 0, token.start())
        yield Link(
            style=LinkStyle.WIKI,
            target=target,
            fragment=fragment.strip(),
            alias=alias.strip(),
            start=start - 1 if is_embed else start,
            end=end,
            target_start=start + 2 + len(name) - len(name.lstrip()),
            spelling=target,
            is_embed=is_embed,
        )


def _markdown_link(match: re.Match[str], origin: int, span: tuple[int, int], label: str) -> Iterator[Link]:
    group, style = ("bare", LinkStyle.MARKDOWN) if match["bare"] else ("angled", LinkStyle.ANGLED)
    if match[group] and not _EXTERNAL.match(match[group]):
        spelling, _, fragment = match[group].partition("#")
        start, is_embed = origin + span[0], match.string.endswith("!", 0, span[0])
        yield Link(
            style=style,
            target=_decoded(spelling),
            fragment=unquote(fragment),
            alias=label,
            start=start - 1 if is_embed else start,
            end=origin + span[1],
            target_start=origin + match.start(group),
            spelling=spelling,
            is_embed=is_embed,
        )


def _fenced_base_links(text: str) -> Iterator[Link]:
    if not _BASE_FENCE.search(text):
        return
    for block in blocks(text):
        if block.kind is BlockKind.CODE and _BASE_FENCE.match(block.lead):
            yield from _base_links(text, block.start, block.end)


def _base_links(text: str, start: int, end: int) -> Iterator[Link]:
    for found in _IN_FORMULA.finditer(text, start, end):
        group = "called" if found["called"] else "wiki"
        spelling = found[group]
        if not _EXTERNAL.match(spelling):
            yield Link(
                style=LinkStyle.WIKI,
                target=spelling.replace("''", "'").strip(),
                fragment="",
                alias="",
                start=found.start(),
                end=found.end(),
                target_start=found.start(group),
                spelling=spelling,
                is_in_formula=True,
            )


def _canvas_links(text: str) -> Iterator[Link]:
    for member in _CANVAS_MEMBER.finditer(text):
        try:
            value = json.loads(f'"{member[2]}"')
        except ValueError:
            continue
        start, end = member.span(2)
        if member[1] == "text":
            yield from _card_links(value, member[2], start)
        elif value:
            yield Link(
                LinkStyle.CANVAS, value, "", "", start, end, start, member[2], is_embed=True, quote='"'
            )


def _card_links(markdown: str, spelled: str, origin: int) -> Iterator[Link]:
    """Each link is placed where it stands in the JSON string, whose escapes make that longer."""
    ends, extras = [0], [0]
    for escape in _JSON_ESCAPE.finditer(spelled):
        extras.append(extras[-1] + len(escape[0]) - 1)
        ends.append(escape.end() - extras[-1])

    def in_json(offset: int) -> int:
        return offset + extras[bisect_right(ends, offset) - 1]

    for link in find_links(markdown):
        left, right = in_json(link.target_start), in_json(link.target_start + len(link.spelling))
        yield replace(
            link,
            start=origin + in_json(link.start),
            end=origin + in_json(link.end),
            target_start=origin + left,
            spelling=spelled[left:right],
            quote='"',
        )
