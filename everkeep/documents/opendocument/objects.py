"""The pictures, charts and equations that are inserted into an OpenDocument file."""

from collections.abc import Iterator
from functools import partial

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.equations import equation_text
from everkeep.documents.office.embedded import add_picture
from everkeep.documents.opendocument.text import (
    DRAW,
    OFFICE,
    TEXT,
    TextWalker,
)
from everkeep.documents.paragraphs import labelled
from everkeep.documents.xml import Element, local_name
from everkeep.documents.zip import Archive

_LINK = "{http://www.w3.org/1999/xlink}href"


def add_pictures(builder: DocumentBuilder, archive: Archive, element: Element) -> None:
    for image in element.iter(f"{DRAW}image"):
        if (name := image.get(_LINK, "")) in archive and archive.is_first_use(name):
            add_picture(builder, partial(archive.read, name))


def _stored_object(archive: Archive, inserted: Element) -> Element | None:
    """The content of a chart, equation or other document that is stored in a folder of its own."""
    part = inserted.get(_LINK, "").removeprefix("./").strip("/") + "/content.xml"
    return archive.xml(part) if part in archive and not part.startswith("/") else inserted.find("{*}math")


def inline_equations(archive: Archive, content: Element) -> None:
    for frame in list(content.iter(f"{DRAW}frame")):
        inserted = frame.find(f"{DRAW}object")
        if inserted is not None and next(frame.iterancestors(f"{TEXT}p", f"{TEXT}h"), None) is not None:
            stored = _stored_object(archive, inserted)
            if stored is not None and local_name(stored) == "math":
                frame.clear(keep_tail=True)
                frame.tag, frame.text = f"{TEXT}span", equation_text(stored)


def object_lines(archive: Archive, element: Element, walker: TextWalker) -> Iterator[str]:
    for inserted in element.iter(f"{DRAW}object"):
        if (stored := _stored_object(archive, inserted)) is None:
            continue
        if local_name(stored) == "math":
            yield from labelled("equation", [equation_text(stored)])
        for body in stored.iterfind(f"{OFFICE}body"):
            yield from labelled(
                "object" if body.find(f"{OFFICE}chart") is None else "chart", walker.lines(body)
            )
