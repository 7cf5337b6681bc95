"""The web pages that banks hand out under a workbook's name."""

from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

from everkeep.documents.merged_cells import MergedCell, SpanGrid
from everkeep.documents.sheets.rows import Row, SheetRows
from everkeep.documents.xml import Element, chunks_of
from everkeep.text.encoding import declared_charset, decode


def html_sheets(data: bytes) -> Iterator[SheetRows]:
    """One sheet, as Excel opens it: the rows of all the page's tables, one below the other."""
    yield "", _rows(decode(data, declared_charset(data)).text.encode())


def _rows(page: bytes) -> Iterator[Row]:
    grids: defaultdict[Element | None, SpanGrid] = defaultdict(SpanGrid)
    innermost = (row for row in _row_elements(page) if row.find(".//tr") is None)
    for number, row in enumerate(innermost, 1):
        placed = grids[row.getparent()].place(map(_cell, row.iterchildren("td", "th")))
        yield number, {column: lines[0] for column, lines in enumerate(placed) if lines}
        row.clear()


def _row_elements(page: bytes) -> Iterator[Element]:
    parser = etree.HTMLPullParser(tag="tr", encoding="utf-8", remove_comments=True)
    for chunk in chunks_of(page):
        parser.feed(chunk)
        yield from (row for _, row in parser.read_events())
    parser.close()
    yield from (row for _, row in parser.read_events())


def _cell(cell: Element) -> MergedCell:
    for line_break in cell.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    text = " ".join("".join(cell.itertext()).split())
    return MergedCell.of_html([text] if text else [], dict(cell.items()))
