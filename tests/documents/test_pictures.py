import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

from everkeep.documents.errors import DamagedDocumentError
from everkeep.documents.images.pictures import read_picture, upright
from everkeep.documents.images.tesseract import recognise_pdf_page, recognise_picture
from tests.documents.printed import LETTER, landscape, make_pdf, needs_tesseract, saved, sheet


def on_a_table():
    """Askew, on a dark table, with a shadow across it."""
    photo = sheet(paper="#e8dfc8").rotate(2, Image.Resampling.BICUBIC, expand=True, fillcolor="#402a18")
    shade = Image.linear_gradient("L").rotate(90).resize(photo.size).point(lambda level: 110 + level // 2)
    return ImageChops.multiply(photo, shade.convert("RGB"))


PAPERS = {
    "photo in a shadow": on_a_table,
    "sideways": lambda: sheet().rotate(90, expand=True),
    "few words upside down": lambda: sheet(LETTER[:1]).rotate(180),
    "dark screen": lambda: sheet(paper="#202020", ink="#e0e0e0"),
}


@pytest.mark.parametrize("kind", PAPERS)
def test_a_picture_with_writing_is_worth_ocr(kind):
    assert read_picture(saved(PAPERS[kind](), "JPEG")).image_pages == (1,)


def test_a_holiday_photo_is_not():
    assert read_picture(saved(landscape(), "JPEG")).image_pages == ()


def test_every_page_of_a_scanners_tiff_is():
    fax = saved(sheet().convert("1"), "TIFF", save_all=True, append_images=[sheet().convert("1")])
    assert read_picture(fax).image_pages == (1, 2)


@needs_tesseract
@pytest.mark.parametrize("kind", PAPERS)
def test_ocr_reads_it(kind):
    assert "serviced on Monday" in recognise_picture(saved(PAPERS[kind](), "JPEG"), 1, "eng")


@needs_tesseract
def test_the_amounts_of_a_crooked_statement_stay_in_their_rows():
    rows = [("Rent for March", "850.00"), ("City water works", "61.20"), ("Weekly shopping", "104.75")] * 3
    statement, font = Image.new("L", (1600, 600), "white"), ImageFont.load_default(26)
    for at, row in enumerate(rows):
        for x, cell in zip((60, 1400), row, strict=True):
            ImageDraw.Draw(statement).text((x, 80 + 50 * at), cell, "black", font)
    crooked = statement.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white")

    assert recognise_picture(saved(crooked, "PNG"), 1, "eng").split("\n") == list(map(" ".join, rows))


@needs_tesseract
def test_the_real_text_on_a_scan_is_not_recognised_a_second_time():
    footer = "BT /F 12 Tf 16 TL 50 200 Td " + f"({LETTER[4]}) ' " * 6 + "ET"

    found = recognise_pdf_page(make_pdf([sheet(LETTER[:2])], over_pictures=footer), 1, "eng")

    assert found.split("\n") == list(LETTER[:2])


def test_pictures_come_upright_on_white_and_in_eight_bits():
    exif = Image.Exif()
    exif[0x0112] = 6

    assert upright(saved(landscape(), "JPEG", exif=exif), 400).size == (300, 400)
    assert upright(saved(Image.new("RGBA", (9, 9)), "PNG"), 400).getpixel((0, 0)) == (255, 255, 255)
    assert upright(saved(Image.new("I;16", (9, 9), 257 * 100), "PNG"), 400).getpixel((0, 0)) == 100


def test_half_a_picture_is_damaged():
    with pytest.raises(DamagedDocumentError):
        read_picture(saved(landscape(), "JPEG")[:3000])
