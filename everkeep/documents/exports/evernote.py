"""Evernote export reader: one location for each note, followed by its attachments."""

import re
from base64 import b64decode
from functools import partial
from itertools import pairwise

from everkeep.documents.attachments import attach
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.errors import DocumentError, translate_errors
from everkeep.documents.markup.html import html_lines
from everkeep.documents.paragraphs import field_lines
from everkeep.documents.xml import Element, parse_xml, refuse_entities
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.encoding import declared_charset, decode, has_wide_bom

_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)\d\dZ")
_CHECKBOX = re.compile(r"<en-todo\b[^<>]*+>|<li\b(?=[^<>]*--en-checked)[^<>]*+>(?:\s*<div[^<>]*+>)?")
_ENCRYPTED = re.compile(r"<en-crypt\b[^<>]*+>[^<]*+</en-crypt>")


def read_enex(data: bytes) -> DocumentText:
    """Each note is parsed by itself, so that a damaged one costs no other."""
    refuse_entities(data)
    builder, charset = DocumentBuilder(), declared_charset(data)
    if has_wide_bom(data):
        data, charset = decode(data).text.encode(), "utf-8"
    starts = [found.start() for found in re.finditer(b"<note>", data)]
    for number, (start, end) in enumerate(pairwise([*starts, len(data)]), 1):
        source, end_tag, _ = data[start:end].partition(b"</note>")
        try:
            with translate_errors():
                note = parse_xml(decode(source + end_tag, charset).text.encode(), long_texts=True)
                text = _read_note(note)
        except DocumentError as err:
            builder.omit(err.as_omission(Message("documents.note", number=number)))
        else:
            builder.include(text, LocationKind.NOTE, number, note.findtext("title", "")[:200])
    if b"</en-export>" not in data[-4096:]:
        builder.omit(Message("documents.document_truncated"))
    return builder.finish()


def _read_note(note: Element) -> DocumentText:
    builder = DocumentBuilder()
    fields = [
        ("Title", note.findtext("title")),
        ("Created", _time(note, "created")),
        ("Updated", _time(note, "updated")),
        ("Reminder", _time(note, "note-attributes/reminder-time")),
        ("Tags", ", ".join(tag.text or "" for tag in note.iterfind("tag"))),
        ("Author", note.findtext("note-attributes/author")),
        ("Source", note.findtext("note-attributes/source-url")),
    ]
    builder.add(field_lines(fields))
    content, encrypted = _ENCRYPTED.subn("", note.findtext("content", ""))
    if encrypted:
        builder.omit(Message("documents.part_locked", part=Message("documents.passage")))
    builder.add(html_lines(_CHECKBOX.sub(_checkbox, content)))
    for task in note.iterfind("task"):
        box = "☒" if task.findtext("taskStatus") == "completed" else "☐"
        due = _time(task, "dueDate")
        builder.add([f"{box} {task.findtext('title', '')}{due and f' (due {due})'}"])
    for resource in note.iterfind("resource"):
        name = resource.findtext("resource-attributes/file-name", "")
        attach(builder, name, partial(b64decode, resource.findtext("data", "")))
    return builder.finish()


def _time(element: Element, path: str) -> str:
    return _TIME.sub(r"\1-\2-\3 \4:\5 UTC", element.findtext(path, ""))


def _checkbox(tag: re.Match[str]) -> str:
    box = "☒ " if re.search(r"checked\W+true", tag[0]) else "☐ "
    return tag[0] + box if tag[0].startswith("<li") else box
