"""XML parsing, whole or streamed. Entities are refused, and never expanded."""

from collections.abc import Iterable, Iterator

from lxml import etree

from everkeep.documents.errors import DamagedDocumentError, UnsupportedDocumentError
from everkeep.messages.message import Message

Element = etree._Element

_CHUNK_BYTES = 256 * 1024


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def refuse_entities(xml: bytes) -> None:
    if b"<!ENTITY" in xml[:_CHUNK_BYTES].replace(b"\0", b""):
        raise UnsupportedDocumentError(Message("documents.xml_entities"))


def parse_xml(xml: bytes, *, long_texts: bool = False) -> Element:
    """`long_texts` allows a text of more than 10 MB, such as a file in base64."""
    refuse_entities(xml)
    parser = etree.XMLParser(
        resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=long_texts
    )
    return etree.fromstring(xml.lstrip(), parser)


def chunks_of(data: bytes) -> Iterator[bytes]:
    """For a streaming parser, which works through all that it is fed before it gives an element."""
    return (data[at : at + _CHUNK_BYTES] for at in range(0, len(data), _CHUNK_BYTES))


def stream_xml(chunks: Iterable[bytes], *tags: str) -> Iterator[Element]:
    """Each element with one of these tags, as it ends. `release` those that are done with."""
    parser = etree.XMLPullParser(tag=tags, resolve_entities=False, remove_comments=True, remove_pis=True)
    for index, chunk in enumerate(chunks):
        if index == 0:
            refuse_entities(chunk)
        parser.feed(chunk if index else chunk.lstrip())
        # At an entity such as "&nbsp;", lxml raises nothing, and takes the next chunk for a new document.
        for error in parser.feed_error_log.filter_from_fatals():
            raise DamagedDocumentError(f"{error.message}, line {error.line}")
        for _, element in parser.read_events():
            yield element
    parser.close()


def release(element: Element) -> None:
    """Free a streamed element and the siblings before it."""
    element.clear()
    if (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]


def texts_at(element: Element, *paths: str) -> list[str]:
    """The texts at these paths, which are given without namespaces. Empty ones are left out."""
    found = (each for path in paths for each in element.iterfind("{*}" + path.replace("/", "/{*}")))
    return [text for each in found if (text := (each.text or "").strip())]


def text_at(element: Element, *paths: str) -> str:
    """The first of `texts_at`."""
    return next(iter(texts_at(element, *paths)), "")
