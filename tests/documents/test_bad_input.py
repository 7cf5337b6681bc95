import io
import random
import subprocess
import sys
from contextlib import suppress

import pytest
from msoffcrypto.format.ooxml import OOXMLFile

from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.dispatch import read_document
from everkeep.documents.errors import (
    DamagedDocumentError,
    DocumentError,
    DocumentTooLargeError,
    PasswordProtectedError,
    UnsupportedDocumentError,
)
from everkeep.messages.message import Message
from tests.documents import builders as make

ENTITIES = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>'
LOCKED_CHAPTER = '<encryption><CipherReference URI="book/c%200.xhtml"/></encryption>'
FULL_SHEET = """<table:table><table:table-row table:number-rows-repeated="1048576">
  <table:table-cell table:number-columns-repeated="16384"><text:p>x</text:p></table:table-cell>
</table:table-row></table:table>"""

SAMPLES = {
    "a.docx": lambda: make.raw_docx(make.paragraph("Rent")),
    "a.xlsx": lambda: make.simple_xlsx(Data=[["Rent", 850]]),
    "a.odt": lambda: make.odf("text", "<text:p>Rent</text:p>"),
    "a.epub": lambda: make.epub("<p>Rent"),
    "a.doc": lambda: make.doc([("Rent", 0)]),
    "a.xls": lambda: make.xls(b"", make.record(0x203, bytes(14)) * 400),
    "a.ppt": lambda: make.ppt(("Rent", "Why")),
}


def encrypted_workbook(password):
    buffer = io.BytesIO()
    OOXMLFile(io.BytesIO(make.simple_xlsx(Data=[["Rent"]]))).encrypt(password, buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("a.xlsx", lambda: encrypted_workbook("secret")),
        ("a.docx", lambda: make.ole({"EncryptionInfo": b"x", "EncryptedPackage": b"x"})),
        ("a.doc", lambda: make.doc([("Rent", None)], flags=0x100)),
        ("a.xls", lambda: make.xls(make.record(0x2F, bytes(6)), b"")),
        (
            "a.ppt",
            lambda: make.ole({"PowerPoint Document": b"x", "Current User": bytes(12) + b"\xdf\xc4\xd1\xf3"}),
        ),
        ("a.odt", lambda: make.odf("text", "", **{"META-INF/manifest.xml": "<encryption-data/>"})),
    ],
)
def test_a_locked_file_is_named_as_such(name, build):
    with pytest.raises(PasswordProtectedError, match="password-protected"):
        read_document(build(), name)


def test_a_workbook_that_is_only_protected_against_changes_is_read():
    assert make.lines(encrypted_workbook("VelvetSweatshop"), "a.xlsx") == ["[1] Rent"]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.8])
def test_a_truncated_file_is_called_incomplete(name, share):
    data = SAMPLES[name]()

    with pytest.raises(DamagedDocumentError):
        read_document(data[: int(len(data) * share)], name)


@pytest.mark.parametrize("name", SAMPLES)
def test_flipped_bytes_give_text_or_a_refusal_and_never_a_crash(name):
    original, chance = SAMPLES[name](), random.Random(name)

    for _ in range(40):
        data = bytearray(original)
        for _ in range(4):
            data[chance.randrange(8, len(data))] = chance.randrange(256)
        with suppress(DocumentError):
            document = read_document(bytes(data), name)
            assert document.text or document.omissions


@pytest.mark.parametrize(
    ("name", "build", "cause"),
    [
        ("a.docx", lambda: make.raw_docx(" " * 40_000_000), "unpacks to"),
        ("a.docx", lambda: make.raw_docx("<w:sdt>" * 3000 + "</w:sdt>" * 3000), "nested too deeply"),
        (
            "a.odt",
            lambda: make.odf("text", "<text:span>" * 3000 + "</text:span>" * 3000),
            "nested too deeply",
        ),
        ("a.rtf", lambda: b"{\\rtf1" + b"{" * 100_000, "nested too deeply"),
        ("a.eml", lambda: b"Content-Type: message/rfc822\n\n" * 3000, "nested too deeply"),
        ("a.ods", lambda: make.odf("spreadsheet", FULL_SHEET), "repeats cells"),
    ],
)
def test_a_small_file_that_would_cost_much_is_refused(name, build, cause):
    with pytest.raises(DocumentTooLargeError, match=cause):
        read_document(build(), name)


@pytest.mark.parametrize(
    ("name", "build", "cause"),
    [
        ("a.docx", lambda: make.raw_docx(make.paragraph("&b;"), ENTITIES), "XML entities"),
        ("a.xlsx", lambda: make.raw_xlsx(f"{ENTITIES}<worksheet/>"), "XML entities"),
        ("a.fb2", lambda: ENTITIES.encode() + b"<FictionBook>&b;</FictionBook>", "XML entities"),
        ("a.epub", lambda: make.epub("x", **{"META-INF/encryption.xml": LOCKED_CHAPTER}), "DRM"),
        ("a.docx", lambda: make.zipped({"photo.jpg": b"x"}), "no document"),
        ("a.xls", lambda: b"\x09\x04\x06\x00" + bytes(20), "older than 1993"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(name, build, cause):
    with pytest.raises(UnsupportedDocumentError, match=cause):
        read_document(build(), name)


def test_an_entity_never_pulls_in_another_file(tmp_path):
    (tmp_path / "other").write_text("elsewhere")
    padding = random.Random(0).randbytes(200_000).hex()
    late = f'<!--{padding}--><!DOCTYPE d [<!ENTITY a SYSTEM "{tmp_path}/other">]>'

    assert make.lines(make.raw_docx(make.paragraph("Rent&a;"), late), "a.docx") == ["Rent"]


@pytest.mark.parametrize(
    ("error", "problem"),
    [
        (PasswordProtectedError(), "is password-protected"),
        (DamagedDocumentError("bad\n{tag}\x00"), "is damaged or incomplete (bad {tag})"),
        (
            DocumentTooLargeError(Message("documents.too_deep")),
            "is too large to read (its parts are nested too deeply)",
        ),
        (UnsupportedDocumentError(Message("documents.drm")), "cannot be read (it is locked by DRM)"),
    ],
)
def test_an_error_in_a_part_is_one_omission_on_one_line(error, problem):
    builder = DocumentBuilder()

    for _ in range(2):
        builder.omit(error.as_omission(Message("documents.sheet", name="Rent\r\n2024")))

    [omission] = builder.finish().omissions
    assert str(Message.from_json(omission.to_json())) == f"The sheet Rent 2024 {problem}."


def test_an_xml_parser_that_runs_out_of_memory_does_not_call_the_file_damaged():
    program = """
import resource
from everkeep.documents.errors import DocumentError, translate_errors
from everkeep.documents.xml import parse_xml
xml = b"<a>" + b"<b/>" * 2_000_000 + b"</a>"
resource.setrlimit(resource.RLIMIT_DATA, (100_000_000,) * 2)
try:
    with translate_errors():
        parse_xml(xml)
except DocumentError as err:
    print(err)
"""
    assert "needs more memory" in subprocess.check_output([sys.executable, "-c", program], text=True)


@pytest.mark.parametrize("rows_after", [0, 50_000])
def test_an_html_entity_in_streamed_xml_is_named_with_its_line(rows_after):
    book = '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
    rows = "<Row>&nbsp;</Row>" + "<Row></Row>" * rows_after

    with pytest.raises(DocumentError, match="'nbsp' not defined, line 2"):
        read_document(f"{book}<Worksheet>\n{rows}</Worksheet></Workbook>".encode(), "a.xls")
