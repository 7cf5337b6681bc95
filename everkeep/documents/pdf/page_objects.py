"""The paths and pictures on a page. It may have an object for each letter, so every call counts."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from itertools import compress
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw


def raw_pointer_call(function: Any, *arguments: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """A function of PDFium that takes plain numbers for its pointers, and so half the time."""
    return ctypes.cast(function, ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *arguments))


_object_of_page = raw_pointer_call(raw.FPDFPage_GetObject, ctypes.c_int, result=ctypes.c_void_p)
_object_of_form = raw_pointer_call(raw.FPDFFormObj_GetObject, ctypes.c_ulong, result=ctypes.c_void_p)
_count_in_form = raw_pointer_call(raw.FPDFFormObj_CountObjects)
_kind = raw_pointer_call(raw.FPDFPageObj_GetType)
_get_matrix = raw_pointer_call(raw.FPDFPageObj_GetMatrix, ctypes.c_void_p)


def objects_of(page: pdfium.PdfPage, kind: int) -> Iterator[tuple[list[int], pdfium.PdfMatrix]]:
    """The addresses of the objects of this kind, form by form, with the matrix that puts them on the page."""
    get_object = partial(_object_of_page, ctypes.cast(page.raw, ctypes.c_void_p).value)
    waiting = [(list(map(get_object, range(raw.FPDFPage_CountObjects(page.raw)))), pdfium.PdfMatrix())]
    while waiting:
        items, matrix = waiting.pop()
        kinds = list(map(_kind, items))
        yield list(compress(items, map(kind.__eq__, kinds))), matrix
        for form in compress(items, map(raw.FPDF_PAGEOBJ_FORM.__eq__, kinds)):
            inner = map(partial(_object_of_form, form), range(_count_in_form(form)))
            waiting.append((list(inner), matrix_of(form).multiply(matrix)))


def matrix_of(item: int) -> pdfium.PdfMatrix:
    _get_matrix(item, ctypes.addressof(own := raw.FS_MATRIX()))
    return pdfium.PdfMatrix.from_raw(own)
