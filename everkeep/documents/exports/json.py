"""JSON reader: a line for each value, after its key, with the escapes decoded.

It goes token by token, so numbers stay as typed, and JSON Lines, comments and a cut-off end do no harm.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from everkeep.documents.builder import plain_document
from everkeep.text.document import DocumentText
from everkeep.text.encoding import decode

_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\\n]++|\\.)*+)"?(?P<colon>\s*+:)?|(?P<bare>[^\s"{}\[\],][^"{}\[\],\n]*+)|[{\[]'
)


def read_json(data: bytes) -> DocumentText:
    return plain_document(_lines(decode(data).text))


def _lines(source: str) -> Iterator[str]:
    key = ""
    for token in _TOKEN.finditer(source):
        text = (token["bare"] or _unescaped(token["string"] or "")).strip()
        if token["colon"]:
            if key:
                yield key
            key = f"{text}:"
        elif key or text:
            yield f"{key} {text}".strip()
            key = ""
    if key:
        yield key


def _unescaped(string: str) -> str:
    text = string
    if "\\" in string:
        with suppress(ValueError):
            text = json.loads(f'"{string}"', strict=False)
            # Facebook and Instagram escape each byte of UTF-8 as if it were a character.
            text = text.encode("latin-1").decode()
    return text
