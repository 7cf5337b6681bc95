"""FictionBook. Many are not well-formed XML, so they are turned into HTML, whose parser forgives."""

import re

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.errors import DamagedDocumentError
from everkeep.documents.formats import ZIP_SIGNATURE
from everkeep.documents.markup.html import html_lines
from everkeep.documents.xml import refuse_entities
from everkeep.documents.zip import Archive
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.encoding import declared_charset, decode

_TAG = re.compile(r"<(/?)(?:\w+:)?([\w-]++)")
_AS_HTML = {
    **dict.fromkeys(("table", "tr", "td", "th", "sub", "sup"), ""),
    "strikethrough": "s",
    **dict.fromkeys(("a", "code", "emphasis", "image", "strong", "style"), "span"),
    # The parts of a name need a space between them, as buttons get.
    **dict.fromkeys(("first-name", "middle-name", "last-name", "nickname"), "button"),
    **dict.fromkeys(("binary", "stylesheet", "document-info", "genre", "lang", "src-lang", "id"), "template"),
}


def read_fb2(data: bytes) -> DocumentText:
    if data.startswith(ZIP_SIGNATURE):
        archive = Archive(data)
        data = archive.read(next(name for name in archive.names() if name.lower().endswith(".fb2")))
    refuse_entities(data)
    book = decode(data, declared_charset(data)).text
    if "FictionBook" not in book[:4096]:
        raise DamagedDocumentError(Message("documents.not_fictionbook"))
    builder = DocumentBuilder()
    builder.add(html_lines(_TAG.sub(lambda tag: f"<{tag[1]}{_AS_HTML.get(tag[2], 'div') or tag[2]}", book)))
    if "FictionBook>" not in book[-4096:]:
        builder.omit(Message("documents.book_truncated"))
    return builder.finish()
