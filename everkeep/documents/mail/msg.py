"""Outlook's messages, appointments and contacts. extract-msg is GPL-3.0, and only this module imports it."""

import locale
import logging
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from compressed_rtf import decompress
from extract_msg import MSGFile
from extract_msg.enums import ErrorBehavior

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.mail.message import Attachment, compose, merge_versions, plain_lines
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.encoding import codec_of, decode

logging.getLogger("extract_msg").setLevel(logging.CRITICAL)

_CODE_PAGE_OF_LANGUAGE = {
    language: code_page
    for code_page, languages in {
        1250: "bs cs hr hu pl ro sk sl sq",
        1251: "be bg kk mk ru uk",
        1252: "ca da de en es fi fr is it nb nl pt sv",
        1253: "el",
        1254: "tr",
        1255: "he",
        1256: "ar fa",
        1257: "et lt lv",
        932: "ja",
        949: "ko",
    }.items()
    for language in languages.split()
}
_CONTACT = {
    "Name": "3001",
    "Company": "3A16",
    "Job title": "3A17",
    "Work phone": "3A08",
    "Home phone": "3A09",
    "Mobile": "3A1C",
    "Address": "3A15",
}
_APPOINTMENT = "{00062002-0000-0000-C000-000000000046}"
_ADDRESS_BOOK = "{00062004-0000-0000-C000-000000000046}"
_NAMED = {
    "Location": ("8208", _APPOINTMENT),
    "Start": ("820D", _APPOINTMENT),
    "End": ("820E", _APPOINTMENT),
    "Email": ("8083", _ADDRESS_BOOK),
}


def read_msg(data: bytes) -> DocumentText:
    with _open(data) as file:
        return _OutlookItem(file).read()


def _open(data: bytes, **options: Any) -> Any:
    # The plain file class leaves bodies and attachments alone until they are asked for.
    options |= {"delayAttachments": True, "errorBehavior": ErrorBehavior.SUPPRESS_ALL}
    return MSGFile(data, **options)  # type: ignore[no-untyped-call]


class _OutlookItem:
    def __init__(self, file: Any, outer_charset: str | None = None) -> None:
        self._file = file
        language = locale.windows_locale.get(file.getPropertyVal("3FF10003") or 0, "").partition("_")[0]
        code_page = file.getPropertyVal("3FFD0003") or _CODE_PAGE_OF_LANGUAGE.get(language, 0)
        self._charset = codec_of(code_page) or outer_charset

    def read(self) -> DocumentText:
        builder = DocumentBuilder()
        sent = self._file.getPropertyVal("00390040") or self._file.getPropertyVal("0E060040")
        headers = {
            "From": _person(self._text("0C1A"), self._text("5D01") or self._text("0C1F")),
            **self._recipients(),
            "Date": _as_text(sent),
            "Subject": self._text("0037"),
            **{label: self._text(tag) for label, tag in _CONTACT.items()},
        }
        if not self._text("001A").startswith("IPM.Note"):
            with builder.part(Message("documents.outlook_details")):
                headers |= {label: _as_text(self._file.getNamedProp(*key)) for label, key in _NAMED.items()}
        versions = [plain_lines(self._text("1000"))]
        with builder.part(Message("documents.formatted_body")):
            versions.append(self._formatted_body())
        return compose(builder, headers, merge_versions(versions), list(self._attachments(builder)))

    def _text(self, tag: str, *folder: str) -> str:
        if wide := self._file.getStream([*folder, f"__substg1.0_{tag}001F"]):
            return str(wide.decode("utf-16-le", "replace").rstrip("\0"))
        narrow = self._file.getStream([*folder, f"__substg1.0_{tag}001E"]) or b""
        return decode(narrow.rstrip(b"\0"), self._charset).text

    def _folders(self, kind: str) -> list[str]:
        paths = self._file.listDir(streams=False, storages=True, includePrefix=False)
        return sorted({top for path in paths if (top := str(path).partition("/")[0]).startswith(kind)})

    def _recipients(self) -> dict[str, str]:
        """The lines that Outlook shows, with an address for each name that has one."""
        addresses = {
            self._text("3001", folder): self._text("39FE", folder) or self._text("3003", folder)
            for folder in self._folders("__recip")
        }
        listed = {
            header: [name.strip() for name in self._text(tag).split(";") if name.strip()]
            for header, tag in (("To", "0E04"), ("Cc", "0E03"), ("Bcc", "0E02"))
        }
        listed["To"] += [
            name for name in addresses if name and not any(name in names for names in listed.values())
        ]
        return {
            header: ", ".join(_person(name, addresses.get(name, "")) for name in names)
            for header, names in listed.items()
        }

    def _formatted_body(self) -> list[str]:
        html = self._file.getStream("__substg1.0_10130102")
        charset = codec_of(self._file.getPropertyVal("3FDE0003") or 0)
        text = decode(html.rstrip(b"\0"), charset).text if html else self._text("1013")
        if text:
            from everkeep.documents.markup.html import html_lines

            return html_lines(text)
        if packed := self._file.getStream("__substg1.0_10090102"):
            from everkeep.documents.word.rtf import read_rtf

            return plain_lines(read_rtf(decompress(packed)).text)
        return []

    def _attachments(self, builder: DocumentBuilder) -> Iterator[Attachment]:
        for folder in self._folders("__attach"):
            name = self._text("3707", folder) or self._text("3704", folder) or self._text("3001", folder)
            data = self._file.getStream([folder, "__substg1.0_37010102"])
            is_picture = name.lower().endswith((".png", ".jpg", ".jpeg", ".gif"))
            if data is None:
                yield name or "message", partial(self._embedded, folder)
            elif self._text("370E", folder) == "multipart/signed":
                yield "signed message.eml", data
            elif is_picture and self._text("3712", folder):  # With an id, it is part of the body.
                builder.add_picture(data)
            else:
                yield name or "unnamed", data

    def _embedded(self, folder: str) -> DocumentText:
        prefix = self._file.fixPath([folder, "__substg1.0_3701000D"])
        return _OutlookItem(_open(self._file.path, prefix=prefix, parentMsg=self._file), self._charset).read()


def _person(name: str, address: str) -> str:
    """Exchange's own addresses, "/O=...", mean nothing to a reader."""
    return f"{name} <{address}>" if "@" in address and address != name else name or address


def _as_text(value: object) -> str:
    return value.isoformat(" ", "seconds") if isinstance(value, datetime) else str(value or "")
