"""Joining two notes into one: their bodies, footnotes and properties."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from everkeep.text.markdown.appending import append_text, new_heading
from everkeep.text.markdown.blocks import BlockKind, blocks, without_code_spans
from everkeep.text.markdown.frontmatter import (
    body_of,
    read_front_matter,
    set_properties,
    verbatim_properties,
)
from everkeep.text.markdown.metadata import TAG_KEYS, property_tags, tag_key
from everkeep.text.markdown.outline import outline
from everkeep.text.markdown.yaml import Value
from everkeep.text.splicing import Splice, apply_splices
from everkeep.text.state_words import STATE_KEYS

_NOT_COPIED = ("title", "created", "updated", "modified", *TAG_KEYS, "aliases")
"""The first note keeps its own title and dates. Tags and aliases have rules of their own."""
_STATE_KEYS = re.compile("|".join(["kind", *STATE_KEYS, "superseded.?by"]))
"""A note does not become a task, or superseded, because one was merged into it."""
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]++)\]:", re.MULTILINE)
_LABEL = re.compile(r"(?<![\[\\])\[([^\[\]\n]++)\](\[\])?(?![\[\](])|(?<=\])\[([^\[\]\n]++)\]")


class Joined(NamedTuple):
    text: str
    left_out: dict[str, Value]
    """The properties of the second note that the first did not take."""
    repeated_headings: list[str]
    """A link to one of these finds the first note's."""


def join_notes(first: str, second: str, name: str) -> Joined:
    """The second's body follows under a heading, and its `name` becomes an alias. Raises FrontMatterError."""
    changes, left_out = _properties(first, second, name)
    text, body = set_properties(first, changes), body_of(second)
    if not body.strip() or body.split() == body_of(first).split():
        return Joined(text, left_out, [])
    body = _with_unique_labels(body.lstrip("\r\n"), first)
    if not re.match(r"#{1,6} ", body):
        title = read_front_matter(second).properties.get("title")
        body = f"{new_heading(title if title and isinstance(title, str) else name)}\n{body}"
    titles = {section.title.casefold() for section in outline(first)}
    repeated = [section.title for section in outline(second) if section.title.casefold() in titles]
    return Joined(append_text(text, body), left_out, repeated)


def _properties(first: str, second: str, name: str) -> tuple[dict[str, object], dict[str, Value]]:
    """What the first note takes over, and what it does not. Lists are joined; else its own value wins."""
    front, other = read_front_matter(first), read_front_matter(second)
    ours = {key.casefold(): value for key, value in front.properties.items()}
    theirs = {key.casefold(): value for key, value in other.properties.items()}
    changes: dict[str, object] = {}
    left_out = {}
    for key, written in verbatim_properties(second).items():
        own = ours.get(key.casefold(), "")
        if key.casefold() in _NOT_COPIED or written.value in ("", own):
            continue
        if isinstance(own, list) and isinstance(written.value, list):
            changes[key] = _union(own, written.value)
        elif own or _STATE_KEYS.fullmatch(key.casefold()):
            left_out[key] = written.value
        else:
            changes[key] = written
    tags = property_tags(first, front)
    known = set(map(tag_key, tags))
    if added := [tag for tag in property_tags(second, other) if tag_key(tag) not in known]:
        changes["tags"] = _union(*tags, *added)
    changes["aliases"] = _union(
        ours.get("aliases", ""), theirs.get("aliases", ""), name, theirs.get("title", "")
    )
    return changes, left_out


def _union(*values: Value) -> list[Value]:
    items = [item for value in values for item in (value if isinstance(value, list) else [value]) if item]
    return [item for at, item in enumerate(items) if item not in items[:at]]


def _with_unique_labels(body: str, first: str) -> str:
    """Both notes may define a footnote [^1] or a link [1], of which only one would count."""
    taken, own = ({label.casefold() for label in _DEFINITION.findall(text)} for text in (first, body))
    fresh = {
        label: next(f"{label}-{n}" for n in count(2) if f"{label}-{n}" not in taken | own)
        for label in taken & own
    }
    return apply_splices(body, _relabelled(body, fresh))


def _relabelled(body: str, fresh: dict[str, str]) -> Iterator[Splice]:
    for block in (block for block in blocks(body) if block.kind is not BlockKind.CODE):
        prose = without_code_spans(body[block.start : block.end])
        definitions = {found.end() - 1 for found in _DEFINITION.finditer(prose)}
        for found in _LABEL.finditer(prose):
            label = found[1] or found[3]
            if new := fresh.get(label.casefold()):
                follows_text = prose.endswith("]", 0, found.start())
                is_only_a_label = follows_text or label.startswith("^") or found.end() in definitions
                spelled = f"[{new}]" if is_only_a_label else f"[{label}][{new}]"
                yield Splice(block.start + found.start(), block.start + found.end(), spelled)
