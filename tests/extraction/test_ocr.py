"""OCR through real workers: with PP-OCR, and with Tesseract alone as a plain install has it."""

import os
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import apsw
import pytest
from PIL import Image, ImageDraw, ImageFont

from everkeep.extraction.extractor import Extractor
from everkeep.extraction.ocr_engines import OcrLanguages
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from tests.documents.builders import email
from tests.documents.printed import (
    LETTER,
    PAPERS,
    make_pdf,
    needs_ppocr,
    needs_tesseract,
    receipt,
    saved,
    screenshot,
    sheet,
)
from tests.support import create_tree

# OCR has low priority, so it takes long beside other tests.
pytestmark = pytest.mark.timeout(600)
needs_ocr = pytest.mark.skipif(bool(OcrLanguages("eng").problem), reason="No OCR engine is installed")

BICUBIC = Image.Resampling.BICUBIC
DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
NOTE = saved(sheet(LETTER[:1]).crop((0, 100, 1060, 300)), "PNG")


@pytest.fixture(
    params=[pytest.param("ppocr", marks=needs_ppocr), pytest.param("plain", marks=needs_tesseract)]
)
def engine(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setitem(sys.modules, "rapidocr", None)
        break_onnx_runtime(monkeypatch, request.getfixturevalue("tmp_path"))


@pytest.fixture
def read_all(root, settings, tmp_path):
    """Gives the files' texts once OCR is done, each time from a new extractor on the same cache.

    Loading the models costs more than reading a page, so a test brings many files at once.
    """

    def read_all(files, *, finish=True, days_later=0, **changes):
        create_tree(root, {name: data for name, data in files.items() if data})
        vault = VaultReader(root)
        extractor = Extractor(
            vault,
            tmp_path / "cache",
            replace(settings, **changes),
            automatic=False,
            clock=lambda: time.time() + days_later * 24 * 3600,
        )

        def text_of(name):
            with vault.open(VaultPath.of(name)) as file:
                return extractor.read(file, extract=True, deadline=time.monotonic() + 100)

        with closing(extractor):
            texts = {name: text_of(name) for name in files}
            if finish:
                extractor.finish()
                texts = {name: text_of(name) for name in files}
            read_all.fallback = extractor.ocr_fallback
            return texts

    return read_all


@pytest.fixture
def read(read_all):
    return lambda name, data=None, **options: read_all({name: data}, **options)[name]


def lines_in(texts):
    return {name: text.text.split("\n") for name, text in texts.items()}


def break_onnx_runtime(monkeypatch, folder):
    """Workers die on importing it, as they do on a processor that is too old."""
    create_tree(folder, {"old/onnxruntime.py": "import os, signal; os.kill(os.getpid(), signal.SIGILL)"})
    monkeypatch.setenv("PYTHONPATH", str(folder / "old"), prepend=os.pathsep)


def in_dejavu(*lines):
    if not DEJAVU.exists():
        pytest.skip("The DejaVu fonts are not installed")
    picture = Image.new("L", (1100, 400), "white")
    ImageDraw.Draw(picture).text((60, 60), "\n".join(lines), font=ImageFont.truetype(DEJAVU, 40), spacing=25)
    return saved(picture, "PNG")


def with_layer(*lines, **options):
    layer = "BT /F 14 Tf 3 Tr 28 TL 45 770 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
    return make_pdf([sheet(LETTER[:2])], over_pictures=layer, **options)


def with_shifted_font(shift):
    pairs = " ".join(f"<{code:02X}> <{code + shift:04X}>" for code in range(33, 123))
    cmap = f"1 begincodespacerange <00> <FF> endcodespacerange 90 beginbfchar {pairs} endbfchar"
    objects = {
        3: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 10 0 R >>",
        10: f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream",
    }
    return make_pdf([LETTER[:3]], objects=objects)


def test_a_paper_is_read_however_it_was_photographed(engine, read_all):
    found = lines_in(read_all({f"{kind}.jpg": saved(paper(), "JPEG") for kind, paper in PAPERS.items()}))

    assert {name: lines for name, lines in found.items() if "serviced on Monday" not in lines[0]} == {}


def test_a_tilted_or_faded_receipt_keeps_each_price_in_its_row(engine, read_all):
    photos = {
        f"{angle} {ink}.jpg": receipt(paper, ink).rotate(angle, BICUBIC, expand=True, fillcolor=110)
        for angle, paper, ink in [(-25, 250, 20), (98, 250, 20), (8, 235, 190)]
    }

    found = lines_in(read_all({name: saved(photo, "JPEG") for name, photo in photos.items()}))

    rows = {"Garden hose | 24.90", "Wood screws | 6.45", "TOTAL | 42.65"}
    assert {name: lines for name, lines in found.items() if not rows <= set(lines)} == {}


def test_a_crooked_statement_a_long_screenshot_and_a_heic_photo_have_each_line_once(engine, read_all):
    rows = [("Rent for March", "850.00"), ("City water works", "61.20"), ("Weekly shopping", "104.75")] * 3
    statement, font = Image.new("L", (1600, 600), "white"), ImageFont.load_default(26)
    for at, row in enumerate(rows):
        for x, cell in zip((60, 1400), row, strict=True):
            ImageDraw.Draw(statement).text((x, 80 + 50 * at), cell, "black", font)
    photo = saved(sheet(LETTER[:2]).crop((0, 100, 1060, 400)), "HEIF", enc_params={"preset": "ultrafast"})
    files = {
        "statement.png": saved(statement.rotate(1.5, BICUBIC, fillcolor="white"), "PNG"),
        "chat.png": saved(screenshot(30), "PNG"),
        "a.heic": photo,
        "a.eml": email("Hi", "See", {"a.heic": photo}),
    }

    found = lines_in(read_all(files))

    assert found["statement.png"] == list(map(" | ".join, rows))
    assert found["chat.png"] == [f"Message {number}: see you there" for number in range(10, 40)]
    assert found["a.heic"] == found["a.eml"][-2:] == list(LETTER[:2])


def statement_page(rows, shift):
    page, font = Image.new("L", (1060, 1500), "white"), ImageFont.load_default(24)
    for at, row in enumerate(rows):
        for x, anchor, cell in zip((80, 240, 720, 940), ("ls", "ls", "rs", "rs"), row, strict=True):
            ImageDraw.Draw(page).text((x + shift, 200 + 45 * at), cell, "black", font, anchor=anchor)
    return page


def test_a_scanned_statement_keeps_its_columns_on_a_page_without_the_heading(engine, read):
    first = [
        ("Date", "Details", "Paid in", "Paid out"),
        ("12 March", "Monthly salary", "2100.00", ""),
        ("13 March", "Rent for the flat", "", "850.00"),
    ]
    later = [("14 March", "City water works", "", "61.20"), ("15 March", "Weekly shopping", "", "104.75")]

    text = read(
        "a.pdf",
        make_pdf(
            [statement_page(first, 0), statement_page(later, 100).rotate(1, BICUBIC, fillcolor="white")]
        ),
    )

    assert text.text.split("\n")[-2:] == [f"{day} | {what} | | {amount}" for day, what, _, amount in later]


@needs_ocr
def test_a_scans_own_text_stands_until_ocr_replaces_it_and_stays_if_it_has_more(read_all):
    footer = "BT /F 12 Tf 16 TL 50 200 Td " + f"({LETTER[4]}) ' " * 6 + "ET"
    comment = {1: "/Annots [<< /Subtype /Text /Rect [0 0 9 9] /Contents (Paid) >>]"}
    accents, handwriting = (
        ["the boiler will be serviced, Grüße"],
        [f"Handwritten line number {n}" for n in range(20)],
    )
    files = {
        "footer.pdf": make_pdf([sheet(LETTER[:2])], over_pictures=footer),
        "poor.pdf": with_layer(
            "Oear tenanl, the b0iler wi11", "P1ease 1eave the ce11ar", page_extras=comment
        ),
        "accents.pdf": with_layer(*accents),
        "handwriting.pdf": with_layer(*handwriting),
    }

    assert "b0iler" in read_all(files, finish=False)["poor.pdf"].text
    assert lines_in(read_all(dict.fromkeys(files))) == {
        "footer.pdf": [*[LETTER[4]] * 6, *LETTER[:2]],
        "poor.pdf": [*LETTER[:2], "[Comment] Paid"],
        "accents.pdf": [*accents, *LETTER[:2]],
        "handwriting.pdf": [*handwriting, *LETTER[:2]],
    }


@needs_ocr
def test_nonsense_is_read_from_its_looks_and_what_only_resembles_it_stays_exact(read_all):
    codes = ["XKCD MNBV QWRT PLKJ", "HGFD ZXCV BNMK TRWP", "SDFG HJKL CVBN WRTP lIlI"]
    shifted = {f"{shift}.pdf": with_shifted_font(shift) for shift in (-29, 1, 3)}
    files = shifted | {"codes.pdf": make_pdf([codes])}

    assert read_all(files, finish=False)["codes.pdf"].image_pages == (1,)
    texts = read_all(dict.fromkeys(files))
    assert lines_in(texts) == {name: list(LETTER[:3]) for name in shifted} | {"codes.pdf": codes}
    assert not texts["codes.pdf"].locations[0].ocr


@needs_tesseract
def test_an_owner_who_chose_russian_gets_cyrillic(engine, read):
    lines = ["Договор аренды квартиры", "Оплата до пятого числа"]

    assert read("a.png", in_dejavu(*lines), ocr_languages="rus").text.split("\n") == lines


@needs_ppocr
def test_ppocr_needs_no_setting_for_latin_letters(read):
    lines = ["Grüße aus der schönen Stadt", "Reçu numéro 12, payé hier"]

    assert read("a.png", in_dejavu(*lines), ocr_languages="eng+rus").text.split("\n") == lines


@needs_ppocr
def test_ppocr_needs_no_tesseract_and_no_network(read, root, tmp_path, monkeypatch):
    events = "socket.connect", "socket.getaddrinfo"
    guard = f"import os, sys; sys.addaudithook(lambda event, _: event in {events} and os.abort())"
    create_tree(tmp_path, {"offline/sitecustomize.py": guard})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "offline"), prepend=os.pathsep)
    monkeypatch.setenv("PATH", str(root))

    assert read("a.png", NOTE).text == LETTER[0]


@needs_ppocr
@needs_tesseract
def test_tesseract_stands_in_until_ppocr_can_run(read, read_all, tmp_path, monkeypatch):
    with monkeypatch.context() as old_processor:
        break_onnx_runtime(old_processor, tmp_path)

        assert read("a.png", NOTE).text == LETTER[0]
        assert "PP-OCR failed on the latest scan" in str(read_all.fallback)
        with closing(apsw.Connection(str(tmp_path / "cache/documents-1.sqlite"))) as cache:
            cache.execute("UPDATE pages SET text = 'Oear tenant'")
        assert read("a.png", days_later=2).text == "Oear tenant"

    assert read("a.png", days_later=2).text == LETTER[0]
    assert read_all.fallback is None


@needs_ppocr
@needs_tesseract
def test_ppocr_is_not_turned_away_for_the_memory_that_it_holds(read_all, monkeypatch):
    spare_mb = iter([700])
    monkeypatch.setattr("everkeep.extraction.ocr_engines.spare_memory_mb", lambda: next(spare_mb, 400))

    read_all({"a.pdf": make_pdf([sheet(LETTER[:1])] * 2)})

    assert read_all.fallback is None


@needs_ppocr
def test_a_crash_with_no_engine_to_stand_in_names_the_page_and_the_rest_is_read(
    read, root, tmp_path, monkeypatch
):
    break_onnx_runtime(monkeypatch, tmp_path)
    monkeypatch.setenv("PATH", str(root))

    text = read("a.pdf", make_pdf([["cover"], sheet()]))

    [omission] = map(str, text.omissions)
    assert (text.text, text.image_pages) == ("cover", ())
    assert omission.startswith("OCR failed on page 2")
    assert "processor is too old" in omission


@needs_ocr
def test_the_text_of_an_earlier_engine_stands_until_it_is_replaced(read, tmp_path):
    read("a.png", NOTE)
    with closing(apsw.Connection(str(tmp_path / "cache/documents-1.sqlite"))) as cache:
        cache.execute("UPDATE pages SET languages = 'eng', text = 'Oear tenant'")  # As 1.0.0 kept it.

    before, after = read("a.png", finish=False), read("a.png")

    assert (before.text, before.image_pages, before.locations[0].ocr) == ("Oear tenant", (1,), True)
    assert (after.text, after.image_pages) == (LETTER[0], ())
