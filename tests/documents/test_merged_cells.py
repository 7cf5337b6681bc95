"""The cells after a merged one keep their columns."""

from everkeep.documents.office.oxide import outline_lines
from everkeep.text.table_rows import with_pipes
from tests.documents.builders import lines, paragraph, raw_docx

ROWS = [
    [("Date", 1, 1), ("Out", 1, 1), ("In", 1, 1)],
    [("Carried", 2, 1), ("5.00", 1, 1)],
    [("1 May", 1, 2), ("", 1, 1), ("10.00", 1, 1)],
    [("8.00", 1, 1), ("", 1, 1)],
    [("2 May", 1, 9), ("3.00", 1, 1), ("", 1, 1)],
]
LINES = ["Date | Out | In", "Carried | | 5.00", "1 May | | 10.00", "| 8.00", "2 May | 3.00"]


def test_html_where_a_span_ends_with_its_table():
    cells = ("".join(f"<td colspan={x} rowspan={y}>{text}" for text, x, y in row) for row in ROWS)
    table = "<table><tr>" + "<tr>".join(cells) + "</table>"

    assert lines(2 * table.encode(), "a.html") == 2 * LINES


def test_the_outline_of_a_doc_file():
    def cell(text, columns, rows):
        content = [{"type": "paragraph", "content": [{"type": "text", "text": text}]}]
        return {"content": content, "col_span": columns, "row_span": rows}

    table = {"type": "table", "rows": [{"cells": [cell(*each) for each in row]} for row in ROWS]}

    assert list(map(with_pipes, outline_lines([table]))) == LINES


def test_rtf_where_a_later_table_has_its_own_columns():
    heading = rb"\trowd\cellx700\cellx1400\cellx2100\intbl Date\cell Out\cell In\cell\row"
    carried = rb"\trowd\cellx1400\cellx2100\intbl Carried\cell 5.00\cell\row"

    found = lines(rb"{\rtf1%b%b\pard Next\par%b}" % (heading, carried, carried), "a.rtf")

    assert found == [*LINES[:2], "Next", "Carried | 5.00"]


def test_docx_where_a_row_starts_in_a_later_column():
    def row(*texts, before=0):
        cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in texts)
        return f'<w:tr><w:trPr><w:gridBefore w:val="{before}"/></w:trPr>{cells}</w:tr>'

    table = f"<w:tbl>{row('Date', 'Out', 'In')}{row('8.00', before=1)}</w:tbl>"

    assert lines(raw_docx(table), "a.docx") == ["Date | Out | In", "| 8.00"]
