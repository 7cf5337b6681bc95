"""Image decoding and scaling, for photos and scans."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from math import prod, sqrt

import pillow_heif
from PIL import ExifTags, Image, ImageOps

from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentError,
    DocumentTooLargeError,
    check_page,
)
from everkeep.documents.images.text_detection import PREVIEW_PIXELS, shows_text
from everkeep.documents.images.tiles import tile_spans
from everkeep.documents.ocr_inputs import Scan, TextWithScans
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Location, LocationKind

# Phones take 200 megapixels. A JPEG is decoded at a fraction of that, and a fax takes little memory.
_MAX_MEGAPIXELS, _MAX_DECODED_MEGAPIXELS = 250, 80
Image.MAX_IMAGE_PIXELS = _MAX_MEGAPIXELS * 1_000_000
_MAX_LONG_PICTURE = (32_000, 30_000_000)
"""The height and the pixels to which a long picture is scaled down. Tesseract takes no longer side."""

# Its wheel is under the GPL, so this module is only ever imported in a worker.
pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)

_KINDS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF")
_SIDEWAYS = (5, 6, 7, 8)
"""EXIF orientations."""
_MIN_TEXT_PICTURE = (60, 400)
"""The short and the long side, in pixels, below which a picture in a document is an icon or a logo."""


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(data), formats=_KINDS) as picture:
            yield picture
    except Image.DecompressionBombError as err:
        raise _too_large(_MAX_MEGAPIXELS) from err
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as err:
        raise DamagedDocumentError(Message("documents.picture_not_decoded")) from err


def _too_large(megapixels: int) -> DocumentTooLargeError:
    return DocumentTooLargeError(Message("documents.too_many_megapixels", limit=megapixels))


def decode_picture(data: bytes, long_side: int, page: int = 1) -> Image.Image:
    """The picture as a viewer shows it, on white, and no larger than `long_side`."""
    with _opened(data) as picture:
        if page != 1:
            check_page(page, getattr(picture, "n_frames", 1))
            picture.seek(page - 1)
        if prod(picture.size) > _MAX_MEGAPIXELS * 1_000_000:  # Pillow only warns, up to twice its limit.
            raise _too_large(_MAX_MEGAPIXELS)
        scale = min(1, long_side / max(picture.size))
        picture.draft(None, (max(1, int(picture.width * scale)), max(1, int(picture.height * scale))))
        if prod(picture.size) > _MAX_DECODED_MEGAPIXELS * 1_000_000 and picture.mode != "1":
            raise _too_large(_MAX_DECODED_MEGAPIXELS)
        ImageOps.exif_transpose(picture, in_place=True)
        image = picture
        if image.mode.startswith("I"):
            image = image.convert("I").point(lambda level: level / 257)
        if image.has_transparency_data:
            image = _on_white(image)
        if image.mode not in ("L", "RGB"):
            image = image.convert("L" if image.mode in ("1", "I") else "RGB")
        image.thumbnail((long_side, long_side))
        return image.copy()


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode != "RGBA":  # Converting would copy it even so.
        picture = picture.convert("RGBA")
    white = Image.new("RGB", picture.size, "white")
    white.paste(picture, mask=picture)
    return white


def decode_for_reading(data: bytes, long_side: int, page: int = 1) -> Image.Image:
    """Like `decode_picture`, but for a long picture `long_side` is that of each tile."""
    width, height = upright_size(data)
    [(_, tile_height), *others] = tile_spans((width, height))
    if others:
        max_height, max_pixels = _MAX_LONG_PICTURE
        scale = min(long_side / max(width, tile_height), sqrt(max_pixels / (width * height)))
        long_side = min(round(scale * height), max_height)
    return decode_picture(data, long_side, page)


def tile_count(data: bytes) -> int:
    """More than 1 for a long picture, unless it has pages of its own."""
    return len(tile_spans(upright_size(data))) if _page_count(data) == 1 else 1


def tile(data: bytes, long_side: int, number: int) -> Image.Image:
    """One tile of a long picture, counted from 1 at the top."""
    size = upright_size(data)
    spans = tile_spans(size)
    check_page(number, len(spans))
    top, bottom = spans[number - 1]
    picture = decode_picture(data, max(size)).crop((0, top, size[0], bottom))
    picture.thumbnail((long_side, long_side))
    return picture


def upright_size(data: bytes) -> tuple[int, int]:
    with _opened(data) as picture:
        # To find a PNG's EXIF data, Pillow would decode all of it.
        is_sideways = "exif" in picture.info and picture.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
        return (picture.height, picture.width) if is_sideways else picture.size


def is_ready_to_show(data: bytes, long_side: int) -> bool:
    """True for an intact picture that needs neither scaling nor turning."""
    with _opened(data) as picture:
        if max(picture.size) > long_side:
            return False
        picture.load()
        return bool(picture.getexif().get(ExifTags.Base.Orientation, 1) == 1)


def as_jpeg(picture: Image.Image, max_bytes: int) -> bytes:
    for quality in (85, 70, 50, 25):
        picture.save(encoded := BytesIO(), "JPEG", quality=quality)
        if encoded.tell() <= max_bytes:
            break
    return encoded.getvalue()


def read_picture(data: bytes) -> DocumentText:
    """A picture has no text of its own. Its `image_pages` say whether OCR is worth the time."""
    return picture_pages(data) if is_worth_ocr(data) else DocumentText("")


def picture_pages(data: bytes) -> DocumentText:
    """An empty location for each page, told from the header alone."""
    scans = {n: Scan(data, n) for n in range(1, _page_count(data) + 1)}
    locations = tuple(replace(Location.of(1, LocationKind.PAGE, n), page=n) for n in scans)
    return TextWithScans("", locations=locations, image_pages=tuple(scans), scans=scans)


def may_hold_text(data: bytes) -> bool:
    """True for a picture of a known kind that is no icon, told from the header alone."""
    with suppress(DocumentError), _opened(data) as picture:
        return all(
            side >= minimum for side, minimum in zip(sorted(picture.size), _MIN_TEXT_PICTURE, strict=True)
        )
    return False


def is_worth_ocr(data: bytes) -> bool:
    return _page_count(data) > 1 or shows_text(decode_for_reading(data, PREVIEW_PIXELS))


def _page_count(data: bytes) -> int:
    with _opened(data) as picture:
        return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
