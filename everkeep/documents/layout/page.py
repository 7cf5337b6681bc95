"""The reading order of a page."""

from collections.abc import Iterable

from everkeep.documents.layout.columns import blocks_of
from everkeep.documents.layout.continuation import EarlierTables
from everkeep.documents.layout.direction import RIGHT_TO_LEFT, in_reading_order, is_right_to_left
from everkeep.documents.layout.grid import Record, UnalignedRecord
from everkeep.documents.layout.tables import records_of
from everkeep.documents.layout.words import Cell, Word, rows_of
from everkeep.documents.paragraphs import row_lines


def lines_of(words: Iterable[Word], earlier: EarlierTables | None = None) -> list[str]:
    """The page's lines as a person reads them. The order of `words` does not matter.

    Columns of prose follow each other. A table has a line for each row, with `CELL_SEPARATOR` between cells.
    Give all pages of a document the same `earlier`, since a table may go on without its heading.
    """
    earlier = earlier or EarlierTables()
    words = [word for word in words if word.text.strip()]
    if mirrored := is_right_to_left("".join(word.text for word in words)):
        words = list(map(_mirrored, words))
    return [
        line
        for block in blocks_of(rows_of(words))
        for record in records_of(block, earlier)
        for line in _lines(record, mirrored=mirrored)
    ]


def _mirrored(word: Word) -> Word:
    return word._replace(left=-word.right, right=-word.left, borders=(-word.borders[1], -word.borders[0]))


def _lines(record: Record, *, mirrored: bool) -> list[str]:
    texts = [" ".join(_cell_text(cell, mirrored=mirrored) for cell in cells) for cells in record]
    if isinstance(record, UnalignedRecord):
        return ["; ".join(filter(None, texts))]
    return row_lines([[text] if text else [] for text in texts])


def _cell_text(cell: Cell, *, mirrored: bool) -> str:
    has_right_to_left = bool(RIGHT_TO_LEFT.search(cell.text))
    if not (mirrored or has_right_to_left):
        return cell.text
    texts = [word.text for word in (reversed(cell.words) if mirrored else cell.words)]
    right_to_left = has_right_to_left and (mirrored or is_right_to_left(cell.text))
    return " ".join(in_reading_order(texts, right_to_left=right_to_left))
