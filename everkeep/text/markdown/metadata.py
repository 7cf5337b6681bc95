"""A note's metadata: title, tags, properties, open tasks and summary."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import regex

from everkeep.messages.message import Message
from everkeep.text.lines import end_of_line, line_numbers
from everkeep.text.markdown.blocks import Block, BlockKind, blocks, without_code_spans
from everkeep.text.markdown.frontmatter import FrontMatter, read_front_matter
from everkeep.text.markdown.outline import title_of
from everkeep.text.markdown.yaml import Value, dump_value

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkd", ".mdx")
TAG_KEYS = ("tags", "tag")
_MAX_TITLE = 200
_MAX_SUMMARY = 120
_MAX_KEY = 200
_OPENING_CHARS = 5 * _MAX_SUMMARY
"""Enough for a summary, even if most of it is markup."""
_BARE_COLON = re.compile(r"^(\w[\w -]*+: ++)(?=[^\n]*?:\s)([^\"'{\[|>\n][^\r\n]*+)", re.MULTILINE)
_MAYBE_TAG = re.compile(r"#(?<!\S#)[^\s#]")
_MAYBE_HEADING = re.compile(r"#[ \t]")
_MAYBE_UNDERLINE = re.compile(r"\n {0,3}[=-]++[ \t\r]*+(?:\n|\Z)")
_TAG = regex.compile(r"#(?<!\S#)([\w/\-\p{Extended_Pictographic}]+)")
_TAGS_IN_COMMENT = re.compile(r"(?:^[ \t]*-|\A:)[ \t]+(#[^\s#].*)", re.MULTILINE)
_COMMENT = re.compile(r"%%.*?(?:%%|$)")
_NOT_PROSE = re.compile(r"\[\[[^\[\]\n]*+\]\]|\]\([^()\n]*+\)|<[A-Za-z!][^<>]*+>")
_LINK = re.compile(r"!?\[\[(?:[^\[\]|]*+\|)?([^\[\]]*+)\]\]|!?\[([^\[\]]*+)\]\([^()]*+\)")
_DECORATION = re.compile(r"^\[(?:[ xX]|![\w-]+)\][+-]?|\*\*|`|</?[A-Za-z][^<>]*+>")


@dataclass(frozen=True, slots=True)
class Task:
    line: int
    text: str


@dataclass(frozen=True, slots=True)
class Note:
    title: str | None
    """From the front matter, else the first heading."""
    tags: tuple[str, ...]
    """Each once, as `tag_key` spells it; the front matter's come first."""
    properties: dict[str, tuple[str, ...]]
    """Flat: keys in lower case, nested ones joined by dots, and a string for each item of a list."""
    empty_keys: tuple[str, ...]
    """Those that stand there with no value."""
    tasks: tuple[Task, ...]
    """Those that are still open."""
    summary: str
    """The description or summary property, else the opening words."""
    problem: Message | None
    """Why the front matter is not valid. It may have been read all the same."""


def read_note(text: str) -> Note:
    """Never raises, and takes linear time."""
    front = read_front_matter(text)
    head, readable = text, front
    if front.problem:
        head = _with_colons_quoted(text[: front.end])
        readable = read_front_matter(head)
    flat: dict[str, list[str]] = {}
    for key, value in _flattened("", readable.properties):
        flat.setdefault(key, []).append(value)
    title = " ".join(flat.get("title", ()))
    summary = _summary(" ".join(flat.get("description") or flat.get("summary", ())))
    tags = property_tags(head, readable)
    tasks: list[Block] = []
    # Most notes have no task or inline tag, and need to be parsed no further than their first lines.
    last = max([text.rfind("[ ]"), *(match.start() for match in _MAYBE_TAG.finditer(text, front.end))])
    seeks_title = not title and bool(_MAYBE_HEADING.search(text) or _MAYBE_UNDERLINE.search(text, front.end))
    for block in blocks(text):
        if block.kind is BlockKind.PARAGRAPH:
            summary = summary or _summary(_opening_words(text, block))
            if block.opens_item and block.lead.startswith("[ ] "):
                tasks.append(block)
        elif seeks_title and block.starts_section:
            title = title_of(text, block)
            seeks_title = not title
        tags += [tag for _, tag in inline_tags(text, block)]
        if block.end > last and summary and not seeks_title:
            break
    lines = line_numbers(text, (block.start for block in tasks))
    return Note(
        title=_shortened(title, _MAX_TITLE) or None,
        tags=tuple(dict.fromkeys(filter(None, map(tag_key, tags)))),
        properties={key: tuple(values) for key, values in flat.items()},
        empty_keys=tuple(key.lower() for key, value in readable.properties.items() if not value),
        tasks=tuple(Task(line, block.lead[4:].strip()) for line, block in zip(lines, tasks, strict=True)),
        summary=summary,
        problem=front.problem,
    )


def tag_key(tag: str) -> str:
    """A tag as it is compared: in lower case and without its #."""
    return unicodedata.normalize("NFC", tag[:_MAX_KEY]).lower().strip().lstrip("#").strip("/")


def split_tags(items: Iterable[str]) -> list[str]:
    """The tags in a list whose items may hold several, as "a, b" or "#a #b"."""
    return [tag.strip() for item in items for tag in re.split(r",|\s#", item) if tag.strip()]


def property_tags(text: str, front: FrontMatter) -> list[str]:
    """As they are spelled, but without their #."""
    tags: list[str] = []
    for name, (key, node) in front.entries.items():
        if name.lower() in TAG_KEYS:
            # To YAML, `tags: #a #b` is a comment. Whoever typed it meant tags.
            typed = _TAGS_IN_COMMENT.findall(text[key.end : end_of_line(text, node.end)])
            tags += _tags(node.value) or split_tags(typed)
    return [tag.lstrip("#") for tag in tags]


def _with_colons_quoted(head: str) -> str:
    """Puts right the commonest slip in front matter, as in `title: Boiler: yearly service`."""
    return _BARE_COLON.sub(lambda line: line[1] + dump_value(line[2].rstrip()), head)


def _tags(value: Value) -> list[str]:
    """From a list, "a, b", "#a #b" or "a b". Spaces part tags only where nothing else does."""
    if isinstance(value, str) and "," not in value:
        return [] if value in ("null", "~") else value.split()
    return split_tags(item for _, item in _flattened("", value))


def _flattened(key: str, value: Value) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _flattened((f"{key}.{name}" if key else name)[:_MAX_KEY].lower(), item)
    elif isinstance(value, list):
        for item in value:
            yield from _flattened(key, item)
    elif value:
        yield key, value


def inline_tags(text: str, block: Block) -> list[tuple[int, str]]:
    """The offset and the spelling of each, without its #."""
    if not block.is_prose or not _MAYBE_TAG.search(text, block.start, block.end):
        return []
    prose = without_code_spans(text[block.start : block.end])
    prose = _NOT_PROSE.sub(lambda found: "|" * len(found[0]), prose)
    return [(block.start + tag.start(1), tag[1]) for tag in _TAG.finditer(prose) if not _is_number(tag[1])]


def tag_at(prose: str, offset: int) -> str | None:
    """The #tag that starts there, as it is spelled and without its #."""
    found = _TAG.match(prose, offset)
    return found[1] if found and not _is_number(found[1]) else None


def _is_number(tag: str) -> bool:
    return tag.replace("/", "").replace("-", "").isdigit()


def _opening_words(text: str, block: Block) -> str:
    """Empty for a paragraph of only pictures, tags or Obsidian's comments."""
    opening = text[block.start : min(block.end, block.start + _OPENING_CHARS)]
    further = [line.lstrip("> \t") for line in opening.split("\n")[1:]]
    words = _COMMENT.sub("", " ".join([block.lead[:_OPENING_CHARS], *further]))
    words = _LINK.sub(_link_label, words)
    return "" if all(word.startswith("#") for word in words.split()) else words


def _link_label(link: re.Match[str]) -> str:
    is_embed = link[0].startswith("!")
    return "" if is_embed else link[1] or link[2] or ""


def _summary(words: str) -> str:
    return _shortened(_DECORATION.sub("", words[:_OPENING_CHARS]), _MAX_SUMMARY)


def _shortened(words: str, limit: int) -> str:
    line = " ".join(words[: 5 * limit].split())
    return line if len(line) <= limit else line[: limit - 1].rsplit(" ", 1)[0] + "…"
