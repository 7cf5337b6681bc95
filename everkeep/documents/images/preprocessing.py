"""Deskewing and contrast correction of grey pictures, for Tesseract, which needs level lines of dark ink."""

from itertools import pairwise

from PIL import Image, ImageChops, ImageFilter, ImageOps

_PREVIEW_PIXELS = 700
_MAX_SKEW = 45
_MIN_SKEW = 0.5
"""Degrees. Turning a picture blurs it a little."""


def deskewed(picture: Image.Image) -> Image.Image:
    """Turned until its lines run straight across or straight down."""
    preview = ImageOps.autocontrast(picture.reduce(max(1, round(max(picture.size) / _PREVIEW_PIXELS))))
    strokes = ImageChops.difference(preview.filter(ImageFilter.BoxBlur(3)), preview)
    strokes = strokes.point(lambda depth: 255 * (depth > 12))

    def sharpness(angle: float) -> float:
        """Level lines make rows of much ink alternate with rows of none."""
        turned = strokes.rotate(angle, expand=True).convert("F")
        profiles = (
            turned.reduce(strip).get_flattened_data() for strip in ((turned.width, 1), (1, turned.height))
        )
        return max(
            sum((a - b) ** 2 for a, b in pairwise(profile)) * side**2  # type: ignore[operator]
            for profile, side in zip(profiles, turned.size, strict=True)
        )

    rough = max(sorted(range(-_MAX_SKEW + 1, _MAX_SKEW, 2), key=abs), key=sharpness)
    angle = max((rough + step / 4 for step in sorted(range(-6, 7), key=abs)), key=sharpness)
    if abs(angle) < _MIN_SKEW:
        return picture
    return picture.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=picture.getpixel((0, 0)))


def without_background(picture: Image.Image) -> Image.Image:
    """Black ink on white, however faded it was and whatever lay around the paper."""
    paper = picture.reduce(8).filter(ImageFilter.MaxFilter(5)).resize(picture.size, Image.Resampling.BILINEAR)
    return ImageOps.invert(ImageOps.autocontrast(ImageChops.subtract(paper, picture), cutoff=(50, 0.5)))
