"""MIME reader, for internet mail and for web archives, which are built the same way."""

import binascii
import re
from datetime import datetime
from email.errors import CloseBoundaryNotFoundDefect
from email.message import Message as MimePart
from email.parser import BytesFeedParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value, parsedate_to_datetime
from functools import partial
from itertools import groupby
from typing import cast

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.mail.message import Attachment, compose, merge_versions, plain_lines
from everkeep.messages.message import Message
from everkeep.text.document import FILED_HEADER, DocumentText
from everkeep.text.encoding import decode, has_wide_bom

_HEADERS = ("From", "To", "Cc", "Bcc", "Reply-To", "Date", "Subject", FILED_HEADER)
_ENCODED_WORD = re.compile(r"=\?([\w.:-]+)(?:\*[\w-]+)?\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?", re.IGNORECASE)
_SOFT_BREAK = re.compile(r"(?<!^--) \r?\n(?!>)", re.MULTILINE)
_FEED_BYTES = 64 * 1024
_SIGNATURES = ("application/pgp-signature", "application/pkcs7-signature", "application/x-pkcs7-signature")


class _RawHeaders(Compat32):
    """Hands headers over as they are. The modern policy is many times slower, and raises on odd addresses."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value if value.isascii() else decode(value.encode("utf-8", "surrogateescape")).text


def read_eml(data: bytes) -> DocumentText:
    if has_wide_bom(data):
        data = decode(data).text.encode()
    return read_message(parse_message(data))


def parse_message(data: bytes) -> MimePart:
    """In pieces, since `message_from_bytes` first copies the message at four bytes for each of its own."""
    data, parser = data.removeprefix(b"\xef\xbb\xbf").lstrip(), BytesFeedParser(policy=_RawHeaders())
    for at in range(0, len(data), _FEED_BYTES):
        parser.feed(data[at : at + _FEED_BYTES])
    return parser.close()


def read_message(message: MimePart) -> DocumentText:
    headers = {name: header_text(", ".join(message.get_all(name, ()))) for name in _HEADERS}
    headers["Date"] = _iso_date(headers["Date"])
    builder = DocumentBuilder()
    attachments: list[Attachment] = []
    return compose(builder, headers, _body(message, attachments, builder), attachments)


def header_text(value: str) -> str:
    """Undo "=?utf-8?q?...?=". Neighbouring words are joined first, since senders cut them inside a letter."""
    pieces: list[tuple[str | None, bytes]] = []
    parts = _ENCODED_WORD.split(re.sub(r"\r?\n", "", value))
    for index in range(0, len(parts), 4):
        if parts[index]:
            pieces.append(("utf-8", parts[index].encode(errors="replace")))
        if word := parts[index + 1 : index + 4]:
            pieces.append((word[0].lower(), _word_bytes(word[1].lower(), word[2].encode(errors="replace"))))
    groups = groupby(pieces, key=lambda piece: piece[0])
    return "".join(decode(b"".join(data for _, data in group), charset).text for charset, group in groups)


def attachment_name(part: MimePart) -> str:
    return header_text(part.get_filename() or "") or f"unnamed.{part.get_content_subtype()}"


def _word_bytes(method: str, data: bytes) -> bytes:
    try:
        return binascii.a2b_qp(data, header=True) if method == "q" else binascii.a2b_base64(data + b"==")
    except binascii.Error:
        return data


def _iso_date(text: str) -> str:
    try:
        moment: datetime = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return text
    return moment.isoformat(" ")


def _body(part: MimePart, attachments: list[Attachment], builder: DocumentBuilder) -> list[str]:
    """The lines that a mail program shows for a part. What it offers as a file goes to `attachments`."""
    kind = part.get_content_type()
    name = header_text(part.get_filename() or "")
    if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
        builder.omit(Message("documents.message_encrypted"))
        return []
    if part.is_multipart():
        children = [child for child in part.get_payload() if isinstance(child, MimePart)]
        if kind in ("message/rfc822", "message/global"):
            for child in children:
                subject = header_text(child.get("Subject", ""))
                attachments.append((name or subject or "message", partial(read_message, child)))
            return []
        if kind.startswith("message/"):  # A delivery report, which is all headers.
            return [f"{key}: {value}" for child in children for key, value in child.items()]
        if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in part.defects):
            builder.omit(Message("documents.message_truncated"))
        bodies = [_body(child, attachments, builder) for child in children]
        if kind == "multipart/alternative":
            return merge_versions(bodies)
        return [line for body in bodies for line in body]
    return _leaf(part, name, attachments, builder)


def _leaf(part: MimePart, name: str, attachments: list[Attachment], builder: DocumentBuilder) -> list[str]:
    """An attachment is decoded only in its turn, so that one that fills the memory costs nothing else."""
    kind = part.get_content_type()
    is_attached = part.get_content_disposition() == "attachment"
    is_decoration = not is_attached and ("Content-ID" in part or "Content-Location" in part)
    if kind in _SIGNATURES:
        return []
    if kind in ("text/plain", "text/html") or kind.startswith("multipart/"):
        if not is_attached and not name:
            with builder.part(Message("documents.mime_part")):
                return _text_lines(part)
            return []
    elif (
        is_decoration
        and not kind.startswith("image/hei")
        and kind.startswith(("image/", "font/", "text/css", "text/javascript"))
    ):
        # Phones send photos this way too.
        if kind.startswith("image/"):
            builder.add_picture(_content(part))
        return []
    attachments.append((attachment_name(part), partial(_attached_file, part)))
    return []


def _content(part: MimePart) -> bytes:
    return cast("bytes", part.get_payload(decode=True))


def _attached_file(part: MimePart) -> bytes:
    """A text gets a byte order mark, which keeps its stated character set from being guessed at again."""
    data, charset = _content(part), part.get_content_charset()
    if part.get_content_maintype() == "text" and charset and not data.isascii():
        return decode(data, charset).text.encode("utf-8-sig")
    return data


def _text_lines(part: MimePart) -> list[str]:
    data, charset = _content(part), part.get_content_charset()
    if part.get_content_subtype() == "html":
        from everkeep.documents.markup.html import html_lines, stated_charset

        return html_lines(decode(data, charset or stated_charset(data)).text)
    text = decode(data, charset).text
    if collapse_rfc2231_value(part.get_param("format", "")).lower() == "flowed":
        deletes_space = collapse_rfc2231_value(part.get_param("delsp", "")).lower() == "yes"
        text = _SOFT_BREAK.sub("" if deletes_space else " ", text)
    return plain_lines(text)
