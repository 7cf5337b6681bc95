import docx
import olefile
import pytest

from everkeep.documents.dispatch import read_document
from tests.documents.builders import doc, lines, ole, paragraph, placed, raw_docx, run, saved, simple_xlsx

NUMBERING = """
<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="upperRoman"/><w:lvlText w:val="Art. %1"/></w:lvl>
  <w:lvl w:ilvl="1"><w:start w:val="1"/><w:isLgl/><w:lvlText w:val="%1.%2"/></w:lvl>
  <w:lvl w:ilvl="2"><w:start w:val="1"/><w:numFmt w:val="lowerLetter"/><w:lvlText w:val="(%3)"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>
"""


def item(text, level, list_id=1, more=""):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>{more}')


def test_a_document_reads_with_its_margins_tables_and_comments():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Lease"
    document.sections[0].footer.paragraphs[0].text = "Confidential"
    document.add_comment(document.add_paragraph("Rent is due").runs, "Too early", author="Ann")
    document.add_paragraph("Keys", style="List Number")
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Both"
    for row, column, text in ((0, 2, "Sum"), (1, 0, "Gas"), (1, 2, "12\xa0€")):
        table.cell(row, column).text = text

    assert lines(saved(document), "a.docx") == [
        "[header] Lease",
        "Rent is due",
        "[comment by Ann] Too early",
        "1. Keys",
        "Both | | Sum",
        "Gas | | 12 €",
        "[footer] Confidential",
    ]


def test_clause_numbers_follow_levels_restarts_and_deletions():
    deleted = item("<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>", 1, more="<w:rPr><w:del/></w:rPr>")
    body = item("A", 0) + item("B", 1) + item("C", 2) + deleted + item("D", 1) + item("E", 2)
    body += item("F", 0, 2) + item("G", 0, 2) + item("H", 0, 0)

    found = lines(raw_docx(body, numbering=NUMBERING), "a.docx")

    assert found == ["Art. I A", "1.1 B", "(a) C", "1.2 D", "(a) E", "Art. IX F", "Art. X G", "H"]


def test_tracked_changes_read_as_accepted():
    changes = f"{run('Pay ')}<w:moveFrom>{run('late')}</w:moveFrom><w:ins>{run('850 ')}</w:ins>"
    row = f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('gone')}</w:tc></w:tr></w:tbl>"
    body = paragraph(changes, "<w:rPr><w:del/></w:rPr>") + paragraph("monthly") + row

    assert lines(raw_docx(body), "a.docx") == ["Pay 850 monthly"]


def test_notes_and_text_boxes_follow_their_sentence_once():
    box = f"<w:txbxContent>{paragraph('Boxed')}</w:txbxContent>"
    forms = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    twice = f"<mc:AlternateContent>{forms}</mc:AlternateContent>"
    body = paragraph(f'{run("One ")}<w:r><w:footnoteReference w:id="7"/>{twice}</w:r>{run("sentence")}')
    notes = f'<w:footnote w:id="7">{paragraph("Small print")}</w:footnote>'

    assert lines(raw_docx(body, footnotes=notes), "a.docx") == [
        "One sentence",
        "[footnote 1] Small print",
        "Boxed",
    ]


def test_filled_fields_are_named():
    control = f'<w:sdtPr><w:alias w:val="Tenant"/></w:sdtPr><w:sdtContent>{paragraph("Ann")}</w:sdtContent>'
    box = '<w:ffData><w:name w:val="Pets"/><w:checkBox><w:checked/></w:checkBox></w:ffData>'
    body = paragraph(f"<w:r><w:fldChar>{box}</w:fldChar></w:r>{run(' Cat')}") + f"<w:sdt>{control}</w:sdt>"

    assert lines(raw_docx(body), "a.docx") == ["☒ Cat", "[field Pets] ☒", "Ann", "[field Tenant] Ann"]


def test_an_inserted_workbook_reads_as_an_attachment():
    data = raw_docx(paragraph("See below"), package=simple_xlsx(Data=[["Gas", 12]]))

    assert placed(data, "a.docx") == [(None, "See below"), ("attachment package.xml", "[1] Gas | 12")]


@pytest.mark.parametrize("part", ["header", "footnotes", "numbering"])
def test_a_damaged_part_costs_only_itself(part):
    document = read_document(raw_docx(item("Rent", 0), **{part: b"<broken"}), "a.docx")

    assert document.text == "Rent"
    assert "is damaged" in str(document.omissions[0])


def test_a_document_without_words_says_so():
    assert "No text was found" in str(read_document(raw_docx("<w:p/>"), "a.docx").omissions[0])


def test_an_old_word_file_has_its_list_numbers():
    data = doc([("Rent", None), ("Rent", 0), ("Срок", 1), ("Keys", 1), ("End", 0)])

    assert lines(data, "a.doc") == ["Rent", "1. Rent", "1.a) Срок", "1.b) Keys", "2. End"]


def test_an_equation_in_a_doc_file_is_named_as_not_read():
    file = olefile.OleFileIO(doc([("Area", None)]))
    streams = {name: file.openstream(name).read() for name in ("WordDocument", "0Table")}

    text = read_document(ole({**streams, "ObjectPool/_1/Equation Native": b"x"}), "a.doc")

    assert [omission.code for omission in text.omissions] == ["documents.old_object"]
