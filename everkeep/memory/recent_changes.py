"""Recent changes by other clients, with a stored cursor for each client and scope."""

import json
from contextlib import suppress
from datetime import timedelta
from typing import Any, NamedTuple

from everkeep.errors import EverkeepError
from everkeep.journal.client_names import retire_name
from everkeep.journal.models import StepKind
from everkeep.journal.queries import MAX_NEWS_STEPS, latest_by_others, latest_number
from everkeep.policy.names import MARKER
from everkeep.state.json_file import JsonFile
from everkeep.vault.mailed import MailedFiles
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.visibility import Visibility

FIRST_BRIEF_PERIOD = timedelta(days=7)
_MAX_BOOKMARKS = 200
_VERBS = {StepKind.WRITE: "edited", StepKind.MOVE: "moved", StepKind.MOVE_FOLDER: "moved"}


class ChangedFile(NamedTuple):
    """The last thing that someone else did to one path."""

    path: VaultPath
    change: int
    client: str
    verb: str
    is_mail: bool


class RecentChanges(NamedTuple):
    items: list[ChangedFile]
    """The latest first."""
    after: int | None
    """The last change that the client had been told of, if that is what they follow."""


def changes_since(vault: Vault, folder: VaultPath, since: float) -> RecentChanges:
    return RecentChanges(_items(vault, folder, 0, since), None)


def consume_changes(vault: Vault, folder: VaultPath, project: str) -> RecentChanges:
    """What is new to this client, which it will not be told again.

    Each folder and project has its own bookmark, so a narrow brief hides nothing from a wide one. Bookmarks
    are written on the first call and when there were changes: asking again costs the disk nothing.
    """
    file = _bookmarks(vault)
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
    since = (vault.clock() - FIRST_BRIEF_PERIOD).timestamp() if after is None else 0
    items = _items(vault, folder, after or 0, since)
    if items or after is None or latest - after > MAX_NEWS_STEPS:
        with suppress(EverkeepError), file.editing() as stored:
            others = [pair for pair in stored.get("bookmarks", {}).items() if pair[0] != own]
            stored["bookmarks"] = dict([*others, (own, latest)][-_MAX_BOOKMARKS:])
    return RecentChanges(items, after)


def start_afresh(vault: Vault, client: str) -> None:
    """A new client inherits nothing from an earlier one of its name. A damaged history does not stop it."""
    with suppress(EverkeepError), _bookmarks(vault).editing() as stored:
        for key in [key for key in stored.get("bookmarks", {}) if json.loads(key)[0] == client]:
            del stored["bookmarks"][key]
    if vault.journal.path.exists():
        with suppress(EverkeepError), vault.journal.writing() as db:
            retire_name(db, client)


def _bookmarks(vault: Vault) -> JsonFile[dict[str, Any]]:
    return JsonFile(vault.state / "briefed.json", fallback={})


def _all(vault: Vault) -> tuple[str, str]:
    return str(vault.actor.folder), ""


def _items(vault: Vault, folder: VaultPath, after: int, since: float) -> list[ChangedFile]:
    actor, mail, may_see = vault.actor, MailedFiles(vault), Visibility(vault).may_see
    with vault.journal.reading() as db:
        steps = latest_by_others(
            db, str(folder), actor.name, after=after, since=since, private=actor.is_owner
        )
    items = (
        ChangedFile(
            VaultPath.of(path), change, client, _verb(kind, is_new), mail.had(VaultPath.of(path), digest)
        )
        for path, change, client, kind, is_new, last_place, digest in steps
        if all(map(may_see, {path, last_place}))
    )
    return [item for item in items if item.path.name != MARKER]


def _verb(kind: StepKind, is_new: bool) -> str:
    return "added" if is_new and kind in _VERBS else _VERBS.get(kind, "removed")
