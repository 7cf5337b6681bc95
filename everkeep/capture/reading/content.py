"""Finding what a page is about among its menus, banners and footers. In doubt, text stays."""

import re

from lxml.html import HtmlElement

_FURNITURE_TAGS = frozenset({"nav", "footer", "aside", "form", "dialog", "menu"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
_FURNITURE_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|(?:main|sub|top)?menu|sidebar|breadcrumbs?|footer|masthead"
    r"|cookies?|consent|share|sharing|sharedaddy|social|related|relatedposts|newsletter|subscribe|comments?"
    r"|respond|pagination|pager|advert|advertisement|ads?|promo|popup|modal)(?:$|[\s_-])",
    re.IGNORECASE,
)
_NOTE_NAME = re.compile(r"footnote|citation|admonition|callout|note|tip|warning|caution|topic")
_WRAPPERS = ("div", "main", "article", "section", "form", "center", "table", "tbody", "tr", "td")
_SUBSTANCE = "self::p | self::h2 | descendant-or-self::pre | descendant::th"
_PROSE_CHARS = 40
_LEAST_ARTICLE_CHARS = 400
_BULK = 0.85
_BOXES = ("div", "section", "ul", "ol", "table", "td", "header", *_FURNITURE_TAGS)


def main_content(body: HtmlElement) -> HtmlElement:
    """The part of `body` that is worth keeping. The rest is taken out of the tree."""
    weights = _weights(body)
    mains = body.xpath("//main | //*[@role='main']")
    whole = max(mains, key=weights.__getitem__, default=body)
    if weights[whole] < weights[body] / 10:
        whole = body
    for box in list(whole.iterdescendants(*_BOXES)):
        # Sites also put such names on what wraps everything, as in class="has-sidebar".
        if weights[box] <= weights[whole] / 2 and _is_furniture(box):
            box.drop_tree()
    return _core(whole)


def _core(whole: HtmlElement) -> HtmlElement:
    """The innermost box that has the bulk of the prose, and leaves out no code, table or chapter."""
    prose = _weights(whole, least=_PROSE_CHARS)
    core = whole
    while prose[core] > _LEAST_ARTICLE_CHARS:
        inner = max(core, key=prose.__getitem__, default=None)
        if inner is None or inner.tag not in _WRAPPERS or prose[inner] < _BULK * prose[core]:
            break
        others = [other for other in core if other is not inner]
        if any(other.xpath(_SUBSTANCE) or _are_peers(other, inner) for other in others):
            break
        # What stands between the title and the text is the lead.
        if any(prose[other] for other in inner.itersiblings(preceding=True)) and _has_title(core, inner):
            for later in list(inner.itersiblings()):
                later.drop_tree()
            break
        core = inner
    return core


def _weights(root: HtmlElement, least: int = 0) -> dict[HtmlElement, int]:
    """How many characters each element holds outside of links, in stretches of at least `least`."""
    weights: dict[HtmlElement, int] = {}
    for element in reversed(list(root.iter())):
        own, below = len((element.text or "").strip()), 0
        for child in element:
            own += len((child.tail or "").strip())
            below += weights[child]
        is_link = element.tag == "a" and element.get("href")
        weights[element] = 0 if is_link else below + (own if own >= least else 0)
    return weights


def _is_furniture(box: HtmlElement) -> bool:
    classes = box.get("class", "")
    if _NOTE_NAME.search(f"{classes} {box.get('role')}") or box.find(".//pre") is not None:
        return False
    if box.xpath("*[@class='sidebar-title']"):  # Sphinx's box beside the text.
        return False
    if box.tag == "header":
        return not box.xpath(
            "ancestor::article | ancestor::main | ancestor::section | ancestor::*[@role='main']"
        )
    if box.tag in _FURNITURE_TAGS or box.get("role") in _FURNITURE_ROLES:
        return not box.xpath("self::footer/ancestor::blockquote")
    # In documentation an id is made from the heading, and a chapter may well be about cookies.
    is_chapter = box.tag == "section" or "section" in classes.split()
    is_code = bool(box.xpath("ancestor::pre"))
    return not is_code and bool(
        _FURNITURE_NAME.search(classes if is_chapter else f"{classes} {box.get('id')}")
    )


def _are_peers(one: HtmlElement, other: HtmlElement) -> bool:
    return one.tag == other.tag and one.get("class") == other.get("class")


def _has_title(box: HtmlElement, inner: HtmlElement) -> bool:
    return box.find(".//h1") is not None and inner.find(".//h1") is None
