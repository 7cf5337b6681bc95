"""OpenDocument text content: paragraphs, lists, tables, notes, frames and form fields."""

import re
from collections.abc import Callable

from everkeep.documents.builder import check_length
from everkeep.documents.formatting import PLAIN, FontChange, StyleSheet, is_red
from everkeep.documents.list_numbers import BULLET, Counters, format_list_number
from everkeep.documents.merged_cells import MAX_SPAN
from everkeep.documents.paragraphs import ParagraphWriter, comment_label, labelled, row_lines
from everkeep.documents.xml import Element, local_name

TEXT, TABLE, DRAW, OFFICE, STYLE, FORM, PRESENTATION = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "table", "drawing", "office", "style", "form", "presentation")
)
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
_CREATOR = "{http://purl.org/dc/elements/1.1/}creator"
_COLOUR = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}color"
CELLS = (f"{TABLE}table-cell", f"{TABLE}covered-table-cell")

_WHITESPACE = re.compile(r"[ \t\r\n]+")
_SKIPPED = {
    *(TEXT + name for name in ("tracked-changes", "number", "page-number", "page-count", "note-citation")),
    *(f"{TEXT}{name}-source" for name in ("table-of-content", "alphabetical-index", "illustration-index")),
    *(OFFICE + name for name in ("binary-data", "scripts", "event-listeners")),
    f"{TABLE}tracked-changes",
}


def repeats(element: Element, what: str) -> int:
    return max(int(element.get(f"{TABLE}number-{what}-repeated", 1)), 1)


def _level(position: str) -> int:
    if re.match(r"-?0+(\.0+)?%", position):
        return 0
    return -1 if position.startswith(("sub", "-")) else 1


def _font_change(style: Element) -> FontChange:
    change = FontChange()
    for properties in style.iterchildren(f"{STYLE}text-properties"):
        if line := properties.get(f"{STYLE}text-line-through-style"):
            change["is_struck"] = line != "none"
        if position := properties.get(f"{STYLE}text-position"):
            change["level"] = _level(position)
        if colour := properties.get(_COLOUR):
            change["is_red"] = is_red(colour)
    return change


class TextWalker:
    def __init__(self) -> None:
        self.writer = ParagraphWriter()
        self.bullet = BULLET
        self.cell = ""
        """The sheet cell that is being read, for its comments."""
        self._list_styles: dict[str | None, dict[int, Element]] = {}
        self._lists: dict[str | None, Counters] = {}
        """By id and by style name, so that a later list can continue one."""
        self._list: tuple[str | None, Counters, int] | None = None
        self._outline = Counters()
        self._paragraph_depth = 0
        self.styles = StyleSheet()
        """By family and name."""
        self.font = PLAIN
        self._handlers: dict[object, Callable[[Element], None]] = {
            f"{TEXT}p": self._paragraph,
            f"{TEXT}h": self._heading,
            f"{TEXT}span": lambda span: self._styled(span, "text"),
            f"{TEXT}s": lambda space: self.writer.write(" " * min(int(space.get(f"{TEXT}c", 1)), 20)),
            f"{TEXT}tab": lambda _: self.writer.write("\t"),
            f"{TEXT}line-break": lambda _: self.writer.break_line(),
            f"{TEXT}list": self._items,
            f"{TEXT}note": self._note,
            f"{TEXT}ruby-text": lambda reading: self.writer.defer(labelled("reading", [reading.text or ""])),
            f"{TABLE}table-row": self._row,
            f"{OFFICE}annotation": self._comment,
            "{http://openoffice.org/2009/office}annotation": self._comment,
            f"{OFFICE}forms": self._forms,
            f"{PRESENTATION}notes": lambda notes: self.writer.add_lines(labelled("notes", self.lines(notes))),
            f"{_SVG}title": self._description,
            f"{_SVG}desc": self._description,
        }

    def load_styles(self, styles: Element) -> None:
        for style in styles.iter(f"{TEXT}list-style", f"{TEXT}outline-style"):
            name = style.get(f"{STYLE}name") if style.tag == f"{TEXT}list-style" else "outline"
            self._list_styles[name] = {int(level.get(f"{TEXT}level", 1)): level for level in style}
        for style in styles.iter(f"{STYLE}style"):
            family, parent = style.get(f"{STYLE}family"), style.get(f"{STYLE}parent-style-name")
            self.styles.add((family, style.get(f"{STYLE}name", "")), (family, parent), _font_change(style))

    def lines(self, element: Element) -> list[str]:
        """The text below an element, apart from the text around it."""
        outer = self._list, self._paragraph_depth, self.font
        self._list, self._paragraph_depth, self.font = None, 0, PLAIN
        self.writer.enter()
        self._children(element)
        self._list, self._paragraph_depth, self.font = outer
        return self.writer.leave()

    def visit(self, element: Element) -> None:
        tag = element.tag
        if handler := self._handlers.get(tag):
            handler(element)
        elif self._paragraph_depth and str(tag).startswith(DRAW) and tag != f"{DRAW}a":
            self.writer.defer(self.lines(element))
        elif tag not in _SKIPPED:
            self._children(element)

    def _children(self, element: Element) -> None:
        if self._paragraph_depth and element.text:
            self.writer.write(_WHITESPACE.sub(" ", element.text), self.font)
        for child in element:
            self.visit(child)
            if self._paragraph_depth and child.tail:
                self.writer.write(_WHITESPACE.sub(" ", child.tail), self.font)

    def _styled(self, element: Element, family: str) -> None:
        outer = self.font
        self.font = outer._replace(**self.styles.resolve((family, element.get(f"{TEXT}style-name"))))
        self._children(element)
        self.font = outer

    def _paragraph(self, paragraph: Element) -> None:
        self._paragraph_depth += 1
        self._styled(paragraph, "paragraph")
        self._paragraph_depth -= 1
        self.writer.end_paragraph()
        self.writer.number("")

    def _heading(self, heading: Element) -> None:
        if self._list is None and heading.get(f"{TEXT}is-list-header") != "true":
            level = int(heading.get(f"{TEXT}outline-level") or 1)
            self.writer.number(self._count("outline", self._outline, level, heading))
        self._paragraph(heading)

    def _items(self, items: Element) -> None:
        outer = self._list
        style = items.get(f"{TEXT}style-name")
        if outer:
            style, counters, level = style or outer[0], outer[1], outer[2] + 1
        else:
            continues = style if items.get(f"{TEXT}continue-numbering") == "true" else None
            counters, level = self._lists.get(items.get(f"{TEXT}continue-list") or continues) or Counters(), 1
            names = (style, items.get("{http://www.w3.org/XML/1998/namespace}id"))
            self._lists |= dict.fromkeys(filter(None, names), counters)
        self._list = style, counters, level
        for item in items:
            # An item that holds only a deeper list has no number of its own.
            if item.tag == f"{TEXT}list-item" and len(item) and item[0].tag != f"{TEXT}list":
                self.writer.number(self._count(style, counters, level, item))
            self._children(item)
        self._list = outer

    def _count(self, style: str | None, counters: Counters, level: int, item: Element) -> str:
        levels = self._list_styles.get(style, {})
        rule = levels.get(level)
        if rule is None or rule.get(f"{STYLE}num-format") is None:
            return "" if style == "outline" else self.bullet
        restart = item.get(f"{TEXT}start-value")
        counters.advance(level, int(restart or rule.get(f"{TEXT}start-value") or 1), restart=bool(restart))
        first = level - int(rule.get(f"{TEXT}display-levels", 1)) + 1
        numbers = []
        for depth, definition in sorted(levels.items()):
            if first <= depth <= level and (kind := definition.get(f"{STYLE}num-format")):
                number = counters.at(depth, int(definition.get(f"{TEXT}start-value", 1)))
                numbers.append(format_list_number(number, kind.partition(",")[0]))
        prefix, suffix = rule.get(f"{STYLE}num-prefix", ""), rule.get(f"{STYLE}num-suffix", "")
        return f"{prefix}{'.'.join(numbers)}{suffix}".strip()

    def _row(self, row: Element) -> None:
        cells: list[list[str]] = []
        for cell in row.iterchildren(*CELLS):
            lines, count = self.lines(cell), min(repeats(cell, "columns"), MAX_SPAN)
            check_length(count * sum(map(len, lines)))
            cells += [lines] * count
        self.writer.add_lines(row_lines(cells))

    def _note(self, note: Element) -> None:
        label = f"{note.get(f'{TEXT}note-class', 'footnote')} {note.findtext(f'{TEXT}note-citation') or ''}"
        self.writer.defer(labelled(label.strip(), self.lines(note)))

    def _comment(self, comment: Element) -> None:
        self.writer.defer(labelled(comment_label(comment.findtext(_CREATOR), self.cell), self.lines(comment)))

    def _description(self, text: Element) -> None:
        self.writer.defer(labelled("picture", [text.text or ""]))

    def _forms(self, forms: Element) -> None:
        for control in forms.iterfind(f".//*[@{FORM}name]"):
            if local_name(control) in ("checkbox", "radio"):
                state = control.get(f"{FORM}current-state") or control.get(f"{FORM}current-selected")
                is_set = state in ("checked", "true")
                value = f"{'☒' if is_set else '☐'} {control.get(f'{FORM}label', '')}"
            else:
                chosen = control.iterfind(f"{FORM}option[@{FORM}current-selected='true']")
                value = control.get(f"{FORM}current-value") or control.get(f"{FORM}label", "")
                value = value or ", ".join(option.get(f"{FORM}label", "") for option in chosen)
            self.writer.defer(labelled(f"field {control.get(f'{FORM}name')}", [value]))
