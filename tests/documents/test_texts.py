"""OpenDocument text, RTF, HTML and e-books."""

import pytest

from everkeep.documents.dispatch import read_document
from tests.documents.builders import epub, lines, odf, placed, zipped


def test_opendocument_text_has_numbers_and_notes_but_no_deletions():
    styles = """<text:list-style style:name="L">
      <text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
      <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>
    </text:list-style>"""
    item = "<text:list-item><text:p>{}</text:p>{}</text:list-item>"
    inner = f"<text:list>{item.format('Sub', '')}</text:list>"
    note = "<text:note-citation>1</text:note-citation><text:note-body><text:p>Net</text:p></text:note-body>"
    body = f"""<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>
      <text:list text:style-name="L">{item.format("One", inner)}</text:list>
      <text:p>Pay<text:s/>850<text:note>{note}</text:note> now</text:p>
      <text:list text:style-name="L" text:continue-numbering="true">{item.format("Two", "")}</text:list>"""

    found = lines(odf("text", body, styles), "a.odt")

    assert found == ["1. One", "1.a Sub", "Pay 850 now", "[footnote 1] Net", "2. Two"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (rb"\ansicpg1251 \'e4\'e0", ["да"]),
        (rb"{\fonttbl{\f0 Arial;}{\f1\fcharset128 MS;}}\'e9{\f1\'82\'b1}\'e9", ["éこé"]),
        (rb"\u8364?5 {\uc2\u1076\'3f\'3fa}\uc0\u-10179\u-8704", ["€5 дa😀"]),
        (rb"Pay {\deleted 900}850 \{net\}", ["Pay 850 {net}"]),
        (rb"A{\footnote\pard Note} B\par{\header Top}", ["[header] Top", "A B", "[footnote 1] Note"]),
        (rb"A{\*\atnauthor Ann}{\*\annotation Why}", ["A", "[comment by Ann] Why"]),
        (rb"Hi\par\intbl a\par b\cell\cell c\cell\row\pard End", ["Hi", "a b | | c", "End"]),
        (rb"{\listtext 3.1\tab}Rent\par{\listtext\'b7\tab}Gas", ["3.1 Rent", "• Gas"]),
        (rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt Link}}{\pict\bin2 }}} on", ["Link on"]),
        (rb"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Box}}{\shprslt Box}}Text", ["Text", "Box"]),
        (rb"{\upr{old}{\*\ud{new}}}", ["new"]),
    ],
)
def test_rtf(source, expected):
    document = read_document(rb"{\rtf1 " + source + b"}", "a.rtf")

    assert (document.text.split("\n"), document.omissions) == (expected, ())


@pytest.mark.parametrize("source", [rb"{\rtf1 Rent", rb"{\rtf1 Rent{\pict 00ff"])
def test_rtf_that_breaks_off_says_so(source):
    document = read_document(source, "a.rtf")

    assert (document.text, *map(str, document.omissions)) == ("Rent", "The end of the document is missing.")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<p>One <b> bo</b>ld\n word&nbsp;&euro;<br>next<script>x()</script>", ["One bold word €", "next"]),
        ("<table><tr><th colspan=2>A<th>B<tr><td>1<td><p>2<td>3</table>", ["A | | B", "1 | 2 | 3"]),
        ("<table><tr><td><p>Dear Ann<table><tr><td>a<td>b</table></table>", ["Dear Ann", "a | b"]),
        ("<ol start=3 type=a><li><p>x<ul><li>y</ul><li>z</ol>", ["c. x", "• y", "d. z"]),
        ("<pre>a  b\nc</pre>", ["a  b", "c"]),
        ("<p>A <img alt=Boiler>photo", ["A photo", "[picture] Boiler"]),
        ("<input name=who value=Ann><input type=password value=x>", ["[field who] Ann"]),
        ("<html><body>Letter</body></html><p>Footer", ["Letter", "Footer"]),
        ("<font>" * 5000 + "deep", ["deep"]),
        ("<table><tr><td>" * 500 + "deep", ["deep"]),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_html(source, expected):
    assert lines(source.encode(), "a.html") == expected


def test_html_in_a_declared_legacy_encoding():
    assert lines('<meta charset="koi8-r"><p>Счёт'.encode("koi8-r"), "a.htm") == ["Счёт"]


def test_a_book_reads_in_the_order_of_its_spine():
    first = (
        '<?xml version="1.0"?><html><head><title/><script src="a"/></head><body><p>Première</p></body></html>'
    )

    assert placed(epub(first, "<p>Second</p>"), "a.epub") == [
        ("section 1", "Première"),
        ("section 2", "Second"),
    ]


def test_a_fiction_book_has_its_notes_and_no_pictures():
    book = """<?xml version="1.0" encoding="windows-1251"?><FictionBook><body><title><p>Глава</p></title>
      <p>Мир <emphasis>&</emphasis> труд</p><empty-line/></body><body name="notes"><p>Сноска</p></body>
      <binary>QUJD</binary></FictionBook>""".encode("cp1251")

    assert (
        lines(book, "a.fb2")
        == lines(zipped({"a.fb2": book}), "a.fb2.zip")
        == ["Глава", "Мир & труд", "Сноска"]
    )


@pytest.mark.parametrize("saved_as", ["iso-8859-15", "utf-8"])
def test_a_short_page_reads_by_its_stated_character_set_unless_it_was_saved_anew(saved_as):
    page = "<meta charset=iso-8859-15><p>850 € cœur".encode(saved_as)

    assert lines(page, "a.html") == lines(b"Content-Type: text/html\n\n" + page, "a.eml") == ["850 € cœur"]


def test_text_reads_as_someone_would_type_it():
    page = "<p>Mu\u0308ller o\ufb03ce e\u2011mail \u202a+49 170\u202c"

    assert lines(page.encode(), "a.html") == ["Müller office e-mail +49 170"]
