"""The places in a note that a link's #fragment can name: headings, ^blocks and HTML ids."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

from everkeep.text.markdown.blocks import Block, BlockKind, blocks
from everkeep.text.markdown.outline import title_of

BLOCK_ID = re.compile(r"(?:(?<!\S)|(?<=\]\]))(\^[A-Za-z0-9-]++)[ \t\r]*+$", re.MULTILINE)
_EXPLICIT_ID = re.compile(r"""\s(?:id|name)=["']([^"'\n]++)|\{#([^\s}]++)""")
_DESTINATION = re.compile(r"\]\([^()]*+\)")
_REPEAT = re.compile(r"(.*)-(\d{1,9})")
_ALWAYS_VALID = re.compile(r"top|L\d+(?:-L\d+)?")
"""The top of any page, and GitHub's line numbers."""


@dataclass(slots=True)
class Anchor:
    name: str
    start: int
    end: int
    """`text[start:end]` is the block, or the heading with all that is under it."""


class Anchors:
    """Lenient about spelling, since Obsidian, GitHub and site generators each make their own of a heading."""

    def __init__(self, text: str) -> None:
        self._named: dict[str, list[Anchor]] = defaultdict(list)
        self._blocks: dict[str, Anchor] = {}
        self._add_blocks(text)
        for found in _EXPLICIT_ID.finditer(text):
            name = found[1] or found[2]
            self._named[_letters(name)].append(Anchor(name, found.end(), found.end()))

    def __contains__(self, fragment: str) -> bool:
        return self.find(fragment) is not None or _ALWAYS_VALID.fullmatch(fragment) is not None

    def find(self, fragment: str) -> Anchor | None:
        """A subheading is named as "Parent#Title", and the second "Title" as "title-1"."""
        if fragment.startswith("^"):
            return self._blocks.get(fragment.lower())
        if found := self._follow([fragment]) or self._follow(fragment.split("#")):
            return found
        if (repeat := _REPEAT.fullmatch(fragment)) and (same := self._named.get(_letters(repeat[1]))):
            return same[min(int(repeat[2]), len(same) - 1)]
        return None

    def _follow(self, names: list[str]) -> Anchor | None:
        """Each name's first place after that of the name before. An exact spelling wins: "C++" over "C"."""
        found, start = None, 0
        for name in names:
            later = [each for each in self._named.get(_letters(name), ()) if each.start >= start]
            if not later:
                return None
            found = next((each for each in later if each.name.casefold() == name.casefold()), later[0])
            start = found.start
        return found

    def _add_blocks(self, text: str) -> None:
        open_sections: list[tuple[int, Anchor]] = []
        above: Block | None = None
        for block in blocks(text):
            if block.kind is BlockKind.HEADING:
                while open_sections and open_sections[-1][0] >= block.level:
                    open_sections.pop()[1].end = block.start
                anchor = Anchor(title_of(text, block), block.start, len(text))
                open_sections.append((block.level, anchor))
                for spelling in {_letters(anchor.name), _letters(_DESTINATION.sub("", anchor.name))}:
                    self._named[spelling].append(anchor)
            for found in BLOCK_ID.finditer(text, block.start, block.end):
                # An id that stands alone, as under a table or a quote, names the block above.
                named = above if above and found.start() == block.start else block
                self._blocks.setdefault(found[1].lower(), Anchor(found[1], named.start, named.end))
            above = block


def _letters(title: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", title).casefold()))
