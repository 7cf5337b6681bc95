"""A to-do list: what is due on the agenda, and every checkbox of one note."""

from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from everkeep.memory.agenda.items import in_local_time
from everkeep.memory.agenda.service import Agenda
from everkeep.messages.message import Message
from everkeep.text.encoding import decode
from everkeep.text.markdown.checkboxes import checkboxes
from everkeep.text.values.locales import Locale
from everkeep.vault.errors import NotFoundError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.revs import rev_for
from everkeep.vault.vault import Vault

_LOOK_AHEAD = timedelta(days=366)
_MAX_OF_EACH = 200
"""Of what is due, and of the note's open checkboxes."""
_MAX_TICKED = 20
_MAX_NOTE_BYTES = 1024 * 1024


class TaskEntry(NamedTuple):
    summary: str
    due: date | None
    is_done: bool
    path: VaultPath
    rev: str | None
    line: int | None
    """None for a note or a paper that is due as a whole."""
    text: str


def task_list(
    agenda: Agenda, vault: Vault, folder: VaultPath, note: str
) -> tuple[list[TaskEntry], list[Message]]:
    """With what it leaves out. The note need not exist yet."""
    today = vault.clock().astimezone().date()
    period = agenda.period(vault, folder, today, today + _LOOK_AHEAD, only_due=True)
    own = _checkboxes_of(vault, note, agenda.locale) if note else []
    listed = {task.path for task in own}
    due = [
        TaskEntry(item.summary, item.start, False, item.path, item.rev, item.line, item.text)
        for item in period.items
        if not (item.line and item.path in listed)
    ]
    unticked = [task for task in own if not task.is_done]
    tasks = due[:_MAX_OF_EACH] + unticked[-_MAX_OF_EACH:]
    left_out = period.older + len(due) + len(unticked) - len(tasks)
    gaps = [*period.gaps, Message("memory.more_tasks", count=left_out)] if left_out else period.gaps
    return tasks + [task for task in own if task.is_done][-_MAX_TICKED:], gaps


def _checkboxes_of(vault: Vault, name: str, locale: Locale) -> list[TaskEntry]:
    for path in map(vault.parse, (name, f"{name}.md")):
        with suppress(NotFoundError), vault.open(path) as file:
            data = file.read(_MAX_NOTE_BYTES)
            rev = rev_for(vault.actor, file.path, Content.of(data))
            return [
                TaskEntry(
                    box.title, due and in_local_time(due), not box.is_open, file.path, rev, box.line, box.text
                )
                for box in checkboxes(vault.actor.shown(decode(data).text, file.path.name))
                for due in [box.due(locale)]
            ]
    return []
