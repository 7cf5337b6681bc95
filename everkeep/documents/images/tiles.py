"""Tiling of long pictures, such as scrolling screenshots, which are illegible when scaled down whole."""

from math import ceil

# All in widths of the picture. A phone's screen is a little over two long.
_LONG = 3
_TILE = 2
_OVERLAP = 0.2
_WIDTHS = (600, 1300)
"""Pixels. A narrower or wider picture has tiles as high as if it were this wide."""


def tile_spans(size: tuple[int, int]) -> list[tuple[int, int]]:
    """The top and bottom of each tile. They overlap, so that every line is whole in one of them."""
    width, height = max(size[0], _WIDTHS[0]), size[1]
    if height <= _LONG * width:
        return [(0, height)]
    width = min(width, _WIDTHS[1])
    overlap = round(_OVERLAP * width)
    count = ceil((height - overlap) / (_TILE * width - overlap))
    step = (height - overlap) / count
    return [(round(at * step), round((at + 1) * step) + overlap) for at in range(count)]
