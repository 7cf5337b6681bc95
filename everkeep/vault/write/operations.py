"""File operations: applying one step of a change, detecting that it was applied, and rolling it back."""

import errno
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from everkeep.journal.models import Step, StepKind
from everkeep.messages.message import Message
from everkeep.vault.errors import ChangedMeanwhileError, DiskError, UnavailableError
from everkeep.vault.files import Content, Entry
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.walk import FILE_FLAGS, lstat_or_none, walk
from everkeep.vault.write import syscalls

_RENAMES = (StepKind.MOVE, StepKind.DISCARD, StepKind.MOVE_FOLDER)


class StepExecutor:
    """Acts on real paths only: a symlink that has appeared on the way since planning is an error."""

    def __init__(self, reader: VaultReader) -> None:
        self._reader = reader

    def write_temp_file(
        self, temp_path: VaultPath, content: Content, template: VaultPath | None, *, reserve: bool
    ) -> None:
        with (
            self._parent_fd(temp_path, report_as=template or temp_path.parent) as folder,
            ExitStack() as files,
        ):
            if reserve:
                syscalls.check_free_space(folder, content.size)
            try:
                replaces = files.enter_context(self._opened(template)) if template else None
            except DiskError as err:
                if template and not self._exists(template):
                    raise ChangedMeanwhileError(self._reader.display_path(template)) from err
                raise
            syscalls.write_temp_file(folder, temp_path.name, content, replaces=replaces)

    def remove_temp_file(self, temp_path: VaultPath) -> None:
        if self._exists(temp_path):
            with self._parent_fd(temp_path) as folder:
                os.unlink(temp_path.name, dir_fd=folder)

    def check_unchanged(self, path: VaultPath, planned: Entry) -> None:
        """Other programs ignore our lock."""
        with self._parent_fd(path) as folder:
            now = lstat_or_none(folder, path.name)
        if not now or not planned.is_unchanged(now):
            raise ChangedMeanwhileError(self._reader.display_path(path))

    def apply(self, step: Step, temp_path: VaultPath) -> None:
        path = VaultPath.of(step.path)
        if step.kind is StepKind.WRITE:
            self._rename(temp_path, path, replace=step.before is not None)
        elif step.kind in _RENAMES:
            self._rename(VaultPath.of(step.origin or ""), path)
        else:
            with self._parent_fd(path) as folder:
                if step.kind is StepKind.MAKE_FOLDER:
                    syscalls.make_folder(folder, path.name)
                elif step.kind is StepKind.REMOVE_FOLDER:
                    os.rmdir(path.name, dir_fd=folder)
                else:
                    os.unlink(path.name, dir_fd=folder)

    def was_applied(self, step: Step) -> bool:
        path = VaultPath.of(step.path)
        if step.kind is StepKind.WRITE:
            return self._exists(path) and self._digest(path) == step.after
        if step.kind in _RENAMES:
            return self._exists(path) and not self._exists(VaultPath.of(step.origin or ""))
        return self._exists(path) == (step.kind is StepKind.MAKE_FOLDER)

    def roll_back(self, step: Step, old: Content | None, temp_path: VaultPath) -> None:
        """Does nothing if the step was not applied, so it can be repeated."""
        path = VaultPath.of(step.path)
        if not self._is_folder(VaultPath.of(step.origin or step.path).parent):
            return  # Another program has moved or deleted it since, and that stands.
        # SMB deletes the old file before it retries a failed rename, so a missing one is brought back too.
        if old and not self._exists(path):
            self._restore(path, old, temp_path, replace=False)
        elif not self.was_applied(step):
            return
        elif old:
            self._restore(path, old, temp_path, replace=True)
        elif step.kind is StepKind.WRITE:
            self.apply(Step(StepKind.REMOVE, step.path), temp_path)
        elif step.kind in _RENAMES:
            self._rename(path, VaultPath.of(step.origin or ""))
        elif step.kind is StepKind.REMOVE_FOLDER:
            self.apply(Step(StepKind.MAKE_FOLDER, step.path), temp_path)
        elif step.kind is StepKind.MAKE_FOLDER:
            with suppress(DiskError):  # Another program may have put something in it.
                self.apply(Step(StepKind.REMOVE_FOLDER, step.path), temp_path)

    def check_mounted(self, steps: Iterable[Step]) -> None:
        """Steps on an unmounted disk can be neither checked nor rolled back."""
        for mount in self._reader.unavailable():
            if any(folder.is_within(mount) for folder in _folders(steps)):
                raise UnavailableError(self._reader.display_path(mount))

    def sync(self, steps: Iterable[Step]) -> None:
        for folder in _folders(steps):
            with self._disk_errors(folder), walk(self._reader.root, folder) as resolved:
                syscalls.sync_folder(resolved.folders[-1])

    def _restore(self, path: VaultPath, old: Content, temp_path: VaultPath, *, replace: bool) -> None:
        self.write_temp_file(temp_path, old, path if replace else None, reserve=False)
        self._rename(temp_path, path, replace=replace)

    def _rename(self, source: VaultPath, path: VaultPath, *, replace: bool = False) -> None:
        with self._parent_fd(source) as source_folder, self._parent_fd(path) as folder:
            if replace:
                os.replace(source.name, path.name, src_dir_fd=source_folder, dst_dir_fd=folder)
            else:
                syscalls.rename_new(source_folder, source.name, folder, path.name)

    def _exists(self, path: VaultPath) -> bool:
        with self._disk_errors(path), walk(self._reader.root, path.parent) as resolved:
            return resolved.is_folder and lstat_or_none(resolved.folders[-1], path.name) is not None

    def _is_folder(self, path: VaultPath) -> bool:
        with self._disk_errors(path), walk(self._reader.root, path) as resolved:
            return resolved.is_folder

    def _digest(self, path: VaultPath) -> bytes | None:
        with suppress(DiskError), self._opened(path) as fd:
            return Content.of_descriptor(fd).digest
        return None

    @contextmanager
    def _opened(self, path: VaultPath) -> Iterator[int]:
        with self._parent_fd(path) as folder:
            fd = os.open(path.name, FILE_FLAGS, dir_fd=folder)
            try:
                yield fd
            finally:
                os.close(fd)

    @contextmanager
    def _parent_fd(self, path: VaultPath, report_as: VaultPath | None = None) -> Iterator[int]:
        """The descriptor of the folder that holds `path`."""
        with self._disk_errors(report_as or path), walk(self._reader.root, path.parent) as resolved:
            if not resolved.is_folder:
                raise FileNotFoundError(errno.ENOENT, Message("vault.folder_just_gone"))
            yield resolved.folders[-1]

    @contextmanager
    def _disk_errors(self, path: VaultPath) -> Iterator[None]:
        try:
            yield
        except OSError as err:
            raise DiskError(self._reader.display_path(path), err) from err


def _folders(steps: Iterable[Step]) -> set[VaultPath]:
    return {VaultPath.of(path).parent for step in steps for path in (step.path, step.origin) if path}
