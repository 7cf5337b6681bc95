import subprocess
import sys

import pytest

from everkeep.documents.errors import DamagedDocumentError, PasswordProtectedError
from everkeep.documents.pdf.reader import read_pdf
from tests.documents.printed import LETTER, locked_pdf, make_pdf, sheet


def cited(text):
    return [(text.location_of(n).citation, line) for n, line in enumerate(text.text.split("\n"), 1)]


def test_lines_keep_their_pages_and_only_scans_count_as_pictures():
    text = read_pdf(make_pdf([["Küche", "pay-", "able soon"], [], sheet(), ["end"]]))

    assert cited(text) == [("p.1", "Küche"), ("p.1", "payable soon"), ("p.4", "end")]
    assert text.image_pages == (3,)


def test_comments_fields_and_bookmarks_stand_on_their_pages():
    widget = "/Subtype /Widget /Rect [0 0 9 9]"
    objects = {
        10: "<< /Subtype /Text /Rect [0 0 9 9] /T (Ann) /Contents (Too\\rdear) >>",
        11: "<< /T (tenant) /Kids [12 0 R 11 0 R] >>",
        12: f"<< {widget} /FT /Tx /Parent 11 0 R /T (f1) /TU (Surname) /V <FEFF042E0440> >>",
        13: f"<< {widget} /FT /Btn /T (pets) /V /Off >>",
        14: f"<< {widget} /FT /Ch /T (floor) /V (2) /Opt [[(2) (Second)]] >>",
        20: "<< /First 21 0 R >>",
        21: "<< /Title (Lease) /Dest [101 0 R /Fit] /Next 22 0 R >>",
        22: "<< /Title (Signatures) /A << /S /GoTo /D (sign) >> /Next 21 0 R >>",
    }
    catalog = (
        "/AcroForm << /Fields [11 0 R 13 0 R 14 0 R] >> /Outlines 20 0 R"
        " /Names << /Dests << /Names [(sign) [102 0 R /Fit]] >> >>"
    )
    annotations = {1: "/Annots [10 0 R]", 2: "/Annots [12 0 R 13 0 R 14 0 R]"}

    text = read_pdf(
        make_pdf([["The lease"], ["Form"]], catalog=catalog, page_extras=annotations, objects=objects)
    )

    assert cited(text) == [
        ("p.1", "The lease"),
        ("p.1", "[Comment by Ann] Too dear"),
        ("p.2", "Form"),
        ("p.2", "[Field] tenant.f1 (Surname): Юр"),
        ("p.2", "[Field] floor: Second"),
        ("p.2", "[Bookmark] Signatures"),
    ]
    assert text.omissions == ()


def test_a_plain_pdf_does_not_pay_for_pdfminer():
    code = (
        "import sys; from everkeep.documents.pdf.reader import read_pdf;"
        "read_pdf(sys.stdin.buffer.read()); sys.exit('pdfminer' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], input=make_pdf([["a"]]), check=False).returncode == 0


def test_a_password_and_damage_are_told_apart():
    with pytest.raises(PasswordProtectedError):
        read_pdf(locked_pdf())
    with pytest.raises(DamagedDocumentError):
        read_pdf(make_pdf([["a"]])[:60])


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 595 0"])
def test_figures_rejoin_their_rows_and_columns_of_prose_stay_apart(turn):
    def page(left, right):
        runs = [
            (x, 500 - 14 * at, cell)
            for x, column in ((300, right), (50, left))
            for at, cell in enumerate(column)
        ]
        return f"{turn} cm " + " ".join(f"BT /F 10 Tf {x} {y} Td ({cell}) Tj ET" for x, y, cell in runs)

    items = ["Rent", "Water", "Heating", "Bins"]

    table = read_pdf(make_pdf([page(items, ["850.00", "-31.20", "1,204.00 EUR", "9.00"])]))
    first = [
        "The boiler will be serviced on",
        "the first day of the month, so",
        "please leave the door open.",
    ]
    second = [
        "The invoice is payable within",
        "thirty days of the visit, and the",
        "caretaker has a copy of it.",
    ]
    prose = read_pdf(make_pdf([page(first, second)]))

    assert table.text.split("\n") == [
        "Rent | 850.00",
        "Water | -31.20",
        "Heating | 1,204.00 EUR",
        "Bins | 9.00",
    ]
    assert prose.text.split("\n") == [*first, *second]


def test_an_embedded_file_is_read_after_the_pages():
    objects = {
        10: "<< /Type /Filespec /F (terms.txt) /EF << /F 11 0 R >> >>",
        11: "<< /Length 11 >>\nstream\nsmall print\nendstream",
    }
    catalog = "/Names << /EmbeddedFiles << /Names [(terms.txt) 10 0 R] >> >>"

    text = read_pdf(make_pdf([["Invoice"]], catalog=catalog, objects=objects))

    assert cited(text) == [("p.1", "Invoice"), ("attachment terms.txt", "small print")]
    assert [location.page for location in text.locations] == [1, None]


def drawn(*runs, setup="", objects=None):
    """The lines of a page on which each run is an x, a y, a size and a text."""
    operators = " ".join(f"BT /F {size} Tf {x} {y} Td {text} TJ ET" for x, y, size, text in runs)
    return read_pdf(make_pdf([f"{setup} {operators}"], objects=objects)).text.split("\n")


def font_of(*letters):
    """A font whose A, B, C and so on stand for these texts."""
    pairs = " ".join(
        f"<{0x41 + at:02x}> <{text.encode('utf-16-be').hex()}>" for at, text in enumerate(letters)
    )
    table = f"1 begincodespacerange <00> <ff> endcodespacerange {len(letters)} beginbfchar {pairs} endbfchar"
    return {
        3: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 10 0 R >>",
        10: f"<< /Length {len(table)} >>\nstream\n{table}\nendstream",
    }


def test_a_hyphen_at_the_end_of_a_line_stays_if_it_belongs_to_the_word():
    page = ["Anne-", "Marie is self-", "employed, mother-in-", "law and PAY-", "ABLE.", "Self-employed"]

    assert read_pdf(make_pdf([page])).text.split("\n") == [
        "Anne-Marie is self-employed, mother-in-law and PAYABLE.",
        "Self-employed",
    ]


def test_a_word_that_a_browser_hyphenated_is_whole():
    runs = ((50, 500, 10, "[(BCA)]"), (50, 488, 10, "[(CAC)]"))

    assert drawn(*runs, objects=font_of("\u2010", "p", "o")) == ["poo-o"]


def test_a_heading_with_wide_spacing_is_one_word_and_single_letters_stay_apart():
    spaced = " -300 ".join(f"({letter})" for letter in "INVOICE")

    found = drawn((50, 500, 20, f"[{spaced} -700 (7) -300 (4)]"), (50, 400, 10, "[(A B C D E)]"))

    assert found == ["INVOICE 74", "A B C D E"]


def test_raised_text_does_not_end_its_line():
    found = drawn((50, 500, 12, "[(Area 85 m)]"), (107, 505, 7, "[(2)]"), (111, 500, 12, "[(, bright)]"))

    assert found == ["Area 85 m^2, bright"]


def test_an_arabic_ligature_keeps_the_order_of_its_letters():
    assert drawn((50, 500, 12, "[(ABC)]"), objects=font_of("م", "لا", "س")) == ["سلام"]


def test_a_letter_from_another_font_goes_back_into_its_word():
    assert drawn((50, 500, 10, "[(Zo) -556 ( lives here)]"), (61.7, 500, 10, "[(\\353)]")) == [
        "Zoë lives here"
    ]


def test_a_lone_amount_rejoins_its_row():
    found = drawn((400, 500, 10, "[(99.50)]"), (50, 700, 10, "[(Invoice)]"), (50, 500, 10, "[(Total)]"))

    assert found == ["Invoice", "Total | 99.50"]


@pytest.mark.parametrize(
    ("count", "mode", "expected"), [(1, 0, (1,)), (8, 0, (1,)), (50, 3, (1,)), (30, 0, ())]
)
def test_a_scan_is_told_under_a_stamp_a_footer_or_the_scanners_text(count, mode, expected):
    footer = f"BT /F 7 Tf {mode} Tr 8 TL 50 300 Td " + f"({LETTER[0]}) ' " * count + "ET"

    assert read_pdf(make_pdf([sheet().reduce(4)], over_pictures=footer)).image_pages == expected


def test_a_file_pinned_to_a_page_is_read():
    objects = {
        10: "<< /Subtype /FileAttachment /Rect [0 0 9 9] /FS << /F (terms.txt) /EF << /F 11 0 R >> >> >>",
        11: "<< /Length 11 >>\nstream\nsmall print\nendstream",
    }

    text = read_pdf(make_pdf([["Invoice"]], page_extras={1: "/Annots [10 0 R]"}, objects=objects))

    assert cited(text) == [("p.1", "Invoice"), ("attachment terms.txt", "small print")]


def test_a_file_that_opens_without_its_end_says_so():
    assert "end of the file is missing" in str(read_pdf(make_pdf([["a"]])[:-7]).omissions[0])
