"""doc reader, for Word 6 to 2003. office-oxide reads the text, and leaves out the list numbers."""

from collections import deque

from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import PasswordProtectedError
from everkeep.documents.office.embedded import add_stored_pictures, attach_storages
from everkeep.documents.office.oxide import headers_and_footers, outline_lines, sections
from everkeep.documents.word.doc_lists import list_numbers, paragraph_key
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.encoding import decode

_ENCRYPTED, _SECOND_TABLE = 1, 2
_WORD_97 = 0xC0


def read_doc(data: bytes) -> DocumentText:
    ole, builder = open_ole(data), DocumentBuilder()
    stream = ole.openstream("WordDocument").read()
    if stream[11] & _ENCRYPTED:
        raise PasswordProtectedError
    found = sections(data, "doc")
    numbers: dict[str, deque[str]] = {}
    is_unicode = uint(stream, 2) >= _WORD_97
    if is_unicode:
        with builder.part(Message("documents.list_numbering")):
            table = "1Table" if stream[11] & _SECOND_TABLE else "0Table"
            numbers = list_numbers(stream, ole.openstream(table).read())

    def number(text: str) -> str:
        labels = numbers.get(paragraph_key(text)) if numbers else None
        return f"{labels.popleft()} {text}" if labels else text

    body = (line for section in found for line in outline_lines(section["elements"], number))
    text = "\n".join([*headers_and_footers(found, "header"), *body, *headers_and_footers(found, "footer")])
    # Word 6 wrote in its computer's code page, which office-oxide takes to be the Western one.
    builder.add([text if is_unicode else decode(text.encode("cp1252", "replace")).text])
    add_stored_pictures(builder, ole.openstream("Data").read() if ole.exists("Data") else b"")
    add_stored_pictures(builder, stream)
    attach_storages(builder, ole)
    return builder.finish()
