"""The vault as it will be once the steps planned so far have been taken. No rules, and no writing."""

import stat
from collections.abc import Iterator
from dataclasses import dataclass, replace

from everkeep.history.records import Kind, Step
from everkeep.policy.rules import Policy
from everkeep.vault.actors import OWNER
from everkeep.vault.errors import IsAFolderError, NotAFolderError, NotFoundError, SpecialFileError
from everkeep.vault.files import CHUNK_BYTES, Content, Entry
from everkeep.vault.paths import VaultPath
from everkeep.vault.reading import Reader
from everkeep.vault.walk import lstat_or_none


@dataclass(frozen=True, slots=True)
class Node:
    """A file or folder of the planned vault."""

    is_folder: bool
    disk: Entry | None = None
    """Where it lies now, unless it is new."""
    content: Content | None = None
    """The bytes planned for it, if they differ from the disk's."""

    @property
    def is_link(self) -> bool:
        return self.disk is not None and stat.S_ISLNK(self.disk.stat.st_mode)


@dataclass(frozen=True, slots=True)
class Target:
    """What a path leads to."""

    path: VaultPath
    node: Node | None
    policy: Policy
    parent: VaultPath
    """The nearest folder above that exists, planned or real."""
    anchor: VaultPath
    """The nearest folder above that is on the disk and that no step has moved."""

    @property
    def is_folder(self) -> bool:
        return self.node is not None and self.node.is_folder


@dataclass(frozen=True, slots=True)
class Planned:
    """A step, with what it takes to carry it out."""

    step: Step
    target: Target
    """What the step acts on: for a move, its source."""
    content: Content | None = None
    old: Content | None = None
    """The version that the history must hold first."""


class Staging:
    def __init__(self, reader: Reader) -> None:
        self.planned: list[Planned] = []
        self.held_bytes = 0
        """About how much memory the planned contents take."""
        self._reader = reader
        self._nodes: dict[VaultPath, Node | None] = {}
        self._on_disk: dict[VaultPath, Content] = {}

    def find(self, path: VaultPath) -> Target:
        """What is at a path by now, if anything, and under which policy. Symlinks are followed."""
        known = self._untouched_part(path)
        if known != path and not self._reader.may_see(path):
            known = path
        # A planned folder may hang from one above the actor's own, as a new trash does.
        with (self._reader if known == path else self._reader.seen_by(OWNER)).spot(known) as spot:
            real = path.moved(known, spot.path)
            if self._untouched_part(real) != spot.path:
                return self.find(real)
            if known == path:
                parent = spot.reached.parent if spot.is_folder else spot.reached
                node = spot.found and Node(spot.is_folder, Entry(real, spot.found))
                return Target(real, node, spot.policy(), parent, parent)
            parent = anchor = spot.reached
            policy = spot.policy(real)
        for name in real.parent.parts[len(anchor.parts) :]:
            if (above := self._nodes.get(parent / name)) is None:
                break
            parent /= name
            if not above.is_folder:
                raise NotAFolderError(self._reader.show(parent))
        return Target(real, self._nodes.get(real), policy, parent, anchor)

    def find_unfollowed(self, path: VaultPath) -> Target:
        """The entry on the disk, even if it is a symlink."""
        with self._reader.seen_by(OWNER).spot(path.parent) as spot:
            real = spot.path / path.name
            found = lstat_or_none(spot.folders[-1], path.name) if spot.is_folder else None
            node = found and Node(stat.S_ISDIR(found.st_mode), Entry(real, found))
            return Target(real, node, spot.policy(real), spot.reached, spot.reached)

    def content(self, target: Target) -> Content:
        """A file's bytes as planned so far. Small ones are read once and held; big ones are streamed."""
        node, shown = target.node, self._reader.show(target.path)
        if node and node.content:
            return node.content
        if node is None and target.path not in self._nodes:
            self._reader.stat(target.path)  # Its error suggests similar names.
        if node is None:
            raise NotFoundError(shown)
        if node.disk is None or node.is_folder:
            raise IsAFolderError(shown)
        if not stat.S_ISREG(node.disk.stat.st_mode):
            raise SpecialFileError(shown)
        source = node.disk.path
        if source not in self._on_disk:
            small = node.disk.stat.st_size <= CHUNK_BYTES
            self._on_disk[source] = (
                Content.of(b"".join(self._chunks(source)))
                if small
                else Content.streamed(lambda: self._chunks(source))
            )
        return self._on_disk[source]

    def rev_as_read(self, target: Target) -> str | None:
        """The rev that a file had before this plan, which is the only one that a caller can know."""
        disk = target.node and target.node.disk
        return self._on_disk[disk.path].rev if disk and disk.path in self._on_disk else None

    def below(self, folder: Target) -> dict[VaultPath, Node]:
        """Everything in a folder at any depth, hidden things too."""
        nodes: dict[VaultPath, Node | None] = {}
        if folder.path not in self._nodes:
            for entry in self._reader.scan(folder.path, everything=True):
                nodes[entry.path] = Node(entry.is_folder, entry)
        nodes |= {path: node for path, node in self._nodes.items() if path.parent.is_within(folder.path)}
        return {path: node for path, node in nodes.items() if node}

    def write(self, target: Target, content: Content) -> None:
        old = self.content(target) if target.node else None
        if old and old.digest == content.digest:
            return
        self.make_parents(target)
        step = Step(Kind.WRITE, str(target.path), None, old.digest if old else None, content.digest)
        self.planned.append(Planned(step, target, content, old))
        self.held_bytes += content.size if content.is_in_memory else 0
        self._nodes[target.path] = replace(target.node or Node(False), content=content)

    def move_file(self, kind: Kind, source: Target, destination: Target) -> None:
        digest = self.content(source).digest
        self._move(Step(kind, str(destination.path), str(source.path), digest, digest), source, destination)

    def move_folder(self, source: Target, destination: Target, inside: dict[VaultPath, Node]) -> None:
        self._move(Step(Kind.MOVE_FOLDER, str(destination.path), str(source.path)), source, destination)
        for path, node in inside.items():
            moved = path.moved(source.path, destination.path)
            self._nodes[path], self._nodes[moved] = None, node
            if not node.is_folder:
                self.planned.append(Planned(Step(Kind.CARRY, str(moved), str(path)), source))

    def remove(self, target: Target, *, keep_version: bool) -> None:
        if target.is_folder:
            self.planned.append(Planned(Step(Kind.REMOVE_FOLDER, str(target.path)), target))
        else:
            old = self.content(target) if keep_version else None
            step = Step(Kind.REMOVE, str(target.path), None, old.digest if old else None)
            self.planned.append(Planned(step, target, old=old))
        self._nodes[target.path] = None

    def make_parents(self, target: Target, *, and_itself: bool = False) -> None:
        for depth in range(len(target.parent.parts) + 1, len(target.path.parts) + and_itself):
            folder = VaultPath(target.path.parts[:depth])
            self.planned.append(Planned(Step(Kind.MAKE_FOLDER, str(folder)), target))
            self._nodes[folder] = Node(True)

    def _move(self, step: Step, source: Target, destination: Target) -> None:
        self.make_parents(destination)
        self.planned.append(Planned(step, source))
        self._nodes[source.path], self._nodes[destination.path] = None, source.node

    def _untouched_part(self, path: VaultPath) -> VaultPath:
        """The longest start of the path for which the disk is still right."""
        for depth in range(len(path.parts) if self._nodes else 0):
            if VaultPath(path.parts[: depth + 1]) in self._nodes:
                return VaultPath(path.parts[:depth])
        return path

    def _chunks(self, path: VaultPath) -> Iterator[bytes]:
        with self._reader.open(path) as file:
            yield from file.chunks()
