"""Formatting that changes a value, kept in a saved page as in documents: ~~70~~, 10^6, (a+b)/2."""

import re

from lxml import etree
from lxml.html import HtmlElement

from everkeep.documents.equations import equation_text
from everkeep.documents.formatting import AMOUNT, Font, render_tags, tag_run
from everkeep.documents.markup.css import Cascade, applies_to_screens

CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
"""What lxml parses from character references, but refuses to be given."""
_CONTROL = re.compile(f"[{CONTROLS}]")
_STRUCK = ("del", "s", "strike")


def enclose_formatted(root: HtmlElement) -> None:
    """Note each run's font in its text, while the page still has its styles."""
    cascade = Cascade()
    for sheet in root.xpath("//style[not(ancestor::noscript)]"):
        if applies_to_screens(sheet.attrib):
            cascade.add_sheet(sheet.text or "")
    struck_by_tags = 0
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            cascade.enter(str(element.tag), dict(element.items()))
            struck_by_tags += element.tag in _STRUCK
            element.text = _enclosed(element.text, cascade.font, is_in_tag=bool(struck_by_tags))
        else:
            cascade.leave()
            struck_by_tags -= element.tag in _STRUCK
            element.tail = _enclosed(element.tail, cascade.font, is_in_tag=bool(struck_by_tags))


def _enclosed(text: str | None, font: Font, *, is_in_tag: bool) -> str | None:
    """The converter itself strikes out what a tag does."""
    if not text:
        return text
    is_red = font.is_red and bool(AMOUNT.search(text))
    return tag_run(_CONTROL.sub("", text), Font(font.is_struck and not is_in_tag, font.level, is_red))


def spell_formatted(root: HtmlElement) -> None:
    for equation in list(root.iter("math")):
        text = equation_text(equation)
        equation.clear(keep_tail=True)
        equation.text = text
    for script in root.iter("sup", "sub"):
        etree.strip_tags(script, "i", "em", "b", "strong", "var")
    etree.strip_tags(root, "math", "sup", "sub")
    for element in root.iter():
        element.text, element.tail = (
            element.text and render_tags(element.text),
            element.tail and render_tags(element.tail),
        )
        if element.tag == "a" and element.text:  # Markdown would take "[^1]" for a footnote of the note.
            element.text = element.text.removeprefix("^")
