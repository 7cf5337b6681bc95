"""Extraction jobs, which run in a worker process. Each imports only the libraries that it needs."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from io import BytesIO
from typing import TYPE_CHECKING

from everkeep.documents.dispatch import read_as, read_document
from everkeep.documents.ocr_inputs import Scan, scans_of
from everkeep.extraction.file_kinds import PICTURE, identify_file, picture_kind
from everkeep.extraction.serialization import Extract, pack
from everkeep.extraction.statements import BankStatement
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText
from everkeep.text.lines import count_lines

if TYPE_CHECKING:
    from PIL import Image

_PAGE_PIXELS = 1400
# Models scale anything larger down themselves, and some clients refuse a result over 1 MB.
_PHOTO_PIXELS = 1568
_IMAGE_BYTES = 700_000
_THUMBNAIL_PIXELS = 360
_THUMBNAIL_BYTES = 20_000
_SHOWN_AS_THEY_ARE = ("jpeg", "png", "gif", "webp")


def extract(fd: int, name: str, max_chars: int) -> bytes:
    data = _content(fd)
    found = identify_file(name, data)
    text = read_as(found, data) if found and found.reader == PICTURE else read_document(data, name)
    doubtful = {number: scan.doubtful for number, scan in scans_of(text).items() if scan.doubtful}
    return pack(Extract(_shortened(text, max_chars), _digest(data, text), doubtful))


def read_statement(fd: int, name: str) -> str:
    from everkeep.documents.tables.reader import read_sheets

    (sheet,) = read_sheets(BytesIO(_content(fd)), name)
    return BankStatement(
        sheet.header or [], list(sheet.rows), tuple(note.message for note in sheet.notes)
    ).dump()


def prepare_page(fd: int, name: str, page: int) -> bytes:
    """A page as a grey picture for OCR, in PGM format. Empty if it shows no writing."""
    from everkeep.documents.images.ocr_pictures import picture_of_image, picture_of_page

    data = _content(fd)
    return _as_pgm((picture_of_image if picture_kind(name, data) else picture_of_page)(data, page))


def prepare_part(fd: int, name: str, number: int) -> bytes:
    """The same for the location with this number: a picture in the document, or a page of an attachment."""
    from everkeep.documents.images.ocr_pictures import picture_of_part

    file = os.fstat(fd)
    stamp = (file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns)
    return _as_pgm(picture_of_part(_scans(fd, name, stamp)[number]))


def recognise(fd: int, engine: str, languages: str, earlier_tables: str) -> tuple[str, str]:
    """The lines of a prepared picture, and the tables so far. This one job runs in the heavy worker."""
    from PIL import Image

    from everkeep.documents.images.engines import recognise_page
    from everkeep.documents.layout import EarlierTables

    picture, tables = Image.open(BytesIO(_content(fd)), formats=["PPM"]), EarlierTables.load(earlier_tables)
    return recognise_page(picture, engine, languages, tables), tables.dump()


def draw_page(fd: int, page: int) -> bytes:
    """The PDF's number of pages in four bytes, then the page as a JPEG."""
    from everkeep.documents.images.pictures import as_jpeg
    from everkeep.documents.pdf.page_images import render_page

    picture, count = render_page(_content(fd), page, _PAGE_PIXELS)
    return count.to_bytes(4) + as_jpeg(picture, _IMAGE_BYTES)


def fit_picture(fd: int, kind: str, page: int) -> bytes:
    """A picture that clients accept. A small one stays as it is."""
    from everkeep.documents.images.pictures import as_jpeg, decode_picture, is_ready_to_show

    data = _content(fd)
    is_usable = page == 1 and kind in _SHOWN_AS_THEY_ARE and len(data) <= _IMAGE_BYTES
    if is_usable and is_ready_to_show(data, _PHOTO_PIXELS):
        return data
    return as_jpeg(decode_picture(data, _PHOTO_PIXELS, page), _IMAGE_BYTES)


def draw_thumbnail(fd: int, name: str) -> bytes:
    """A picture, or a PDF's first page, as a small JPEG."""
    from everkeep.documents.images.pictures import as_jpeg, decode_picture

    if picture_kind(name, data := _content(fd)):
        return as_jpeg(decode_picture(data, _THUMBNAIL_PIXELS), _THUMBNAIL_BYTES)

    from everkeep.documents.pdf.page_images import render_page

    return as_jpeg(render_page(data, 1, _THUMBNAIL_PIXELS)[0], _THUMBNAIL_BYTES)


def draw_tile(fd: int, number: int) -> bytes:
    """A long picture's number of tiles in four bytes, then one tile as a JPEG. Empty for other pictures."""
    from everkeep.documents.images.pictures import as_jpeg, tile, tile_count

    data = _content(fd)
    if (count := tile_count(data)) == 1:
        return b""
    return count.to_bytes(4) + as_jpeg(tile(data, _PHOTO_PIXELS, number), _IMAGE_BYTES)


def _as_pgm(picture: "Image.Image | None") -> bytes:
    encoded = BytesIO()
    if picture:
        picture.save(encoded, "PPM")
    return encoded.getvalue()


@lru_cache(maxsize=1)
def _scans(fd: int, name: str, _stamp: tuple[int, ...]) -> Mapping[int, Scan]:
    """Remembered, since a mailbox would otherwise be read again for each of its scans."""
    return scans_of(read_document(_content(fd), name))


def _digest(data: bytes, text: DocumentText) -> str:
    """OCR is kept by location number, so a reader that numbers the parts anew must not find it."""
    if not text.image_pages:
        return ""
    digest = hashlib.sha256(data)
    for number in text.image_pages:
        if (location := text.locations[number - 1]).page is None:
            digest.update(f"{number} {location.citation}".encode())
    return digest.hexdigest()


def _content(fd: int) -> bytes:
    with open(fd, "rb", closefd=False) as file:
        file.seek(0)
        return file.read()


def _shortened(text: DocumentText, max_chars: int) -> DocumentText:
    if len(text.text) <= max_chars:
        return text
    kept = text.text[: text.text.rfind("\n", 0, max_chars) + 1 or max_chars]
    last = count_lines(kept)
    locations = tuple(location for location in text.locations if location.line <= last)
    omission = Message("extraction.truncated", line=last, lines=count_lines(text.text))
    image_pages = tuple(page for page in text.image_pages if page <= len(locations))
    return replace(
        text, text=kept, locations=locations, omissions=(omission, *text.omissions), image_pages=image_pages
    )
