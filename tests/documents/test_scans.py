import struct
from email.message import EmailMessage
from io import BytesIO

import docx
import openpyxl
import pptx
import pytest
from PIL import Image

from everkeep.documents.builder import MAX_PICTURES, DocumentBuilder
from everkeep.documents.dispatch import read_document
from tests.documents import printed
from tests.documents.builders import email, odf, ppt, record, saved, xls, zipped
from tests.documents.printed import make_pdf, sheet

RECEIPT = printed.saved(sheet().reduce(3), "PNG")
ICON = printed.saved(Image.new("L", (64, 64)), "PNG")
BLIP = struct.pack("<HHI17x", 0x6E00, 0xF01E, 17 + len(RECEIPT)) + RECEIPT
LINK = 'xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href'


def in_docx():
    document = docx.Document()
    document.add_paragraph("Expenses")
    for picture in (ICON, RECEIPT, RECEIPT):
        document.add_picture(BytesIO(picture))
    return saved(document)


def in_pptx():
    deck = pptx.Presentation()
    for picture in (ICON, RECEIPT, RECEIPT):
        deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture(BytesIO(picture), 0, 0)
    return saved(deck)


def in_xlsx():
    workbook = openpyxl.Workbook()
    workbook.active.add_image(openpyxl.drawing.image.Image(BytesIO(RECEIPT)))
    return saved(workbook)


def in_the_body_of_a_mail():
    message = EmailMessage()
    message.set_content("Sent from my phone")
    message.add_related(RECEIPT, "image", "png", cid="<1>", disposition="inline")
    return message.as_bytes()


HOLDERS = {
    "a.docx": (in_docx, "picture 1"),
    "a.pptx": (in_pptx, "slide 2, picture 1"),
    "a.xlsx": (in_xlsx, "sheet Sheet, picture 1"),
    "a.odt": (lambda: odf("text", f'<draw:image {LINK}="r"/>', r=RECEIPT), "picture 1"),
    "a.rtf": (lambda: rb"{\rtf1{\*\shppict{\pict\pngblip " + RECEIPT.hex().encode() + b"}}}", "picture 1"),
    "a.ppt": (lambda: ppt(("Roof", ""), Pictures=BLIP), "picture 1"),
    "a.xls": (lambda: xls(record(0xEB, BLIP[:999]) + record(0x3C, BLIP[999:]), b""), "picture 1"),
    "inline.eml": (in_the_body_of_a_mail, "picture 1"),
    "attached.eml": (lambda: email("Hi", "See", {"a.txt": b"x", "r.png": RECEIPT}), "attachment r.png"),
    "nested.mbox": (
        lambda: b"From a\n" + email("Hi", "See", {"a.zip": zipped({"b.docx": in_docx()})}),
        "message 1, attachment a.zip, attachment b.docx, picture 1",
    ),
}


@pytest.mark.parametrize("name", HOLDERS)
def test_a_picture_in_a_document_waits_for_ocr_once_and_in_its_place(name):
    make, citation = HOLDERS[name]

    text = read_document(make(), name)

    [number] = text.image_pages
    assert (text.locations[number - 1].citation, text.scans[number].data) == (citation, RECEIPT)
    assert text.omissions == ()


def test_only_the_scanned_pages_of_an_attachment_wait():
    pdf = make_pdf([["cover"], sheet().reduce(4)])

    text = read_document(email("Hi", "See", {"a.pdf": pdf}), "a.eml")

    assert {text.locations[n - 1].citation: scan for n, scan in text.scans.items()} == {
        "attachment a.pdf, p.2": (pdf, 2, None)
    }


def test_pictures_past_the_limit_are_declared():
    builder = DocumentBuilder()
    for number in range(MAX_PICTURES + 1):
        builder.add_picture(RECEIPT + bytes(number))

    text = builder.finish()

    assert len(text.image_pages) == MAX_PICTURES
    assert tuple(map(str, text.omissions)) == ("Pictures after the first 200 were not read.",)
