"""RSS and Atom subscriptions, each fetched on a schedule into a folder of notes."""

import asyncio
import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.net.client import Fetcher
from everkeep.net.url_rules import check_url, parse_url
from everkeep.settings import Settings
from everkeep.state.json_file import JsonFile
from everkeep.state.records import Record, RecordStore, SetupError
from everkeep.text.markdown.metadata import split_tags
from everkeep.vault.actors import Actor
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.plan import Plan
from everkeep.web.convert.models import FeedEntry
from everkeep.web.converter import Converter
from everkeep.web.file_names import file_name, short_hash, site_name
from everkeep.web.save_page import free_path, note_text, open_folder

_LOGGER = logging.getLogger(__name__)

DEFAULT_MINUTES = 60
MINUTES = range(5, 7 * 24 * 60 + 1)
_MAX_SEEN_KEYS = 20_000
"""An entry has one or two."""
_FIRST_FETCH_S = 60
"""Whoever adds a feed gets the time to fetch it first, and so to see what it brings."""
_BATCH = 100
_NOT_MODIFIED = 304
_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.5"


@dataclass(kw_only=True, slots=True)
class Feed(Record):
    NOUN = Message("web.feed")
    MESSAGE_FIELDS = ("problem",)

    id: str
    url: str
    folder: str
    """Relative to the vault."""
    minutes: int
    tags: list[str]
    created: float
    checked: float | None = None
    """The Unix time of the last fetch."""
    added: int = 0
    """How many notes the last fetch wrote."""
    problem: Message | None = None
    """Why the last fetch failed."""
    etag: str | None = None
    modified: str | None = None


class Feeds:
    def __init__(self, vault: Vault, settings: Settings) -> None:
        self._vault = vault
        self._private_hosts = settings.web_private_hosts
        self._converter = Converter()
        self._store = RecordStore(vault.state, "feed", Feed)

    def all(self) -> list[Feed]:
        return list(self._store.all().values())

    def add(
        self,
        url: str,
        *,
        name: str = "",
        folder: str = "",
        minutes: int = DEFAULT_MINUTES,
        tags: Iterable[str] = (),
    ) -> Feed:
        """Nothing is fetched yet. Without a folder, its notes go to feeds/NAME."""
        address = parse_url(url)
        check_url(address, self._private_hosts)
        if minutes not in MINUTES:
            raise SetupError("web.feed_interval", least=MINUTES[0], most=MINUTES[-1], minutes=minutes)
        if same := next((feed for feed in self.all() if feed.url == str(address)), None):
            raise SetupError("web.feed_duplicate", name=same.name)
        default = VaultPath(("feeds", file_name(name) if name.strip() else site_name(address)))
        path = self._vault.parse(folder.strip()) if folder.strip() else default
        feed = Feed(
            name=name,
            id=secrets.token_hex(8),
            url=str(address),
            folder=str(open_folder(self._vault.for_actor(Actor("feed", see_private=True)), path)),
            minutes=minutes,
            tags=split_tags(tags),
            created=self._vault.clock().timestamp(),
        )
        return self._store.add(feed, address.host or "")

    def remove(self, name: str) -> Feed:
        """Its notes stay."""
        feed = self._store.remove(name)
        for suffix in (".json", ".lock"):
            self._seen(feed).path.with_suffix(suffix).unlink(missing_ok=True)
        return feed

    async def fetch(self, name: str) -> Feed:
        """Fetch it now. The outcome is in `added` and `problem`."""
        feed = await asyncio.to_thread(self._store.get, name)
        feed.added, feed.problem = 0, None
        conditions = {"If-None-Match": feed.etag, "If-Modified-Since": feed.modified, "Accept": _ACCEPT}
        try:
            async with Fetcher(self._private_hosts) as web:
                response = await web.get(parse_url(feed.url), {k: v for k, v in conditions.items() if v})
            if response.status != _NOT_MODIFIED:
                entries = await self._converter.entries(response.check())
                for start in range(0, len(entries), _BATCH):
                    feed.added += await asyncio.to_thread(
                        self._add_notes, feed, entries[start : start + _BATCH]
                    )
                feed.etag, feed.modified = map(response.headers.get, ("ETag", "Last-Modified"))
        except EverkeepError as err:
            feed.problem = err.message
        feed.checked = self._vault.clock().timestamp()
        await asyncio.to_thread(self._save, feed)
        return feed

    async def run(self) -> None:
        """The leading process's job."""
        async with self._store.watching() as wait:
            while True:
                feed = min(await asyncio.to_thread(self.all), key=self._due_in, default=None)
                if feed is None or self._due_in(feed) > 0:
                    await wait(self._due_in(feed) if feed else None)
                    continue
                with suppress(SetupError):  # It was removed just now.
                    if problem := (await self.fetch(feed.name)).problem:
                        _LOGGER.warning("The feed %s failed: %s", feed.name, problem)

    def close(self) -> None:
        self._converter.close()

    def _due_in(self, feed: Feed) -> float:
        """A fetch that seems to lie in the future, after the clock was set back, does not count."""
        age = self._vault.clock().timestamp() - (feed.checked or feed.created)
        return (feed.minutes * 60 if feed.checked else _FIRST_FETCH_S) - age if age >= 0 else 0

    def _save(self, feed: Feed) -> None:
        with self._store.editing() as feeds:
            if feed.name in feeds and feeds[feed.name].id == feed.id:
                feeds[feed.name] = feed

    def _seen(self, feed: Feed) -> JsonFile[dict[str, Any]]:
        return JsonFile(self._store.folder / f"seen-{feed.id}.json")

    def _add_notes(self, feed: Feed, entries: list[FeedEntry]) -> int:
        """Entries are remembered, so a note that the owner moved or deleted does not come back."""
        vault = self._vault.for_actor(Actor(f"feed {feed.name}", VaultPath.of(feed.folder), see_private=True))
        with self._seen(feed).editing() as stored:
            seen = dict.fromkeys(stored.get("entries", ()))
            keys = {short_hash(entry.id, 16): entry for entry in entries}
            untitled = {
                key: short_hash(e.id_without_title, 16) for key, e in keys.items() if e.id_without_title
            }
            new = {key: e for key, e in keys.items() if key not in seen and untitled.get(key) not in seen}
            added = 0
            if new:
                with vault.writing("feed") as plan:
                    added = sum(_add_note(plan, feed, key, entry) for key, entry in new.items())
            if unseen := [key for key in (*keys, *untitled.values()) if key not in seen]:
                stored["entries"] = [*seen, *unseen][-_MAX_SEEN_KEYS:]
        return added


def _add_note(plan: Plan, feed: Feed, key: str, entry: FeedEntry) -> bool:
    day = entry.properties.get("published", "")[:10]
    preferred_path = VaultPath.of(feed.folder) / f"{file_name(f'{day} {entry.title}')}.md"
    path, is_there = free_path(plan, preferred_path, key, lambda properties: properties.get("entry") == key)
    if not is_there:
        properties = {
            "title": entry.title,
            **entry.properties,
            "saved": plan.now.astimezone().date().isoformat(),
            "feed": feed.name,
            "entry": key,
            "tags": feed.tags or None,
            "state": "unread",
        }
        plan.create(path, Content.of(note_text(properties, entry.markdown).encode()))
    return not is_there
