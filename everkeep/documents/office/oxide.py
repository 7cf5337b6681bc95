"""Adapter for office-oxide: lines from the outline that it makes of a doc or ppt file."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from office_oxide import Document, OfficeOxideError

from everkeep.documents.errors import PasswordProtectedError
from everkeep.documents.formatting import LEVELS, Font, is_red, render_runs
from everkeep.documents.merged_cells import MergedCell, SpanGrid
from everkeep.documents.paragraphs import comment_label, labelled, row_lines

Node = dict[str, Any]

_NOT_A_WORD = re.compile(r"\[red\]|[\W_]")


def sections(data: bytes, kind: Literal["doc", "ppt"]) -> list[Node]:
    try:
        found: list[Node] = Document.from_bytes(data, kind).to_ir()["sections"]
    except OfficeOxideError as err:
        if "encrypt" in str(err).lower() or "password" in str(err).lower():
            raise PasswordProtectedError from err
        raise
    return found


def outline_lines(nodes: Iterable[Node] | None, number: Callable[[str], str] = str) -> Iterator[str]:
    """`number` puts the list number before a paragraph's text."""
    for node in nodes or ():
        kind = node.get("type")
        if kind in ("paragraph", "heading"):
            text = render_runs(map(_run, node["content"]))
            yield from filter(None, map(str.strip, number(text).split("\n")))
        elif kind == "table":
            grid = SpanGrid()
            for row in node["rows"]:
                yield from row_lines(grid.place(_cell(cell, number) for cell in row["cells"]))
        elif kind in ("footnote", "endnote"):
            label = comment_label(node.get("author")) if node.get("marker") == "comment" else kind
            yield from labelled(label, outline_lines(node["content"]))
        elif kind == "image":
            yield from labelled("picture", [node.get("alt_text") or ""])
        elif isinstance(content := node.get("items") or node.get("content"), list):
            yield from outline_lines([*content, node.get("nested") or {}], number)
        elif nested := node.get("nested"):
            yield from outline_lines([nested], number)


def word_key(line: str) -> str:
    """What a line of the outline shares with the same text in the file's records, which has no marks."""
    return _NOT_A_WORD.sub("", line)


def _cell(cell: Node, number: Callable[[str], str]) -> MergedCell:
    lines = list(outline_lines(cell["content"], number))
    return MergedCell(lines, cell.get("col_span", 1), cell.get("row_span", 1))


def _run(run: Node) -> tuple[str, Font]:
    level = LEVELS.get(run.get("vertical_align", ""), 0)
    font = Font(bool(run.get("strikethrough")), level, is_red(run.get("color")))
    return run.get("text", "\n" if run["type"] == "line_break" else ""), font


def headers_and_footers(found: list[Node], kind: str) -> list[str]:
    """The distinct lines of all headers, or of all footers."""
    parts = (part for section in found for key, part in section.items() if key.endswith(kind) and part)
    return labelled(kind, dict.fromkeys(outline_lines(parts)))
