import struct

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from everkeep.documents.dispatch import read_document
from tests.documents.builders import odf, placed, ppt, saved

BOX = (0, 0, 900_000, 900_000)


def test_slides_read_with_groups_tables_charts_and_notes():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[layout]) for layout in (5, 6))
    first.shapes.title.text = "Roof"
    first.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Grouped"
    first.notes_slide.notes_text_frame.text = "Speak slowly"
    table = second.shapes.add_table(1, 2, *BOX).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Tiles", "400"
    chart = CategoryChartData(number_format="0%")
    chart.categories = ["May", "June"]
    chart.add_series("Done", [0.25, 1])
    second.shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, chart)

    assert placed(saved(deck), "a.pptx") == [
        ("slide 1", "Roof"),
        ("slide 1", "Grouped"),
        ("slide 1", "[notes] Speak slowly"),
        ("slide 2", "Tiles | 400"),
        ("slide 2", "[chart] | May | June"),
        ("slide 2", "[chart] Done | 25% | 100%"),
    ]


def test_slides_are_numbered_in_the_order_of_the_show():
    deck = pptx.Presentation()
    for title in ("Made first", "Made second"):
        deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = title
    order = deck.slides.element
    order.append(order[0])

    assert placed(saved(deck), "a.pptx") == [("slide 1", "Made second"), ("slide 2", "Made first")]


def test_old_slides_have_their_comments():
    assert placed(ppt(("Roof", "Too steep"), ("Walls", "")), "a.ppt") == [
        ("slide 1", "Roof"),
        ("slide 1", "[comment by Ann] Too steep"),
        ("slide 2", "Walls"),
    ]


def test_opendocument_slides_have_their_notes():
    frame = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>"
    notes = f"<presentation:notes>{frame.format('Speak')}</presentation:notes>"
    body = f"<draw:page/><draw:page>{frame.format('Roof')}{notes}</draw:page>"

    assert placed(odf("presentation", body), "a.odp") == [("slide 2", "Roof"), ("slide 2", "[notes] Speak")]


def test_an_old_slides_table_reads_by_row():
    rows = [("Item", "Who", "Price"), ("Tiles", "", "400")]

    assert placed(ppt((rows, "")), "a.ppt") == [
        ("slide 1", "Item | Who | Price"),
        ("slide 1", "Tiles | | 400"),
    ]


def test_an_old_slides_list_numbers_are_declared_missing():
    numbered = struct.pack("<HHIIH8x", 0, 4012, 14, 1 << 25, 1)

    assert tuple(map(str, read_document(ppt(("Roof", ""), extra=numbered), "a.ppt").omissions)) == (
        "The items of numbered lists on slide(s) 1 are read without their numbers.",
    )
