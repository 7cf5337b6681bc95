"""A note's ==highlights==."""

import re
from typing import NamedTuple

from everkeep.text.lines import line_numbers
from everkeep.text.markdown.blocks import blocks, without_code_spans

_HIGHLIGHT = re.compile(r"(?<![=\\])==(?![\s=])((?>[^=]++|=(?!=))++)(?<![\s\\])==(?!=)")
_ADDRESS = re.compile(r"\b\w{1,12}://[^\s)>]++")
_LINE_BREAK = re.compile(r"\s*\n[> \t]*")


class Highlight(NamedTuple):
    line: int
    text: str


def find_highlights(text: str) -> list[Highlight]:
    """In order, without anything in code or in a web address, where base64 may end in ==."""
    if "==" not in text:
        return []
    spans = []
    for block in blocks(text):
        if block.is_prose:
            prose = _with_addresses_blanked(without_code_spans(text[block.start : block.end]))
            spans += [
                (block.start + each.start(1), block.start + each.end(1))
                for each in _HIGHLIGHT.finditer(prose)
            ]
    lines = line_numbers(text, (start for start, _ in spans))
    return [
        Highlight(line, _LINE_BREAK.sub(" ", text[start:end]))
        for line, (start, end) in zip(lines, spans, strict=True)
    ]


def _with_addresses_blanked(prose: str) -> str:
    """Of the same length, without the = in web addresses. One that ends a highlight keeps its closing ==."""
    marks = counted = 0

    def blanked(address: re.Match[str]) -> str:
        nonlocal marks, counted
        marks += prose.count("==", counted, address.start())
        counted = address.start()
        is_highlighted = marks % 2 == 1
        return address[0][:-2].replace("=", "_") + (address[0][-2:] if is_highlighted else "__")

    return _ADDRESS.sub(blanked, prose)
