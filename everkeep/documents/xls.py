"""Excel 5 to 2003. calamine reads the cells; their formats, comments and text boxes come from the records."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from python_calamine import CalamineSheet, CalamineWorkbook

from everkeep.documents.charsets import codec_of
from everkeep.documents.containers import open_ole
from everkeep.documents.errors import DocumentTooLargeError, PasswordProtectedError
from everkeep.documents.flow import comment_label, labelled
from everkeep.documents.numbers import Styles, general
from everkeep.documents.sheets import Row, add_rows, cell_name, margin_lines, packed_number, start_sheet
from everkeep.documents.transcript import Transcript
from everkeep.text.places import PlacedText

MAX_AREA = 6_000_000
"""calamine sets memory aside for every cell between the first and the last, filled or not."""

_START, _END, _PASSWORD, _CODE_PAGE, _DATE_MODE, _SHEET, _FORMAT, _STYLE = (
    0x809,
    0xA,
    0x2F,
    0x42,
    0x22,
    0x85,
    0x41E,
    0xE0,
)
_NUMBER, _FORMULA, _PACKED, _PACKED_RUN = 0x203, 0x6, 0x27E, 0xBD
_CELLS = frozenset((_NUMBER, _FORMULA, _PACKED, _PACKED_RUN, 0xFD, 0x204, 0xD6, 0x205))
_NOTE, _OBJECT, _TEXT, _CONTINUE, _CHART_TEXT = 0x1C, 0x5D, 0x1B6, 0x3C, 0x100D
_MARGINS = {0x14: "header", 0x15: "footer"}


@dataclass(slots=True)
class _Sheet:
    numbers: dict[int, dict[int, str]] = field(default_factory=dict)
    """As they are shown, by row and column."""
    rows: set[int] = field(default_factory=set)
    columns: set[int] = field(default_factory=set)
    texts: dict[int, str] = field(default_factory=dict)
    """Of text boxes and comments, by object."""
    extras: list[str] = field(default_factory=list)

    @property
    def area(self) -> int:
        if not self.rows:
            return 0
        return (max(self.rows) - min(self.rows) + 1) * (max(self.columns) - min(self.columns) + 1)


def read_xls(data: bytes) -> PlacedText:
    ole = open_ole(data)
    book = _Book(ole.openstream("Workbook" if ole.exists("Workbook") else "Book").read())
    sheets = [book.scan(offset) for offset in book.offsets]
    if sum(sheet.area for sheet in sheets) > MAX_AREA:
        raise DocumentTooLargeError(
            f"its cells lie so far apart that they span more than {MAX_AREA:,} places"
        )
    workbook, transcript = CalamineWorkbook.from_filelike(io.BytesIO(data)), Transcript()
    for index, (about, sheet) in enumerate(zip(workbook.sheets_metadata, sheets, strict=True)):
        start_sheet(transcript, index + 1, about.name, hidden=about.visible != type(about.visible).Visible)
        with transcript.part(f"The sheet {about.name}"):
            add_rows(transcript, _rows(workbook.get_sheet_by_index(index), sheet))
        transcript.add([*labelled("text box", sheet.texts.values()), *dict.fromkeys(sheet.extras)])
    return transcript.finish()


def _rows(values: CalamineSheet, sheet: _Sheet) -> Iterator[Row]:
    top, left = values.start or (0, 0)
    for row, found in enumerate(values.to_python(preserve_errors=True), top):
        cells = sheet.numbers.pop(row, {})
        for column, value in enumerate(found, left):
            if value != "" and column not in cells:
                cells[column] = _shown(value)
        yield row + 1, {column: text for column, text in cells.items() if text}


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    return general(value) if isinstance(value, float) else str(getattr(value, "value", value)).strip()


class _Book:
    def __init__(self, stream: bytes) -> None:
        self._stream = stream
        self._is_unicode = stream[4:6] == b"\x00\x06"
        self._codec = "cp1252"
        self._styles = Styles()
        self.offsets: list[int] = []
        for kind, body in self._records(0):
            if kind == _PASSWORD:
                raise PasswordProtectedError
            if kind == _CODE_PAGE:
                self._codec = codec_of(_short(body)) or self._codec
            elif kind == _DATE_MODE:
                self._styles.from_1904 = bool(body[0])
            elif kind == _FORMAT:
                self._styles.codes[_short(body)] = self._string(body[2:])
            elif kind == _STYLE:
                self._styles.cell_formats.append(_short(body, 2))
            elif kind == _SHEET:
                self.offsets.append(int.from_bytes(body[:4], "little"))

    def scan(self, offset: int) -> _Sheet:
        sheet = _Sheet()
        current = missing = 0
        for kind, body in self._records(offset):
            if kind in _CELLS:
                self._cell(kind, body, sheet)
            elif kind == _OBJECT:
                current = _short(body, 6)
            elif kind == _TEXT:
                sheet.texts[current], missing = "", _short(body, 10)
            elif kind == _CONTINUE and missing > 0:
                sheet.texts[current] += _characters(body, missing)
                missing -= (len(body) - 1) >> (body[0] & 1)
            elif kind == _NOTE:
                sheet.extras += self._note(body, sheet)
            elif kind == _CHART_TEXT and self._is_unicode:
                sheet.extras += labelled("chart", [_characters(body[3:], body[2])])
            elif kind in _MARGINS and body:
                sheet.extras += margin_lines(_MARGINS[kind], self._string(body))
        return sheet

    def _records(self, at: int) -> Iterator[tuple[int, bytes]]:
        """Those of one sheet. The charts in it bring cells of their own, which are left out."""
        depth = 0
        while at + 4 <= len(self._stream):
            kind, length = struct.unpack_from("<HH", self._stream, at)
            at += 4 + length
            depth += (kind == _START) - (kind == _END)
            if depth <= 0:
                return
            if depth == 1 or kind not in _CELLS:
                yield kind, self._stream[at - length : at]

    def _cell(self, kind: int, body: bytes, sheet: _Sheet) -> None:
        row, column, style = struct.unpack_from("<3H", body)
        sheet.rows.add(row)
        sheet.columns.add(column)
        if kind in (_PACKED, _PACKED_RUN):
            numbers = [
                (style, packed_number(data))
                for style, data in struct.iter_unpack("<H4s", body[4 : len(body) - (len(body) - 4) % 6])
            ]
            sheet.columns.add(column + len(numbers) - 1)
        elif kind == _NUMBER or (kind == _FORMULA and body[12:14] != b"\xff\xff"):
            numbers = [(style, struct.unpack_from("<d", body, 6)[0])]
        else:
            return
        cells = sheet.numbers.setdefault(row, {})
        for index, (style, value) in enumerate(numbers, column):
            cells[index] = self._styles.format_of(style)(value)

    def _note(self, body: bytes, sheet: _Sheet) -> list[str]:
        cell = cell_name(_short(body), _short(body, 2))
        if not self._is_unicode:
            return labelled(comment_label(None, cell), [body[6:].decode(self._codec, "replace")])
        return labelled(comment_label(self._string(body[8:]), cell), [sheet.texts.pop(_short(body, 6), "")])

    def _string(self, data: bytes) -> str:
        if self._is_unicode:
            return _characters(data[2:], _short(data))
        return data[1 : 1 + data[0]].decode(self._codec, "replace")


def _short(data: bytes, at: int = 0) -> int:
    return int.from_bytes(data[at : at + 2], "little")


def _characters(data: bytes, count: int) -> str:
    """The first byte tells whether each character takes one byte or two."""
    if data and data[0] & 1:
        return data[1 : 1 + 2 * count].decode("utf-16-le", "replace")
    return data[1 : 1 + count].decode("latin-1")
