"""The entry point: the values of a document, from its pages, its e-invoice XML or its mail headers."""

from everkeep.text.document import DocumentText, LocationKind
from everkeep.text.papers.e_invoices import read_pages, read_xml
from everkeep.text.papers.mails import read_mail
from everkeep.text.papers.models import PaperValues
from everkeep.text.papers.paper import Paper
from everkeep.text.papers.parts import HEAD_CHARS, parts_of
from everkeep.text.values.locales import Locale

VERSION = 20
"""Raise it when the same text would give other values. The index then finds them again."""

_PLAIN = "text"
_MAIL = ("eml", "msg")
_PAGES = ("pdf", "picture", "doc", "docx", "odf", "rtf", "html", "apple")
_SHEETS = ("xls", "xlsx", "xlsb", "spreadsheetml")
"""Readers. What the others read, such as books, slides and archives, is not one paper."""
_WEB_ARCHIVES = ("mht", "mhtml")
"""Built like mail, but their headers tell only of the browser that saved them."""


def detect_values(document: DocumentText, locale: Locale) -> PaperValues:
    """Only what the document clearly states. Of a long one, only the ends are read."""
    reader, suffix = (document.format.reader, document.format.suffix) if document.format else (_PLAIN, "")
    layouts = {location.kind for location in document.locations[:1]}
    is_paper = reader in (*_MAIL, *_PAGES, *_SHEETS, "invoice", _PLAIN) and suffix not in _WEB_ARCHIVES
    if not is_paper or LocationKind.SLIDE in layouts:
        return PaperValues()
    own, *attachments = parts_of(document)
    if reader == "invoice":
        return read_xml(own)
    if reader in _MAIL:
        return read_mail(own, attachments, locale)
    needs_title = reader == _PLAIN or LocationKind.SHEET in layouts
    if needs_title and not Paper(own.lines(HEAD_CHARS)[:10], locale).is_bill:
        return PaperValues()
    return read_pages(own, attachments, locale)
