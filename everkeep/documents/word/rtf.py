"""RTF reader: text, tables, notes, headers, footers and text boxes, in the code page of each font."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Unpack
from xml.etree.ElementTree import Element, SubElement

from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder, plain_document
from everkeep.documents.equations import equation_text
from everkeep.documents.errors import DocumentTooLargeError
from everkeep.documents.formatting import PLAIN, Font, FontChange, is_red, level_of_shift
from everkeep.documents.list_numbers import BULLET
from everkeep.documents.merged_cells import EdgeGrid
from everkeep.documents.office.embedded import add_picture, attach_object, packaged_file
from everkeep.documents.paragraphs import CELL_SEPARATOR, ParagraphWriter, comment_label, labelled, row_lines
from everkeep.documents.word.rtf_keywords import CHARACTERS, CODE_PAGE_OF_CHARSET, COLLECTED, ENTERED, SKIPPED
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.encoding import codec_of, decode

MAX_GROUP_DEPTH = 1000

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?>[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|([{}])|\\(.)", re.DOTALL
)
_BRACE = re.compile(rb"[{}]|\\bin(\d{1,10}) ?|\\[\\{}]")
_ESCAPE = re.compile(rb"\\'([0-9a-fA-F]{2})|\\(.)|[\r\n\0]")
_NOT_A_DIGIT = re.compile(rb"\\[a-z]+\d*|[^0-9a-fA-F]+")
_COLOUR = re.compile(rb"\\red(\d{1,3})\s*\\green(\d{1,3})\s*\\blue(\d{1,3})")
_PICTURE = re.compile(rb"(?:ffd8ff|89504e47)[0-9a-f\s]*+", re.IGNORECASE)


@dataclass(slots=True)
class _Group:
    """The formatting state of a group, which holds until its closing brace."""

    codec: str | None = None
    fallback_length: int = 1
    is_deleted: bool = False
    font: Font = PLAIN
    math: Element | None = None
    """The part of an equation that is being read. Its control words are Office Math's tags after an "m"."""
    collects: str | None = None


def read_rtf(data: bytes) -> DocumentText:
    start = data.find(b"{\\rtf", 0, 1024)
    if start < 0:  # People give the name to plain text, which word processors then open as it is.
        return plain_document([decode(data).text.strip()])
    return _RtfReader(data, start).read()


def _unescape(match: re.Match[bytes]) -> bytes:
    return bytes.fromhex(match[1].decode()) if match[1] else match[2] or b""


def _inserted_file(digits: bytes) -> bytes:
    """Two numbers and three names come before the content, and each but the numbers states its length."""
    data, at = bytes.fromhex(_NOT_A_DIGIT.sub(b"", digits).decode()), 8
    fields = []
    for _ in range(4):
        end = at + 4 + uint(data, at, 4)
        fields.append(data[at + 4 : end])
        at = end
    return packaged_file(fields[3]) if fields[0] == b"Package\0" else fields[3]


class _RtfReader:
    def __init__(self, data: bytes, start: int) -> None:
        self._data, self._at = data, start
        self._writer = ParagraphWriter()
        self._group = _Group()
        self._outer: list[_Group] = []
        self._default_codec = "cp1252"
        self._fonts: dict[int, str | None] = {}
        self._font = self._default_font = self._to_skip = self._footnotes = 0
        self._colours: list[list[int]] = []
        self._bytes = bytearray()
        self._high_surrogate = 0
        self._author = ""
        self._hex_groups: dict[bytes, list[bytes]] = {b"objdata": [], b"pict": []}
        """Inserted files and pictures, in hexadecimal digits."""
        self._cells: list[list[str]] = []
        self._grid = EdgeGrid()
        self._done: list[str] = []
        """Lines before the cell that is being read."""
        self._in_table = False
        self._collecting = 0
        self._headers_and_footers: dict[str, list[str]] = {"header": [], "footer": []}
        self._keywords: dict[bytes, Callable[[int], None]] = {
            **dict.fromkeys((b"par", b"sect", b"page", b"\n", b"\r"), self._paragraph),
            b"line": lambda _: self._writer.break_line(),
            b"u": self._unicode,
            b"uc": lambda length: setattr(self._group, "fallback_length", length),
            b"deleted": lambda on: setattr(self._group, "is_deleted", bool(on)),
            b"mvfrom": lambda on: setattr(self._group, "is_deleted", bool(on)),
            b"plain": self._plain,
            **dict.fromkeys((b"strike", b"striked"), lambda on: self._format(is_struck=bool(on))),
            b"super": lambda on: self._format(level=min(on, 1)),
            b"sub": lambda on: self._format(level=-min(on, 1)),
            b"up": self._shift,
            b"dn": lambda half_points: self._shift(-half_points),
            b"nosupersub": lambda _: self._format(level=0),
            b"cf": lambda index: self._format(is_red=any(map(is_red, self._colours[index : index + 1]))),
            b"colortbl": self._colour_table,
            b"f": self._select_font,
            b"deff": lambda font: setattr(self, "_default_font", font),
            b"fcharset": self._font_charset,
            b"ansicpg": self._code_page,
            b"mac": lambda _: self._code_page(10000),
            b"pc": lambda _: self._code_page(437),
            b"pca": lambda _: self._code_page(850),
            b"bin": lambda length: setattr(self, "_at", self._at + max(length, 0)),
            b"intbl": lambda _: setattr(self, "_in_table", True),
            b"pard": lambda _: setattr(self, "_in_table", False),
            b"trowd": lambda _: self._grid.edges.clear(),
            b"cellx": self._grid.edges.append,
            b"cell": self._cell,
            b"nestcell": lambda _: self._writer.write(CELL_SEPARATOR),
            b"nestrow": lambda _: self._writer.break_line(),
            b"row": self._row,
            b"upr": lambda _: self._skip_to_close(depth=0),
        }

    def read(self) -> DocumentText:
        is_optional = is_first = False
        while token := _TOKEN.search(self._data, self._at):
            self._at = token.end()
            word, number, text, brace, symbol = token.groups()
            if text:
                self._text(text)
                continue
            if self._bytes:
                self._flush()
            if brace == b"{":
                self._open()
            elif brace:
                self._close()
            elif symbol != b"*":
                self._control(word or symbol, int(number) if number else 1, is_optional)
            is_optional, is_first = symbol == b"*" and is_first, brace == b"{"
            if not self._outer:
                break
        return self._finish()

    def _finish(self) -> DocumentText:
        builder = DocumentBuilder()
        self._flush()
        if self._outer:
            builder.omit(Message("documents.document_truncated"))
        while self._outer:
            self._close()
        self._row(0)
        builder.add(labelled("header", dict.fromkeys(self._headers_and_footers["header"])))
        builder.add(self._done)
        builder.add(labelled("footer", dict.fromkeys(self._headers_and_footers["footer"])))
        for digits in self._hex_groups[b"pict"]:
            if (b"\\jpegblip" in digits or b"\\pngblip" in digits) and (found := _PICTURE.search(digits)):
                add_picture(builder, partial(bytes.fromhex, found[0].decode()))
        for number, digits in enumerate(self._hex_groups[b"objdata"], 1):
            attach_object(builder, f"object {number}", partial(_inserted_file, digits))
        return builder.finish()

    def _control(self, word: bytes, number: int, is_optional: bool) -> None:
        if action := self._keywords.get(word):
            action(number)
        elif word in CHARACTERS:
            self._write(CHARACTERS[word])
        elif word.startswith(b"moMath" if self._group.math is None else b"m"):
            self._start_math(word[1:].decode())
        elif word in COLLECTED and not self._group.collects:
            self._group.collects, self._group.font = COLLECTED[word], PLAIN
            self._collecting += 1
            self._writer.enter()
        elif word in self._hex_groups:
            start = self._at
            self._skip_to_close(depth=1)
            self._hex_groups[word].append(self._data[start : self._at - 1])
            self._close()
        elif word in SKIPPED or (is_optional and word not in ENTERED):
            self._skip_to_close(depth=1)
            self._close()

    def _open(self) -> None:
        if len(self._outer) >= MAX_GROUP_DEPTH:
            raise DocumentTooLargeError(Message("documents.too_deep"))
        self._outer.append(self._group)
        self._group, self._to_skip = replace(self._group, collects=None), 0

    def _close(self) -> None:
        kind, math = self._group.collects, self._group.math
        self._group, self._to_skip = self._outer.pop(), 0
        if math is not None and self._group.math is None:
            self._write(equation_text(math))
        if kind is None:
            return
        lines = self._writer.leave()
        self._collecting -= 1
        if kind in self._headers_and_footers:
            self._headers_and_footers[kind] += lines
        elif kind == "number":
            label = " ".join(lines)
            self._writer.number(label if any(map(str.isdigit, label)) or len(label) != 1 else BULLET)
        elif kind == "author":
            self._author = " ".join(lines)
        elif kind == "footnote" and lines:
            self._footnotes += 1
            self._writer.defer(labelled(f"footnote {self._footnotes}", lines))
        elif kind != "fonts":
            self._writer.defer(labelled(comment_label(self._author), lines) if kind == "comment" else lines)

    def _skip_to_close(self, depth: int) -> None:
        while match := _BRACE.search(self._data, self._at):
            self._at = match.end() + int(match[1] or 0)
            if match[0] == b"{":
                depth += 1
            elif match[0] == b"}":
                depth -= 1
                if depth == 0:
                    return
        self._at = len(self._data)
        self._outer.append(_Group())  # Leaves the document open, as it is.

    def _text(self, raw: bytes) -> None:
        data = _ESCAPE.sub(_unescape, raw)
        self._bytes += data[self._to_skip :]
        self._to_skip = max(self._to_skip - len(data), 0)

    def _flush(self) -> None:
        codec = self._group.codec or self._fonts.get(self._default_font) or self._default_codec
        self._write(self._bytes.decode(codec, "replace"))
        self._bytes.clear()

    def _write(self, text: str) -> None:
        if self._group.is_deleted:
            return
        if self._group.math is None:
            self._writer.write(text, self._group.font)
        else:
            SubElement(self._group.math, "t").text = text

    def _start_math(self, tag: str) -> None:
        """Only a group's first control word names a part. The others set its type face."""
        if (outer := self._group.math) is None:
            self._group.math = Element(tag)
        elif outer is self._outer[-1].math:
            self._group.math = SubElement(outer, tag)

    def _format(self, **change: Unpack[FontChange]) -> None:
        self._group.font = self._group.font._replace(**change)

    def _shift(self, half_points: int) -> None:
        if self._group.font.level != 1:
            self._format(level=level_of_shift(half_points / 2))

    def _colour_table(self, _: int) -> None:
        start = self._at
        self._skip_to_close(depth=1)
        entries = self._data[start : self._at].split(b";")
        self._colours = [
            [int(part) for found in _COLOUR.findall(entry) for part in found] for entry in entries
        ]
        self._close()

    def _unicode(self, number: int) -> None:
        code, self._to_skip = number % 0x10000, self._group.fallback_length
        if 0xD800 <= code < 0xDC00:
            self._high_surrogate = code
        elif 0xDC00 <= code < 0xE000 and self._high_surrogate:
            self._write(chr(0x10000 + ((self._high_surrogate - 0xD800) << 10) + code - 0xDC00))
        else:
            self._write(chr(code))

    def _plain(self, _: int) -> None:
        self._group.codec, self._group.is_deleted, self._group.font = None, False, PLAIN

    def _select_font(self, font: int) -> None:
        self._font = font
        self._group.codec = self._fonts.get(font) or self._default_codec

    def _font_charset(self, charset: int) -> None:
        # Many programs call every font Western, whatever code page the document states.
        self._fonts[self._font] = codec_of(CODE_PAGE_OF_CHARSET.get(charset, 0))

    def _code_page(self, number: int) -> None:
        self._default_codec = codec_of(number) or self._default_codec

    def _paragraph(self, _: int) -> None:
        if self._group.is_deleted:
            return
        self._writer.end_paragraph()
        self._writer.number("")
        if not self._in_table and not self._collecting:
            self._row(0)

    def _cell(self, _: int) -> None:
        if self._collecting:
            self._writer.write(CELL_SEPARATOR)
        else:
            self._cells.append(self._writer.take())

    def _row(self, _: int) -> None:
        if self._collecting:
            self._writer.end_paragraph()
        else:
            self._done += [*row_lines(self._grid.place(self._cells)), *self._writer.take()]
            self._cells = []
