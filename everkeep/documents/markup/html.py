"""HTML reader: lines as a browser lays them out. No tree is built, so unclosed tags cannot pile up."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from xml.etree.ElementTree import TreeBuilder

from lxml import etree

from everkeep.documents.builder import plain_document
from everkeep.documents.equations import equation_text
from everkeep.documents.list_numbers import BULLET, format_list_number
from everkeep.documents.markup.css import Cascade, applies_to_screens
from everkeep.documents.merged_cells import MergedCell, SpanGrid
from everkeep.documents.paragraphs import ParagraphWriter, labelled, row_lines
from everkeep.text.document import DocumentText
from everkeep.text.encoding import declared_charset, decode

BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table textarea
    title tr ul""".split()  # noqa: SIM905
)
_HIDDEN_TAGS = frozenset(("script", "style", "template", "xml", "datalist", "rp", "annotation", "ix:header"))
ROW_GROUPS = ("table", "thead", "tbody", "tfoot")
_WHITESPACE = re.compile(r"[ \t\r\n\f]+")
_EARLY_END = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)
_INLINE_FILE = re.compile(rb"""data:(?<=["'(]data:)[\w/+.-]{1,80};base64,[A-Za-z0-9+/=]{1000,}+""")
"""A page that was saved as one file is nearly all pictures and fonts."""
_MAX_CELL_DEPTH = 50


def read_html(data: bytes) -> DocumentText:
    data = _INLINE_FILE.sub(b"", data)
    return plain_document(html_lines(decode(data, stated_charset(data)).text))


def stated_charset(html: bytes) -> str | None:
    """Only one with a byte for each letter: a short page does not tell those apart."""
    return declared_charset(html, among=rb"iso-8859-\d+|windows-125\d|koi8-[ru]")


def html_lines(html: str, linked_sheet: Callable[[str], str] = lambda _: "") -> list[str]:
    """`linked_sheet` gives the style sheet at an address."""
    parse_html(html, page := _HtmlReader(linked_sheet))
    return page.lines


def parse_html(html: str, target: object) -> None:
    """Call the target's `start`, `end`, `data` and `close`."""
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    # Browsers show what follows the end tag, where mail servers put their footers. libxml2 stops there.
    parser.feed(_EARLY_END.sub("", html).encode(errors="replace") or b" ")
    parser.close()


@dataclass(slots=True)
class _List:
    style: str
    number: int


@dataclass(slots=True)
class _HtmlReader:
    """Takes the parser's events, in which every element that starts also ends."""

    linked_sheet: Callable[[str], str]
    lines: list[str] = field(default_factory=list)
    _writer: ParagraphWriter = field(default_factory=ParagraphWriter)
    _open: list[Mapping[str, str]] = field(default_factory=list)
    _lists: list[_List] = field(default_factory=list)
    _rows: list[list[MergedCell]] = field(default_factory=list)
    _grids: list[SpanGrid] = field(default_factory=lambda: [SpanGrid()])
    _cascade: Cascade = field(default_factory=Cascade)
    _style_sheet: list[str] | None = None
    _equation: TreeBuilder | None = None
    _equation_depth: int = 0
    _cell_depth: int = 0
    _hidden_depth: int = 0
    _preformatted: int = 0
    _after_space: bool = True

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._equation or tag.rpartition(":")[2] == "math":
            self._equation = self._equation or TreeBuilder()
            self._equation.start(tag, dict(attributes))
            self._equation_depth += 1
            return
        self._open.append(attributes)
        self._start_style(tag, attributes)
        if self._hidden_depth or tag in _HIDDEN_TAGS:
            self._hidden_depth += 1
            return
        if tag in BLOCKS:
            self._writer.end_paragraph()
        if tag == "br":
            self._writer.break_line()
        elif tag in ("pre", "textarea"):
            self._preformatted += 1
        elif tag in ("ol", "ul", "li"):
            self._start_list(tag, attributes)
        elif tag == "tr":
            self._rows.append([])
        elif tag in ROW_GROUPS:
            self._grids.append(SpanGrid())
        elif tag in ("td", "th"):
            self._cell_depth += 1
            if self._cell_depth <= _MAX_CELL_DEPTH:
                self._writer.enter()
        elif tag in ("img", "input", "option", "rt"):
            self._start_inline(tag, attributes)

    def end(self, tag: str) -> None:
        if self._equation:
            self._end_in_equation(self._equation, tag)
            return
        attributes = self._open.pop()
        self._cascade.leave()
        if self._style_sheet is not None:
            self._cascade.add_sheet("".join(self._style_sheet))
            self._style_sheet = None
        if self._hidden_depth:
            self._hidden_depth -= 1
            return
        if tag in BLOCKS:
            self._writer.end_paragraph()
        if tag in ("pre", "textarea"):
            self._preformatted -= 1
        elif tag in ("ol", "ul"):
            self._lists.pop()
        elif tag == "li":
            self._writer.number("")
        elif tag == "tr":
            self._writer.add_lines(row_lines(self._grids[-1].place(self._rows.pop())))
        elif tag in ROW_GROUPS:
            self._grids.pop()
        elif tag in ("td", "th"):
            self._end_cell(attributes)
        elif tag in ("option", "button", "rt"):
            self.data(") " if tag == "rt" else " ")

    def data(self, text: str) -> None:
        if self._equation:
            self._equation.data(text)
        elif self._style_sheet is not None:
            self._style_sheet.append(text)
        if self._hidden_depth or self._equation:
            return
        font = self._cascade.font
        if self._preformatted:
            first, *others = text.split("\n")
            self._writer.write(first, font)
            for line in others:
                self._writer.break_line()
                self._writer.write(line, font)
            return
        text = _WHITESPACE.sub(" ", text)
        if self._after_space:
            text = text.lstrip(" ")
        if text:
            self._writer.write(text, font)
            self._after_space = text.endswith(" ")

    def close(self) -> None:
        self.lines = self._writer.take()

    def _start_style(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._cascade.enter(tag, attributes)
        if tag == "style" and applies_to_screens(attributes):
            self._style_sheet = []
        elif tag == "link" and attributes.get("rel") == "stylesheet" and applies_to_screens(attributes):
            self._cascade.add_sheet(self.linked_sheet(attributes.get("href", "")))

    def _end_in_equation(self, equation: TreeBuilder, tag: str) -> None:
        equation.end(tag)
        self._equation_depth -= 1
        if not self._equation_depth:
            self._equation = None
            self.data(equation_text(equation.close()))

    def _start_list(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag != "li":
            style = attributes.get("type", "1") if tag == "ol" else BULLET
            self._lists.append(_List(style, _integer(attributes.get("start"), 1)))
        elif self._lists:
            current = self._lists[-1]
            number = _integer(attributes.get("value"), current.number)
            current.number = number + 1
            self._writer.number(
                BULLET if current.style == BULLET else f"{format_list_number(number, current.style)}."
            )

    def _start_inline(self, tag: str, attributes: Mapping[str, str]) -> None:
        kind = attributes.get("type", "").lower()
        if tag == "img":
            self._writer.defer(labelled("picture", [" ".join(attributes.get("alt", "").split())]))
        elif tag == "rt":
            self.data("(")
        elif tag == "option":
            self.data(" ☒ " if "selected" in attributes else " ")
        elif kind in ("checkbox", "radio"):
            self.data("☒ " if "checked" in attributes else "☐ ")
        elif kind not in ("hidden", "password") and (value := attributes.get("value")):
            self._writer.defer(labelled(f"field {attributes.get('name', '')}".strip(), [value]))

    def _end_cell(self, attributes: Mapping[str, str]) -> None:
        self._cell_depth -= 1
        if self._cell_depth >= _MAX_CELL_DEPTH:
            self._writer.end_paragraph()
        elif self._rows:
            self._rows[-1].append(MergedCell.of_html(self._writer.leave(), attributes))
        else:
            self._writer.add_lines(self._writer.leave())


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
