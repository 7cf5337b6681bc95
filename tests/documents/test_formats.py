import subprocess
import sys

import pytest

from everkeep.documents.dispatch import read_document
from everkeep.documents.formats import identify
from tests.documents.builders import lines, ole, simple_docx, simple_xlsx, xls, zipped


@pytest.mark.parametrize("name", ["a.docx", "A.DOCX", "a.doc", "a.txt", "a.pdf", "a"])
def test_a_word_file_is_read_whatever_its_name(name):
    document = read_document(simple_docx("Rent"), name)

    assert (document.format.label, document.text) == ("Word document (.docx)", "Rent")


def test_a_template_keeps_its_name():
    assert read_document(simple_xlsx(Data=[[1]]), "a.XLTX").format.label == "Excel workbook (.xltx)"


def test_an_old_workbook_with_a_new_name_is_labelled_by_its_content():
    assert read_document(xls(b"", b""), "a.xlsx").format.label == "Excel workbook (.xls)"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("note.md", b"%PDF-1.4 is how a PDF starts, then comes 1 0 obj"),
        ("note.md", b"Files start with PK\x03\x04 or {\\rtf1"),
        ("bank.xls", b"Date;Amount\n2024-01-02;3,50\n"),
        ("bank.xls", "Date\tAmount\n".encode("utf-16")),
        ("readme.doc", b"Plain text."),
        ("table.csv", b"a,b\n"),
        ("html", b"<p>"),
        ("Thumbs.db", ole({"Catalog": b"x"})),
        ("tool.jar", zipped({"a.jpg": b"x", "letter.docx": simple_docx("x")})),
        ("server.key", b"\x30\x82\x04\0"),
        ("pom.xml", b'<project><!-- <Invoice xmlns="urn:oasis:names:specification:ubl:"> --></project>'),
        ("genes.vcf", b"##fileformat=VCFv4.2\n"),
        ("tool.nupkg", zipped({"[Content_Types].xml": b"x"})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_no_documents(name, content):
    assert identify(name, content) is None


@pytest.mark.parametrize("name", ["a.HTML", "a.rtf", "a.Eml", "a.mbox", "a.fb2"])
def test_textual_formats_are_known_by_their_name(name):
    assert identify(name, b"anything").is_text


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("bank.xls", b"\r\n<table><tr><td>Rent<td>850</table>", "Rent | 850"),
        ("bank.xls", "<html><p>Miete €".encode("utf-16"), "Miete €"),
        ("letter.doc", rb"{\rtf1 Dear Ann}", "Dear Ann"),
        ("page.doc", b"Content-Type: multipart/related; boundary=b\n\n--b\n\nHello\n--b--", "Hello"),
        (
            "report.xls",
            b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" '
            b'xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="A"><Table>'
            b'<Row ss:Index="3"><Cell><Data ss:Type="DateTime">2024-01-02T00:00:00.000</Data></Cell>'
            b'<Cell><Data ss:Type="Number">3.5</Data></Cell></Row></Table></Worksheet></Workbook>',
            "[3] 2024-01-02 | 3.5",
        ),
    ],
)
def test_exports_under_an_office_name_read_as_what_they_are(name, content, expected):
    assert not identify(name, content).is_text
    assert lines(content, name) == [expected]


def test_recognising_a_format_loads_no_reader_library():
    script = "import sys, everkeep.documents.dispatch; print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout

    assert not {"lxml", "docx", "pptx", "openpyxl", "extract_msg", "olefile"} & set(loaded.split())


def test_a_text_file_that_shares_a_suffix_with_office_stays_text():
    assert identify("graph.dot", b"digraph { a [label=<<table></table>>] }") is None
    assert identify("messages.pot", b'msgid ""\nmsgstr ""\n') is None
