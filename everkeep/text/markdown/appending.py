"""Appending whole lines to a note, or to one of its sections."""

import re
from collections import deque

from everkeep.errors import EverkeepError
from everkeep.text.lines import end_of_line, line_end_of, start_of_line, with_line_ends
from everkeep.text.markdown.blocks import Block, BlockKind, blocks
from everkeep.text.markdown.outline import Section, find_section
from everkeep.text.splicing import Splice, apply_splices

_LOOKAHEAD_CHARS = 10_000
_NOT_BLANK = re.compile(r"\S")
_BOARD_SETTINGS = "\n%% kanban:settings"
_ITEM = re.compile(r"[ \t]*(?:[-+*]|\d{1,9}[.)])\s")


def new_heading(heading: str) -> str:
    """The line that `find_section` would find under this name."""
    title = " ".join(heading.split())
    return f"{title}\n" if re.match(r"#{1,6} ", title) else f"## {title}\n"


def append_text(text: str, addition: str, section: str | None = None, *, markdown: bool = True) -> str:
    """Add whole lines at the end, or under a heading. Nothing that is there changes.

    Under a heading, text goes above the subsections, unless it starts with a heading itself, and above a
    dividing rule.
    In Markdown, a blank line is put in where the addition would merge into the block above.
    """
    line_end = line_end_of(text)
    first = next(blocks("\n" + addition), None)  # After a line end, "---" opens no front matter.
    found = None if section is None else find_section(text, section)
    if not addition:
        return text
    if found is None:
        return apply_splices(text, [_insertion(text, addition, first, line_end, markdown=markdown)])
    end = _end_of_last_line(text, _end_of_own_text(text, found, first))
    at, _, new = _insertion(text[found.start : end], addition, first, line_end, markdown=markdown)
    at += found.start
    if word := _NOT_BLANK.search(text, end):
        below = text[end : end_of_line(text, word.start() + _LOOKAHEAD_CHARS)]
        new += _gap_between(text[found.start : at] + new + text[at:end], below, line_end)
    return apply_splices(text, [Splice(at, at, new)])


def _gap_between(above: str, below: str, line_end: str) -> str:
    """A rule, an underlined heading, or any heading after HTML, needs a blank line above it."""
    kind = next(blocks("\n" + below)).kind
    blank = start_of_line(below, len(below) - len(below.lstrip()))
    for gap in ("", line_end):
        start = len(above) + len(gap) + blank
        after = next((block for block in blocks(above + gap + below) if block.end > start), None)
        if after and (after.start, after.kind, after.is_nested) == (start, kind, False):
            return gap
    raise EverkeepError("text.unclosed_block")


def _insertion(text: str, addition: str, first: Block | None, line_end: str, *, markdown: bool) -> Splice:
    """`first` is the addition's first block. An item joins the list above, across blank lines at the end."""
    above = _last_block(text) if markdown else None
    continues_list = above and above.is_nested and _ITEM.match(addition)
    end = _end_of_last_line(text, len(text)) if continues_list else len(text)
    gap = line_end if end and not text.endswith("\n", 0, end) else ""
    if above and above.end == end and first and _needs_gap(above, first, addition):
        gap += line_end
    return Splice(end, end, gap + with_line_ends(addition.removesuffix("\n") + "\n", line_end))


def _end_of_last_line(text: str, end: int) -> int:
    """The end of the last line before `end` that is not blank."""
    while end and text[end - 1].isspace():
        end -= 1
    return end_of_line(text, end)


def _end_of_own_text(text: str, section: Section, first: Block | None) -> int:
    """Where a section's subsections, closing rule or Kanban settings begin, or else its end."""
    own = text[section.start : section.end]
    if not (first and first.starts_section):
        headings = (block for block in blocks(own) if block.starts_section)
        own = own[: next((heading.start for heading in headings if heading.start), None)]
    if (end := section.start + len(own)) == len(text):
        # The Kanban plugin finds its settings only at the very end.
        return text.find(_BOARD_SETTINGS, section.start) + 1 or end
    last = _last_block(own)
    if last and last.kind is BlockKind.RULE and not last.is_nested:
        return section.start + last.start
    return end


def _last_block(text: str) -> Block | None:
    return next(iter(deque(blocks(text), maxlen=1)), None)


def _needs_gap(above: Block, first: Block, addition: str) -> bool:
    if addition[0].isspace():
        return False
    if above.kind is BlockKind.HTML or first.kind in (BlockKind.HEADING, BlockKind.RULE):
        return True
    if above.kind is not BlockKind.PARAGRAPH or first.is_nested:
        return False
    return above.is_nested or above.lead.startswith("|") != first.lead.startswith("|")
