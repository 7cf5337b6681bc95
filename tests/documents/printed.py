"""PDFs, scans and photos for tests."""

import shutil
from importlib.util import find_spec
from io import BytesIO

import pillow_heif
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

pillow_heif.register_heif_opener()

needs_ppocr = pytest.mark.skipif(not find_spec("rapidocr"), reason="The extra `full` is not installed")
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")

LETTER = (
    "Dear tenant, the boiler will be serviced on Monday.",
    "Please leave the cellar door open for the engineer.",
    "The invoice is payable within thirty days of the visit.",
    "Call the caretaker if the morning does not suit you.",
    "With kind regards from the whole management team.",
)


def make_pdf(pages, *, over_pictures="", catalog="", page_extras=None, objects=None, trailer=""):
    """A page is a list of lines, a picture or its operators. Page N is object 100 + N; 10 to 99 are free."""
    kids = " ".join(f"{101 + n} 0 R" for n in range(len(pages)))
    body = {
        1: f"<< /Type /Catalog /Pages 2 0 R {catalog} >>",
        2: f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>",
        3: "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        **(objects or {}),
    }
    for number, page in enumerate(pages, 1):
        content, image = 100 + len(pages) + number, 100 + 2 * len(pages) + number
        resources = "/Font << /F 3 0 R >>"
        if isinstance(page, Image.Image):
            kind = f"/Subtype /Image /Width {page.width} /Height {page.height} /ColorSpace /DeviceGray"
            jpeg = saved(page.convert("L"), "JPEG").decode("latin-1")
            body[image] = _stream(jpeg, f"{kind} /BitsPerComponent 8 /Filter /DCTDecode")
            resources += f" /XObject << /I {image} 0 R >>"
            drawing = f"q 595 0 0 842 0 0 cm /I Do Q {over_pictures}"
        elif isinstance(page, str):
            drawing = page
        else:
            drawing = "BT /F 10 Tf 14 TL 50 800 Td " + " ".join(f"({line}) '" for line in page) + " ET"
        body[content] = _stream(drawing)
        body[100 + number] = (
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << {resources} >>"
            f" /Contents {content} 0 R {(page_extras or {}).get(number, '')} >>"
        )
    parts, size, table = ["%PDF-1.7\n"], 9, ["0 1\n0000000000 65535 f \n"]
    for number in sorted(body):
        table.append(f"{number} 1\n{size:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{body[number]}\nendobj\n")
        size += len(parts[-1])
    end = f"trailer\n<< /Size {max(body) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{size}\n%%EOF\n"
    return "".join((*parts, "xref\n", *table, end)).encode("latin-1")


def locked_pdf():
    lock = f"<< /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    return make_pdf([["secret"]], objects={10: lock}, trailer="/Encrypt 10 0 R /ID [<00> <00>]")


def _stream(content, entries=""):
    return f"<< /Length {len(content)} {entries} >>\nstream\n{content}\nendstream"


def sheet(lines=LETTER, *, paper="white", ink="black"):
    picture = Image.new("RGB", (1060, 1500), paper)
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((80, 150 + 50 * at), line, ink, ImageFont.load_default(30))
    return picture


def receipt(paper=250, ink=20):
    rows = [
        ("HARBOUR HARDWARE", ""),
        ("Date 12/03/2026", ""),
        ("Garden hose", "24.90"),
        ("Wood screws", "6.45"),
    ]
    rows += [("Paint brush", "11.30"), ("TOTAL", "42.65"), ("Keep this receipt for returns", "")]
    picture, font = Image.new("L", (1000, 900), paper), ImageFont.load_default(48)
    for at, (item, price) in enumerate(rows):
        ImageDraw.Draw(picture).text((70, 120 + 100 * at), item, ink, font, anchor="ls")
        ImageDraw.Draw(picture).text((930, 120 + 100 * at), price, ink, font, anchor="rs")
    return picture


def screenshot(messages):
    picture, font = Image.new("L", (720, 130 * messages), "white"), ImageFont.load_default(32)
    for at in range(messages):
        ImageDraw.Draw(picture).text((40, 40 + 130 * at), f"Message {10 + at}: see you there", "black", font)
    return picture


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


def landscape(size=(1600, 1200)):
    """Sky over a rough meadow."""
    picture = Image.merge("RGB", [Image.linear_gradient("L").resize(size)] * 2 + [Image.new("L", size, 230)])
    picture.paste(Image.effect_noise((size[0] // 2, size[1] // 4), 60).resize((size[0], size[1] // 2)))
    return picture


def saved(picture, kind, **options):
    picture.save(encoded := BytesIO(), kind, **options)
    return encoded.getvalue()
