"""The entries of an RSS or Atom feed."""

import html
import io
import os
import re
import time
from dataclasses import asdict
from typing import Any

import feedparser

from everkeep.capture.reading.markdown import absolute, drop_invisible, parse, to_markdown
from everkeep.capture.reading.results import HTML_TYPES, Entry, one_line
from everkeep.errors import EverkeepError

MOST_ENTRIES = 1000
_CLOSED = re.compile(rb"</(rss|feed|rdf:RDF)\s*>", re.IGNORECASE)


class NoFeedError(EverkeepError):
    def __init__(self, offered: str | None) -> None:
        advice = f"The page names this feed: {offered[:300]}" if offered else "Check the address."
        super().__init__(f"The address gives no RSS or Atom feed. {advice}")


def read(fd: int, url: str, _media_type: str, charset: str | None) -> list[dict[str, Any]]:
    """The newest entries, oldest first."""
    data = os.pread(fd, os.fstat(fd).st_size, 0)
    headers = {"content-type": "application/xml" + (f"; charset={charset}" if charset else "")}
    feed = feedparser.parse(
        io.BytesIO(data), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
    )
    if not feed.get("version"):
        offers = parse(data.decode(errors="replace")).xpath(
            "//link[@rel='alternate'][contains(@type, '+xml')]"
        )
        raise NoFeedError(next((absolute(url, offer.get("href", "")) for offer in offers), None))
    if feed.bozo and not _CLOSED.search(data):
        raise EverkeepError(
            "The feed is cut off or malformed, so nothing was saved. It is tried again later."
        )
    newest = sorted(feed.entries, key=_published, reverse=True)[:MOST_ENTRIES]
    return [asdict(_entry(item, url)) for item in reversed(newest)]


def _entry(item: Any, feed_url: str) -> Entry:
    link = absolute(feed_url, item.link) if item.get("link") else None
    title = one_line(parse(_as_html(item.get("title_detail"))).text_content())
    text = max(map(_as_html, [*item.get("content", ()), item.get("summary_detail")]), key=len)
    for enclosure in item.get("enclosures", ()):
        text += f'<p><a href="{html.escape(enclosure.get("href", ""))}">Attachment</a></p>'
    body = parse(f"<body><h1>{html.escape(title)}</h1>{text}" if title else text)
    drop_invisible(body)
    words = one_line(body.text_content())
    markdown = to_markdown(body, link or feed_url)
    properties = {
        "source": link,
        "author": one_line(item.get("author", "")),
        "published": _published(item)[:10],
    }
    # Some feeds without ids give all their entries the link of the site.
    identity = item.get("id") or f"{link} {title or words}"
    return Entry(
        identity, title or words[:80] or "Untitled", markdown, {k: v for k, v in properties.items() if v}
    )


def _as_html(detail: Any) -> str:
    if not detail or detail.type in HTML_TYPES:
        return str(detail.value) if detail else ""
    return "".join(f"<p>{html.escape(paragraph)}</p>" for paragraph in detail.value.split("\n\n"))


def _published(item: Any) -> str:
    moment = item.get("published_parsed") or ("updated_parsed" in item and item.updated_parsed)
    return time.strftime("%Y-%m-%dT%H:%M:%S", moment) if moment else ""
