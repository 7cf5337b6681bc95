import pytest

from everkeep.documents.pdf.reader import read_pdf
from tests.documents.printed import make_pdf
from tests.documents.test_pdf import drawn, font_of

RENT = "BT /F 10 Tf 50 500 Td (Rent 900950 a month) Tj ET"
QUAD = "/Rect [73 498 91 509] /QuadPoints [74 509 90.5 509 74 498 90.5 498]"


def lines(page, annotation=""):
    extras = {"page_extras": {1: "/Annots [10 0 R]"}, "objects": {10: annotation}} if annotation else {}
    return read_pdf(make_pdf([page], **extras)).text.split("\n")


def placed(*items):
    return " ".join(f"BT /F 11 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in items)


@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 595 0", "-1 0 0 -1 595 842", "0 -1 1 0 0 842"])
def test_a_value_stands_beside_its_label_however_the_page_is_drawn_and_turned(turn):
    grid = placed(
        (50, 440, "Invoice date"),
        (150, 460, "880123"),
        (330, 460, "Customer no."),
        (150, 440, "7 May 2026"),
        (430, 460, "5150"),
        (50, 460, "Invoice no."),
    )

    assert lines(f"{turn} cm {grid} {RENT} 74 503 16.5 0.5 re f") == [
        "Rent ~~900~~950 a month",
        "Invoice no. | 880123 | Customer no. | 5150",
        "Invoice date | 7 May 2026",
    ]


@pytest.mark.parametrize("turn", ["0 1 -1 0", "0.7 0.7 -0.7 0.7"])
def test_turned_text_follows_the_rest(turn):
    assert lines(f"BT /F 10 Tf {turn} 100 490 Tm (Draft copy) Tj ET {RENT}") == [
        "Rent 900950 a month",
        "Draft copy",
    ]


@pytest.mark.parametrize("rule", ["74 498.5 m 90.5 498.5 l S", "0 503 m 595 503 l S", "74 498 16.5 11 re S"])
def test_underlines_grid_lines_and_boxes_strike_nothing_out(rule):
    assert lines(f"{RENT} {rule}") == ["Rent 900950 a month"]


def test_a_reader_can_strike_text_out():
    assert lines(RENT, f"<< /Subtype /StrikeOut {QUAD} >>") == ["Rent ~~900~~950 a month"]


def test_a_highlight_gives_its_text_and_then_its_comment():
    found = lines(RENT, f"<< /Subtype /Highlight {QUAD} /T (Ann) /Contents (Too dear) >>")

    assert found[1:] == ["[Highlight by Ann] 900", "[Comment by Ann] Too dear"]


@pytest.mark.parametrize(
    ("raised", "expected"), [("6", "10^6"), ("-3", "10^-3"), ("n+1", "10^(n+1)"), ("th", "10th")]
)
def test_a_superscript_is_no_digit(raised, expected):
    assert drawn((50, 500, 10, "[(10)]"), (61.2, 504, 7, f"[({raised})]")) == [expected]


@pytest.mark.parametrize("rise", [0, 3])
def test_the_small_cents_of_a_price_tag_are_no_further_digits(rise):
    runs = (50, 500, 10, "[(Aisle 4)]"), (83, 500, 24, "[(19)]"), (109.7, 500 + rise, 12, "[(99)]")

    assert drawn(*runs) == ["Aisle 4 19^99"]


def statement(*rows):
    """Headings are set flush left, and amounts, of six characters each, flush right."""
    return placed(
        *(
            (x + 50 * (x > 200 and cell[0].isdigit()), 700 - 16 * at, cell)
            for at, row in enumerate(rows)
            for x, cell in zip((50, 130, 250, 350, 450), row.split("|"), strict=True)
            if cell
        )
    )


@pytest.mark.parametrize("has_margins", [False, True])
@pytest.mark.parametrize("first", ["02.03.|Refund||100.00|900.00", "02.03.|Fee|100.00||700.00"])
def test_a_column_that_is_empty_on_a_later_page_keeps_its_place(first, has_margins):
    pages = [
        ["Date|Text|Out|In|Balance", "01.03.|Rent|850.00||800.00", first],
        ["03.03.|Gas|150.00||750.00", "04.03.|Water|120.00||630.00"],
        ["05.03.|Wages||200.00|830.00", "06.03.|Gift||110.00|940.00"],
        ["07.03.|Shop|130.00||810.00"],
    ]

    header = placed((50, 735, "Bank"), (200, 735, "Account"), (500, 735, "Sheet"))
    footer = placed((50, 652, "Bank"), (200, 652, "Printed"), (495, 652, "31.03.26"))
    drawings = [
        f"{statement(*page)} {header} {footer}" if has_margins else statement(*page) for page in pages[1:]
    ]

    text = read_pdf(make_pdf([statement(*pages[0]), *drawings])).text

    rows = [line for line in text.replace(" ", "").split("\n") if not line.startswith("Bank")]
    assert rows == [row for page in pages for row in page]


@pytest.mark.parametrize("border", ["{x} {y} 0.5 14 re f {end} {y} 0.5 14 re f", "{x} {y} 22 14 re S"])
def test_drawn_borders_part_cells_that_stand_closer_than_words(border):
    rows = [("Jan", "Feb", "Mar"), ("100", "200", "300"), ("110", "", "310"), ("1", "222", "333")]
    cells = [(50 + 22 * n, 500 - 14 * at, cell) for at, row in enumerate(rows) for n, cell in enumerate(row)]
    borders = " ".join(border.format(x=x - 2, y=y - 3, end=x + 20) for x, y, _ in cells)

    assert lines(f"{placed(*cells)} {borders}") == [
        "Jan | Feb | Mar",
        "100 | 200 | 300",
        "110 | | 310",
        "1 | 222 | 333",
    ]


def test_between_borders_an_amount_stands_under_its_heading_however_both_are_set():
    borders = " ".join(f"{x} 650 0.5 70 re f" for x in (45, 125, 245, 345, 445, 545))
    rows = ["Date|Text|Out|In|Balance", "01.03.|Rent|850.00||800.00"]

    assert [line.replace(" ", "") for line in lines(f"{statement(*rows)} {borders}")] == rows


def test_a_box_for_each_digit_makes_no_table():
    digits = [(50 + 10 * at, 500, digit) for at, digit in enumerate("4711")]
    boxes = " ".join(f"{x - 2} 496 10 14 re S" for x, _, _ in digits)

    assert lines(f"{placed(*digits)} {boxes}") == lines(placed(*digits))


def test_a_stacked_fraction_keeps_its_value():
    assert drawn((50, 500, 10, "[(Add 3)]"), (77, 504, 7, "[(1)]"), (77, 497, 7, "[(2)]")) == ["Add 3 1/2"]


def test_a_red_amount_without_a_sign_is_marked():
    red = placed((200, 480, "80.00"), (200, 460, "-15.00"))
    black = placed((50, 500, "May"), (200, 500, "20.00"), (50, 480, "June"), (50, 460, "July"))

    assert lines(f"{black} 1 0 0 rg {red}") == ["May | 20.00", "June | 80.00 [red]", "July | -15.00"]
    assert lines(f"{placed((50, 500, 'Owed'))} 1 0 0 rg {placed((82, 500, '$80 in 2026'))}") == [
        "Owed $80 [red] in 2026"
    ]
    assert "[red]" not in "".join(lines(f"1 0 0 rg {black} {red}"))


def test_hebrew_keeps_the_direction_of_its_numbers_and_brackets():
    found = drawn((50, 500, 10, r"[(\(BA\) 1,950.50 CBA)]"), objects=font_of("ג", "ב", "א"))

    assert found == ["גבא 1,950.50 (גב)"]


def test_vertical_writing_is_read_downward():
    runs = [
        (100 - 20 * (n // 8), 500 - 10 * (n % 8), 10, f"[({'ABCD'[n % 2 + n // 8 * 2]})]") for n in range(16)
    ]

    assert drawn(*runs, objects=font_of("山", "川", "日", "月")) == ["山川" * 4, "日月" * 4]


def test_a_character_outside_the_basic_plane_is_whole():
    assert drawn((50, 500, 10, "[(A 12)]"), objects=font_of("😀")) == ["😀 12"]


def test_a_scanners_own_text_keeps_its_columns_on_a_shifted_and_stretched_sheet():
    first = [
        ("Date", "Details", "Paid in", "Paid out", "Balance"),
        ("12 March", "Salary", "900.00", "", "950.00"),
        ("13 March", "Rent", "", "850.00", "100.00"),
    ]
    later = [("14 March", "Water", "", "61.20", "38.80"), ("15 March", "Food", "", "14.75", "24.05")]

    def hidden_text(rows, scale, shift):
        cells = (zip((40, 120, 260, 340, 420), row, strict=True) for row in rows)
        return "3 Tr " + placed(
            *(
                (scale * x + shift, 700 - 20 * n, text)
                for n, row in enumerate(cells)
                for x, text in row
                if text
            )
        )

    pages = [hidden_text(first, 1, 0), hidden_text(later, 1.08, 45)]
    text = read_pdf(make_pdf(pages, objects={10: "<< /Subtype /Image >>"})).text

    assert text.split("\n")[-2:] == [
        "14 March | Water | | 61.20 | 38.80",
        "15 March | Food | | 14.75 | 24.05",
    ]
