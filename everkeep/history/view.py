"""The history as one actor may see it.

A version counts only if the actor may see both its path then, and its file's present or last place.
"""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import apsw

from everkeep.documents.formats import HEAD_BYTES, identify
from everkeep.errors import EverkeepError
from everkeep.history.private_past import PrivatePast
from everkeep.journal import queries
from everkeep.journal.blobs import VersionGoneError
from everkeep.journal.files import file_at, files_named, last_to_leave, place_of
from everkeep.journal.forgetting import is_forgotten
from everkeep.journal.last_seen import last_digest
from everkeep.journal.models import Change, Event, Restore, Step, StepKind
from everkeep.journal.queries import ChangeFilter
from everkeep.journal.restores import restore_of, undone_by
from everkeep.messages.message import Message
from everkeep.text.diffs import unified_diff
from everkeep.text.encoding import NotTextError, decode
from everkeep.vault.actors import Actor
from everkeep.vault.errors import IsAFolderError
from everkeep.vault.files import Content
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.visibility import Visibility

MAX_DIFFED_BYTES = 4 * 1024 * 1024


class TextDiff(NamedTuple):
    """A unified diff, or None and the reason why there is none."""

    text: str | None
    reason: Message | None = None

    def __str__(self) -> str:
        return f"(no diff: {self.reason})" if self.text is None else self.text


class HistoryView:
    def __init__(self, vault: Vault, *, is_behind: bool = False) -> None:
        self.is_behind = is_behind
        """Whether changes from outside may still be missing."""
        self._vault = vault
        self._journal = vault.journal
        self._may_see = cache(Visibility(vault).may_see)
        self._past = None if vault.actor.see_private else PrivatePast(vault)
        self._reaches = self._may_see
        # A webhook that is behind must still be told what happened before a file left its folder.
        if vault.actor.is_owner:
            self._reaches = cache(Visibility(vault.for_actor(replace(vault.actor, folder=ROOT))).may_see)

    def latest(self) -> int:
        with self._journal.reading() as db:
            return queries.latest_number(db)

    def changes(
        self, place: VaultPath, wanted: ChangeFilter, limit: int, *, with_carried: bool = False
    ) -> list[Change]:
        """Of a file, following its renames, or of all that is below a folder.

        The files that went along with folders are left out if the folders' own moves say it all, unless they
        are asked for.
        """
        place, is_folder = self._resolve(place)
        with self._journal.reading() as db:
            is_folder = is_folder or (
                queries.has_steps_below(db, str(place)) and not last_digest(db, str(place))
            )
            events = [] if is_folder else self._of_file(db, place, wanted, limit)
            listed = events or self._of_folder(db, place, wanted, with_carried=with_carried)
            groups = itertools.groupby(listed, lambda event: event.number)
            return [_change(group) for _, group in itertools.islice(groups, limit)]

    def events(self, number: int) -> list[Event]:
        """The steps of one change of which the actor may know something, unmasked."""
        with self._journal.reading() as db:
            if 0 < number <= queries.expired_to(db):
                raise EverkeepError("history.expired_change", number=number)
            if not (events := [event for event in queries.events_of(db, number) if self._masked(event)]):
                raise EverkeepError("history.unknown_change", number=number)
        return events

    def change(self, number: int) -> Change:
        return _change(masked for event in self.events(number) if (masked := self._masked(event)))

    def restore_of(self, number: int) -> Restore | None:
        """What this change undid or returned to."""
        with self._journal.reading() as db:
            return restore_of(db, number)

    def undone_by(self, number: int) -> int | None:
        """The change that undid this one, unless it was undone in turn. See `restore_of` for how much."""
        with self._journal.reading() as db:
            return undone_by(db, number)

    def version(self, path: VaultPath, number: int, max_bytes: int) -> bytes:
        """A file as it stood just after a change. If that change removed it, then as it stood before."""
        path, is_folder = self._resolve(path)
        if is_folder:
            raise IsAFolderError(self._vault.display_path(path))
        with self._journal.reading() as db:
            if number > queries.expired_to(db) and not queries.has_change(db, number):
                raise EverkeepError("history.unknown_change", number=number)
            if number < queries.expired_to(db):
                raise EverkeepError("history.expired_change", number=number)
            digest = self._digest_at(db, path, number)
        if digest is None:
            raise EverkeepError("history.no_version", path=self._vault.display_path(path), number=number)
        return self.read(digest, max_bytes)

    def moved_to(self, path: VaultPath) -> VaultPath | None:
        """Where the file that last left this path went, which may be a trash."""
        with self._journal.reading() as db:
            left = last_to_leave(db, str(path), below=False)
        return VaultPath.of(left[1]) if left and self.may_see(left[1]) else None

    def read(self, digest: bytes, max_bytes: int) -> bytes:
        data = bytearray()
        for chunk in self._journal.version(digest):
            data += chunk
            if len(data) > max_bytes:
                raise EverkeepError("history.version_too_large", limit=max_bytes)
        return bytes(data)

    def diff(self, step: Step) -> TextDiff:
        """What a step did to a file's text, or why that cannot be shown. Empty if it did nothing to it."""
        if step.kind not in (StepKind.WRITE, StepKind.REMOVE):
            return TextDiff("")
        try:
            before, after = (self.read(d, MAX_DIFFED_BYTES) if d else b"" for d in (step.before, step.after))
        except VersionGoneError:
            return TextDiff(None, Message("history.diff_version_gone"))
        except EverkeepError as err:
            return TextDiff(None, err.message)
        return compare(before, after, self._vault.display_path(VaultPath.of(step.path)), self._vault.actor)

    def diff_since(self, digest: bytes | None, current: Content, label: str = "") -> str | None:
        """From a stored version, or from nothing, to what a file holds now. None if it cannot be shown."""
        with suppress(EverkeepError):
            if current.size <= MAX_DIFFED_BYTES:
                before = self.read(digest, MAX_DIFFED_BYTES) if digest else b""
                return compare(before, current.read(), label, self._vault.actor).text
        return None

    def may_see(self, path: str | None) -> bool:
        return path is not None and self._may_see(path)

    def _resolve(self, place: VaultPath) -> tuple[VaultPath, bool]:
        """The real path, and whether it is a folder. It need not exist, but must be the actor's to see."""
        with self._vault.resolve(place) as resolved:
            return resolved.path, resolved.is_folder

    def _digest_at(self, db: apsw.Connection, path: VaultPath, number: int) -> bytes | None:
        for event in reversed(list(queries.events_of(db, number))):
            if event.step.path == str(path) and event.step.kind is not StepKind.CARRY:
                masked = self._masked(event)
                return (masked.step.after or masked.step.before) if masked else None
        current = last_digest(db, str(path))
        if current and file_at(db, str(path)) is None:
            return None if is_forgotten(db, None, number) else current
        for file in _files_of(db, path):
            if is_forgotten(db, file, number):
                raise EverkeepError(
                    "history.forgotten_version", path=self._vault.display_path(path), number=number
                )
            if digest := self._digest_of_file(db, file, number):
                return digest
        return None

    def _digest_of_file(self, db: apsw.Connection, file: int, number: int) -> bytes | None:
        """What its next step found, or else what it holds now."""
        for event in queries.events_of_files(db, [file], number):
            masked = self._masked(event)
            if masked is None or masked.step.kind is not StepKind.CARRY:
                return masked.step.before if masked else None
        place = place_of(db, file)
        return last_digest(db, place) if place and self.may_see(place) else None

    def _of_file(self, db: apsw.Connection, path: VaultPath, wanted: ChangeFilter, limit: int) -> list[Event]:
        oldest = max(wanted.after or 0, queries.expired_to(db))
        events = queries.events_of_files(db, _files_of(db, path), oldest, newest_first=wanted.after is None)
        listed = (masked for event in events if wanted.admits(event) and (masked := self._listed(event)))
        groups = itertools.islice(itertools.groupby(listed, lambda event: event.number), limit)
        return [event for _, group in groups for event in sorted(group, key=lambda event: event.position)]

    def _of_folder(
        self, db: apsw.Connection, folder: VaultPath, wanted: ChangeFilter, *, with_carried: bool
    ) -> Iterator[Event]:
        prefix = _prefix(folder)

        def listed(event: Event) -> Event | None:
            path, origin = event.step.path, event.step.origin
            is_here = f"{path}/".startswith(prefix) or (origin and f"{origin}/".startswith(prefix))
            return self._listed(event) if is_here else None

        def is_listed_as_move(event: Event) -> bool:
            masked = listed(event)
            return masked is not None and masked.step.kind is StepKind.MOVE_FOLDER

        for number in queries.numbers(db, str(folder), wanted, private=self._vault.actor.is_owner):
            carried = with_carried or not all(map(is_listed_as_move, queries.folder_moves_of(db, number)))
            yield from filter(None, map(listed, queries.events_of(db, number, carried=carried)))

    def _listed(self, event: Event) -> Event | None:
        """Not even the name of a file that has left the actor's reach, except to the owner's webhooks."""
        return self._masked(event) if self._vault.actor.is_owner or self._is_in_reach(event) else None

    def _is_in_reach(self, event: Event) -> bool:
        return event.step.is_of_folder or (event.last_place is not None and self._reaches(event.last_place))

    def _may_see_then(self, path: str | None, event: Event) -> bool:
        return self.may_see(path) and not (self._past and self._past.covers(path, event))

    def _masked(self, event: Event) -> Event | None:
        """A move into or out of the client folder looks like a file that appeared or vanished."""
        step = event.step
        if event.is_private and not self._vault.actor.is_owner:
            return None
        here, there = self._may_see_then(step.path, event), self._may_see_then(step.origin, event)
        if here and step.kind is StepKind.WRITE and self._past and self._past.replaces_private(event):
            event = replace(event, step=replace(step, before=None))
        if not self._is_in_reach(event):
            return replace(event, step=Step(StepKind.REMOVE, step.source)) if there and not here else None
        if here and (there or step.origin is None):
            return event
        if here:
            kind = StepKind.MAKE_FOLDER if step.is_of_folder else StepKind.WRITE
            return replace(event, step=Step(kind, step.path, None, None, step.after))
        if there and step.origin:
            kind = StepKind.REMOVE_FOLDER if step.is_of_folder else StepKind.REMOVE
            return replace(event, step=Step(kind, step.origin, None, step.before))
        return None


def compare(before: bytes, after: bytes, label: str, actor: Actor) -> TextDiff:
    if max(len(before), len(after)) > MAX_DIFFED_BYTES:
        return TextDiff(None, Message("history.diff_too_large"))
    if actor.mask_secrets and any(identify(label, data[:HEAD_BYTES]) for data in (before, after)):
        return TextDiff(None, Message("history.diff_masked"))
    try:
        old, new = (actor.shown(decode(data).text, label.rpartition("/")[2]) for data in (before, after))
        diff = unified_diff(old, new, label)
        if actor.mask_secrets and not diff and before != after:
            return TextDiff(None, Message("history.diff_masked"))
        return TextDiff(diff)
    except NotTextError:
        return TextDiff(None, Message("history.diff_not_text"))


def main_steps(change: Change) -> list[Step]:
    """The steps worth a line: not the folders made on the way, nor the files that went along with one."""
    steps = [step for step in change.steps if step.kind not in (StepKind.MAKE_FOLDER, StepKind.REMOVE_FOLDER)]
    if any(step.kind is StepKind.MOVE_FOLDER for step in steps):
        steps = [step for step in steps if step.kind is not StepKind.CARRY]
    return steps or list(change.steps[-1:])


def _files_of(db: apsw.Connection, path: VaultPath) -> list[int]:
    """A name that nothing has now stands for the file that had it last."""
    named = files_named(db, str(path), below=False)
    return [left[0]] if not named and (left := last_to_leave(db, str(path), below=False)) else named


def _prefix(folder: VaultPath) -> str:
    return f"{folder}/" if folder.parts else ""


def _change(events: Iterator[Event]) -> Change:
    first = next(events)
    steps = (first.step, *(event.step for event in events))
    return Change(first.number, first.time, first.client, first.action, steps)
