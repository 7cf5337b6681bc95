"""Text detection: a quick test of whether a picture is worth OCR."""

from itertools import accumulate, product

from PIL import Image, ImageChops, ImageFilter, ImageOps, ImageStat

from everkeep.documents.images.tiles import tile_spans

PREVIEW_PIXELS = 1000
_PATCH = 32
_MIN_TEXT_PATCHES = 6
_MAX_CONTRAST_GAIN = 4


def shows_text(picture: Image.Image) -> bool:
    """Look for patches of thin strokes on an even ground, dark on light or light on dark."""
    tiles = (picture.crop((0, top, picture.width, bottom)) for top, bottom in tile_spans(picture.size))
    return any(_has_strokes(tile.convert("L")) for tile in tiles)


def _has_strokes(grey: Image.Image) -> bool:
    grey.thumbnail((PREVIEW_PIXELS, PREVIEW_PIXELS))
    # A faded receipt has little contrast. Noise on a blank wall has even less, and must not pass for ink.
    darkest, lightest = ImageStat.Stat(grey).extrema[0]
    gain = min(255 / max(lightest - darkest, 1), _MAX_CONTRAST_GAIN)
    grey = grey.point(lambda level: (level - darkest) * gain)
    # Nature is full of light streaks on a dark ground, and paper seldom has them.
    return (
        _text_patches(grey) >= _MIN_TEXT_PATCHES
        or _text_patches(ImageOps.invert(grey)) >= 4 * _MIN_TEXT_PATCHES
    )


def _text_patches(grey: Image.Image) -> int:
    strokes = ImageChops.subtract(grey.filter(ImageFilter.BoxBlur(3)), grey)
    shares = strokes.point(lambda depth: 255 * (depth > 14)).reduce(_PATCH)
    written = {
        (x, y)
        for (y, x), share in zip(product(*map(range, shares.size[::-1])), shares.tobytes(), strict=True)
        if share > 255 * 0.06
        and _has_even_background(grey.crop((x * _PATCH, y * _PATCH, (x + 1) * _PATCH, (y + 1) * _PATCH)))
    }
    # Writing comes in lines, across or down; a stray twig does not.
    return sum({(x - 1, y), (x + 1, y)} <= written or {(x, y - 1), (x, y + 1)} <= written for x, y in written)


def _has_even_background(patch: Image.Image) -> bool:
    """True if the lightest tones are all alike, as paper is and foliage or gravel are not."""
    counts = list(accumulate(patch.histogram()))
    ink, middle, light = (
        next(level for level, count in enumerate(counts) if count >= share * counts[-1])
        for share in (0.03, 0.6, 0.92)
    )
    return middle - ink >= max(30, 5 * (light - middle))
