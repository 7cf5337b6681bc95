"""xls (BIFF) reader, for Excel 5 to 2003. Only the records tell number formats, comments and text boxes."""

import struct
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from olefile import OleFileIO

from everkeep.documents.binary import uint
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError
from everkeep.documents.formatting import PLAIN, Font
from everkeep.documents.office.decrypt import decrypt_with_default_password
from everkeep.documents.office.embedded import add_stored_pictures, attach_storages
from everkeep.documents.paragraphs import comment_label, labelled
from everkeep.documents.sheets.biff import binary_font, binary_rich_text, boolean_or_error, rk_number
from everkeep.documents.sheets.cell_fonts import RED_INDEXES, in_font
from everkeep.documents.sheets.rows import NumberCell, SheetRows, add_rows, cell_name, header_footer_lines
from everkeep.documents.sheets.styles import Styles
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.encoding import codec_of

_START, _END, _CONTINUE, _PASSWORD, _CODE_PAGE, _DATE_MODE = 0x809, 0xA, 0x3C, 0x2F, 0x42, 0x22
_SHEET, _FORMAT, _STYLE, _STRINGS, _DRAWINGS = 0x85, 0x41E, 0xE0, 0xFC, 0xEB
_NUMBER, _RK, _RK_RUN, _SHARED_STRING, _BOOLEAN_OR_ERROR = 0x203, 0x27E, 0xBD, 0xFD, 0x205
_FORMULA, _FORMULA_TEXT, _LABELS = 0x6, 0x207, (0x204, 0xD6)
_CELLS = frozenset((_NUMBER, _RK, _RK_RUN, _SHARED_STRING, _BOOLEAN_OR_ERROR, _FORMULA, *_LABELS))
_NOTE, _OBJECT, _TEXT, _CHART_TEXT = 0x1C, 0x5D, 0x1B6, 0x100D
_FONT, _MISSING_FONT = 0x31, 4
_DEPTH_CHANGE = {_START: 1, _END: -1}
_HEADER_FOOTER = {0x14: "header", 0x15: "footer"}


def xls_sheets(data: bytes) -> Iterator[SheetRows]:
    _, book = _open(data, for_table=True)
    for name, _, offset in book.sheets:
        book.scan(offset, sheet := _Sheet())
        yield name, sorted(sheet.rows.items())


def read_xls(data: bytes) -> DocumentText:
    ole, book = _open(data, for_table=False)
    builder = DocumentBuilder()
    for number, (name, is_hidden, offset) in enumerate(book.sheets, 1):
        builder.start(LocationKind.SHEET, number, name, hidden=is_hidden)
        sheet = _Sheet()
        with builder.part(Message("documents.sheet", name=name)):
            book.scan(offset, sheet)
        add_rows(builder, sorted(sheet.rows.items()))
        builder.add([*labelled("text box", sheet.texts.values()), *dict.fromkeys(sheet.extras)])
    add_stored_pictures(builder, b"".join(book.drawings))
    builder.flush_pictures(within=False)
    attach_storages(builder, ole)
    return builder.finish()


def _open(data: bytes, *, for_table: bool) -> tuple[OleFileIO, "_Book"]:
    try:
        return (ole := open_ole(data)), _Book(ole, Styles(for_table=for_table))
    except PasswordProtectedError:
        return (ole := open_ole(decrypt_with_default_password(data))), _Book(ole, Styles(for_table=for_table))


@dataclass(slots=True)
class _Sheet:
    rows: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    texts: dict[int, str] = field(default_factory=dict)
    """Of text boxes and comments, by object."""
    extras: list[str] = field(default_factory=list)

    def put(self, row: int, column: int, text: str) -> None:
        if stripped := text.strip():
            self.rows[row + 1][column] = text if isinstance(text, NumberCell) else stripped


class _Cursor:
    """Reads a record along with those that continue it."""

    def __init__(self, parts: list[bytes], at: int = 0) -> None:
        self._parts = iter(parts)
        self._part, self._at = next(self._parts), at

    def has_more(self) -> bool:
        if self._at >= len(self._part):
            self._part, self._at = next(self._parts, b""), 0
        return bool(self._part)

    def number(self, size: int) -> int:
        self.has_more()
        self._at += size
        return int.from_bytes(self._part[self._at - size : self._at], "little")

    def string(self, count: int, font_of: Callable[[int], Font] | None = None) -> str:
        """A string that is cut by the end of a record says again whether its characters are wide."""
        flags = self.number(1)
        runs = self.number(2) if flags & 8 else 0
        to_skip = self.number(4) if flags & 4 else 0  # Phonetic readings.
        wide = b""
        while True:
            width = 2 if flags & 1 else 1
            piece = self._part[self._at : self._at + count * width]
            self._at += len(piece)
            wide += piece if width == 2 else piece.decode("latin-1").encode("utf-16-le")
            count -= len(piece) // width
            if count <= 0 or not self.has_more():
                break
            flags = self.number(1)
        starts = [(self.number(2), self.number(2)) for _ in range(runs) if self.has_more()]
        while to_skip and self.has_more():
            step = min(to_skip, len(self._part) - self._at)
            self._at, to_skip = self._at + step, to_skip - step
        text = wide.decode("utf-16-le", "replace")
        return binary_rich_text(text, [(at, font_of(font)) for at, font in starts]) if font_of else text


class _Book:
    def __init__(self, ole: OleFileIO, styles: Styles) -> None:
        self._stream = stream = ole.openstream("Workbook" if ole.exists("Workbook") else "Book").read()
        self._is_unicode = stream[4:6] != b"\x00\x05"
        self._length_size = 2 if self._is_unicode else 1
        self._codec = "cp1252"
        self._styles = styles
        self._strings: list[str] = []
        self.drawings: list[bytes] = []
        self.sheets: list[tuple[str, bool, int]] = []
        for kind, parts in self._records(0):
            body = parts[0]
            if kind == _PASSWORD:
                raise PasswordProtectedError
            if kind == _CODE_PAGE and not self._is_unicode:
                self._codec = codec_of(uint(body)) or self._codec
            elif kind == _DATE_MODE:
                self._styles.from_1904 = bool(body[0])
            elif kind == _FORMAT:
                self._styles.codes[uint(body)] = self._string(parts, 2, self._length_size)
            elif kind == _STYLE:
                self._styles.cell_formats.append(uint(body, 2))
                self._styles.cell_fonts.append(uint(body))
            elif kind == _FONT:
                self._add_font(body)
            elif kind == _STRINGS:
                cursor = _Cursor(parts, 8)
                while cursor.has_more():
                    self._strings.append(cursor.string(cursor.number(2), self._styles.font))
            elif kind == _DRAWINGS:
                self.drawings += parts
            elif kind == _SHEET and body[5] != 6:  # 6 is a macro module.
                self.sheets.append((self._string(parts, 6, 1), bool(body[4] & 3), uint(body, size=4)))

    def _add_font(self, body: bytes) -> None:
        if len(self._styles.fonts) == _MISSING_FONT:  # The format skips this number.
            self._styles.fonts.append(PLAIN)
        self._styles.fonts.append(binary_font(body, 8, is_red=uint(body, 4) in RED_INDEXES))

    def scan(self, offset: int, sheet: _Sheet) -> None:
        row = column = style = current = 0
        for kind, parts in self._records(offset):
            body = parts[0]
            if kind in _CELLS:
                row, column, style = struct.unpack_from("<HHH", body)
                for index, text in enumerate(self._cells(kind, parts), column):
                    sheet.put(row, index, text)
            elif kind == _FORMULA_TEXT:
                sheet.put(row, column, in_font(self._string(parts, 0, 2), self._styles.font_of(style)))
            elif kind == _OBJECT:
                current = uint(body, 6)
            elif kind == _TEXT and uint(body, 10):
                sheet.texts[current] = _Cursor(parts, len(body)).string(uint(body, 10))
            elif kind == _NOTE:
                sheet.extras += self._note(parts, sheet)
            elif kind == _CHART_TEXT:
                sheet.extras += labelled("chart", [self._string(parts, 2, 1)])
            elif kind in _HEADER_FOOTER and body:
                sheet.extras += header_footer_lines(
                    _HEADER_FOOTER[kind], self._string(parts, 0, self._length_size)
                )

    def _records(self, at: int) -> Iterator[tuple[int, list[bytes]]]:
        """Those of one sheet. The charts in it bring cells of their own, which are left out."""
        stream, depth, current = self._stream, 0, 0
        parts: list[bytes] = []
        while at + 4 <= len(stream):
            kind, length = struct.unpack_from("<HH", stream, at)
            at += 4 + length
            if kind != _CONTINUE:
                if parts and (depth == 1 or current not in _CELLS):
                    yield current, parts
                depth += _DEPTH_CHANGE.get(kind, 0)
                if depth <= 0:
                    if kind == _END:
                        return
                    break
                current, parts = kind, []
            parts.append(stream[at - length : at])
        raise DamagedDocumentError(Message("documents.records_truncated"))

    def _cells(self, kind: int, parts: list[bytes]) -> list[str]:
        body, number = parts[0], self._styles.number
        font = self._styles.font_of(uint(body, 4))
        if kind == _SHARED_STRING:
            return [in_font(self._strings[uint(body, 6, size=4)], font)]
        if kind in (_RK, _RK_RUN):
            pairs = struct.iter_unpack("<H4s", body[4 : 4 + (len(body) - 4) // 6 * 6])
            return [number(style, rk_number(value)) for style, value in pairs]
        if kind in _LABELS:
            return [in_font(self._string(parts, 6, 2), font)]
        if kind == _BOOLEAN_OR_ERROR:
            return [boolean_or_error(body[6], is_error=bool(body[7]))]
        if kind == _FORMULA and body[12:14] == b"\xff\xff":  # A text result follows in its own record.
            return [boolean_or_error(body[8], is_error=body[6] == 2)] if body[6] in (1, 2) else []
        return [number(uint(body, 4), struct.unpack_from("<d", body, 6)[0])]

    def _note(self, parts: list[bytes], sheet: _Sheet) -> list[str]:
        cell = cell_name(uint(parts[0]), uint(parts[0], 2))
        if not self._is_unicode:
            return labelled(comment_label(None, cell), [self._string(parts, 4, 2)])
        text = sheet.texts.pop(uint(parts[0], 6), "")
        return labelled(comment_label(self._string(parts, 8, 2), cell), [text])

    def _string(self, parts: list[bytes], at: int, size: int) -> str:
        """The string at `at`, whose length comes first and takes `size` bytes."""
        count = uint(parts[0], at, size)
        if self._is_unicode:
            return _Cursor(parts, at + size).string(count)
        return parts[0][at + size : at + size + count].decode(self._codec, "replace")
