"""Formatting that changes a value reads alike in every format."""

import struct

import docx
import openpyxl
import pptx
import pytest
from docx.enum.style import WD_STYLE_TYPE
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from everkeep.documents.formatting import PLAIN, Font, render_runs
from everkeep.documents.sheets.number_formats import number_format
from tests.documents.builders import epub, lines, odf, paragraph, ppt, raw_docx, record, saved, xls

STRUCK, UP, DOWN, RED = Font(is_struck=True), Font(level=1), Font(level=-1), Font(is_red=True)
RUNS = [("Rent ", PLAIN), ("900", STRUCK), ("950, 10", PLAIN), ("6", UP), (" out ", PLAIN), ("80.00", RED)]
LINE = "Rent ~~900~~950, 10^6 out 80.00 [red]"
MATH_ML = (
    "<mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac><mo>+</mo>"
    "<msup><mi>x</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msup>"
)
EQUATION = "3 1/2+x^(n+1)"


def written(plain, struck, up, red):
    forms = {PLAIN: plain, STRUCK: struck, UP: up, RED: red}
    return "".join(forms[font] % text for text, font in RUNS)


@pytest.mark.parametrize(
    ("runs", "line"),
    [
        ([("9", STRUCK), ("00 ", STRUCK), ("a month ", STRUCK), "950"], "~~900 a month~~ 950"),
        (["the 1", ("st", UP), ", M", ("me", UP), ", XIX", ("e", UP)], "the 1st, Mme, XIXe"),
        (["rent", ("e", UP), " of 950", ("1", UP), " or 900", ("[2]", UP)], "rent^e of 950^1 or 900[2]"),
        ([("1", UP), "Paid monthly"], "^1 Paid monthly"),
        (["2", ("n", UP), ("+1", UP), " 10", ("-3", UP)], "2^(n+1) 10^-3"),
        (["3", ("1", UP), "/", ("2", DOWN), " or ", ("3", UP), "/", ("4", DOWN)], "3 1/2 or 3/4"),
        (["10", ("6", UP), "/2, 10", ("2", UP), "5"], "10^6/2, 10^2 5"),
        (["H", ("2", DOWN), "O, 101", ("2", DOWN)], "H2O, 101_2"),
        (["-", ("80.00", RED), " ", ("(5.00) late 12.03.2026", RED)], "-80.00 (5.00) late 12.03.2026"),
        (
            ["€", ("81", RED), " or ", ("82", RED), " € on page ", ("3", RED)],
            "€81 [red] or 82 [red] € on page 3",
        ),
        ([("80", RED), (".00", RED), " 10", ("6", Font(is_struck=True, level=1))], "80.00 [red] 10~~^6~~"),
    ],
)
def test_the_spelling(runs, line):
    assert render_runs((run, PLAIN) if isinstance(run, str) else run for run in runs) == line


def test_docx_runs_and_styles():
    document = docx.Document()
    document.styles.add_style("Void", WD_STYLE_TYPE.PARAGRAPH).font.strike = True
    first = document.add_paragraph()
    for text, font in RUNS:
        own = first.add_run(text).font
        own.strike, own.superscript = font.is_struck, font == UP
        own.color.rgb = docx.shared.RGBColor(255 * font.is_red, 0, 0)
    document.add_paragraph("Gone ", "Void").add_run("stays").font.strike = False

    assert lines(saved(document), "a.docx") == [LINE, "~~Gone~~ stays"]


@pytest.mark.parametrize(
    ("points", "text", "line"),
    [(4, "6", "10^6"), (-1, "2", "10_2"), (0.5, "6", "106"), (4, " beside a picture", "10 beside a picture")],
)
def test_text_that_is_moved_up_or_down_by_a_distance(points, text, line):
    half, span = int(2 * points), "10<span style='%s'>" + text + "</span>"
    run = f'<w:r><w:rPr><w:position w:val="{half}"/></w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'
    files = {
        "a.docx": raw_docx(paragraph(f"<w:r><w:t>10</w:t></w:r>{run}")),
        "a.rtf": (r"{\rtf1 10{\%s%d %s}}" % ("up" if half > 0 else "dn", abs(half), text)).encode(),  # noqa: UP031
        "a.html": (span % f"position: relative; top: {-points / 12}em; vertical-align: baseline").encode(),
        "b.html": (span % f"vertical-align: {points}pt").encode(),
    }

    assert {name: lines(data, name) for name, data in files.items()} == {name: [line] for name in files}


def test_docx_equation():
    three, one, two, x, power = (f"<m:r><m:t>{text}</m:t></m:r>" for text in ("3", "1", "2", "+x", "n+1"))
    equation = (
        '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math">'
        f"{three}<m:f><m:num>{one}</m:num><m:den>{two}</m:den></m:f>"
        f"<m:sSup><m:e>{x}</m:e><m:sup>{power}</m:sup></m:sSup></m:oMath>"
    )

    assert lines(raw_docx(paragraph(equation)), "a.docx") == [EQUATION]


def test_rtf():
    text = written("%s", r"\strike %s\strike0 ", r"{\super %s}", r"{\cf1 %s}")
    equation = (
        r"{\mmath{\*\moMath{\mr 3}{\mf{\mfPr{\mctrlPr\f1}}{\mnum{\mr\mscr0\msty2 1}}{\mden{\mr 2}}}"
        r"{\msSup{\me{\mr +x}}{\msup{\mr n+1}}}}}"
    )
    data = rf"{{\rtf1{{\colortbl;\red255\green0\blue0;}}{text}\par {equation}\par}}"

    assert lines(data.encode(), "a.rtf") == [LINE, EQUATION]


def test_pptx():
    deck = pptx.Presentation()
    box = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9)
    for text, font in RUNS:
        run = box.text_frame.paragraphs[0].add_run()
        run.text = text
        run.font.color.rgb = pptx.dml.color.RGBColor(255 * font.is_red, 0, 0)
        strike = "sngStrike" if font.is_struck else "noStrike"
        run.font._element.attrib.update({"strike": strike, "baseline": str(30000 * font.level)})

    assert lines(saved(deck), "a.pptx") == [LINE]


def test_ppt_table_with_a_superscript():
    style = struct.pack("<IHI", 4, 0, 0) + struct.pack("<II", 2, 0) + struct.pack("<IIh", 2, 1 << 19, 30)

    data = ppt(([["Germs", "106"]], "Many"), styles={"106": style})

    assert lines(data, "a.ppt")[0] == "Germs | 10^6"


def odf_style(name, family, setting):
    colours = 'xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0"'
    properties = f"<style:text-properties {colours} {setting}/>"
    return f'<style:style style:name="{name}" style:family="{family}">{properties}</style:style>'


def test_odt():
    styles = (
        odf_style("s", "text", 'style:text-line-through-style="solid"')
        + odf_style("u", "text", 'style:text-position="super 58%"')
        + odf_style("r", "text", 'fo:color="#c9211e" style:text-position="0% 100%"')
    )
    text = written("%s", *(f'<text:span text:style-name="{name}">%s</text:span>' for name in "sur"))
    frame = (
        '<draw:frame><draw:object xmlns:l="http://www.w3.org/1999/xlink" l:href="./Object 1"/></draw:frame>'
    )
    stored = {
        "Object 1/content.xml": f"<math><semantics>{MATH_ML}<annotation>x</annotation></semantics></math>"
    }

    data = odf("text", f"<text:p>{text}</text:p><text:p>So {frame} it is</text:p>", styles, **stored)

    assert lines(data, "a.odt") == [LINE, f"So {EQUATION} it is"]


def test_ods():
    cell = '<table:table-cell office:value="%s"><text:p>%s</text:p></table:table-cell>'
    row = f"<table:table-row>{cell % (900, '900')}{cell % (-80, '€80.00')}</table:table-row>"
    sheet = f'<table:table><table:table-column table:default-cell-style-name="s"/>{row}</table:table>'
    style = odf_style("s", "table-cell", 'style:text-line-through-style="solid"')

    assert lines(odf("spreadsheet", sheet, style), "a.ods") == ["[1] ~~900~~ | -€80.00"]


def test_xlsx():
    book = openpyxl.Workbook()
    fonts = {
        STRUCK: InlineFont(strike=True),
        UP: InlineFont(vertAlign="superscript"),
        RED: InlineFont(color="FF0000"),
    }
    rich = CellRichText([text if font == PLAIN else TextBlock(fonts[font], text) for text, font in RUNS])
    book.active.append([900, "old", 80, -5, rich])
    book.active["A1"].font = book.active["B1"].font = openpyxl.styles.Font(strike=True)
    book.active["C1"].font = book.active["D1"].font = openpyxl.styles.Font(color="FF0000")

    assert lines(saved(book), "a.xlsx") == [f"[1] ~~900~~ | ~~old~~ | 80 [red] | -5 | {LINE}"]


def test_xls():
    settings = [(0, 0)] * 4 + [(8, 0), (0, 1)]  # The last two are numbers 5 and 6.
    fonts = b"".join(record(0x31, struct.pack("<5H", 200, flags, 8, 400, level)) for flags, level in settings)
    styles = record(0xE0, struct.pack("<HH", 0, 0)) + record(0xE0, struct.pack("<HH", 5, 0))
    strings = record(0xFC, struct.pack("<IIHBH3sHH", 1, 1, 3, 8, 1, b"106", 2, 6))
    cells = record(0x203, struct.pack("<3Hd", 0, 0, 1, 900)) + record(0xFD, struct.pack("<3HI", 0, 1, 0, 0))

    assert lines(xls(fonts + styles + strings, cells), "a.xls") == ["[1] ~~900~~ | 10^6"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("#,##0.00;[Red]#,##0.00", "-80.00"),
        ('"$"0;[Color 3]"$"0', "-$80"),
        ("[Red][<0]0;0", "-80"),
        ("0;[Red]-0", "-80"),
        ("0;[Red](0)", "(80)"),
    ],
)
def test_a_sign_shown_only_by_colour(code, text):
    assert number_format(code)(-80) == text


def test_html_tags_and_equations():
    text = written("%s", "<del>%s</del>", "<sup>%s</sup>", '<font color="red">%s</font>')

    assert lines(f"<p>{text}<p><math>{MATH_ML}</math>".encode(), "a.html") == [LINE, EQUATION]


@pytest.mark.parametrize(
    ("css", "line"),
    [
        (".old{text-decoration:line-through}", "~~70~~"),
        ("div > p b.old{text-decoration:red line-through}", "~~70~~"),
        ("div > .old, li .old, .old:hover, :not(.a, .old, .b){text-decoration:line-through}", "70"),
        ("p .old{text-decoration:none} .old{text-decoration:line-through}", "70"),
        ("@media print{.old{text-decoration:line-through}}", "70"),
    ],
)
def test_style_sheets(css, line):
    assert lines(f'<style>{css}</style><div><p><b class="old">70</b></p></div>'.encode(), "a.html") == [line]


def test_epub_with_a_linked_style_sheet():
    text = written("%s", *(f'<span class="{name}">%s</span>' for name in "sur"))
    css = ".s{text-decoration:line-through}.u{vertical-align:super}.r{color:#c00}"

    data = epub(f'<link rel="stylesheet" href="a.css"/><p>{text}</p>', **{"book/a.css": css})

    assert lines(data, "a.epub") == [LINE]


def test_mail():
    data = b"Subject: Offer\nContent-Type: text/html\n\n<b style='text-decoration:line-through'>900</b>950"

    assert lines(data, "a.eml")[-1] == "~~900~~950"


def test_excel_2003_xml():
    cells = (
        '<Cell ss:StyleID="s"><Data ss:Type="Number">900</Data></Cell>'
        '<Cell><Data ss:Type="String">10<Sup>6</Sup></Data></Cell>'
    )
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    data = (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        '<Style ss:ID="s"><Font ss:StrikeThrough="1"/></Style>'
        f"<Worksheet><Table><Row>{cells}</Row></Table></Worksheet></Workbook>"
    )

    assert lines(data.encode(), "a.xls") == ["[1] ~~900~~ | 10^6"]


def test_fb2():
    text = "<strikethrough>900</strikethrough>950, 10<sup>6</sup>"

    assert lines(f"<FictionBook><p>{text}</p></FictionBook>".encode(), "a.fb2") == ["~~900~~950, 10^6"]
