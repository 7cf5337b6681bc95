"""AcroForm fields: a PDF's filled form fields, by name."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any

from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import PDFStream, resolve1
from pdfminer.psparser import PSLiteral
from pdfminer.utils import decode_text

_Node = dict[str, Any]


def filled_fields(data: bytes) -> Iterator[tuple[int, str, str]]:
    """The page (from 0), name and value of each. A field that is on no page is given to the first."""
    catalog = PDFDocument(PDFParser(BytesIO(data))).catalog
    pages = (node for _, node, _ in _walk([catalog.get("Pages")]) if "Kids" not in node)
    page_of = {_id(widget): at for at, page in enumerate(pages) for widget in _list(page.get("Annots"))}
    for reference, field, parents in _walk(_list(_node(catalog.get("AcroForm")).get("Fields"))):
        repeats_parent = "T" not in field and parents and "V" in parents[-1]
        if not repeats_parent and (value := _value(field)):
            name = ".".join(_text(node["T"]) for node in (*parents, field) if "T" in node)
            widgets = (_id(widget) for widget in (reference, *_list(field.get("Kids"))))
            page = next((page_of[widget] for widget in widgets if widget in page_of), 0)
            # The name is often a designer's "f1_03[0]"; the tooltip then says what was asked.
            tooltip = _text(field.get("TU"))
            yield page, name if tooltip in ("", name) else f"{name} ({tooltip})", value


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
