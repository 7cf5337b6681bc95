"""Word 6 to 2003."""

from collections import deque

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import PasswordProtectedError
from everkeep.documents.office.embedded import add_stored_pictures, attach_storages
from everkeep.documents.office.oxide import margins, outline_lines, sections
from everkeep.documents.word.doc_numbering import list_numbers, paragraph_key
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.encoding import decode_as

_ENCRYPTED, _SECOND_TABLE = 1, 2
_WORD_97 = 0xC0


def read_doc(data: bytes) -> DocumentText:
    ole, transcript = open_ole(data), DocumentBuilder()
    stream = ole.openstream("WordDocument").read()
    if stream[11] & _ENCRYPTED:
        raise PasswordProtectedError
    found = sections(data, "doc")
    numbers: dict[str, deque[str]] = {}
    if is_unicode := int.from_bytes(stream[2:4], "little") >= _WORD_97:
        with transcript.part(Message("documents.list_numbering")):
            numbers = list_numbers(
                stream, ole.openstream("1Table" if stream[11] & _SECOND_TABLE else "0Table").read()
            )

    def number(text: str) -> str:
        labels = numbers.get(paragraph_key(text)) if numbers else None
        return f"{labels.popleft()} {text}" if labels else text

    body = (line for section in found for line in outline_lines(section["elements"], number))
    text = "\n".join([*margins(found, "header"), *body, *margins(found, "footer")])
    # Word 6 wrote in its computer's code page, which office-oxide takes to be the Western one.
    transcript.add([text if is_unicode else decode_as(text.encode("cp1252", "replace"))])
    add_stored_pictures(transcript, ole.openstream("Data").read() if ole.exists("Data") else b"")
    add_stored_pictures(transcript, stream)
    attach_storages(transcript, ole)
    return transcript.finish()
