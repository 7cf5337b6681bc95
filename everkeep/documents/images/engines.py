"""The OCR engines, and the layout of the words that they find."""

from PIL import Image

from everkeep.documents.images import tesseract
from everkeep.documents.images.boxes import upright_words
from everkeep.documents.layout import EarlierTables, Word, lines_of
from everkeep.text.table_rows import with_pipes

_FOREIGN_LETTERS = 3


def recognise_page(picture: Image.Image, engine: str, languages: str, earlier: EarlierTables) -> str:
    """The text of a grey picture. `languages` are Tesseract's."""
    return with_pipes("\n".join(lines_of(_ENGINES[engine](picture, languages), earlier)))


def _with_tesseract(picture: Image.Image, languages: str) -> list[Word]:
    recognition = tesseract.recognise(picture, languages)
    return upright_words(recognition.words, recognition.direction)


def _with_ppocr(picture: Image.Image, languages: str) -> list[Word]:
    """With `languages`, Tesseract looks first, and keeps a page with a word that PP-OCR cannot spell."""
    from everkeep.documents.images import ppocr

    if languages:
        recognition = tesseract.recognise(picture, languages)
        for word in recognition.confident_words:
            if sum(char.isalpha() and char not in ppocr.alphabet() for char in word) >= _FOREIGN_LETTERS:
                return upright_words(recognition.words, recognition.direction)
    return ppocr.recognise(picture)


_ENGINES = {"ppocr": _with_ppocr, "tesseract": _with_tesseract}
