"""The net effect of many steps: where each file or folder was, and where it is now."""

from collections.abc import Iterable
from dataclasses import dataclass

from everkeep.journal.models import Event, Step, StepKind


@dataclass(slots=True, eq=False)
class NetChange:
    """One file or folder through the steps."""

    old_path: str | None
    """Its path before them, or None if they created it."""
    new_path: str | None
    """Its path after them, or None if they removed it."""
    is_folder: bool
    client: str
    """Who touched it first."""
    old_digest: bytes | None = None
    """Its content before them, if they tell."""
    new_digest: bytes | None = None
    is_edited: bool = False
    is_private: bool = False


class NetChanges:
    def __init__(self, events: Iterable[Event]) -> None:
        self.all: list[NetChange] = []
        self._folders: list[NetChange] = []
        self._live: dict[str, NetChange] = {}
        self._removed: dict[str, NetChange] = {}
        for event in events:
            self._add(event)

    def follow(self, events: Iterable[Event]) -> None:
        """Let later steps move, remove and bring back the threads there are, and nothing else."""
        self._removed.clear()
        removed_as: dict[str, bytes | None] = {}
        for event in events:
            step = event.step
            is_stranger = _creates(step) and removed_as.get(step.path) != step.after
            if not is_stranger and (thread := self._thread_of(step)):
                self._relocate(thread, event)
                if thread.new_path is None:
                    removed_as[step.path] = step.before
            elif step.kind is StepKind.MOVE_FOLDER:
                self._carry_folders(event)

    def _add(self, event: Event) -> None:
        step = event.step
        source = step.origin or step.path
        if (thread := self._thread_of(step)) is None:
            thread = NetChange(None if _creates(step) else source, source, step.is_of_folder, event.client)
            self.all.append(thread)
            if thread.is_folder:
                self._folders.append(thread)
        if thread.old_path is not None and not thread.is_edited:
            thread.old_digest = step.before or thread.old_digest
        thread.new_digest = step.after or thread.new_digest
        thread.is_edited |= step.kind is StepKind.WRITE
        self._relocate(thread, event)

    def _thread_of(self, step: Step) -> NetChange | None:
        """What is made where something was removed carries on its thread."""
        thread = self._live.get(step.origin or step.path)
        if thread is None and _creates(step):
            thread = self._removed.pop(step.path, None)
        return thread if thread and thread.is_folder == step.is_of_folder else None

    def _relocate(self, thread: NetChange, event: Event) -> None:
        step = event.step
        thread.is_private |= event.is_private
        self._live.pop(step.origin or step.path, None)
        thread.new_path = None if step.kind in (StepKind.REMOVE, StepKind.REMOVE_FOLDER) else step.path
        (self._removed if thread.new_path is None else self._live)[step.path] = thread
        if step.kind is StepKind.MOVE_FOLDER:
            self._carry_folders(event)

    def _carry_folders(self, event: Event) -> None:
        """Files have steps of their own for this."""
        old = f"{event.step.origin}/"
        for thread in self._folders:
            if (path := thread.new_path) and path.startswith(old) and self._live.get(path) is thread:
                thread.new_path = f"{event.step.path}/{path.removeprefix(old)}"
                self._live[thread.new_path] = self._live.pop(path)


def _creates(step: Step) -> bool:
    return step.kind is StepKind.MAKE_FOLDER or (step.kind is StepKind.WRITE and step.before is None)
