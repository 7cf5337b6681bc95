"""Small documents of every format, made from their parts."""

import io
import struct
import zipfile
from email.message import EmailMessage

import docx
import openpyxl

from everkeep.documents.dispatch import read_document

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    f'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:r="{OFFICE}"'
)
SHEET = f'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="{OFFICE}"'
ODF = 'xmlns:dc="http://purl.org/dc/elements/1.1/" ' + " ".join(
    f'xmlns:{name.removesuffix("ing")}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "table", "style", "drawing", "presentation", "form")
)


def lines(data, name):
    return read_document(data, name).text.split("\n")


def placed(data, name):
    """Each line with its citation."""
    document = read_document(data, name)
    return [
        (location.citation if (location := document.location_of(number)) else None, line)
        for number, line in enumerate(document.text.split("\n"), 1)
    ]


def saved(document):
    """The bytes of a python-docx, python-pptx or openpyxl document."""
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(
                name, content, zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()


def relationships(links):
    """`links` maps each target to its kind. The ids are the targets."""
    entries = (
        f'<Relationship Id="{to}" Type="{OFFICE}/{kind}" Target="{to}"/>' for to, kind in links.items()
    )
    return f"<Relationships>{''.join(entries)}</Relationships>"


def simple_docx(*paragraphs):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    return saved(document)


def simple_xlsx(**sheets):
    workbook = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(workbook)


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def raw_docx(body, prolog="", **parts):
    """`parts` maps a kind of part, such as "footnotes", to its inner XML, or to its bytes."""
    return zipped(
        {
            "_rels/.rels": relationships({"word/document.xml": "officeDocument"}),
            "word/document.xml": f"{prolog}<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relationships({f"{kind}.xml": kind for kind in parts}),
            **{
                f"word/{kind}.xml": xml if isinstance(xml, bytes) else f"<w:{kind} {WORD}>{xml}</w:{kind}>"
                for kind, xml in parts.items()
            },
        }
    )


def raw_xlsx(sheet, strings=""):
    """`sheet` is the whole worksheet part, or just its rows."""
    if isinstance(sheet, str) and sheet.startswith("<row"):
        sheet = f"<worksheet {SHEET}><sheetData>{sheet}</sheetData></worksheet>"
    listing = '<sheets><sheet name="Data" r:id="sheet.xml"/></sheets>'
    return zipped(
        {
            "_rels/.rels": relationships({"xl/workbook.xml": "officeDocument"}),
            "xl/workbook.xml": f"<workbook {SHEET}>{listing}</workbook>",
            "xl/_rels/workbook.xml.rels": relationships({"sheet.xml": "worksheet", "s.xml": "sharedStrings"}),
            "xl/sheet.xml": sheet,
            "xl/s.xml": f"<sst {SHEET}>{strings}</sst>",
        }
    )


def odf(kind, body, styles="", **members):
    content = f"<office:automatic-styles>{styles}</office:automatic-styles><office:body><office:{kind}>{body}"
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": f"<office:content {ODF}>{content}</office:{kind}></office:body></office:content>",
            **members,
        }
    )


def epub(*chapters, **members):
    """The files are stored in the reverse of the reading order."""
    numbers = range(len(chapters))
    items = "".join(f'<item id="c{n}" href="c%20{n}.xhtml" media-type="text/html"/>' for n in numbers[::-1])
    spine = "".join(f'<itemref idref="c{n}"/>' for n in numbers)
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/book.opf"/></container>',
            "book/book.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/c {n}.xhtml": chapters[n] for n in numbers[::-1]},
            **members,
        }
    )


def email(subject, body, attachments=None):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(body)
    for name, content in (attachments or {}).items():
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return message.as_bytes()


def ole(streams):
    """An OLE file. Slashes in the names make folders."""
    from extract_msg.ole_writer import OleWriter

    writer, buffer = OleWriter(), io.BytesIO()
    for name, content in streams.items():
        writer.addEntry(name, content)
    writer.write(buffer)
    return buffer.getvalue()


def record(kind, body=b""):
    """One record of an xls file."""
    return struct.pack("<HH", kind, len(body)) + body


def xls(workbook_records, sheet_records, name="Data"):
    start, end = record(0x809, struct.pack("<HH12x", 0x600, 5)), record(0xA)

    def head(offset):
        entry = record(0x85, struct.pack("<IHBB", offset, 0, len(name), 0) + name.encode())
        return start + workbook_records + entry + end

    return ole({"Workbook": head(len(head(0))) + start + sheet_records + end})


def doc(paragraphs, *, flags=0):
    """A Word 97 file with one list, "1." over "1.a)". Each paragraph is a text and its level, or None."""
    text, edges, bodies = b"", [1024], b""
    for words, level in paragraphs:
        text += f"{words}\r".encode("utf-16-le")
        edges.append(1024 + len(text))
        bodies += struct.pack("<BHHBHH6x", 5, 0, 0x260A, level or 0, 0x460B, level is not None)
    places = b"".join(struct.pack("<B12x", 128 + 8 * index) for index in range(len(paragraphs)))
    page = (struct.pack(f"<{len(edges)}I", *edges) + places).ljust(256, b"\0") + bodies
    levels = (
        struct.pack("<IB23xH", 1, style, len(pattern)) + pattern.encode("utf-16-le")
        for style, pattern in [(0, "\0."), (4, "\0.\1)"), *[(0, "")] * 7]
    )
    structures = {
        13: struct.pack("<3I", 1024, edges[-1], 4),
        33: struct.pack("<BIIIHIH", 2, 16, 0, len(text) // 2, 0, 1024, 0),
        73: struct.pack("<HI24x", 1, 7) + b"".join(levels),
        74: struct.pack("<II12xI", 1, 7, 0),
    }
    header, table = bytearray(1024), b"\0\0"
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 0xC1, 0x1000 | flags)
    for at, count in ((0x20, 14), (0x3E, 22), (0x4C, len(text) // 2), (0x98, 93)):
        struct.pack_into("<H", header, at, count)
    for index, content in structures.items():
        struct.pack_into("<II", header, 0x9A + 8 * index, len(table), len(content))
        table += content
    stream = (bytes(header) + text).ljust(2048, b"\0") + page.ljust(511, b"\0") + bytes([len(paragraphs)])
    return ole({"WordDocument": stream, "0Table": table})


def ppt(*slides, extra=b"", styles=(), **streams):
    """A PowerPoint 97 file. Each slide is its text or table, and a comment by Ann."""

    def atom(kind, body, instance=0, version=0):
        return struct.pack("<HHI", instance << 4 | version, kind, len(body)) + body

    def box(kind, body):
        return atom(kind, body, version=0xF)

    def shape(text, anchor=b""):
        words = atom(3999, b"\4\0\0\0") + atom(4000, text.encode("utf-16-le"))
        return box(
            0xF004, anchor + box(0xF00D, words + (atom(4001, styles[text]) if text in styles else b""))
        )

    def table(rows):
        cells = (
            shape(text, atom(0xF00F, struct.pack("<4i", x, y, x + 1, y + 1)))
            for y, row in enumerate(rows)
            for x, text in enumerate(row)
        )
        return box(0xF003, box(0xF004, atom(0xF122, struct.pack("<HI", 0x39F, 1), 1, 3)) + b"".join(cells))

    listing, bodies = b"", []
    for index, (text, comment) in enumerate(slides):
        listing += atom(1011, struct.pack("<5I", index + 2, 0, 1, 256 + index, 0))
        remark = atom(4026, "Ann".encode("utf-16-le")) + atom(4026, comment.encode("utf-16-le"), 1)
        drawing = box(1036, box(0xF002, box(0xF003, shape(text) if isinstance(text, str) else table(text))))
        bodies.append(box(1006, drawing + box(5000, box(5002, atom(5003, box(12000, remark) + extra)))))
    stream, offsets = b"", []
    for body in (box(1000, box(4080, listing)), *bodies):
        offsets.append(len(stream))
        stream += body
    directory = len(stream)
    stream += atom(6002, struct.pack(f"<{len(offsets) + 1}I", len(offsets) << 20 | 1, *offsets))
    user = atom(4086, struct.pack("<3IHHBB2x", 20, 0xE391C05F, len(stream), 0, 0x3F4, 3, 0))
    stream += atom(4085, struct.pack("<7I", 256, 0x03000000, 0, directory, 1, len(offsets) + 1, 1))
    return ole({"PowerPoint Document": stream, "Current User": user, **streams})
