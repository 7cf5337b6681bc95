"""Line formats shared by the brief and the tidy report."""

from collections.abc import Iterator, Sequence

from everkeep.index.queries.notes import OpenTask, Summary, front_matter_problems
from everkeep.index.queries.warnings import broken_markers, sync_conflicts
from everkeep.index.snapshot import IndexSnapshot
from everkeep.journal.usage import usage
from everkeep.memory.budget import clip
from everkeep.policy.names import MARKER
from everkeep.text.state_words import DUE_KEYS
from everkeep.vault.mailed import MailedFiles
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

_WORK_KEYS = ("priority", *DUE_KEYS, "state", "status", "project")


def note(vault: Vault, file: Summary, *, as_work: bool = False, with_summary: bool = True) -> str:
    """A task or a handoff comes with its rev, so that closing it takes one call."""
    facts = [vault.display_path(file.path)]
    if as_work:
        values = {key: clip(", ".join(file.properties.get(key, ())), 24) for key in _WORK_KEYS}
        facts.append(f"rev {file.rev}")
        facts += [f"{key}={value}" for key, value in values.items() if value and value != "open"]
    if not ((as_work and with_summary) or file.document):  # A sidecar's date is its document's.
        facts.append(file.date.date().isoformat())
    is_the_name = (file.title or "").casefold() == file.path.name.rpartition(".")[0].casefold()
    words = ["" if is_the_name else clip(file.title or "", 50), file.summary if with_summary else ""]
    if description := clip(": ".join(filter(None, words)), 70):
        facts.append(f'"{description}"')
    return f"- {' · '.join(facts)}"


def preference(vault: Vault, file: Summary) -> str:
    """With more of its words than another note, since they are meant to be acted on without a read."""
    words = ": ".join(filter(None, [file.title, file.summary]))
    return f'- {vault.display_path(file.path)} · "{clip(words, 200)}"'


def boxes(vault: Vault, tasks: Sequence[OpenTask]) -> list[str]:
    return [f'- {vault.display_path(task.path)}:{task.line} · "{clip(task.text, 70)}"' for task in tasks]


def warnings(vault: Vault, view: IndexSnapshot, named: int = 1) -> Iterator[str]:
    """One line for each kind of trouble, which names the first few files."""
    mail = MailedFiles(vault)
    troubles = {
        "BROKEN MARKER, which locks its folder until the owner repairs it": [
            folder / MARKER for folder in broken_markers(vault, view)
        ],
        "Sync conflict, to compare with its original": [
            path for path in sync_conflicts(view) if path not in mail
        ],
        "Front matter that cannot be read": list(front_matter_problems(view)),
    }
    for trouble, paths in troubles.items():
        if paths:
            more = f" and {len(paths) - named} more" if len(paths) > named else ""
            yield f"⚠ {trouble}: {', '.join(map(vault.display_path, paths[:named]))}{more}"
    if gaps := view.coverage_warnings():
        yield f"⚠ Not covered: {gaps}"


def undo_warnings(vault: Vault, folder: VaultPath) -> Iterator[str]:
    """How far back undo reaches in a folder, if that is less far than the settings say."""

    def is_told(path: str) -> bool:
        return VaultPath.of(path).is_within(folder) and vault.may_see(VaultPath.of(path))

    with vault.journal.reading() as db:
        kept = usage(db, vault.journal.max_bytes, is_told)
    if kept.thinned and kept.complete_since:
        first, *others = kept.thinned
        more = f" and {len(others)} more" if others else ""
        yield (
            f"⚠ The history is full, and dropped versions in between early: "
            f"{vault.display_path(VaultPath.of(first.path))}{more}. Undo of these is complete only after "
            f"{kept.complete_since.astimezone():%Y-%m-%d %H:%M}."
        )
