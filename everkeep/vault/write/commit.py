"""Atomic commit of a plan, and rollback after a failure or a crash.

The journal gets the intent and the old versions first. Then every new content is written to a temporary file,
and only then do the renames begin. They go in stages, and only the number of the stage has to be recorded.
"""

import logging
from collections.abc import Callable, Container, Sequence
from functools import partial

from everkeep.errors import EverkeepError
from everkeep.journal.intent import Intent
from everkeep.journal.journal import Journal
from everkeep.journal.models import Change, StepKind
from everkeep.policy.names import TEMP_PREFIX
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.write.operations import StepExecutor
from everkeep.vault.write.overlay import PlannedStep
from everkeep.vault.write.plan import Plan
from everkeep.vault.write.stages import stages_of
from everkeep.vault.write.unseen import record_unseen

_LOGGER = logging.getLogger(__name__)

KEPT_NEW_BYTES = 1024 * 1024
"""New content up to this size is stored too, so that it survives a later edit from outside."""


class Committer:
    """Call it only under the write lock."""

    def __init__(self, reader: VaultReader, journal: Journal) -> None:
        self._reader = reader
        self._executor = StepExecutor(reader)
        self._journal = journal
        self.look_outside: Callable[[], None] = lambda: None

    def commit(self, plan: Plan, action: str) -> Change | None:
        """None if the plan comes to nothing."""
        if not (planned := plan.overlay.coalesced_steps()):
            return None
        steps = tuple(item.step for item in planned)
        record_unseen(self._reader, self._journal, plan.now.timestamp(), steps, self.look_outside)
        temp_folders = {at: str(item.target.anchor) for at, item in enumerate(planned) if item.content}
        intent = Intent(
            plan.now.timestamp(),
            plan.actor.name,
            action,
            steps,
            temp_folders,
            tuple(plan.requests),
            restore=plan.restore,
        )
        kept = [item.old for item in planned if item.old]
        kept += [item.content for item in planned if item.content and item.content.size <= KEPT_NEW_BYTES]
        self._journal.begin(intent, kept)
        begun: set[int] = set()
        try:
            self._write_temp_files(intent, planned)
            self._apply_steps(intent, planned, begun)
            change = self._journal.commit(intent, durable=len(steps) > 1)
        except EverkeepError:
            self._roll_back(intent, begun)
            raise
        try:
            self._journal.keep_to_limit()
        except EverkeepError as err:  # The change is made, and must be answered as such.
            _LOGGER.warning("The history is over its limit: %s", err)
        return change

    def recover(self) -> None:
        """Finish or roll back the change that a killed writer left, if there is one."""
        if intent := self._journal.pending():
            self._executor.check_mounted(intent.steps)
            # A lone step is committed without a sync, so a power cut can leave it acknowledged but pending.
            if len(intent.steps) == 1 and self._executor.was_applied(intent.steps[0]):
                self._executor.remove_temp_file(_temp_path(intent, 0))
                self._journal.commit(intent, durable=True)
            else:
                self._roll_back(intent, range(len(intent.steps)))

    def _write_temp_files(self, intent: Intent, planned: Sequence[PlannedStep]) -> None:
        for position, item in enumerate(planned):
            if item.content:
                node = item.target.node
                template = node.disk.path if node and node.disk else None
                self._executor.write_temp_file(
                    _temp_path(intent, position), item.content, template, reserve=True
                )

    def _apply_steps(self, intent: Intent, planned: Sequence[PlannedStep], begun: set[int]) -> None:
        for number, stage in enumerate(stages_of(intent.steps)):
            if number:
                self._journal.progress.set(intent, number)
            for position in stage:
                step, node = planned[position].step, planned[position].target.node
                if node and node.disk and not node.is_folder and not node.content and step.before:
                    self._executor.check_unchanged(planned[position].target.path, node.disk)
                begun.add(position)
                self._executor.apply(step, _temp_path(intent, position))
            self._executor.sync([intent.steps[position] for position in stage])

    def _roll_back(self, intent: Intent, begun: Container[int]) -> None:
        """`begun` has the steps that may have been applied."""
        stages = stages_of(intent.steps)
        try:
            for position in intent.temp_folders:  # First, since that makes room on a full disk.
                self._executor.remove_temp_file(_temp_path(intent, position))
            for number in range(self._journal.progress.get(intent), -1, -1):
                self._roll_back_stage(intent, [at for at in stages[number] if at in begun])
                if number:
                    self._journal.progress.set(intent, number - 1)
            self._journal.abort()
        except EverkeepError as err:
            raise EverkeepError("vault.unfinished", reason=err.message) from err

    def _roll_back_stage(self, intent: Intent, stage: list[int]) -> None:
        for position in reversed(stage):
            step, old = intent.steps[position], None
            if step.before and step.kind in (StepKind.WRITE, StepKind.REMOVE):
                # A removed file may have been too large to keep.
                if step.kind is StepKind.WRITE or self._journal.holds(step.before):
                    old = Content(partial(self._journal.version, step.before), step.before, 0)
                self._executor.remove_temp_file(_temp_path(intent, position))
            self._executor.roll_back(step, old, _temp_path(intent, position))
        self._executor.sync([intent.steps[position] for position in stage])


def _temp_path(intent: Intent, position: int) -> VaultPath:
    folder = intent.temp_folders.get(position, intent.steps[position].path.rpartition("/")[0])
    return VaultPath.of(folder) / f"{TEMP_PREFIX}{intent.key}-{position}"
