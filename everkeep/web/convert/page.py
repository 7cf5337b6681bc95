"""Page conversion: HTML or text to a title, Markdown, metadata and links."""

import os
import re
from dataclasses import asdict
from typing import Any

from lxml.html import HtmlElement

from everkeep.documents.errors import translate_errors
from everkeep.text.encoding import declared_charset, decode
from everkeep.text.lines import with_line_ends
from everkeep.text.markdown.frontmatter import body_start
from everkeep.text.markdown.links import find_links
from everkeep.text.markdown.metadata import read_note
from everkeep.web.convert.main_content import is_article, main_content
from everkeep.web.convert.markdown import absolute, drop_invisible, parse, to_markdown, without_tasks
from everkeep.web.convert.models import HTML_TYPES, ConvertedPage, clean_title

_MAX_LINKS = 20_000
_MIN_TEXT = 200
_REFRESH = re.compile(r"\s*[0-5]\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.IGNORECASE)
_ASKS_FOR_SCRIPTS = re.compile(r"javascript|^\W*loading\b", re.IGNORECASE)
_META = {
    "author": ("author", "dc.creator"),
    "published": ("article:published_time", "datepublished", "date", "dc.date", "dcterms.created"),
    "description": ("description", "og:description"),
}


def read(fd: int, url: str, media_type: str, charset: str | None) -> dict[str, Any]:
    data = os.pread(fd, os.fstat(fd).st_size, 0)
    is_html = media_type in HTML_TYPES
    with translate_errors():
        text = decode(data, charset or (declared_charset(data) if is_html else None)).text
    if is_html:
        return asdict(_of_html(text, url))
    text = with_line_ends(text, "\n")
    links = [link for found in find_links(text) if (link := absolute(url, found.target))]
    markdown = without_tasks(text[body_start(text) :])
    return asdict(ConvertedPage(clean_title(read_note(text).title or ""), markdown, {}, links))


def _of_html(text: str, url: str) -> ConvertedPage:
    document = parse(text)
    body = document.find("body")
    assert body is not None
    base = absolute(url, document.xpath("string(//base/@href)")) or url
    references = dict.fromkeys(href.partition("#")[0] for href in document.xpath("//a/@href | //frame/@src"))
    links = [link for href in list(references)[:_MAX_LINKS] if (link := absolute(base, href))]
    meta = _meta(document)
    has_scripts = document.find(".//script") is not None
    in_article = is_article(document)
    window_title = clean_title(document.xpath("string(//title[not(ancestor::svg)])"))

    drop_invisible(body)
    headings = [clean_title(heading.text_content()) for heading in body.iter("h1")]
    content = main_content(body, in_article=in_article)
    words = clean_title(content.text_content())
    is_shell = len(words) < _MIN_TEXT and (not words or bool(_ASKS_FOR_SCRIPTS.search(words)))
    title = _title(window_title, meta.get("og:title", ""), headings)
    markdown = to_markdown(content, base)
    if title and content.find(".//h1") is None and markdown.strip():
        markdown = to_markdown(_heading(title), base) + "\n" + markdown
    refresh = _REFRESH.match(meta.get("refresh", ""))
    forwards_to = absolute(base, refresh[1]) if refresh and len(words) < _MIN_TEXT else None
    return ConvertedPage(title, markdown, _properties(meta), links, has_scripts and is_shell, forwards_to)


def _meta(document: HtmlElement) -> dict[str, str]:
    return {
        name.lower(): clean_title(tag.get("content", ""))
        for tag in reversed(document.xpath("//meta[not(ancestor::noscript)]"))
        if (name := next(filter(None, map(tag.get, ("name", "property", "itemprop", "http-equiv"))), None))
    }


def _properties(meta: dict[str, str]) -> dict[str, str]:
    found = {key: next(filter(None, map(meta.get, names)), "") for key, names in _META.items()}
    day = re.match(r"\d{4}-\d\d-\d\d", found["published"])
    return {key: value for key, value in (found | {"published": day[0] if day else ""}).items() if value}


def _title(window_title: str, shared_title: str, headings: list[str]) -> str:
    """The window's title mostly has the site's name added, and a heading may be that name alone."""
    fitting = [heading for heading in headings if heading and heading in (shared_title or window_title)]
    longest = max(fitting, key=len, default="")
    is_whole = window_title.startswith(longest) or 2 * len(longest) > len(window_title)
    return (is_whole and longest) or shared_title or window_title or next(iter(headings), "")


def _heading(title: str) -> HtmlElement:
    heading = parse("").makeelement("h1")
    heading.text = title
    return heading
