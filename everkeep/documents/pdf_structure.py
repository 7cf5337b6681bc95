"""What a PDF holds beside its pages: filled form fields and bookmarks."""

from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from typing import Any

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import decode_text

_Node = dict[str, Any]


class Structure:
    """Pages count from 0 here. What belongs to no page is given to the first."""

    def __init__(self, data: bytes) -> None:
        self._catalog = PDFDocument(PDFParser(BytesIO(data))).catalog

    def fields(self) -> Iterator[tuple[int, str, str]]:
        """The page, name and value of each field that is filled in."""
        form = _node(self._catalog.get("AcroForm"))
        pages = [page for _, page in self._pages] if form else []
        page_of = {_id(widget): at for at, page in enumerate(pages) for widget in _list(page.get("Annots"))}
        for reference, field, parents in _walk(_list(form.get("Fields"))):
            if (value := _value(field)) and ("T" in field or "V" not in (parents or ({},))[-1]):
                name = ".".join(_text(node["T"]) for node in (*parents, field) if "T" in node)
                widgets = (_id(widget) for widget in (reference, *_list(field.get("Kids"))))
                page = next((page_of[widget] for widget in widgets if widget in page_of), 0)
                # The name is often a designer's "f1_03[0]"; the tooltip then says what was asked.
                tooltip = _text(field.get("TU"))
                yield page, name if tooltip in ("", name) else f"{name} ({tooltip})", value

    def bookmarks(self) -> Iterator[tuple[int, str]]:
        """The page and title of each bookmark."""
        page_of = {number: at for at, (number, _) in enumerate(self._pages)}
        waiting, seen = [_node(self._catalog.get("Outlines")).get("First")], set()
        while waiting:
            if (entry := _node(waiting.pop())) and id(entry) not in seen:
                seen.add(id(entry))
                waiting += (entry.get("Next"), entry.get("First"))
                target = self._destination(entry.get("Dest") or _node(entry.get("A")).get("D"))
                yield page_of.get(_id(target[0]), 0) if target else 0, _text(entry.get("Title"))

    @cached_property
    def _pages(self) -> list[tuple[int, _Node]]:
        tree = _walk([self._catalog.get("Pages")])
        return [(_id(reference), node) for reference, node, _ in tree if "Kids" not in node]

    @cached_property
    def _named_destinations(self) -> dict[str, Any]:
        named = dict(_node(self._catalog.get("Dests")))
        for _, node, _ in _walk([_node(self._catalog.get("Names")).get("Dests")]):
            pairs = _list(node.get("Names"))
            named.update(zip(map(_text, pairs[::2]), pairs[1::2], strict=False))
        return named

    def _destination(self, target: Any) -> list[Any]:
        if isinstance(target := resolve1(target), bytes | PSLiteral):
            target = self._named_destinations.get(_text(target))
        return _list(_node(target).get("D", target))


def _walk(roots: list[Any]) -> Iterator[tuple[Any, _Node, tuple[_Node, ...]]]:
    """Each node of a tree of "Kids" once and in order, with its reference and its parents."""
    waiting: list[tuple[Any, tuple[_Node, ...]]] = [(root, ()) for root in reversed(roots)]
    seen = set()
    while waiting:
        reference, parents = waiting.pop()
        if (node := _node(reference)) and id(node) not in seen:
            seen.add(id(node))
            yield reference, node, parents
            waiting += ((kid, (*parents, node)) for kid in reversed(_list(node.get("Kids"))))


def _value(field: _Node) -> str:
    value = resolve1(field.get("V"))
    if isinstance(value, PSLiteral) and value.name == "Off":
        return ""
    # A choice is stored by its export value and shown by its label.
    labels = {_text(pair[0]): _text(pair[1]) for pair in map(_list, _list(field.get("Opt"))) if len(pair) > 1}
    return ", ".join(labels.get(text, text) for text in map(_text, _list(value) or [value])).strip()


def _text(value: Any) -> str:
    value = resolve1(value)
    if isinstance(value, PDFStream):
        value = value.get_data()
    elif isinstance(value, PSLiteral):
        value = value.name
    if isinstance(value, bytes):
        is_utf8 = value.startswith(b"\xef\xbb\xbf")
        return value.decode("utf-8-sig", "replace") if is_utf8 else decode_text(value)
    return str(value) if isinstance(value, str | int | float) else ""


def _node(value: Any) -> _Node:
    return found if isinstance(found := resolve1(value), dict) else {}


def _list(value: Any) -> list[Any]:
    return found if isinstance(found := resolve1(value), list) else []


def _id(reference: Any) -> int:
    return getattr(reference, "objid", -1)
