"""The OCR engines, each as a function from a grey picture and Tesseract's languages to text."""

from PIL import Image

from everkeep.documents.images import tesseract

_FOREIGN_LETTERS = 3


def _with_tesseract(picture: Image.Image, languages: str) -> str:
    return tesseract.recognise(picture, languages).text


def _with_ppocr(picture: Image.Image, languages: str) -> str:
    """With `languages`, Tesseract looks first, and keeps a page with a word that PP-OCR cannot spell."""
    from everkeep.documents.images import ppocr

    if languages:
        recognition = tesseract.recognise(picture, languages)
        for word in recognition.sure_words:
            if sum(char.isalpha() and char not in ppocr.alphabet() for char in word) >= _FOREIGN_LETTERS:
                return recognition.text
    return ppocr.recognise(picture)


ENGINES = {"ppocr": _with_ppocr, "tesseract": _with_tesseract}
