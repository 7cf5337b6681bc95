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
def read(root, settings, tmp_path):
    """Gives a file's text once OCR is done, each time from a new extractor on the same cache."""

    def read(name, data=None, *, finish=True, **changes):
        if data:
            create_tree(root, {name: data})
        extractor = Extractor(
            VaultReader(root), tmp_path / "cache", replace(settings, **changes), automatic=False
        )
        with closing(extractor), VaultReader(root).open(VaultPath.of(name)) as file:
            extractor.read(file, extract=True, deadline=time.monotonic() + 100)
            if finish:
                extractor.finish()
            read.fallback = extractor.ocr_fallback
            return extractor.read(file, extract=True)

    return read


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


@pytest.mark.parametrize("kind", PAPERS)
def test_a_paper_is_read_however_it_was_photographed(engine, read, kind):
    assert "serviced on Monday" in read("a.jpg", saved(PAPERS[kind](), "JPEG")).text.split("\n")[0]


@pytest.mark.parametrize(
    ("angle", "paper", "ink"), [(10, 250, 20), (-25, 250, 20), (98, 250, 20), (0, 235, 190), (8, 235, 190)]
)
def test_a_tilted_or_faded_receipt_keeps_each_price_in_its_row(engine, read, angle, paper, ink):
    photo = receipt(paper, ink).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=110)

    lines = read("a.jpg", saved(photo, "JPEG")).text.split("\n")

    assert {"Garden hose | 24.90", "Wood screws | 6.45", "TOTAL | 42.65"} <= set(lines)


def test_the_amounts_of_a_crooked_statement_stay_in_their_rows(engine, read):
    rows = [("Rent for March", "850.00"), ("City water works", "61.20"), ("Weekly shopping", "104.75")] * 3
    statement, font = Image.new("L", (1600, 600), "white"), ImageFont.load_default(26)
    for at, row in enumerate(rows):
        for x, cell in zip((60, 1400), row, strict=True):
            ImageDraw.Draw(statement).text((x, 80 + 50 * at), cell, "black", font)
    crooked = statement.rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white")

    assert read("a.png", saved(crooked, "PNG")).text.split("\n") == list(map(" | ".join, rows))


def test_a_long_screenshot_has_each_line_once_and_in_order(engine, read):
    text = read("a.png", saved(screenshot(40), "PNG")).text

    assert text.split("\n") == [f"Message {number}: see you there" for number in range(10, 50)]


def test_a_heic_photo_is_read_alone_and_attached(engine, read):
    photo = saved(sheet(LETTER[:2]).crop((0, 100, 1060, 400)), "HEIF", enc_params={"preset": "ultrafast"})

    assert read("a.heic", photo).text.split("\n") == list(LETTER[:2])
    assert LETTER[1] in read("a.eml", email("Hi", "See", {"a.heic": photo})).text


def test_the_real_text_on_a_scan_is_not_recognised_a_second_time(engine, read):
    footer = "BT /F 12 Tf 16 TL 50 200 Td " + f"({LETTER[4]}) ' " * 6 + "ET"

    text = read("a.pdf", make_pdf([sheet(LETTER[:2])], over_pictures=footer)).text

    assert text.split("\n") == [*[LETTER[4]] * 6, *LETTER[:2]]


def test_a_scanners_poor_text_stands_until_ocr_replaces_it_and_comments_stay(engine, read):
    comment = "/Annots [<< /Subtype /Text /Rect [0 0 9 9] /Contents (Paid) >>]"
    pdf = with_layer("Oear tenanl, the b0iler wi11", "P1ease 1eave the ce11ar", page_extras={1: comment})

    assert "b0iler" in read("a.pdf", pdf, finish=False).text
    assert read("a.pdf").text.split("\n") == [*LETTER[:2], "[Comment] Paid"]


@pytest.mark.parametrize(
    "layer",
    [["the boiler will be serviced, Gr\xfc\xdfe"], [f"Handwritten line number {n}" for n in range(20)]],
)
def test_a_scanners_text_stays_if_it_has_more_than_ocr_could_read(engine, read, layer):
    assert read("a.pdf", with_layer(*layer)).text.split("\n") == [*layer, *LETTER[:2]]


@pytest.mark.parametrize("shift", [-29, 1, 3])
def test_a_font_that_maps_to_nonsense_is_read_from_its_looks(engine, read, shift):
    pairs = " ".join(f"<{code:02X}> <{code + shift:04X}>" for code in range(33, 123))
    cmap = f"1 begincodespacerange <00> <FF> endcodespacerange 90 beginbfchar {pairs} endbfchar"
    objects = {
        3: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 10 0 R >>",
        10: f"<< /Length {len(cmap)} >>\nstream\n{cmap}\nendstream",
    }

    assert read("a.pdf", make_pdf([LETTER[:3]], objects=objects)).text.split("\n") == list(LETTER[:3])


def test_real_text_that_only_looks_like_nonsense_stays_exact(engine, read):
    codes = ["XKCD MNBV QWRT PLKJ", "HGFD ZXCV BNMK TRWP", "SDFG HJKL CVBN WRTP lIlI"]

    assert read("a.pdf", make_pdf([codes]), finish=False).image_pages == (1,)
    text = read("a.pdf")
    assert (text.text.split("\n"), text.locations[0].ocr) == (codes, False)


@needs_tesseract
def test_an_owner_who_chose_russian_gets_cyrillic(engine, read):
    lines = ["Договор аренды квартиры", "Оплата до пятого числа"]

    assert read("a.png", in_dejavu(*lines), ocr_languages="rus").text.split("\n") == lines


@needs_ppocr
@pytest.mark.parametrize("languages", ["eng", "eng+rus"])
def test_ppocr_needs_no_setting_for_latin_letters(read, languages):
    lines = ["Grüße aus der schönen Stadt", "Reçu numéro 12, payé hier"]

    assert read("a.png", in_dejavu(*lines), ocr_languages=languages).text.split("\n") == lines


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
def test_tesseract_stands_in_where_ppocr_crashes(read, tmp_path, monkeypatch):
    with monkeypatch.context() as old_processor:
        break_onnx_runtime(old_processor, tmp_path)

        assert read("a.png", NOTE).text == LETTER[0]
        assert "PP-OCR failed on the latest scan" in str(read.fallback)

    read("b.png", NOTE + b"\0")
    assert read.fallback is None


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
    assert "it crashed" in omission


def test_the_text_of_an_earlier_engine_stands_until_it_is_replaced(engine, read, tmp_path):
    read("a.png", NOTE)
    with closing(apsw.Connection(str(tmp_path / "cache/documents-1.sqlite"))) as cache:
        cache.execute("UPDATE pages SET languages = 'eng', text = 'Oear tenant'")  # As 1.0.0 kept it.

    before, after = read("a.png", finish=False), read("a.png")

    assert (before.text, before.image_pages, before.locations[0].ocr) == ("Oear tenant", (1,), True)
    assert (after.text, after.image_pages) == (LETTER[0], ())
