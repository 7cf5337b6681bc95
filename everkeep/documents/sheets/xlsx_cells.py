"""The cells and shared strings of an xlsx file.

They are scanned with one pattern instead of an XML parser: building an element for each of a million
cells takes three times as long, and the libraries that are quick do not tell a cell's number format.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html import escape, unescape

from everkeep.documents.errors import DamagedDocumentError, DocumentTooLargeError
from everkeep.documents.formatting import LEVELS, PLAIN, Font, is_red
from everkeep.documents.sheets.cell_fonts import RED_INDEXES, RichText, in_font, number_in_font
from everkeep.documents.sheets.number_formats import iso_moment
from everkeep.documents.sheets.rows import Row, column_name, header_footer_lines
from everkeep.documents.sheets.styles import Styles
from everkeep.documents.xml import refuse_entities
from everkeep.documents.zip import MAX_WHOLE_PART
from everkeep.messages.message import Message
from everkeep.text.encoding import has_wide_bom

# The start of a row, or a cell: its column, its other attributes, then a bare value or any other content.
# Repeated groups are atomic, since Python before 3.11.5 mismatches other possessive groups.
_ROW_OR_CELL = re.compile(
    r'<(?:(row\b[^<>]*+)|c\b(?> r="([A-Z]++)\d++")?+([^<>/]*+)'
    r"(?:/|><v>([^<]*+)</v></c|><is><t>([^<]*+)</t></is></c|>((?>[^<]++|<(?!/?c\b))*+)</c))>"
)
_ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]++)\s*=\s*["']([^"']*)""")
_ROW_NUMBER = re.compile(r"""\sr=["'](\d+)""")
_VALUE = re.compile(r"<v\b[^<>/]*+>([^<]++)")
_FORMULA = re.compile(r"<f\b([^<>]*+)>([^<]*+)")
_STRING = re.compile(r"<si(?:><t>([^<]*+)</t></si|\b[^<>/]*+(?:/|>((?>[^<]++|<(?!/?si\b))*+)</si))>")
_RUN = re.compile(r"<rPh\b[^<>]*+>\s*+<t\b[^<>]*+>|<t\b[^<>/]*+>([^<]*+)")
_FONT_SETTING = re.compile(r"<(strike|vertAlign|color)\b([^<>]*+)")
_PREFIX = re.compile(r"<(\w+:)(?:worksheet|sst)\b")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_HEADER_FOOTER = re.compile(r"<(?:odd|even|first)(Header|Footer)\b[^<>/]*+>([^<]++)")


def font_of(settings: dict[str, dict[str, str]]) -> Font:
    colour = settings.get("color", {})
    return Font(
        is_struck="strike" in settings and settings["strike"].get("val") not in ("0", "false"),
        level=LEVELS.get(settings.get("vertAlign", {}).get("val", ""), 0),
        is_red=is_red(colour.get("rgb")) or colour.get("indexed", "") in map(str, RED_INDEXES),
    )


def cell_text(text: str) -> str:
    return _unescaped(text).strip()


def _unescaped(text: str) -> str:
    if "&" in text:
        text = unescape(text)
    if "_x" in text:
        text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return text


def _rich_text(xml: str) -> str:
    if "<rPr" not in xml:
        return cell_text("".join(_RUN.findall(xml)))
    return RichText.of(map(_run, xml.split("</r>")))


def _run(xml: str) -> tuple[str, Font | None]:
    settings = {name: dict(_ATTRIBUTE.findall(rest)) for name, rest in _FONT_SETTING.findall(xml)}
    return _unescaped("".join(_RUN.findall(xml))), font_of(settings) if "<rPr" in xml else None


def _pieces(chunks: Iterable[bytes], unit: str) -> Iterator[str]:
    """The XML without its namespace prefix, cut only where a `unit` element ends."""
    decoder, prefix, rest = None, "", ""
    for chunk in chunks:
        if decoder is None:
            refuse_entities(chunk)
            is_wide = has_wide_bom(chunk)
            decoder = codecs.getincrementaldecoder("utf-16" if is_wide else "utf-8")("replace")
        text = decoder.decode(chunk)
        if not rest and (match := _PREFIX.search(text, 0, 2000)):
            prefix = match[1]
        if (cut := text.rfind(f"</{prefix}{unit}>")) >= 0:
            cut += len(f"</{prefix}{unit}>")
            yield _simplify(rest + text[:cut], prefix)
            rest = text[cut:]
        elif len(rest := rest + text) > MAX_WHOLE_PART // 4:
            raise DocumentTooLargeError(Message("documents.row_too_large"))
    yield _simplify(rest, prefix)
    if not re.search(r"</(?:\w+:)?\w*(?:sheet|sst)>|<(?:\w+:)?(?:\w*sheet|sst)\b[^<>]*/>", rest[-2000:]):
        raise DamagedDocumentError(Message("documents.cells_truncated"))


def _simplify(xml: str, prefix: str) -> str:
    if "<![CDATA[" in xml:
        xml = _CDATA.sub(lambda match: escape(match[1]), xml)
    return xml.replace(f"<{prefix}", "<").replace(f"</{prefix}", "</") if prefix else xml


def shared_strings(chunks: Iterable[bytes]) -> list[str]:
    return [
        _rich_text(rich) if rich else cell_text(bare)
        for piece in _pieces(chunks, "si")
        for bare, rich in _STRING.findall(piece)
    ]


def _style(attributes: str) -> int:
    return int(dict(_ATTRIBUTE.findall(attributes)).get("s") or 0)


class SheetCells:
    """One sheet's rows, and after them its printed headers and footers."""

    def __init__(self, strings: list[str], styles: Styles) -> None:
        self._strings, self._styles = strings, styles
        self._formatters: dict[str, Callable[[str], str]] = {}
        self._font = lru_cache(1024)(lambda attributes: styles.font_of(_style(attributes)))
        self._columns: dict[str, int] = {}
        self._shared_formulas: dict[str, tuple[str, str]] = {}
        self.headers_and_footers: list[str] = []

    def rows(self, chunks: Iterable[bytes]) -> Iterator[Row]:
        formatters, columns = self._formatters, self._columns
        number, column, piece = 0, -1, ""
        cells: dict[int, str] = {}
        for piece in _pieces(chunks, "row"):
            for row, letters, attributes, value, inline, content in _ROW_OR_CELL.findall(piece):
                if row:
                    yield number, cells
                    stated = _ROW_NUMBER.search(row)
                    number, column, cells = int(stated[1]) if stated else number + 1, -1, {}
                    continue
                column = columns[letters] if letters in columns else self._column(letters, attributes, column)
                if value:
                    text = (formatters.get(attributes) or self._formatter(attributes))(value)
                elif inline:
                    text = in_font(cell_text(inline), self._font(attributes))
                elif content:
                    text = self._content(content, attributes, number, column)
                else:
                    continue
                if text:
                    cells[column] = text
            yield number, cells
            cells = {}
        for kind, code in _HEADER_FOOTER.findall(piece):
            self.headers_and_footers += header_footer_lines(kind.lower(), cell_text(code))

    def _column(self, letters: str, attributes: str, previous: int) -> int:
        letters = letters or dict(_ATTRIBUTE.findall(attributes)).get("r", "").rstrip("0123456789").upper()
        if not letters:
            return previous + 1
        column = 0
        for letter in letters[:3]:
            column = column * 26 + ord(letter) - ord("A") + 1
        self._columns[letters] = column - 1
        return column - 1

    def _formatter(self, attributes: str) -> Callable[[str], str]:
        """What turns the stored value of a cell with these attributes into its text."""
        found = dict(_ATTRIBUTE.findall(attributes))
        kind, strings = found.get("t", "n"), self._strings
        formatters: dict[str, Callable[[str], str]] = {
            "s": lambda index: strings[int(index)],
            "b": lambda value: "TRUE" if value.strip() in ("1", "true") else "FALSE",
            "d": iso_moment,
        }
        bare = (
            self._styles.format_of(_style(attributes)).of_text
            if kind == "n"
            else formatters.get(kind, cell_text)
        )
        font, styled = self._font(attributes), number_in_font if kind == "n" else in_font
        formatter = bare if font == PLAIN else lambda value: styled(bare(value), font)
        if "r" not in found:
            self._formatters[attributes] = formatter
        return formatter

    def _content(self, xml: str, attributes: str, number: int, column: int) -> str:
        if value := _VALUE.search(xml):
            return (self._formatters.get(attributes) or self._formatter(attributes))(value[1])
        formula = _FORMULA.search(xml)
        if formula is None:
            return in_font(_rich_text(xml), self._font(attributes))
        if '"str"' in attributes:
            return ""  # The formula's result is the empty text.
        # Programs that cannot calculate save formulas without results. The formula is all there is to show.
        cell, text = f"{column_name(column)}{number}", f"={cell_text(formula[2])}"
        group = dict(_ATTRIBUTE.findall(formula[1])).get("si")
        if group is None:
            return text
        origin, text = self._shared_formulas.setdefault(group, (cell, text))
        from openpyxl.formula.translate import Translator

        return str(Translator(text, origin).translate_formula(cell))
