"""A workbook's cell styles."""

from dataclasses import dataclass, field

from everkeep.documents.formatting import PLAIN, Font
from everkeep.documents.sheets.cell_fonts import number_in_font
from everkeep.documents.sheets.number_formats import NumberFormat, exact_format, number_format

_EAST_ASIAN_DATES = frozenset((*range(27, 32), 34, 35, 36, *range(50, 59)))


def _builtin_code(number: int) -> str:
    """The code of a format that workbooks name by number only."""
    if number == 0:
        return "General"
    if number in (32, 33):
        return "h:mm:ss"
    if number in _EAST_ASIAN_DATES:
        return "yyyy-mm-dd"
    from openpyxl.styles.numbers import BUILTIN_FORMATS

    # openpyxl's copy of the accounting format lacks its semicolons.
    return '"$"#,##0.00;("$"#,##0.00);"$"-' if number == 44 else BUILTIN_FORMATS.get(number, "General")


@dataclass(slots=True)
class Styles:
    """Gives each cell style its number format and its font."""

    for_table: bool = False
    """Fonts are left out, and numbers keep their value."""
    from_1904: bool = False
    codes: dict[int, str] = field(default_factory=dict)
    cell_formats: list[int] = field(default_factory=list)
    """For each style, a key of `codes` or the number of a built-in format."""
    fonts: list[Font] = field(default_factory=list)
    cell_fonts: list[int] = field(default_factory=list)
    """For each style, an index of `fonts`."""

    def font(self, index: int) -> Font:
        return self.fonts[index] if index < len(self.fonts) and not self.for_table else PLAIN

    def font_of(self, style: int) -> Font:
        return self.font(self.cell_fonts[style]) if style < len(self.cell_fonts) else PLAIN

    def number(self, style: int, value: float) -> str:
        return number_in_font(self.format_of(style)(value), self.font_of(style))

    def format_of(self, style: int) -> NumberFormat:
        number = self.cell_formats[style] if style < len(self.cell_formats) else 0
        if number not in self.codes:
            self.codes[number] = _builtin_code(number)
        compiled = exact_format if self.for_table else number_format
        return compiled(self.codes[number] or "General", from_1904=self.from_1904)
