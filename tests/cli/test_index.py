import shutil

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.support import create_tree


def test_unreadable_files_are_listed_and_the_command_succeeds(home, root):
    create_tree(root, {"a.md": "apple", "broken.docx": b"PK\x03\x04\0"})

    done = home.run("index")

    summary, title, file = done.stdout.splitlines()
    assert not done.stderr
    assert summary == f"2 file(s) in {root} are indexed."
    assert title == "Unreadable: 1 file(s)"
    assert file.startswith(f"  {root}/broken.docx: ")


@pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is absent")
async def test_scans_are_read_and_can_be_searched(home, root, assistant):
    page = Image.new("L", (1200, 500), "white")
    lines = "The roofer will come on Monday.\nPlease pay him within thirty days."
    ImageDraw.Draw(page).text((60, 100), lines, font=ImageFont.load_default(48))
    page.save(root / "scan.pdf", resolution=200)

    assert "wait" not in home.run("index").stdout

    answer = await assistant.call("grep_files", path=".", pattern="roofer")
    assert "  L1 (p.1): The roofer will come on Monday. [OCR]" in answer
