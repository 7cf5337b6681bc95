import pytest
from PIL import Image

from everkeep.documents.errors import DamagedDocumentError, DocumentTooLargeError
from everkeep.documents.images.pictures import decode_picture, read_picture
from tests.documents.printed import PAPERS, landscape, saved, sheet


@pytest.mark.parametrize("kind", PAPERS)
def test_a_picture_with_writing_is_worth_ocr(kind):
    assert read_picture(saved(PAPERS[kind](), "JPEG")).image_pages == (1,)


def test_a_holiday_photo_is_not():
    assert read_picture(saved(landscape(), "JPEG")).image_pages == ()


def test_every_page_of_a_scanners_tiff_is():
    fax = saved(sheet().convert("1"), "TIFF", save_all=True, append_images=[sheet().convert("1")])
    assert read_picture(fax).image_pages == (1, 2)


def test_a_photo_of_100_megapixels_is_read_small_or_refused_by_name():
    huge = Image.new("L", (12_000, 9000), "white")

    assert decode_picture(saved(huge, "JPEG"), 400).size == (400, 300)
    with pytest.raises(DocumentTooLargeError, match="over 80 megapixels"):
        read_picture(saved(huge, "PNG", compress_level=1))


def test_pictures_come_upright_on_white_and_in_eight_bits():
    exif = Image.Exif()
    exif[0x0112] = 6

    assert decode_picture(saved(landscape(), "JPEG", exif=exif), 400).size == (300, 400)
    assert decode_picture(saved(Image.new("RGBA", (9, 9)), "PNG"), 400).getpixel((0, 0)) == (255, 255, 255)
    assert decode_picture(saved(Image.new("I;16", (9, 9), 257 * 100), "PNG"), 400).getpixel((0, 0)) == 100


def test_half_a_picture_is_damaged():
    with pytest.raises(DamagedDocumentError):
        read_picture(saved(landscape(), "JPEG")[:3000])


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_a_jpeg_past_250_megapixels_is_refused_by_its_header():
    small = saved(Image.new("L", (257, 257)), "JPEG")
    huge = small.replace(b"\x08\x01\x01\x01\x01", b"\x08\x40\x00\x40\x00", 1)

    with pytest.raises(DocumentTooLargeError, match="over 250 megapixels"):
        read_picture(huge)
