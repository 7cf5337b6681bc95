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
        """Let later steps move, remove and bring back the files known so far, and nothing else."""
        self._removed.clear()
        removed_as: dict[str, bytes | None] = {}
        for event in events:
            step = event.step
            is_other_file = _creates(step) and removed_as.get(step.path) != step.after
            if not is_other_file and (net := self._net_change_of(step)):
                self._relocate(net, event)
                if net.new_path is None:
                    removed_as[step.path] = step.before
            elif step.kind is StepKind.MOVE_FOLDER:
                self._carry_folders(event)

    def _add(self, event: Event) -> None:
        step = event.step
        source = step.origin or step.path
        if (net := self._net_change_of(step)) is None:
            net = NetChange(None if _creates(step) else source, source, step.is_of_folder, event.client)
            self.all.append(net)
            if net.is_folder:
                self._folders.append(net)
        if net.old_path is not None and not net.is_edited:
            net.old_digest = step.before or net.old_digest
        net.new_digest = step.after or net.new_digest
        net.is_edited |= step.kind is StepKind.WRITE
        self._relocate(net, event)

    def _net_change_of(self, step: Step) -> NetChange | None:
        """What is made where something was removed counts as the same file."""
        net = self._live.get(step.origin or step.path)
        if net is None and _creates(step):
            net = self._removed.pop(step.path, None)
        return net if net and net.is_folder == step.is_of_folder else None

    def _relocate(self, net: NetChange, event: Event) -> None:
        step = event.step
        net.is_private |= event.is_private
        self._live.pop(step.origin or step.path, None)
        net.new_path = None if step.kind in (StepKind.REMOVE, StepKind.REMOVE_FOLDER) else step.path
        (self._removed if net.new_path is None else self._live)[step.path] = net
        if step.kind is StepKind.MOVE_FOLDER:
            self._carry_folders(event)

    def _carry_folders(self, event: Event) -> None:
        """Files have steps of their own for this."""
        old = f"{event.step.origin}/"
        for net in self._folders:
            if (path := net.new_path) and path.startswith(old) and self._live.get(path) is net:
                net.new_path = f"{event.step.path}/{path.removeprefix(old)}"
                self._live[net.new_path] = self._live.pop(path)


def _creates(step: Step) -> bool:
    return step.kind is StepKind.MAKE_FOLDER or (step.kind is StepKind.WRITE and step.before is None)
