"""PDF pages as pictures."""

import math
from contextlib import closing

import pypdfium2 as pdfium
from PIL import Image

from everkeep.documents.errors import DamagedDocumentError
from everkeep.documents.pdf import open_pdf
from everkeep.errors import EverkeepError

_POINTS_PER_INCH = 72


class NoSuchPageError(EverkeepError):
    def __init__(self, number: int, count: int) -> None:
        super().__init__(
            f"There is no page {number}: the document has {count} page(s). Ask for 1 to {count}."
        )


def render_page(
    data: bytes, number: int, long_side: int, max_dpi: float = math.inf
) -> tuple[Image.Image, int]:
    """A page as a viewer shows it, with filled fields and comments, and the number of pages."""
    with open_pdf(data) as document:
        if not 1 <= number <= len(document):
            raise NoSuchPageError(number, len(document))
        document.init_forms()
        try:
            with closing(document[number - 1]) as page:
                # The size is rounded up, so aim a hair below it.
                bitmap = page.render(
                    scale=min((long_side - 0.01) / max(page.get_size()), max_dpi / _POINTS_PER_INCH)
                )
                return bitmap.to_pil().convert("RGB"), len(document)
        except pdfium.PdfiumError as err:
            raise DamagedDocumentError(f"page {number} cannot be drawn") from err
