"""The restore planner: the steps that put files and folders back where and as they were."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial

from everkeep.errors import EverkeepError
from everkeep.history.external_edits import stat_digest
from everkeep.history.move_cycles import find_cycle_breakers
from everkeep.journal.models import OUTSIDE
from everkeep.journal.net_changes import NetChange
from everkeep.messages.message import Message
from everkeep.policy.names import MARKER
from everkeep.vault.actors import OWNER
from everkeep.vault.errors import ExistsError, NotAFolderError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.overlay import Target
from everkeep.vault.write.plan import Plan


@dataclass(frozen=True, slots=True)
class Loss:
    """A later edit that going back would throw away."""

    path: VaultPath
    since: bytes | None
    """The version that the later edit started from."""
    current: Content


@dataclass(slots=True)
class RestoreResult:
    done: list[str] = field(default_factory=list)
    left: list[Message] = field(default_factory=list)
    """What cannot be put back, each with its reason."""
    losses: list[Loss] = field(default_factory=list)


class RestorePlanner:
    """With `whole`, the first refusal stops everything. Without, it leaves just that file as it is."""

    def __init__(self, vault: Vault, plan: Plan, *, whole: bool) -> None:
        self.result = RestoreResult()
        self._plan = plan
        self._policy = cache(vault.policy_unfollowed)
        self._journal = vault.journal
        self._whole = whole

    def plan(self, net_changes: list[NetChange]) -> None:
        """Each one's `new_digest` is the content that may be replaced without a loss."""
        files = [net for net in net_changes if not net.is_folder]
        folders = [net for net in net_changes if net.is_folder]
        for net in files:
            if net.new_path and (net.old_path is None or self._is_trashed(net.old_path)):
                with self._attempt():
                    self._remove_created(net)
        self._drop_new_folders(folders)
        for net in reversed(folders):
            self._move_folder_back(net, net_changes)
        files = [net for net in files if net.old_path and not self._is_trashed(net.old_path)]
        self._move_files_back(files, folders)
        for net in files:
            with self._attempt():
                self._restore_content(net)
        for net in folders:
            if net.old_path and not (
                net.new_path or self._is_trashed(net.old_path) or self._find(net.old_path)
            ):
                with self._attempt():
                    self._report("Made again", self._plan.make_folder(VaultPath.of(net.old_path)))

    def _remove_created(self, net: NetChange) -> None:
        target = self._find(net.new_path)
        if target is None or target.is_folder or target.policy.inside_trash:
            return
        plan, path = self._plan, target.path
        current = plan.content(path)
        by_tool = net.client != OUTSIDE and (net.client != OWNER.name or plan.actor.is_owner)
        if target.policy.trash and path.name != MARKER:
            self._report(
                "Moved to the trash:", path, f"to {plan.display_path(plan.discard(path, rev=current.rev))}"
            )
        elif by_tool:
            plan.remove(path)
            self._report("Removed", path, "(the history holds its bytes)")
        else:
            self.result.left.append(Message("history.stays", path=plan.display_path(path)))
            return
        self._record_loss(net, target, current)

    def _move_folder_back(self, net: NetChange, net_changes: list[NetChange]) -> None:
        """If that is refused, its files still go back one by one."""
        if net.old_path is None or net.new_path is None or net.old_path == net.new_path:
            return
        old, new = net.new_path, net.old_path
        with suppress(EverkeepError):
            if self._is_trashed(new):
                self._report("Moved to the trash:", self._plan.discard(VaultPath.of(old)))
                return
            self._plan.move(VaultPath.of(old), VaultPath.of(new))
            self._report("Moved", VaultPath.of(old), f"back to {self._plan.display_path(VaultPath.of(new))}")
            for other in net_changes:
                if other.new_path and f"{other.new_path}/".startswith(f"{old}/"):
                    other.new_path = new + other.new_path.removeprefix(old)

    def _move_files_back(self, files: list[NetChange], folders: list[NetChange]) -> None:
        """One file's old place may be held by another that has yet to leave it."""
        waiting = {
            file: file.new_path
            for file in files
            if file.new_path != file.old_path and self._find(file.new_path)
        }
        aside: set[NetChange] = set()
        while True:
            self._drop_new_folders(folders)
            if self._move_chains_back(waiting):
                continue
            if not (breakers := find_cycle_breakers(waiting, aside)):
                break
            aside |= set(breakers)
            for file in breakers:
                beside = (
                    file.old_path if f"{file.new_path}".startswith(f"{file.old_path}/") else file.new_path
                )
                with self._attempt():
                    self._move(file, VaultPath.of(f"{beside} (restoring)"))
        for file in waiting:
            with self._attempt():
                self._move(file, VaultPath.of(file.old_path or ""))

    def _move_chains_back(self, waiting: dict[NetChange, str | None]) -> bool:
        """As a file leaves, the one that wants its place follows. Tells whether any is done waiting."""
        count, wanting = len(waiting), {file.old_path: file for file in waiting}
        for first in list(waiting):
            file: NetChange | None = first
            while file and file in waiting:
                left = file.new_path
                if not self._move_back(file, waiting[file]):
                    break
                del waiting[file]
                file = wanting.get(left)
        return len(waiting) < count

    def _move_back(self, net: NetChange, source: str | None) -> bool:
        """False if its place is still taken."""
        then = VaultPath.of(net.old_path or "")
        with self._attempt():
            try:
                self._move(net, then)
            except (ExistsError, NotAFolderError):
                return False
            self._report("Moved", VaultPath.of(source or ""), f"back to {self._plan.display_path(then)}")
        return True

    def _move(self, net: NetChange, destination: VaultPath) -> None:
        source = VaultPath.of(net.new_path or "")
        net.new_path = str(self._plan.move(source, destination, rev=self._plan.content(source).rev))

    def _drop_new_folders(self, folders: list[NetChange]) -> None:
        """Those that hold anything stay."""
        for path in sorted(
            (each.new_path for each in folders if each.new_path and each.old_path is None), reverse=True
        ):
            if (target := self._find(path)) and target.is_folder:
                with suppress(EverkeepError):
                    self._plan.remove(target.path)
                    self._report("Removed the empty folder", target.path)

    def _restore_content(self, net: NetChange) -> None:
        plan, path = self._plan, VaultPath.of(net.old_path or "")
        if self._find(net.new_path) and (net.new_path != net.old_path or not net.is_edited):
            return
        target = plan.find(path)
        current = target.node and plan.content(path)
        if current and current.digest == net.old_digest:
            return
        if current and net.new_path != net.old_path:
            raise ExistsError(plan.display_path(path))
        if net.old_digest is None or not self._journal.holds(net.old_digest):
            raise EverkeepError("history.not_kept", path=plan.display_path(path))
        old = Content.streamed(partial(self._journal.version, net.old_digest))
        plan.revert(path, old)
        self._report("Restored", path, f"· rev {old.rev}")
        if current:
            self._record_loss(net, target, current)

    def _record_loss(self, net: NetChange, target: Target, current: Content) -> None:
        disk = target.node and target.node.disk
        if net.new_digest != current.digest and not (disk and net.new_digest == stat_digest(disk.stat)):
            self.result.losses.append(Loss(target.path, net.new_digest, current))

    def _find(self, path: str | None) -> Target | None:
        with suppress(NotAFolderError):
            if path is not None and (target := self._plan.find(VaultPath.of(path))).node:
                return target
        return None

    def _is_trashed(self, path: str) -> bool:
        place = VaultPath.of(path)
        return self._policy(place.parent).entering(place.parts).inside_trash is not None

    def _report(self, verb: str, path: VaultPath, rest: str = "") -> None:
        self.result.done.append(f"{verb} {self._plan.display_path(path)} {rest}".rstrip())

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        try:
            yield
        except EverkeepError as err:
            if self._whole:
                raise
            self.result.left.append(Message("history.refused", reason=err.message))
