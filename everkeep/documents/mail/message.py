"""How every kind of message reads: its headers, its body, then its attachments."""

import re
from collections.abc import Callable, Mapping, Sequence

from everkeep.documents.attachments import attach
from everkeep.documents.builder import Transcript, one_line
from everkeep.text.document import PlacedText

Attachment = tuple[str, bytes | Callable[[], bytes | PlacedText]]

_WORD = re.compile(r"\w+")
_ADDRESS = re.compile(r"(?:https?://|mailto:|cid:)\S+")


def compose(
    transcript: Transcript, headers: Mapping[str, str], body: list[str], attachments: Sequence[Attachment]
) -> PlacedText:
    headers = {**headers, "Attachments": ", ".join(name for name, _ in attachments)}
    transcript.add(f"{name}: {text}" for name, value in headers.items() if (text := one_line(value)))
    transcript.add(body)
    for name, content in attachments:
        attach(transcript, name, content)
    return transcript.finish()


def plain_lines(text: str) -> list[str]:
    return [line for line in map(str.rstrip, re.split(r"\r\n?|\n", text)) if line]


def merge_versions(versions: Sequence[list[str]]) -> list[str]:
    """The richest version of a body, which comes last, and any lines of the others that say something new."""
    lines: list[str] = []
    for version in reversed(versions):
        known = set(_WORD.findall(" ".join(lines).lower()))
        lines += [
            line
            for line in version
            if not known
            or any(len(w) > 1 and w not in known for w in _WORD.findall(_ADDRESS.sub("", line.lower())))
        ]
    return lines
