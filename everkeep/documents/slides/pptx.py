"""PowerPoint presentations: each slide with its tables, graphics, notes and comments."""

from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml import parse_xml
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import NotesSlide, Slide, SlideLayout

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.office.drawings import alt_text, choose_alternatives, graphic_lines, paragraphs
from everkeep.documents.office.embedded import add_linked_pictures, attach_objects
from everkeep.documents.office.ooxml import Package, R
from everkeep.documents.paragraphs import comment_label, labelled, row_lines
from everkeep.documents.xml import refuse_entities
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

_TITLES = (PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE)


def read_pptx(data: bytes) -> DocumentText:
    package, builder = Package(data), DocumentBuilder()
    main = package.main_part()
    authors: dict[str | None, str | None] = {}
    for part in package.related(main, "commentAuthors", "authors"):
        with builder.part(Message("documents.comment_authors")):
            authors |= {author.get("id"): author.get("name") for author in package.xml(part)}
    parts: list[str] = []
    for number, entry in enumerate(package.xml(main).iterfind("{*}sldIdLst/{*}sldId"), 1):
        with builder.part(Message("documents.slide", number=number)):
            part = package.links(main)[entry.get(f"{R}id", "")].part
            slide = _load(Slide, package, part)
            builder.start(LocationKind.SLIDE, number, hidden=slide.element.get("show") in ("0", "false"))
            builder.add(_shape_lines(sorted(slide.shapes, key=lambda shape: _role(shape) not in _TITLES)))
            for link in package.links(part).values():
                builder.add(graphic_lines(package, link, builder))
            builder.add(_layout_lines(package, part))
            builder.add(_notes_and_comments(package, part, authors))
            add_linked_pictures(builder, package, part)
            parts.append(part)
    attach_objects(builder, package, parts)
    return builder.finish()


def _load(kind: Any, package: Package, part: str) -> Any:
    """One part at a time: opening the whole presentation would unpack its pictures and films."""
    xml = package.read(part)
    refuse_entities(xml)
    root = choose_alternatives(parse_xml(xml))
    etree.strip_elements(root, "{*}contentPart")  # Ink, on which python-pptx fails.
    return kind(root, None)


def _role(shape: Any) -> Any:
    return shape.placeholder_format.type if shape.is_placeholder else None


def _shape_lines(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _shape_lines(shape.shapes)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            for row in shape.element.iter("{*}tr"):
                yield from row_lines([paragraphs(cell) for cell in row.iterfind("{*}tc")])
        elif _role(shape) != PP_PLACEHOLDER.SLIDE_NUMBER:
            yield from paragraphs(shape.element)
        for properties in shape.element.iterfind("*/{*}cNvPr"):
            yield from alt_text(properties)


def _layout_lines(package: Package, part: str) -> Iterator[str]:
    """Fixed text of the layout and its master, given with the first slide that shows it."""
    for below in package.related(part, "slideLayout" if "/slides/" in part else "slideMaster"):
        if package.is_first_use(below):
            shapes = _load(SlideLayout, package, below).shapes
            fixed = (shape for shape in shapes if not shape.is_placeholder)
            yield from labelled("layout", (line for shape in fixed for line in paragraphs(shape.element)))
            yield from _layout_lines(package, below)


def _notes_and_comments(package: Package, part: str, authors: dict[str | None, str | None]) -> Iterator[str]:
    for notes in package.related(part, "notesSlide"):
        yield from labelled("notes", _shape_lines(_load(NotesSlide, package, notes).shapes))
    for comments in package.related(part, "comments"):
        for comment in package.xml(comments).iter("{*}cm"):
            for entry in (comment, *comment.iter("{*}reply")):
                lines = [line for body in entry.iterfind("{*}txBody") for line in paragraphs(body)]
                label = comment_label(authors.get(entry.get("authorId")))
                yield from labelled(label, lines or [entry.findtext("{*}text") or ""])
