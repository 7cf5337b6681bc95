"""What others have changed since a client last asked."""

import json
import os
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from everkeep.errors import EverkeepError
from everkeep.history.queries import expired_to, key_range, latest_number
from everkeep.history.records import Kind
from everkeep.policy.names import MARKER
from everkeep.storage import JsonFile
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

FIRST_VISIT = timedelta(days=7)
_MOST_STEPS = 10_000
_MOST_BOOKMARKS = 200
_VERSION = 1
_VERBS = {Kind.WRITE: "edited", Kind.MOVE: "moved", Kind.MOVE_FOLDER: "moved"}
# Of a move across the folder's edge, only the end that lies inside is told.
_QUERY = f"""
    SELECT iif(is_here, path, origin) AS place, max(change), client, kind, is_here, is_new FROM (
        SELECT path, origin, change, client, kind,
            +path >= :low AND +path < :high AND kind != '{Kind.DISCARD}' AS is_here,
            +origin >= :low AND +origin < :high AS was_here,
            origin IS NULL AND before IS NULL OR NOT (+origin >= :low AND +origin < :high) AS is_new
        FROM changes CROSS JOIN steps ON change = number
        WHERE number > :after AND time >= :since AND client != :client AND private <= :is_owner
        AND kind NOT IN ('{Kind.CARRY}', '{Kind.MAKE_FOLDER}', '{Kind.REMOVE_FOLDER}')
        AND (is_here OR was_here)
        ORDER BY number DESC LIMIT {_MOST_STEPS}
    ) GROUP BY place ORDER BY 2 DESC, place"""


class Item(NamedTuple):
    """The last thing that someone else did to one path."""

    path: VaultPath
    change: int
    client: str
    verb: str


class News(NamedTuple):
    items: list[Item]
    """The latest first."""
    after: int | None
    """The last change that the client had been told of, if that is what they follow."""


def news_since(vault: Vault, folder: VaultPath, since: float) -> News:
    return News(_items(vault, folder, 0, since), None)


def take_news(vault: Vault, folder: VaultPath, project: str) -> News:
    """What is new to this client, which it will not be told again.

    Each folder and project has its own bookmark, so a narrow brief hides nothing from a wide one. Bookmarks
    are written on a first visit and when there was news: asking again costs the disk nothing.
    """
    file = JsonFile(vault.state / "briefed.json")
    own, widest = (json.dumps([vault.actor.name, *scope]) for scope in ((str(folder), project), _all(vault)))
    with vault.journal.reading() as db:
        latest = latest_number(db)
    bookmarks = {}
    with suppress(EverkeepError):
        bookmarks = file.read().get("bookmarks", {})
    # A bookmark past the latest change is from before the history was reset.
    after = max(
        (bookmarks[key] for key in (own, widest) if bookmarks.get(key, latest + 1) <= latest), default=None
    )
    since = (vault.clock() - FIRST_VISIT).timestamp() if after is None else 0
    items = _items(vault, folder, after or 0, since)
    if items or after is None or latest - after > _MOST_STEPS:
        with suppress(EverkeepError), file.editing() as stored:
            others = [pair for pair in stored.get("bookmarks", {}).items() if pair[0] != own]
            stored |= {"version": _VERSION, "bookmarks": dict([*others, (own, latest)][-_MOST_BOOKMARKS:])}
    return News(items, after)


def _all(vault: Vault) -> tuple[str, str]:
    return str(vault.actor.folder), ""


def _items(vault: Vault, folder: VaultPath, after: int, since: float) -> list[Item]:
    low, high = key_range(str(folder))
    values = {
        "low": low,
        "high": high,
        "since": since,
        "client": vault.actor.name,
        "is_owner": vault.actor.is_owner,
    }
    with vault.journal.reading() as db:
        rows: list[Any] = db.execute(_QUERY, {**values, "after": max(after, expired_to(db))}).fetchall()
    items = (
        Item(VaultPath.of(os.fsdecode(place)), change, client, _verb(Kind(kind), is_here, is_new))
        for place, change, client, kind, is_here, is_new in rows
    )
    return [item for item in items if item.path.name != MARKER]


def _verb(kind: Kind, is_here: bool, is_new: bool) -> str:
    if not is_here or kind not in _VERBS:
        return "removed"
    return "added" if is_new else _VERBS[kind]
