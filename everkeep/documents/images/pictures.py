"""Image decoding, scaling and text detection, for photos and scans."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from itertools import accumulate, product

from PIL import ExifTags, Image, ImageChops, ImageFilter, ImageOps

from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentError,
    DocumentTooLargeError,
    check_page,
)
from everkeep.documents.ocr_inputs import Scan, TextWithScans
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText, Location, LocationKind

# Phones take 200 megapixels. A JPEG is decoded at a fraction of that; the worker's cap stops the rest.
Image.MAX_IMAGE_PIXELS = 250_000_000

_KINDS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF")
_PREVIEW_PIXELS = 1000
_MIN_TEXT_PICTURE = (60, 400)
"""The short and the long side, in pixels, below which a picture in a document is an icon or a logo."""
_TILE = 32
_MIN_TEXT_TILES = 6


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(data), formats=_KINDS) as picture:
            yield picture
    except Image.DecompressionBombError as err:
        raise DocumentTooLargeError(Message("documents.too_many_pixels")) from err
    except (OSError, SyntaxError, ValueError, EOFError) as err:
        raise DamagedDocumentError(Message("documents.picture_not_decoded")) from err


def upright(data: bytes, long_side: int, page: int = 1) -> Image.Image:
    """The picture as a viewer shows it, on white, and no larger than `long_side`."""
    with _opened(data) as picture:
        if page != 1:
            check_page(page, getattr(picture, "n_frames", 1))
            picture.seek(page - 1)
        scale = min(1, long_side / max(picture.size))
        picture.draft(None, (max(1, int(picture.width * scale)), max(1, int(picture.height * scale))))
        image = ImageOps.exif_transpose(picture)
        if image.mode.startswith("I"):
            image = image.convert("I").point(lambda level: level / 257)
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        image = image.convert("L" if image.mode in ("1", "L", "I") else "RGB")
        image.thumbnail((long_side, long_side))
        return image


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


def may_hold_writing(data: bytes) -> bool:
    """True for a picture of a known kind that is no icon, told from the header alone."""
    with suppress(DocumentError), _opened(data) as picture:
        return all(
            side >= minimum for side, minimum in zip(sorted(picture.size), _MIN_TEXT_PICTURE, strict=True)
        )
    return False


def is_worth_ocr(data: bytes) -> bool:
    return _page_count(data) > 1 or shows_writing(upright(data, _PREVIEW_PIXELS))


def _page_count(data: bytes) -> int:
    with _opened(data) as picture:
        return getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1


def shows_writing(picture: Image.Image) -> bool:
    """Look for patches of thin strokes on an even ground, dark on light or light on dark."""
    grey = picture.convert("L")
    grey.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS))
    # Nature is full of light streaks on a dark ground, and paper seldom has them.
    return _text_tiles(grey) >= _MIN_TEXT_TILES or _text_tiles(ImageOps.invert(grey)) >= 4 * _MIN_TEXT_TILES


def _text_tiles(grey: Image.Image) -> int:
    strokes = ImageChops.subtract(grey.filter(ImageFilter.BoxBlur(3)), grey)
    shares = strokes.point(lambda depth: 255 * (depth > 14)).reduce(_TILE)
    written = {
        (x, y)
        for (y, x), share in zip(product(*map(range, shares.size[::-1])), shares.tobytes(), strict=True)
        if share > 255 * 0.06
        and _has_even_background(grey.crop((x * _TILE, y * _TILE, (x + 1) * _TILE, (y + 1) * _TILE)))
    }
    # Writing comes in lines, across or down; a stray twig does not.
    return sum({(x - 1, y), (x + 1, y)} <= written or {(x, y - 1), (x, y + 1)} <= written for x, y in written)


def _has_even_background(tile: Image.Image) -> bool:
    """True if the lightest tones are all alike, as paper is and foliage or gravel are not."""
    counts = list(accumulate(tile.histogram()))
    ink, middle, light = (
        next(level for level, count in enumerate(counts) if count >= share * counts[-1])
        for share in (0.03, 0.6, 0.92)
    )
    return middle - ink >= max(30, 5 * (light - middle))
