"""Telling a page's menus, banners and teasers from its text, one box at a time."""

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
_NAME_IN_STORY = re.compile(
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


def is_furniture(box: HtmlElement) -> bool:
    """By what its markup calls it."""
    if box.tag in ("article", "li", "p", "dl") or _is_set_apart(box):
        return False
    if box.tag == "header":
        has_lead = box.xpath(f"self::*[.//h1]//p[string-length(normalize-space()) > {_SENTENCE_CHARS}]")
        return not (has_lead or box.xpath(_IN_CONTENT))
    if box.tag in _TAGS or box.get("role") in _ROLES:
        return not box.xpath("self::footer/ancestor::blockquote")
    return bool(_NAME.search(_names(box).lower()))


def is_beside_story(box: HtmlElement) -> bool:
    """Whether it is one of the things that papers and blogs put around and into their articles."""
    if box.xpath("ancestor-or-self::table[.//th] | .//th | .//h1") or _is_set_apart(box):
        return False
    names = _WORD_START.sub("-", _names(box)).lower()
    return box.tag != "article" and bool(_NAME_IN_STORY.search(names) or _NAME.search(names))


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
