"""Finding what a page is about among its menus, banners and footers. In doubt, text stays."""

import re

from lxml.html import HtmlElement

from everkeep.capture.reading.furniture import BOXES, is_beside_story, is_furniture, is_teaser

_MARKS_OF_STORY = """
    //meta[@property='og:type' and @content='article' or @property='article:published_time']
    | //script[@type='application/ld+json'][contains(., 'NewsArticle') or contains(., 'BlogPosting')]
    | //*[@itemprop='articleBody' or contains(@class, 'entry-content') or contains(@class, 'hentry')]
    | //article//time"""
_MARKS_OF_MANUAL = """
    //a[contains(@class, 'headerlink') or contains(@class, 'hash-link')]
    | //*[@class='document']/*[@itemprop='articleBody']"""
_WRAPPERS = ("div", "main", "article", "section", "form", "center", "table", "tbody", "tr", "td")
_SUBSTANCE = "self::p | self::h2 | descendant-or-self::pre | descendant::th"
_FACTS = (
    "descendant-or-self::*[self::ul or self::ol or self::dl or self::table][count(.//li|.//dd|.//td) > 2]"
)
_LEAD_NAME = re.compile(r"(?<![a-z])(?:lead|intro|standfirst|teaser-text|summary|abstract)(?![a-z])")
_PROSE_CHARS = 40
_LEAST_ARTICLE_CHARS = 400
_BULK = 0.85
_BULK_OF_STORY = 0.7

Weights = dict[HtmlElement, int]


def is_story(document: HtmlElement) -> bool:
    """Whether a page says that it is from a paper or a blog, and bears no mark of a manual."""
    return bool(document.xpath(_MARKS_OF_STORY)) and not document.xpath(_MARKS_OF_MANUAL)


def main_content(body: HtmlElement, *, is_story: bool) -> HtmlElement:
    """The part of `body` that is worth keeping. The rest is taken out of the tree."""
    weights = _weights(body)
    mains = body.xpath("//main | //*[@role='main']")
    whole = max(mains, key=weights.__getitem__, default=body)
    if weights[whole] < weights[body] / 10:
        whole = body
    for box in list(whole.iterdescendants(*BOXES)):
        # Sites also put such names on what wraps everything, as in class="has-sidebar".
        if weights[box] <= weights[whole] / 2 and is_furniture(box):
            box.drop_tree()
    if is_story and _weights(whole, least=_PROSE_CHARS)[whole] > _LEAST_ARTICLE_CHARS:
        _clear_around_story(whole)
    return _core(whole, _BULK_OF_STORY if is_story else _BULK)


def _clear_around_story(whole: HtmlElement) -> None:
    """Among the author's own paragraphs, links are wanted. There only names tell what is not."""
    weights, prose = _weights(whole), _weights(whole, least=_PROSE_CHARS)
    paragraphs = {box: sum(prose[p] for p in box.iterchildren("p")) for box in whole.iter()}
    text = max(paragraphs, key=paragraphs.__getitem__)
    is_one_piece = paragraphs[text] > prose[whole] / 3
    own = {*text.iter(), *text.iterancestors()}
    for box in list(whole.iterdescendants(*BOXES)):
        if weights[box] <= weights[whole] / 4 and (
            is_beside_story(box) or (is_one_piece and box not in own and is_teaser(box, weights[box]))
        ):
            box.drop_tree()
    # What follows the last words of the text only leads elsewhere.
    prose = _weights(whole, least=_PROSE_CHARS)
    box = whole
    while box is not text and box.tag in _WRAPPERS and (texts := [child for child in box if prose[child]]):
        box = texts[-1]
        for later in list(box.itersiblings()):
            if later.tag in _WRAPPERS and not _has_facts(later, weights) and not _are_peers(later, box):
                later.drop_tree()


def _core(whole: HtmlElement, bulk: float) -> HtmlElement:
    """The innermost box that has the bulk of the prose, and leaves out no code, table, list or chapter."""
    weights, prose = _weights(whole), _weights(whole, least=_PROSE_CHARS)
    core = whole
    while prose[core] > _LEAST_ARTICLE_CHARS:
        inner = max(core, key=prose.__getitem__, default=None)
        if inner is None or inner.tag not in _WRAPPERS or prose[inner] < bulk * prose[core]:
            break
        if prose[inner] < _BULK * prose[core] and inner.find(".//h1") is None:
            break
        others = [other for other in core if other is not inner]
        if any(other.xpath(_SUBSTANCE) or _are_peers(other, inner) for other in others):
            break
        is_below_title = core.find(".//h1") is not None and inner.find(".//h1") is None
        if is_below_title and any(_has_facts(other, weights) for other in others):
            break
        before = [other for other in inner.itersiblings(preceding=True) if prose[other]]
        if before and (is_below_title or any(map(_has_lead, before))):
            for later in list(inner.itersiblings()):
                later.drop_tree()
            break
        core = inner
    return core


def _weights(root: HtmlElement, least: int = 0) -> Weights:
    """How many characters each element holds outside of links, in stretches of at least `least`."""
    weights: Weights = {}
    for element in reversed(list(root.iter())):
        own, below = len((element.text or "").strip()), 0
        for child in element:
            own += len((child.tail or "").strip())
            below += weights[child]
        is_link = element.tag == "a" and element.get("href")
        weights[element] = 0 if is_link else below + (own if own >= least else 0)
    return weights


def _has_facts(box: HtmlElement, weights: Weights) -> bool:
    """Code, or a list or table that is not made of links, such as a recipe's ingredients."""
    return box.find(".//pre") is not None or any(
        2 * weights[facts] > len("".join(facts.text_content().split())) for facts in box.xpath(_FACTS)
    )


def _has_lead(box: HtmlElement) -> bool:
    return any(_LEAD_NAME.search(names.lower()) for names in box.xpath("descendant-or-self::*/@class"))


def _are_peers(one: HtmlElement, other: HtmlElement) -> bool:
    return one.tag == other.tag and one.get("class") == other.get("class")
