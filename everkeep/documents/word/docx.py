"""docx reader. It walks the XML, since a text API would miss half of what a page shows."""

from collections import Counter
from collections.abc import Callable

from everkeep.documents.attachments import attach
from everkeep.documents.builder import DocumentBuilder
from everkeep.documents.equations import equation_text
from everkeep.documents.formatting import PLAIN
from everkeep.documents.merged_cells import MAX_SPAN
from everkeep.documents.ocr_inputs import scans_of
from everkeep.documents.office.drawings import A, alt_text, graphic_lines, paragraphs
from everkeep.documents.office.embedded import add_linked_pictures, attach_objects
from everkeep.documents.office.ooxml import MC, Package, R
from everkeep.documents.paragraphs import ParagraphWriter, comment_label, labelled, row_lines
from everkeep.documents.word.fonts import Fonts
from everkeep.documents.word.numbering import Numbering
from everkeep.documents.word.wordml import W, value_of
from everkeep.documents.xml import Element, release
from everkeep.messages.message import Message
from everkeep.text.document import DocumentText

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing}"
_TEXT, _RUN, _BODY, _RUN_PROPERTIES = f"{W}t", f"{W}r", f"{W}body", f"{W}rPr"
_SKIPPED = frozenset(
    W + name for name in ("rPr", "del", "moveFrom", "sdtPr", "sectPr", "tblPr", "tblGrid", "tcPr", "trPr")
)
_NOTE_LISTS = {
    "footnote": Message("documents.footnotes"),
    "endnote": Message("documents.endnotes"),
    "comment": Message("documents.comments"),
}
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}noBreakHyphen": "-"}
_WINGDINGS = {0x6F: "☐", 0xA8: "☐", 0x78: "☒", 0xFD: "☒", 0xFE: "☑", 0xFC: "✓", 0xFB: "✗", 0xE0: "→"}


def read_docx(data: bytes) -> DocumentText:
    return _Document(Package(data)).read()


class _Document:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._main = self._part = package.main_part()
        self._builder = DocumentBuilder()
        self._writer = ParagraphWriter()
        has_lists = any(part in package for part in package.related(self._main, "numbering"))
        self._numbering = Numbering(package, self._main) if has_lists else None
        self._notes: dict[tuple[str, str | None], tuple[str, Element]] = {}
        self._note_counts: Counter[str] = Counter()
        self._is_joined = False
        self._fonts, self._paragraph_font = Fonts(), PLAIN
        self._handlers: dict[object, Callable[[Element], None]] = {
            f"{W}p": self._paragraph,
            f"{W}pPr": self._paragraph_properties,
            f"{W}tr": self._row,
            f"{W}br": lambda _: self._writer.break_line(),
            f"{W}cr": lambda _: self._writer.break_line(),
            f"{W}sym": self._symbol,
            f"{W}sdt": self._content_control,
            f"{W}fldChar": self._field_mark,
            f"{W}txbxContent": lambda box: self._writer.defer(self._lines(box)),
            f"{W}rt": lambda reading: self._writer.defer(labelled("reading", self._lines(reading))),
            f"{W}footnoteReference": lambda mark: self._note("footnote", mark.get(f"{W}id")),
            f"{W}endnoteReference": lambda mark: self._note("endnote", mark.get(f"{W}id")),
            f"{W}commentReference": lambda mark: self._note("comment", mark.get(f"{W}id")),
            f"{W}altChunk": self._imported_text,
            f"{MC}AlternateContent": lambda pair: self._walk(pair[0]) if len(pair) else None,
            f"{_MATH}oMath": lambda equation: self._writer.write(equation_text(equation)),
            f"{_MATH}oMathPara": lambda equations: self._writer.write(equation_text(equations)),
            f"{_DRAWING}docPr": lambda properties: self._writer.defer(alt_text(properties)),
            f"{A}graphicData": self._graphic,
            f"{A}txSp": lambda shape: self._writer.defer(paragraphs(shape)),
            "{urn:schemas-microsoft-com:vml}textpath": lambda art: self._writer.defer(
                labelled("word art", [art.get("string", "")])
            ),
        }

    def read(self) -> DocumentText:
        for part in self._package.related(self._main, "styles"):
            with self._builder.part(Message("documents.styles")):
                if part in self._package:
                    self._fonts.load(self._package.xml(part))
        for kind, name in _NOTE_LISTS.items():
            for part in self._package.related(self._main, f"{kind}s"):
                with self._builder.part(name):
                    self._notes |= {
                        (kind, note.get(f"{W}id")): (part, note) for note in self._package.xml(part)
                    }
        self._headers_and_footers("header", Message("documents.header"))
        self._body()
        self._headers_and_footers("footer", Message("documents.footer"))
        for part in (self._main, *self._package.related(self._main, "header", "footer")):
            with self._builder.part(Message("documents.pictures")):
                add_linked_pictures(self._builder, self._package, part)
        attach_objects(self._builder, self._package, [self._main])
        return self._builder.finish()

    def _body(self) -> None:
        done = None
        for block in self._package.stream(self._main, f"{W}p", f"{W}tbl", _BODY):
            body = block if block.tag == _BODY else block.getparent()
            if body is None or body.tag != _BODY:
                continue
            # The parser may be ahead, so stop at the block that is known to be whole.
            for child in body if done is None else done.itersiblings():
                self._visit(child)
                if child is block:
                    done = block
                    release(block)
                    break
        for kind, key in list(self._notes):
            if kind == "comment":
                self._note(kind, key)
        self._builder.add(self._writer.take())

    def _headers_and_footers(self, kind: str, name: Message) -> None:
        lines: list[str] = []
        for part in self._package.related(self._main, kind):
            with self._builder.part(name):
                lines += self._lines(self._package.xml(part), part)
        self._builder.add(labelled(kind, dict.fromkeys(lines)))

    def _walk(self, element: Element) -> None:
        font = self._paragraph_font
        for child in element:
            tag = child.tag
            if tag == _TEXT:
                self._writer.write(child.text or "", font)
            elif tag == _RUN_PROPERTIES:
                font = self._fonts.of_run(child, font)
            elif tag in _CHARACTERS:
                self._writer.write(_CHARACTERS[tag], font)
            elif tag == _RUN:
                self._walk(child)
            elif tag not in _SKIPPED:
                self._visit(child)

    def _visit(self, element: Element) -> None:
        tag = element.tag
        if handler := self._handlers.get(tag):
            handler(element)
        elif tag not in _SKIPPED:
            self._walk(element)

    def _lines(self, element: Element, part: str | None = None) -> list[str]:
        outer = self._part, self._is_joined, self._paragraph_font
        self._part = part or self._part
        self._writer.enter()
        try:
            self._walk(element)
        finally:
            self._part, self._is_joined, self._paragraph_font = outer
            lines = self._writer.leave()
        return lines

    def _paragraph(self, paragraph: Element) -> None:
        properties = paragraph.find(f"{W}pPr")
        self._is_joined = False
        self._paragraph_font = PLAIN if properties is None else self._fonts.of_paragraph(properties)
        self._walk(paragraph)
        if not self._is_joined:
            self._writer.end_paragraph()
            self._writer.number("")

    def _paragraph_properties(self, properties: Element) -> None:
        # A paragraph whose end was deleted runs on into the next, and takes no number of its own.
        marks = properties.iter(f"{W}del", f"{W}moveFrom")
        self._is_joined = next(marks, None) is not None
        if self._numbering and not self._is_joined:
            numbering, self._numbering = self._numbering, None  # It stays off if it turns out damaged.
            with self._builder.part(Message("documents.list_numbering")):
                self._writer.number(numbering.label(properties))
                self._numbering = numbering

    def _row(self, row: Element) -> None:
        if row.find(f"{W}trPr/{W}del") is None:
            skipped = _empty_cells(int(value_of(row, "trPr/gridBefore") or 0))
            self._writer.add_lines(row_lines(skipped + self._cells(row)))

    def _cells(self, row: Element) -> list[list[str]]:
        cells: list[list[str]] = []
        for child in row:
            if child.tag == f"{W}tc":
                cells.append(self._lines(child))
                for span in child[0].iterchildren(f"{W}gridSpan") if len(child) else ():
                    cells += _empty_cells(int(span.get(f"{W}val", 1)) - 1)
            elif child.tag not in _SKIPPED:
                cells += self._cells(child)
        return cells

    def _note(self, kind: str, key: str | None) -> None:
        if (kind, key) in self._notes:
            part, note = self._notes.pop((kind, key))
            self._note_counts[kind] += 1
            if kind == "comment":
                label = comment_label(note.get(f"{W}author"))
            else:
                label = f"{kind} {self._note_counts[kind]}"
            self._writer.defer(labelled(label, self._lines(note, part)))

    def _symbol(self, symbol: Element) -> None:
        code = int(symbol.get(f"{W}char", "20"), 16)
        if symbol.get(f"{W}font", "").startswith(("Wingdings", "Webdings")):
            self._writer.write(_WINGDINGS.get(code & 0xFF, " "))
        else:
            self._writer.write(chr(code & 0xFF if code >> 8 == 0xF0 else code))

    def _content_control(self, control: Element) -> None:
        name = value_of(control, "sdtPr/alias") or value_of(control, "sdtPr/tag")
        is_filled = control.find(f"{W}sdtPr/{W}showingPlcHdr") is None
        # Google Docs wraps suggestions and comments in controls of its own.
        if name and is_filled and not name.startswith("goog_"):
            self._named_value(name, "".join(text.text or "" for text in control.iter(_TEXT)))
        self._walk(control)

    def _field_mark(self, mark: Element) -> None:
        """Show the state of a form field of the older kind, which is not part of the text."""
        form = mark.find(f"{W}ffData")
        if form is None:
            return
        if (box := form.find(f"{W}checkBox")) is not None:
            state = value_of(box, "checked")
            if state is None:
                state = value_of(box, "default")
            value = "☒" if state in ("", "1", "true") else "☐"
            self._writer.write(value)
        elif (choices := form.find(f"{W}ddList")) is not None:
            entries = [entry.get(f"{W}val", "") for entry in choices.iterfind(f"{W}listEntry")]
            chosen = int(value_of(choices, "result") or value_of(choices, "default") or 0)
            value = "".join(entries[chosen:][:1])
            self._writer.write(value)
        else:
            value = _field_text(mark)
        self._named_value(value_of(form, "name") or "", value)

    def _named_value(self, name: str, value: str) -> None:
        if name and len(value) < 500:  # Longer ones are sections of a template, and no answers.
            self._writer.defer(labelled(f"field {name}", [value]))

    def _graphic(self, graphic: Element) -> None:
        links = self._package.links(self._part)
        for child in graphic:
            if link := links.get(child.get(f"{R}id") or child.get(f"{R}dm") or ""):
                self._writer.defer(graphic_lines(self._package, link, self._builder))
        self._walk(graphic)

    def _imported_text(self, chunk: Element) -> None:
        """HTML, RTF or another document that Word merges in when it opens the file."""
        part = self._package.links(self._part)[chunk.get(f"{R}id", "")].part
        imported = DocumentBuilder()
        attach(imported, part, lambda: self._package.read(part))
        result = imported.finish()
        self._writer.add_lines(filter(None, result.text.split("\n")))
        for scan in scans_of(result).values():
            self._builder.add_picture(scan.data)
        for omission in result.omissions:
            self._builder.omit(omission)


def _empty_cells(count: int) -> list[list[str]]:
    return [[]] * min(count, MAX_SPAN)


def _field_text(start: Element) -> str:
    """The text between a field's first mark and its last."""
    pieces: list[str] = []
    for run in next(start.iterancestors()).itersiblings(_RUN, f"{W}ins"):
        if any(mark.get(f"{W}fldCharType") == "end" for mark in run.iter(f"{W}fldChar")):
            break
        pieces += (text.text or "" for text in run.iter(_TEXT))
    return "".join(pieces)
