import base64
from io import BytesIO

import pytest
from PIL import Image

from tests.documents.printed import landscape, make_pdf, saved, screenshot, sheet
from tests.support import create_tree


def picture_in(result):
    [block] = [block for block in result.content if block.type == "image"]
    return block.mime_type, Image.open(BytesIO(base64.b64decode(block.data)))


async def test_a_page_is_a_jpeg_of_1400_pixels(assistant, root):
    create_tree(root, {"a.pdf": make_pdf([[], sheet(paper="black")]), "a.md": "note"})

    page = await assistant.result("read_pdf_page", path="a.pdf", page=2)

    kind, picture = picture_in(page)
    assert page.content[0].text == "Page 2 of 2"
    assert (kind, picture.height, picture.getpixel((9, 9))) == ("image/jpeg", 1400, (0, 0, 0))
    assert picture_in(await assistant.result("read_media_file", path="a.pdf#2"))[1] == picture
    assert "has 2 page(s)" in await assistant.refused("read_pdf_page", path="a.pdf", page=3)
    assert "not a PDF" in await assistant.refused("read_pdf_page", path="a.md", page=1)
    assert "read_text_file" in await assistant.refused("read_media_file", path="a.md")


async def test_photos_are_scaled_down_and_small_files_stay_as_they_are(assistant, root):
    icon = saved(Image.new("RGBA", (16, 16)), "PNG")
    create_tree(root, {"a.jpg": saved(landscape((4000, 3000)), "JPEG"), "icon#2": icon, "a.mp3": b"ID3\0"})

    photo = picture_in(await assistant.result("read_media_file", path="a.jpg"))[1]
    [small] = (await assistant.result("read_media_file", path="icon#2")).content
    [sound] = (await assistant.result("read_media_file", path="a.mp3")).content

    assert "has 1 page(s)" in await assistant.refused("read_media_file", path="a.jpg#2")
    assert photo.size == (1568, 1176)
    assert (small.mime_type, base64.b64decode(small.data)) == ("image/png", icon)
    assert (sound.type, sound.mime_type, base64.b64decode(sound.data)) == ("audio", "audio/mpeg", b"ID3\0")


@pytest.mark.settings(ocr_languages="klingon")
async def test_image_only_pages_are_listed_with_a_way_to_see_them(assistant, root):
    scan = sheet().reduce(4)
    create_tree(root, {"a.pdf": make_pdf([["cover"], scan, scan, scan, ["end"], scan])})

    whole = await assistant.call("read_text_file", path="a.pdf")

    assert "not read yet: 2-4, 6. read_pdf_page" in whole
    assert "Tesseract" in whole
    assert "not read yet: 6." in await assistant.call("read_pdf_text", path="a.pdf", first_page=6)
    assert "⚠" not in await assistant.call("read_pdf_text", path="a.pdf", last_page=1)


async def test_a_heic_photo_is_shown_as_a_jpeg_and_half_of_one_is_damaged(assistant, root):
    photo = saved(landscape((400, 300)), "HEIF", enc_params={"preset": "ultrafast"})
    create_tree(root, {"a.heic": photo, "half.heic": photo[: len(photo) // 2]})

    kind, picture = picture_in(await assistant.result("read_media_file", path="a.heic"))

    assert (kind, picture.size) == ("image/jpeg", (400, 300))
    for tool in ("read_media_file", "read_text_file"):
        assert "damaged" in await assistant.refused(tool, path="half.heic")


async def test_a_long_screenshot_comes_in_legible_parts(assistant, root):
    create_tree(root, {"a.png": saved(screenshot(40), "PNG")})

    first, last = [await assistant.result("read_media_file", path=path) for path in ("a.png", "a.png#4")]

    assert picture_in(first)[1].width == 720
    assert first.content[1].text == "Part 1 of 4 of a long picture. The next is a.png#2"
    assert last.content[1].text == "Part 4 of 4 of a long picture."
    await assistant.refused("read_media_file", path="a.png#5")
