import struct
from datetime import date

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment

from everkeep.documents.dispatch import read_document
from tests.documents.builders import (
    SHEET,
    lines,
    odf,
    placed,
    raw_xlsx,
    record,
    relationships,
    saved,
    simple_xlsx,
    xls,
    zipped,
)


def test_a_workbook_reads_as_it_is_shown():
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Data"
    sheet.append(["Heat\npump", 8400, date(2024, 1, 2), None, True])
    sheet["B1"].number_format = "#,##0.00"
    sheet["B3"] = "=B1*2"
    sheet["A1"].comment = Comment("Ask again", "Ann")
    sheet.oddFooter.center.text = "&BPrivate && secret &P"
    chart = BarChart()
    chart.title = "Costs"
    chart.add_data(Reference(sheet, 2, 1))
    sheet.add_chart(chart)
    workbook.create_sheet("Old").append(["<kept> & hidden"])
    workbook["Old"].sheet_state = "hidden"
    data = saved(workbook)

    assert placed(data, "a.xlsx") == [
        ("sheet Data", "[1] Heat pump | 8,400.00 | 2024-01-02 | | TRUE"),
        ("sheet Data", "[3] | =B1*2"),
        ("sheet Data", "[comment on A1 by Ann] Ask again"),
        ("sheet Data", "[chart] Costs"),
        ("sheet Data", "[footer] Private & secret"),
        ("sheet Old", "[1] <kept> & hidden"),
    ]
    assert read_document(data, "a.xlsx").locations[1].heading == "sheet 2: Old (hidden)"


@pytest.mark.parametrize(
    "sheet",
    [
        '<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1"><f>1+1</f><v>2</v></c><c r="C1" s="0"/></row>',
        "<row><c t='s'><v>0</v></c><c><v>2.0</v></c></row>",
        '<row ht="9" r="1">\n <c t="s" r="A1">\n <v>0</v>\n </c>\n <c t="n" r="B1" ><v >2</v></c>\n</row>',
        '<row><c t="inlineStr"><is><t><![CDATA[R&D]]></t></is></c><c t="str"><v>2</v></c></row>',
        '<row><c t="inlineStr"><is><t>R_x0026_D</t></is></c><c><v>2</v></c></row><row r="9"/>',
        '<x:worksheet xmlns:x="x"><x:row><x:c t="s"><x:v>0</x:v></x:c>'
        "<x:c><x:v>2</x:v></x:c></x:row></x:worksheet>",
        '<worksheet><row><c t="s"><v>0</v></c><c><v>2</v></c></row></worksheet>'.encode("utf-16"),
    ],
)
def test_every_way_to_write_a_row_reads_alike(sheet):
    strings = "<si><r><t>R&amp;</t></r><r><rPr><b/></rPr><t>D</t></r><rPh><t>reading</t></rPh></si>"

    assert lines(raw_xlsx(sheet, strings), "a.xlsx") == ["[1] R&D | 2"]


def test_empty_strings_keep_their_place_in_the_table():
    data = raw_xlsx('<row><c t="s"><v>2</v></c></row>', "<si/><si><t/></si><si><t>third</t></si>")

    assert lines(data, "a.xlsx") == ["[1] third"]


def test_a_shared_formula_without_a_result_is_shown_for_its_own_cell():
    rows = '<row><c><f t="shared" si="0">B1*2</f></c></row><row><c><f t="shared" si="0"/></c></row>'

    assert lines(raw_xlsx(rows), "a.xlsx") == ["[1] =B1*2", "[2] =B2*2"]


def test_no_row_is_lost_between_the_pieces_of_a_long_sheet():
    rows = "".join(f'<row><c><v>{n}</v></c><c t="s"><v>{n}</v></c></row>' for n in range(20_000))
    strings = "".join(f"<si><t>Größe {n}</t></si>" for n in range(20_000))

    assert lines(raw_xlsx(rows, strings), "a.xlsx") == [f"[{n + 1}] {n} | Größe {n}" for n in range(20_000)]


def test_far_apart_cells_take_two_lines():
    rows = '<row><c><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>'

    assert lines(raw_xlsx(rows), "a.xlsx") == ["[1] 1", "[1048576] (column XFD) 2"]


def test_a_sheet_that_breaks_off_keeps_its_rows_and_says_so():
    document = read_document(raw_xlsx(f"<worksheet {SHEET}><row><c><v>1</v></c></row><row><c>"), "a.xlsx")

    assert document.text == "[1] 1"
    assert tuple(map(str, document.omissions)) == (
        "The sheet Data is damaged or incomplete (its cells end too early).",
    )


def test_an_empty_sheet_keeps_the_next_one_at_its_place():
    assert placed(simple_xlsx(Empty=[], Data=[["x"]]), "a.xlsx") == [("sheet Data", "[1] x")]


def test_an_old_workbook_has_formats_comments_and_strings_that_span_records():
    styles = record(0xE0, struct.pack("<HH", 0, 0)) + record(0xE0, struct.pack("<HH", 0, 10))
    strings = record(0xFC, struct.pack("<IIHB", 1, 1, 8, 0) + b"Gas ")
    strings += record(0x3C, b"\1" + "газ!".encode("utf-16-le"))
    sheet = (
        record(0xFD, struct.pack("<3HI", 0, 0, 0, 0))
        + record(0x203, struct.pack("<3Hd", 0, 1, 1, 0.025))
        + record(0x27E, struct.pack("<3HI", 65535, 255, 0, 1250 << 2 | 3))
        + record(0x5D, struct.pack("<4H", 21, 18, 25, 1))
        + record(0x1B6, struct.pack("<10xH6x", 3))
        + record(0x3C, b"\0Why")
        + record(0x1C, struct.pack("<5HB", 0, 1, 0, 1, 3, 0) + b"Ann")
    )

    assert lines(xls(styles + strings, sheet), "a.xls") == [
        "[1] Gas газ! | 2.50%",
        "[65536] (column IV) 12.5",
        "[comment on B1 by Ann] Why",
    ]


def test_a_binary_workbook_reads_like_any_other():
    def binary(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    cells = binary(6, bytes(8) + text("Gas")) + binary(5, struct.pack("<IId", 1, 0, 45293))
    data = zipped(
        {
            "_rels/.rels": relationships({"xl/workbook.bin": "officeDocument"}),
            "xl/workbook.bin": binary(156, bytes(8) + text("a.bin") + text("Data")),
            "xl/_rels/workbook.bin.rels": relationships({"a.bin": "worksheet", "s.bin": "styles"}),
            "xl/s.bin": binary(617) + binary(47, struct.pack("<HH", 0, 14)),
            "xl/a.bin": binary(0, struct.pack("<I", 4)) + cells,
        }
    )

    assert placed(data, "a.xlsb") == [("sheet Data", "[5] Gas | 2024-01-02")]


def test_an_opendocument_sheet_counts_its_repeats():
    comment = "<office:annotation><dc:creator>Ann</dc:creator><text:p>Why</text:p></office:annotation>"
    body = f"""<table:table table:name="Empty"/><table:table table:name="Data">
      <table:table-row table:number-rows-repeated="1000000">
        <table:table-cell table:number-columns-repeated="16384"/></table:table-row>
      <table:table-row table:number-rows-repeated="2">
        <table:table-cell table:number-columns-repeated="2"><text:p>8,40 €</text:p></table:table-cell>
        <table:table-cell office:date-value="2024-01-02">{comment}<text:p>02.01.24</text:p></table:table-cell>
      </table:table-row></table:table>"""

    assert placed(odf("spreadsheet", body), "a.ods") == [
        ("sheet Data", "[1000001] 8,40 € | 8,40 € | 2024-01-02"),
        ("sheet Data", "[1000002] 8,40 € | 8,40 € | 2024-01-02"),
        ("sheet Data", "[comment on C1000001 by Ann] Why"),
    ]
