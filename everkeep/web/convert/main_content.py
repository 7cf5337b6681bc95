"""Main-content extraction: removes menus, banners, teasers and footers. In doubt, text stays."""

import re

from lxml.html import HtmlElement

_TAGS = frozenset({"nav", "footer", "aside", "form", "dialog", "menu"})
_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAME = re.compile(
    r"(?<![^\s_-])(?:nav|navi|navbar|navigation|(?:main|sub|top)?menu|sidebar|breadcrumbs?|footer|masthead"
    r"|cookies?|consent|share|sharing|sharedaddy|social|related|relatedposts|newsletter|subscribe|comments?"
    r"|commentlist|respond|pagination|pager|advert|advertisement|ads?|promo|popup|modal)(?![^\s_-])"
)
# On a shop's page or in a manual, a rating or an author may be just what is wanted.
_NAME_IN_ARTICLE = re.compile(
    r"(?<![^\s_-])(?:tags|tagcloud|topics|categories|rating|ratings|credits?|copyright|byline|bio|postmeta\w*"
    r"|(?:entry|post|article|content)[_-]+(?:meta|info|author)|meta-?info|author[_-]*(?:box|card|info\w*)"
    r"|(?:read|see)-?(?:more|also|next)|(?:next|prev|previous)-?post|backlink|no-?print|hidden-print"
    r"|recommend\w*|trending|popular|latest|similar\w*|outbrain|taboola|sponsor\w*|paywall|signup|login"
    r"|donat\w+|cta|banner|share\w+|socials|comment\w+|akismet|subscription|disclaimer|affiliate|previous)(?![^\s_-])"
)
# These say what a box has or is filed under, not what it is.
_REMARK = re.compile(r"(?<![^\s_-])(?:has|with|without|category|tag)-\S+|--ads\b", re.IGNORECASE)
_NOTE_NAME = re.compile(r"footnote|citation|admonition|callout|(?<![a-z])(?:note|tip|warning|caution|topic)")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_IN_CONTENT = "ancestor::article | ancestor::main | ancestor::section | ancestor::*[@role='main']"
_SENTENCE_CHARS = 60
_TEASER_CHARS = 300
_UNLINKED_SHARE = 0.6

BOXES = ("div", "section", "article", "ul", "ol", "li", "dl", "p", "table", "td", "header", *_TAGS)
_MARKS_OF_ARTICLE = """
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
_MIN_ARTICLE_CHARS = 400
_BULK = 0.85
_BULK_OF_ARTICLE = 0.7

Weights = dict[HtmlElement, int]


def is_boilerplate(box: HtmlElement) -> bool:
    """Whether its tag, role, class or id marks it as a menu, banner or the like."""
    if box.tag in ("article", "li", "p", "dl") or _is_set_apart(box):
        return False
    if box.tag == "header":
        has_lead = box.xpath(f"self::*[.//h1]//p[string-length(normalize-space()) > {_SENTENCE_CHARS}]")
        return not (has_lead or box.xpath(_IN_CONTENT))
    if box.tag in _TAGS or box.get("role") in _ROLES:
        return not box.xpath("self::footer/ancestor::blockquote")
    return bool(_NAME.search(_names(box).lower()))


def is_beside_article(box: HtmlElement) -> bool:
    """Whether it is one of the things that papers and blogs put around and into their articles."""
    if box.xpath("ancestor-or-self::table[.//th] | .//th | .//h1") or _is_set_apart(box):
        return False
    names = _WORD_START.sub("-", _names(box)).lower()
    return box.tag != "article" and bool(_NAME_IN_ARTICLE.search(names) or _NAME.search(names))


def is_teaser(box: HtmlElement, unlinked_chars: int) -> bool:
    """A list that is largely links, or a card that opens with the linked headline of another page."""
    if box.tag in ("p", "li", "td") or box.xpath("ancestor::table | .//th | .//h1") or _is_set_apart(box):
        return False
    if unlinked_chars < _UNLINKED_SHARE * len("".join(box.text_content().split())):
        return True
    heading = next(box.iter(*_HEADINGS), None)
    if heading is None or unlinked_chars > _TEASER_CHARS:
        return False
    links = heading.xpath("(.//a | ancestor::a)[@href and not(contains(@href, '#'))]")
    return bool(links) and len(links[0].text_content().strip()) >= len(heading.text_content().strip())


def _is_set_apart(box: HtmlElement) -> bool:
    """Code, and what an author has put beside the text, such as a warning or Sphinx's side box."""
    return bool(
        _NOTE_NAME.search(f"{box.get('class')} {box.get('role')}")
        or box.xpath(".//pre | ancestor::pre | *[@class='sidebar-title']")
    )


def _names(box: HtmlElement) -> str:
    # In documentation an id is made from the heading, and a chapter may well be about cookies.
    classes = box.get("class", "")
    is_chapter = box.tag == "section" or "section" in classes.split()
    return _REMARK.sub("", classes if is_chapter else f"{classes} {box.get('id', '')}")


def is_article(document: HtmlElement) -> bool:
    """Whether a page says that it is from a paper or a blog, and bears no mark of a manual."""
    return bool(document.xpath(_MARKS_OF_ARTICLE)) and not document.xpath(_MARKS_OF_MANUAL)


def main_content(body: HtmlElement, *, in_article: bool) -> HtmlElement:
    """The part of `body` that is worth keeping. The rest is taken out of the tree."""
    weights = _weights(body)
    mains = body.xpath("//main | //*[@role='main']")
    whole = max(mains, key=weights.__getitem__, default=body)
    if weights[whole] < weights[body] / 10:
        whole = body
    for box in list(whole.iterdescendants(*BOXES)):
        # Sites also put such names on what wraps everything, as in class="has-sidebar".
        if weights[box] <= weights[whole] / 2 and is_boilerplate(box):
            box.drop_tree()
    if in_article and _weights(whole, least=_PROSE_CHARS)[whole] > _MIN_ARTICLE_CHARS:
        _clear_around_article(whole)
    return _core(whole, _BULK_OF_ARTICLE if in_article else _BULK)


def _clear_around_article(whole: HtmlElement) -> None:
    """Among the author's own paragraphs, links are wanted. There only names tell what is not."""
    weights, prose = _weights(whole), _weights(whole, least=_PROSE_CHARS)
    paragraphs = {box: sum(prose[p] for p in box.iterchildren("p")) for box in whole.iter()}
    text = max(paragraphs, key=paragraphs.__getitem__)
    is_one_piece = paragraphs[text] > prose[whole] / 3
    own = {*text.iter(), *text.iterancestors()}
    for box in list(whole.iterdescendants(*BOXES)):
        if weights[box] <= weights[whole] / 4 and (
            is_beside_article(box) or (is_one_piece and box not in own and is_teaser(box, weights[box]))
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
    while prose[core] > _MIN_ARTICLE_CHARS:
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
