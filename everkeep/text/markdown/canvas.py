"""The links of an Obsidian canvas: JSON whose cards show a file or hold Markdown."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

from everkeep.text.markdown.links import Link, LinkStyle, find_links, with_lines

_MEMBER = re.compile(r'"(file|background|text)"\s*+:\s*+"((?>[^"\\]++|\\.)*+)"')
_ESCAPE = re.compile(r"\\ud[89ab]..\\ud[c-f]..|\\u....|\\.", re.IGNORECASE)


def is_canvas(name: str) -> bool:
    return name.lower().endswith(".canvas")


def links_of(name: str, text: str) -> list[Link]:
    """The links in a canvas or a Markdown note, whichever its name says it is."""
    return with_lines(text, list(_canvas_links(text))) if is_canvas(name) else find_links(text)


def _canvas_links(text: str) -> Iterator[Link]:
    for member in _MEMBER.finditer(text):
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


def _card_links(markdown: str, spelled: str, base: int) -> Iterator[Link]:
    """Each link is placed where it stands in the JSON string, whose escapes make that longer."""
    ends, extras = [0], [0]
    for escape in _ESCAPE.finditer(spelled):
        extras.append(extras[-1] + len(escape[0]) - 1)
        ends.append(escape.end() - extras[-1])

    def in_json(offset: int) -> int:
        return offset + extras[bisect_right(ends, offset) - 1]

    for link in find_links(markdown):
        left, right = in_json(link.target_start), in_json(link.target_start + len(link.spelling))
        yield replace(
            link,
            start=base + in_json(link.start),
            end=base + in_json(link.end),
            target_start=base + left,
            spelling=spelled[left:right],
            quote='"',
        )
