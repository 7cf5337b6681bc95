"""HTML to Markdown that reads well as plain text, and in which a page's words never become markup."""

import re
from urllib.parse import urljoin

import html_to_markdown
from lxml import etree, html
from lxml.html import HtmlElement

from everkeep.documents.formatting import strip_tags
from everkeep.errors import EverkeepError
from everkeep.text.markdown.metadata import read_note
from everkeep.web.convert.formatting import CONTROLS, enclose_formatted, spell_formatted

_OPTIONS = html_to_markdown.ConversionOptions(
    bullets="-",
    compact_tables=True,
    expand_abbreviations=False,
    extract_metadata=False,
    preprocessing=html_to_markdown.PreprocessingOptions(enabled=False),
)
_NO_TEXT = (
    *("script", "style", "template", "svg", "canvas", "iframe", "object", "embed", "video", "audio"),
    *("select", "textarea", "noscript", "link", "meta", "annotation"),
)
_NOISE = (
    ".//*[contains(@class, 'headerlink') or contains(@class, 'hash-link') or contains(@class, 'linenos')"
    " or contains(@class, 'mw-editsection') or contains(@class, 'skip-link')]"
    " | .//*[@hidden or contains(translate(@style, ' ', ''), 'display:none')] | .//span[@aria-hidden='true']"
    " | .//button[not(@aria-expanded)] | .//input[not(@type='checkbox' and parent::li)]"
)
_LANGUAGE = re.compile(r"\b(?:language|lang|highlight(?:-source)?)-(?!default|none|text|plain)([\w+#]+)")
# Where plain text would become HTML, a link, an embedded note, a tag or an escape.
_ACTIVE = re.compile(r"<(?![\s\d=<-])|(?<=\])[(:]|(?<=\[)\[|(?<!\S)#(?=[^\W\d])|&(?=#?\w+;)|\\(?![\w\s])")
# The converter sees a noncharacter in place of each. Were it to escape one too, the two escapes would cancel.
_STAND_INS = {mark: chr(0xFDD0 + at) for at, mark in enumerate("<(:[#&\\")}
_ESCAPED = str.maketrans({stand_in: f"\\{mark}" for mark, stand_in in _STAND_INS.items()})
# Browsers show what follows these, and the parser would drop it.
_ENDS = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_SPACE = re.compile(r"[ \t\r\n]+")
_UNSTORABLE = re.compile(f"[{CONTROLS}{''.join(_STAND_INS.values())}]")
_LAYOUT = (
    ".//table[.//table or .//pre or .//h1 or .//h2 or @role='presentation'"
    " or (not(.//th) and (.//td[p[3]] or count(.//td) = 1))]"
)
_SIZE = re.compile(r"([^\s,]\S*?)(?:\s+(\d+(?:\.\d+)?)[wx]\s*(?:,|$)|,\s|\s*$)")
_CODE = ("pre", "code", "kbd", "samp")
_WIDEST_CELL = 50
_DEEPEST = 500


class TooDeepError(EverkeepError):
    def __init__(self) -> None:
        super().__init__("web.too_deep", limit=_DEEPEST)


def parse(text: str) -> HtmlElement:
    """Any text gives a document with a body."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    document = etree.fromstring(
        _ENDS.sub("", _UNSTORABLE.sub("", text)).encode(errors="replace") + b" ", parser
    )
    document = html.Element("html") if document is None else document
    body = document.find("body")
    if body is None:
        document.append(body := html.Element("body"))
    # Where <body> is omitted, the parser leaves <main> and its like in the head.
    body[:0] = document.xpath("head/*[not(self::title or self::meta or self::link or self::base)]")
    return document


def drop_invisible(root: HtmlElement) -> None:
    enclose_formatted(root)
    # Forums give their whole text to visitors without scripts. A short one only asks for scripts.
    for fallback in root.xpath(".//noscript[string-length(normalize-space()) > 400][not(.//style)]"):
        fallback.tag = "div"
    for tab in root.xpath(".//*[@role='tabpanel' or @hidden='until-found']"):
        tab.attrib.clear()
    etree.strip_elements(root, *_NO_TEXT, with_tail=False)
    for element in root.xpath(_NOISE):
        element.drop_tree()
    etree.strip_tags(root, "span", "font")


def absolute(base: str, reference: str) -> str | None:
    """None for what does not lead to the web, such as a script or embedded data."""
    try:
        url = urljoin(base, reference.strip())
    except ValueError:
        return None
    return url if url.lower().startswith(("http://", "https://", "mailto:", "tel:")) else None


def to_markdown(root: HtmlElement, base: str) -> str:
    if root.xpath("boolean(." + "/*" * _DEEPEST + ")"):  # The converter would leave it out without a word.
        raise TooDeepError
    for link in list(root.iter("a")):
        _tidy_link(link, base)
    for image in list(root.iter("img")):
        _tidy_image(image, base)
    for block in list(root.iter("pre")):
        _tidy_code(block)
    for terms in list(root.iter("dl")):
        _tidy_terms(terms)
    for title in root.xpath(".//p[@class='admonition-title']"):
        _wrap_content(title.getparent(), "blockquote")
        _wrap_content(title, "strong")
    for table in root.xpath(_LAYOUT):
        _undo_layout(table)
    for cell in root.xpath(f".//*[@colspan > {_WIDEST_CELL}]"):
        del cell.attrib["colspan"]
    etree.strip_tags(root, "unlinked")
    spell_formatted(root)
    _tidy_text(root)
    source = html.tostring(root, encoding="unicode", with_tail=False)
    markdown = html_to_markdown.convert(source, _OPTIONS).content or ""
    return without_tasks(markdown.translate(_ESCAPED).strip() + "\n")


def without_tasks(markdown: str) -> str:
    """A stranger's checklist keeps its boxes, but not as those that the brief lists as the owner's tasks."""
    if "[ ]" not in markdown:
        return markdown
    lines = markdown.split("\n")
    # The line in front keeps an opening rule from passing for front matter.
    for task in read_note(f"\n{markdown}").tasks:
        lines[task.line - 2] = lines[task.line - 2].replace("[ ]", "☐", 1)
    return "\n".join(lines)


def _tidy_text(root: HtmlElement) -> None:
    """A paragraph becomes one line, so that a search finds any phrase in it."""
    literal = {inner for code in root.iter(*_CODE) for inner in code.iter()}
    for element in root.iter():
        if element.text and element not in literal:
            element.text = _as_text(element.text)
        if element.tail and element.getparent() not in literal:
            element.tail = _as_text(element.tail)
    # The converter turns the space between a quotation's blocks into empty lines.
    for block in root.xpath(".//blockquote/*[self::p or self::div or self::ul or self::ol or self::pre]"):
        block.tail = (block.tail or "").strip()


def _as_text(text: str) -> str:
    return _ACTIVE.sub(lambda mark: _STAND_INS[mark[0]], _SPACE.sub(" ", _UNSTORABLE.sub("", text)))


def _tidy_link(link: HtmlElement, base: str) -> None:
    """A link within the page keeps only its text, since the note has no such anchors."""
    target = absolute(base, link.get("href", ""))
    link.attrib.clear()
    text = strip_tags(link.text_content()).strip(" \n\t\u200b")
    if target and target.partition("#")[0] != base and (text or link.find(".//img") is not None):
        link.set("href", target)
    elif text in ("#", "¶", "§", "🔗"):
        link.drop_tree()
    else:
        link.tag = "unlinked"


def _tidy_image(image: HtmlElement, base: str) -> None:
    source = absolute(base, _image_address(image))
    description = " ".join(image.get("alt", "").split())
    if source and image.get("width") not in ("0", "1"):
        image.attrib.clear()
        image.attrib.update({"src": source, "alt": _as_text(description)})
    else:
        image.drop_tree()


def _image_address(image: HtmlElement) -> str:
    """Where `src` is missing or a placeholder, the largest of the sizes on offer."""
    address: str = image.get("data-src") or image.get("src") or "data:"
    if address.startswith("data:"):
        holders = [image, *image.xpath("ancestor::picture[1]//source")]
        for sizes in (holder.get(name, "") for holder in holders for name in ("data-srcset", "srcset")):
            if offers := _SIZE.findall(sizes):
                return str(max(offers, key=lambda offer: float(offer[1] or 1))[0])
    return address


def _tidy_code(block: HtmlElement) -> None:
    """Highlighters leave markup inside, and name the language on any element near by."""
    near = [*block.iterchildren("code"), block, *list(block.iterancestors())[:2]]
    language = _LANGUAGE.search(" ".join(f"{e.get('class')} lang-{e.get('data-language', '')}" for e in near))
    for line_end in block.xpath(".//br | .//div[following-sibling::div and not(.//br or .//div)]"):
        if not line_end.text_content().endswith("\n") and not (line_end.tag == "div" and line_end.tail):
            line_end.tail = "\n" + (line_end.tail or "")
    text = _UNSTORABLE.sub("", block.text_content())
    block.clear(keep_tail=True)
    code = etree.SubElement(block, "code", {"class": f"language-{language[1]}"} if language else {})
    code.text = text


def _tidy_terms(terms: HtmlElement) -> None:
    """Markdown has no definition lists. A term is a bold line, and a function's signature is code."""
    terms.tag = "div"
    for term in terms.xpath("dt | div/dt"):
        term.tag = "p"
        text = " ".join(term.text_content().split()).removesuffix("[source]")
        if "sig" in term.get("class", "").split() or ("*" in text and "(" in text):
            term.clear(keep_tail=True)
            etree.SubElement(term, "code").text = text
        etree.strip_tags(term, "strong", "b", "p")
        _wrap_content(term, "strong")
    for definition in terms.xpath("dd | div/dd"):
        definition.tag = "div"


def _undo_layout(table: HtmlElement) -> None:
    """A Markdown cell has one line, so a table that holds blocks is written cell after cell."""
    for part in [table, *table.xpath("tr | */tr | tr/* | */tr/* | thead | tbody | tfoot")]:
        part.tag = "div"


def _wrap_content(element: HtmlElement, tag: str) -> None:
    wrapper = html.Element(tag)
    wrapper.text, element.text = element.text, None
    wrapper.extend(list(element))
    element.append(wrapper)
