"""Writing a tick back: to a checkbox, to a note that is due as a whole, or to a paper's sidecar."""

from everkeep.errors import EverkeepError
from everkeep.index.tables.metadata import is_markdown
from everkeep.memory.notes import rewrite_note
from everkeep.memory.sidecars import write_sidecar
from everkeep.text.markdown.checkboxes import Checkbox, checkboxes
from everkeep.text.markdown.frontmatter import read_front_matter
from everkeep.text.markdown.ticking import with_tick
from everkeep.text.state_words import FLAGS, NO, STATE_KEYS, YES
from everkeep.vault.paths import VaultPath
from everkeep.vault.sidecars import sidecar_of
from everkeep.vault.write.plan import Edited, Plan


def tick_checkbox(
    plan: Plan, path: VaultPath, line: int, *, ticked: bool, rev: str | None, text: str = ""
) -> tuple[Edited, int]:
    """Tick or untick the box in a line of the note that had `rev`. Gives the edit, and the box's line now.

    If the note has changed since, the box is the one that alone has `text`, as `Checkbox.text` gives it.

    Raises:
        EverkeepError: there is no such box, its series cannot be continued, or a policy forbids the edit.
    """
    current = plan.rev(path)

    def find(note: str) -> Checkbox:
        boxes = [box for box in checkboxes(note) if box.text == text or (not text and rev == current)]
        if rev == current:
            boxes = [box for box in boxes if box.line == line]
        if len(boxes) != 1 or not is_markdown(path):
            raise EverkeepError("memory.checkbox_gone", path=plan.display_path(path), line=line)
        return boxes[0]

    today = plan.now.astimezone().date()
    edited = plan.edit(
        path, lambda note: with_tick(note, find(note), ticked=ticked, today=today), rev=current
    )
    before = edited.before or ""
    return edited, find(before).line + edited.after.count("\n") - before.count("\n")


def mark_done(plan: Plan, path: VaultPath, *, done: bool, rev: str | None) -> Edited:
    """Close or reopen a note, or a document by its sidecar. `rev` is that note's, or None for no sidecar.

    A note that has changed since is left alone, for its date may now be the next one.
    """
    note = path if is_markdown(path) else sidecar_of(path) or path
    exists = plan.find(note).node is not None
    if (plan.rev(note) if exists or note == path else None) != rev:
        raise EverkeepError("memory.changed_since_listed", path=plan.display_path(note))
    properties = read_front_matter(plan.text(note)).properties if exists else {}
    had = {key.casefold(): str(value).casefold() for key, value in properties.items()}
    changes: dict[str, object] = {key: done for key in FLAGS if had.get(key) in (*YES, *NO, "")}
    if not changes or had.keys() & STATE_KEYS:
        changes[next((key for key in STATE_KEYS if key in had), "state")] = "done" if done else "open"
    if note != path:
        return write_sidecar(plan, path, changes, rev=rev)
    return plan.edit(note, lambda old: rewrite_note(old, None, changes, plan.now), rev=rev)
