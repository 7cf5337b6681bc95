"""RSS and Atom parsing, with repairs for the encoding faults that sites really publish."""

import html
import io
import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

import feedparser

from everkeep.documents.formatting import strip_tags
from everkeep.errors import EverkeepError
from everkeep.net.url_rules import MAX_URL_CHARS
from everkeep.text.encoding import is_utf8
from everkeep.web.convert.markdown import TooDeepError, absolute, drop_invisible, parse, to_markdown
from everkeep.web.convert.models import HTML_TYPES, FeedEntry, clean_title

MAX_ENTRIES = 1000
_CLOSED = re.compile(r"</(\w+:)?(rss|feed|rdf)\s*>", re.IGNORECASE)
_FEED_TYPE = re.compile(r"\s*(application/(rss|atom|rdf)\+xml|(application|text)/xml\s*$)", re.IGNORECASE)
_FIRST_YEAR = 1971
"""Programs write the year 1 or 1970 where they know no date."""
_PAIR = re.compile(rb"&#(5[56]\d{3});&#(5[67]\d{3});")
_REFERENCE = re.compile(rb"&#(?:\d{5,}|[xX][\da-fA-F]{4,});")


def read(fd: int, url: str, _media_type: str, charset: str | None) -> list[dict[str, Any]]:
    """The newest entries, oldest first."""
    data = os.pread(fd, os.fstat(fd).st_size, 0)
    # For one teaser that was cut inside a character, feedparser would read all the rest as a code page.
    data = repair_char_refs(data.decode(errors="replace").encode() if is_utf8(data, 5) else data)
    headers = {"content-type": "application/xml" + (f"; charset={charset}" if charset else "")}
    feed = feedparser.parse(
        io.BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    text = data.decode(feed.get("encoding") or "utf-8", errors="replace")
    if not feed.get("version"):
        if offered := _announced_feed(text, url):
            raise EverkeepError("web.feed_elsewhere", url=offered[:MAX_URL_CHARS])
        raise EverkeepError("web.no_feed")
    if feed.bozo and not _CLOSED.search(text):
        raise EverkeepError("web.feed_malformed")
    newest = sorted(feed.entries, key=_published, reverse=True)[:MAX_ENTRIES]
    different = {(_label(item), item.get("title"), item.get("summary")) for item in newest}
    labels = Counter(label for label, *_ in different)
    site = feed.feed.get("link")
    links = Counter(item.get("link") for item in newest)

    def is_labelled(item: Any) -> bool:
        has_own = item.get("id") or item.get("link", site) != site
        return bool(has_own) and labels[_label(item)] == 1

    def id_without_title(item: Any) -> str | None:
        """Some feeds give each new entry the same link, so its date or its text must agree too."""
        link, rest = item.get("link"), item.get("published") or item.get("summary")
        return (
            f"{link}\n{rest}"
            if link and rest and links[link] == 1 and not item.get("id") and link != site
            else None
        )

    return [
        asdict(
            replace(_entry(item, url, is_labelled=is_labelled(item)), id_without_title=id_without_title(item))
        )
        for item in reversed(newest)
    ]


def _announced_feed(text: str, url: str) -> str | None:
    """The first that a page names. That of its comments counts last."""
    page = parse(text)
    base = next((absolute(url, href) for href in page.xpath("//base/@href")), None) or url
    offers = [
        address
        for link in page.xpath("//link[@href]")
        if "alternate" in link.get("rel", "").lower().split() and _FEED_TYPE.match(link.get("type", ""))
        if (address := absolute(base, link.get("href")))
    ]
    return min(offers, key=lambda address: "/comments/" in address, default=None)


def _label(item: Any) -> str:
    return str(item.get("id") or f"{item.get('link')} {item.get('title')}")


def _entry(item: Any, feed_url: str, *, is_labelled: bool) -> FeedEntry:
    """Where its id, or else its link and title, do not tell it from others, its text does."""
    link = _link(item, feed_url)
    title = clean_title(parse(_as_html(item.get("title_detail"))).text_content())
    fullest = max([*item.get("content", ()), item.get("summary_detail")], key=lambda d: len(_as_html(d)))
    text = _as_html(fullest)
    for enclosure in item.get("enclosures", ()):
        text += f'<p><a href="{html.escape(enclosure.get("href", ""))}">Attachment</a></p>'
    heading = f"<body><h1>{html.escape(title)}</h1>" if title else "<body>"
    body = parse(heading + text)
    drop_invisible(body)
    words = " ".join(strip_tags(body.text_content()).split())
    base = absolute(feed_url, fullest.base) if fullest and fullest.get("base") else link
    try:
        markdown = to_markdown(body, base or feed_url)
    except TooDeepError:  # One such entry must not hold up its feed.
        markdown = to_markdown(parse(heading + html.escape(words.removeprefix(title))), feed_url)
    properties = {
        "source": link,
        "author": clean_title(item.get("author", "")),
        "published": _published(item)[:10],
    }
    return FeedEntry(
        _label(item) if is_labelled else f"{_label(item)} {link} {words}",
        title or clean_title(words)[:80] or "Untitled",
        markdown,
        {key: value for key, value in properties.items() if value},
    )


def _link(item: Any, feed_url: str) -> str | None:
    """An id stands in for a missing link only if it is a whole address."""
    base = "" if item.get("guidislink") and not item.get("links") else feed_url
    return absolute(base, item.link) if item.get("link") else None


def _as_html(detail: Any) -> str:
    if not detail or detail.type in HTML_TYPES:
        return str(detail.value) if detail else ""
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in detail.value.split("\n\n"))


def _published(item: Any) -> str:
    """In the owner's time zone."""
    moment = item.get("published_parsed") or ("updated_parsed" in item and item.updated_parsed)
    with suppress(ValueError, OverflowError):
        if moment and moment.tm_year >= _FIRST_YEAR:
            year, month, day, hour, minute, second, *_ = moment
            return datetime(year, month, day, hour, minute, second, tzinfo=UTC).astimezone().isoformat()
    return ""


def repair_char_refs(data: bytes) -> bytes:
    """Some programs spell an emoji as its two halves in UTF-16, which XML does not allow."""

    def joined(pair: re.Match[bytes]) -> bytes:
        halves = "".join(chr(int(half)) for half in pair.groups())
        return _spelled(halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))

    def valid(reference: re.Match[bytes]) -> bytes:
        return _spelled(html.unescape(reference[0][:20].decode()))

    return _REFERENCE.sub(valid, _PAIR.sub(joined, data))


def _spelled(text: str) -> bytes:
    return b"".join(b"&#%d;" % ord(character) for character in text)
