"""A note's outline: its sections, and finding one by its heading."""

import re
import unicodedata
from dataclasses import dataclass

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.lines import count_lines, line_numbers
from everkeep.text.markdown.blocks import Block, blocks

_LISTED_HEADINGS = 60
_COMPARED_CHARS = 1000
_MARKS = re.compile(r"(#{1,6})\s*")
_BY_LINE = re.compile(r"(.*) \(line (\d{1,9})\)")


@dataclass(slots=True)
class Section:
    """A heading with all that is under it, subsections included."""

    level: int
    title: str
    line: int
    end_line: int
    start: int
    end: int
    """`text[start:end]` is the section, with its heading."""
    parent: "Section | None"

    @property
    def size(self) -> int:
        """In characters."""
        return self.end - self.start

    @property
    def path(self) -> tuple[str, ...]:
        """The titles from the outermost heading down to this one."""
        return (*self.parent.path, self.title) if self.parent else (self.title,)


class SectionError(EverkeepError):
    """A heading names no section, or several."""


def outline(text: str) -> list[Section]:
    """The sections in order."""
    headings = [block for block in blocks(text) if block.starts_section]
    last_line = count_lines(text)
    sections: list[Section] = []
    for heading, line in zip(headings, line_numbers(text, (h.start for h in headings)), strict=True):
        parent = sections[-1] if sections else None
        while parent and parent.level >= heading.level:
            parent.end, parent.end_line = heading.start, line - 1
            parent = parent.parent
        title = title_of(text, heading)
        sections.append(Section(heading.level, title, line, last_line, heading.start, len(text), parent))
    return sections


def title_of(text: str, heading: Block) -> str:
    """An underlined heading may run over several lines."""
    further = text[heading.start : heading.end].rstrip().split("\n")[1:-1]
    return " ".join([heading.lead, *(line.strip() for line in further)])


def find_section(text: str, heading: str) -> Section:
    """Find "Title", "## Title", "Parent > Title" or "Title (line 12)", in any case. Raises SectionError."""
    sections = outline(text)
    wanted = heading.strip()
    found = _named(sections, wanted)
    if not found and (by_line := _BY_LINE.fullmatch(wanted)):
        found = [section for section in _named(sections, by_line[1]) if section.line == int(by_line[2])]
    if len(found) == 1:
        return found[0]
    heading = wanted[:200]
    if found:
        raise SectionError(
            "text.ambiguous_heading", heading=heading, count=len(found), choices=_choices(found)
        )
    if sections:
        raise SectionError("text.unknown_heading", heading=heading, choices=_choices(sections))
    raise SectionError("text.no_headings", heading=heading)


def _choices(sections: list[Section]) -> list[Message]:
    choices = [
        Message("text.heading_choice", path=" > ".join(section.path)[-200:], line=section.line)
        for section in sections[:_LISTED_HEADINGS]
    ]
    if len(sections) > _LISTED_HEADINGS:
        choices.append(Message("text.more_headings", count=len(sections) - _LISTED_HEADINGS))
    return choices


def _named(sections: list[Section], wanted: str) -> list[Section]:
    """The matches of the strictest reading that has any."""
    marks = _MARKS.match(wanted)
    bare = wanted[marks.end() :] if marks else wanted
    for fold in (_fold, _fold_to_words):
        if fold is _fold_to_words and not fold(bare):
            break
        titles = {section.line: fold(section.title) for section in sections}
        spellings = {fold(bare), fold(wanted)}  # A title may itself start with a #.
        steps = [fold(step.strip().lstrip("#")) for step in wanted.split(">")]
        found = [section for section in sections if titles[section.line] in spellings]
        found = found or [section for section in sections if _matches_path(steps, section, titles)]
        if found:
            return [section for section in found if marks and section.level == len(marks[1])] or found
    return []


def _matches_path(steps: list[str], section: Section, titles: dict[int, str]) -> bool:
    """Whether the last step is the section and the others are among its ancestors, in order."""
    if titles[section.line] != steps[-1]:
        return False
    index, ancestor = len(steps) - 2, section.parent
    while ancestor and index >= 0:
        if titles[ancestor.line] == steps[index]:
            index -= 1
        ancestor = ancestor.parent
    return index < 0


def _fold(title: str) -> str:
    return " ".join(unicodedata.normalize("NFC", title[:_COMPARED_CHARS]).casefold().split())


def _fold_to_words(title: str) -> str:
    """So that "Tasks" finds "✅ **Tasks:**"."""
    return " ".join(re.findall(r"[^\W_]+|>", _fold(title)))
