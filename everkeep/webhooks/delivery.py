"""Webhook delivery with retries. Each follows the history by a stored cursor, so a restart loses nothing."""

import asyncio
import logging
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from everkeep.errors import EverkeepError
from everkeep.history.service import History
from everkeep.journal.queries import ChangeFilter
from everkeep.messages.message import Message
from everkeep.net.client import Fetcher
from everkeep.net.response import StatusError
from everkeep.net.url_rules import WebError, check_url, parse_url
from everkeep.settings import Settings
from everkeep.state.records import Record, RecordStore, SetupError
from everkeep.text.markdown.metadata import split_tags, tag_key
from everkeep.vault.actors import OWNER
from everkeep.vault.errors import NotAFolderError
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.web.file_names import short_hash
from everkeep.webhooks.payload import ACTIONS, change_message, message
from everkeep.webhooks.signature import new_secret, signed_headers

_LOGGER = logging.getLogger(__name__)

RETRY_PAUSES_S = (5, 30, 120, 600, 1800, 3600)
"""The last one repeats."""
GIVE_UP_S = 3 * 24 * 3600
OLD_SECRET_S = 24 * 3600
_TIMEOUT_S = 15
_UNAVAILABLE_PAUSE_S = 600
_RESET_NOTICED_S = 2
_GONE = 410
_PAGE = 100


@dataclass(kw_only=True, slots=True)
class Webhook(Record):
    """Times are Unix times."""

    NOUN = Message("webhooks.webhook")
    MESSAGE_FIELDS = ("problem",)

    id: str
    url: str
    folder: str
    """Relative to the vault; empty for all of it."""
    tags: list[str]
    actions: list[str]
    cursor: int
    """The changes up to this number are dealt with."""
    secret: str = field(repr=False)
    old_secret: str | None = field(default=None, repr=False)
    old_secret_until: float = 0
    tried: float | None = None
    problem: Message | None = None
    """Why the last try failed."""
    failures: int = 0
    failing_since: float | None = None
    retry_at: float = 0
    is_paused: bool = False
    """It gave up on the receiver. A successful test makes it go on where it stopped."""


class Webhooks:
    def __init__(self, vault: Vault, settings: Settings, history: History) -> None:
        self._vault = vault
        self._private_hosts = settings.web_private_hosts
        self._history = history
        self._store = RecordStore(vault.state, "webhook", Webhook)

    def all(self) -> list[Webhook]:
        return list(self._store.all().values())

    def add(
        self,
        url: str,
        *,
        name: str = "",
        folder: str = "",
        tags: Iterable[str] = (),
        actions: Iterable[str] = (),
    ) -> Webhook:
        """It is told of the changes from now on. Show its secret to the owner."""
        address = parse_url(url)
        check_url(address, self._private_hosts)
        if unknown := set(actions := list(actions)) - set(ACTIONS):
            raise SetupError("webhooks.unknown_action", action=min(unknown), actions=list(ACTIONS))
        entry = self._vault.stat(self._vault.parse(folder.strip()))
        if not entry.is_folder:
            raise NotAFolderError(self._vault.display_path(entry.path))
        hook = Webhook(
            name=name,
            id=secrets.token_hex(8),
            url=str(address),
            folder=str(entry.path),
            tags=[tag_key(tag) for tag in split_tags(tags)],
            actions=[action for action in ACTIONS if action in actions],
            cursor=self._history.latest(),
            secret=new_secret(),
        )
        return self._store.add(hook, address.host or "")

    def remove(self, name: str) -> Webhook:
        return self._store.remove(name)

    def rotate(self, name: str) -> Webhook:
        """Give it a new secret. For a day, messages carry the old one's signature as well."""
        with self._store.changing(name) as hook:
            hook.old_secret, hook.secret = hook.secret, new_secret()
            hook.old_secret_until = self._now() + OLD_SECRET_S
        return hook

    async def test(self, name: str) -> Webhook:
        """Send a test message. The outcome is in `problem`; on success, waiting messages follow at once."""
        hook = await asyncio.to_thread(self._store.get, name)
        body = message("webhook.test", self._vault.clock(), {"webhook": hook.name})
        failure = await self._send(hook, f"test_{secrets.token_hex(8)}", body)
        return await asyncio.to_thread(self._record_attempt, hook, failure, None)

    async def run(self) -> None:
        """The leading process's job. Each webhook has a task, so a dead receiver delays no other."""
        tasks: dict[str, asyncio.Task[None]] = {}
        async with self._store.watching() as wait, asyncio.TaskGroup() as group:
            while True:
                active = {hook.id: hook for hook in await asyncio.to_thread(self.all) if not hook.is_paused}
                for key in [key for key, task in tasks.items() if key not in active or task.done()]:
                    tasks.pop(key).cancel()
                for key in active.keys() - tasks.keys():
                    tasks[key] = group.create_task(self._follow(active[key]))
                await wait(None)

    async def _follow(self, hook: Webhook) -> None:
        # Changes that the filters pass over move this cursor alone, which spares the disk.
        cursor = hook.cursor
        while True:
            latest = await self._history.wait(cursor, _RESET_NOTICED_S)
            if latest < cursor:  # The history was started afresh.
                cursor = 0
            if latest == cursor:
                continue
            try:
                cursor, body = await asyncio.to_thread(self._next_message, hook, cursor)
            except EverkeepError as err:  # Its folder is unavailable, which must not stop the other webhooks.
                _LOGGER.warning("The webhook %s waits: %s", hook.name, err)
                await asyncio.sleep(_UNAVAILABLE_PAUSE_S)
                continue
            if body and not await self._deliver(hook, cursor, body):
                return

    def _next_message(self, hook: Webhook, after: int) -> tuple[int, bytes | None]:
        folder = VaultPath.of(hook.folder)
        # The actor's folder hides paths outside it. Only an owner learns of what was deleted by hand.
        view = self._vault.for_actor(replace(OWNER, folder=folder, see_private=False))
        wanted = ChangeFilter(after=after, before=self._history.latest() + 1)
        changes = self._history.changes(view, folder, wanted, _PAGE)
        for change in changes:
            if body := change_message(view, change, hook.actions, hook.tags):
                return change.number, body
        return changes[-1].number if changes else wanted.before - 1, None

    async def _deliver(self, hook: Webhook, change: int, body: bytes) -> bool:
        """Try until the receiver has it. False if the webhook was paused or removed first."""
        with suppress(SetupError):
            while not (hook := await self._when_due(hook.name)).is_paused:
                failure = await self._send(hook, f"msg_{hook.id}_{change}_{short_hash(body.decode())}", body)
                await asyncio.to_thread(self._record_attempt, hook, failure, change)
                if failure is None:
                    return True
                _LOGGER.warning("The webhook %s failed: %s", hook.name, failure)
        return False

    async def _when_due(self, name: str) -> Webhook:
        hook = await asyncio.to_thread(self._store.get, name)
        if hook.retry_at > self._now():
            async with self._store.watching() as wait:
                while (hook := await asyncio.to_thread(self._store.get, name)).retry_at > self._now():
                    await wait(hook.retry_at - self._now())
        return hook

    async def _send(self, hook: Webhook, message_id: str, body: bytes) -> WebError | None:
        now = self._now()
        old_keys = [hook.old_secret] if hook.old_secret and now < hook.old_secret_until else []
        headers = signed_headers([hook.secret, *old_keys], message_id, now, body)
        try:
            async with Fetcher(self._private_hosts, timeout_s=_TIMEOUT_S) as web:
                (await web.post(parse_url(hook.url), body, headers)).check()
        except WebError as err:
            return err
        return None

    def _record_attempt(self, tried: Webhook, failure: WebError | None, change: int | None) -> Webhook:
        """Store the outcome of a try. `change` is None for a test, whose failure sets no retry."""
        with self._store.changing(tried.name) as stored:
            hook = stored if stored.id == tried.id else tried  # Another may have taken its name meanwhile.
            hook.tried, hook.problem = self._now(), failure.message if failure else None
            if failure is None:
                hook.cursor = change or hook.cursor
                hook.failures, hook.failing_since, hook.retry_at, hook.is_paused = 0, None, 0, False
            elif change:
                _back_off(hook, failure, hook.tried)
        return hook

    def _now(self) -> float:
        return self._vault.clock().timestamp()


def _back_off(hook: Webhook, failure: WebError, now: float) -> None:
    answer = failure.response if isinstance(failure, StatusError) else None
    status, asked = (answer.status, answer.retry_after_s) if answer else (None, 0)
    pause = RETRY_PAUSES_S[min(hook.failures, len(RETRY_PAUSES_S) - 1)]
    hook.failures += 1
    hook.failing_since = hook.failing_since or now
    hook.is_paused = status == _GONE or now - hook.failing_since >= GIVE_UP_S
    hook.retry_at = 0 if hook.is_paused else now + min(max(pause, asked), RETRY_PAUSES_S[-1])
