"""mbox reader: one location for each message."""

import re
from itertools import pairwise

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.errors import DocumentError, translate_errors
from everkeep.documents.mail.eml import parse_message, read_message
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind

# Not every program escapes "From " in a body, so a message starts only where a header follows.
_SEPARATOR = re.compile(rb"\nFrom [^\n]*+\n(?=[!-9;-~]++:)")
_ESCAPED = re.compile(rb"\n>(>*+From )")


def read_mbox(data: bytes) -> DocumentText:
    builder = DocumentBuilder()
    starts = [0, *(match.start() + 1 for match in _SEPARATOR.finditer(data)), len(data)]
    spans = ((start, end) for start, end in pairwise(starts) if end - start > 5)
    for number, (start, end) in enumerate(spans, 1):
        try:
            with translate_errors():
                message = read_message(parse_message(_ESCAPED.sub(rb"\n\1", data[start:end])))
        except DocumentError as err:
            builder.omit(err.as_omission(Message("documents.message", number=number)))
        else:
            builder.include(message, LocationKind.MESSAGE, number)
    return builder.finish()
