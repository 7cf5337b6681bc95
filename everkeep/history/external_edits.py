"""External edit detection: compares files with how they were last seen, and journals the difference."""

import hashlib
import itertools
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import apsw

from everkeep.documents.formats import HEAD_BYTES, identify
from everkeep.errors import EverkeepError
from everkeep.journal import last_seen
from everkeep.journal.blobs import store_version
from everkeep.journal.last_seen import last_digest
from everkeep.journal.models import Step, StepKind
from everkeep.journal.queries import key_range
from everkeep.journal.recording import record_outside
from everkeep.journal.space import room_for_copies
from everkeep.text.encoding import has_wide_bom
from everkeep.vault.errors import BadLinkError, NotAFolderError
from everkeep.vault.files import Content, Entry, may_change_unseen
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault
from everkeep.vault.write.commit import KEPT_NEW_BYTES

_BATCH_FILES = 200
_BATCH_BYTES = 4 * 1024 * 1024
_STAT_DIGEST_BYTES = 16
_EMPTY = hashlib.sha256().digest()
_EDITORS_COPY = re.compile(r"(~|\.tmp)$", re.IGNORECASE)
"""Some editors rename a file to such a name while they save it."""

Vanished = dict[bytes | None, list[VaultPath]]
"""Files that are gone, by their last digest."""


@dataclass(frozen=True, slots=True)
class _ScannedFile:
    """A file as it is now."""

    path: str
    digest: bytes
    stamp: str | None
    note: bytes | None


def stat_digest(found: os.stat_result) -> bytes:
    """Stands in for the digest of a big file."""
    return hashlib.sha256(f"{found.st_size} {found.st_mtime_ns}".encode()).digest()[:_STAT_DIGEST_BYTES]


class ExternalEditScanner:
    """Compares without the write lock, then checks again under it at what differs."""

    def __init__(self, vault: Vault, max_bytes: int) -> None:
        self._vault = vault
        self._journal = vault.journal
        self._max_bytes = max_bytes

    @property
    def has_baseline(self) -> bool:
        """Whether the whole vault has been seen once. Until then an unknown file is not a new one."""
        with self._journal.reading() as db:
            return last_seen.has_baseline(db)

    def record(self, subtrees: Iterable[VaultPath], missing: set[VaultPath]) -> Iterator[set[VaultPath]]:
        """Record what is new, edited or moved at or below the paths, yielding each batch's edited files.

        Files that are not in their place are added to `missing`, for `record_deleted` to record as deleted.
        """
        subtrees = _outermost(subtrees)
        missing.update(path for subtree in subtrees for path in self._gone(subtree))
        vanished: Vanished = {}
        with self._journal.reading() as db:
            for path in sorted(missing):
                vanished.setdefault(last_digest(db, str(path)), []).append(path)
        changed = (
            entry.path for subtree in subtrees for entry in self._files(subtree) if self._differs(entry)
        )
        while batch := list(itertools.islice(changed, _BATCH_FILES)):
            while batch:
                yield self._record_batch(batch, vanished)

    def record_deleted(self, paths: Iterable[VaultPath]) -> None:
        with self._journal.reading() as db:
            known = sorted(path for path in paths if last_digest(db, str(path)))
        if not known:
            return
        with self._vault.write_lock(), self._journal.writing() as db:
            steps = [
                Step(StepKind.REMOVE, str(path), None, digest)
                for path in known
                if (digest := last_digest(db, str(path))) and self._is_gone(path)
            ]
            if steps:
                record_outside(db, self._vault.clock().timestamp(), steps)

    def record_emptied_trash(self) -> None:
        with self._journal.reading() as db:
            keys = last_seen.seen_in_trash(db)
        self.record_deleted(list(self._gone_of(keys)))

    def finish_baseline(self) -> None:
        with self._journal.writing() as db:
            last_seen.finish_baseline(db)

    def _files(self, subtree: VaultPath) -> Iterator[Entry]:
        try:
            entry = self._vault.stat(subtree)
            if entry.path == subtree and self._vault.is_searched(subtree, is_folder=entry.is_folder):
                entries = self._vault.scan(subtree) if entry.is_folder else [entry]
                yield from (each for each in entries if each.is_file)
        except EverkeepError:
            if not subtree.parts:
                raise

    def _differs(self, entry: Entry) -> bool:
        with self._journal.reading() as db:
            seen = last_seen.last_seen(db, str(entry.path))
        return seen is None or seen[1] != str(entry.stamp)

    def _gone(self, subtree: VaultPath) -> Iterator[VaultPath]:
        low, high = key_range(str(subtree))
        with self._journal.reading() as db:
            keys = [os.fsencode(str(subtree))] if last_digest(db, str(subtree)) else []
        while True:
            yield from self._gone_of(keys)
            with self._journal.reading() as db:
                keys = last_seen.seen_between(db, low, high)
            if not keys:
                return
            low = keys[-1]

    def _gone_of(self, keys: list[bytes]) -> Iterator[VaultPath]:
        """A plain stat spares the walk for the many files that are still there."""
        root = os.fsencode(self._vault.root) + b"/"
        for key in keys:
            if not os.path.isfile(root + key) and self._is_gone(path := VaultPath.of(os.fsdecode(key))):
                yield path

    def _is_gone(self, path: VaultPath) -> bool:
        """Not if it merely cannot be reached, as on a disk that is away. A respelled file has moved."""
        try:
            with self._vault.resolve(path) as resolved:
                return resolved.found is None or resolved.is_folder or resolved.path != path
        except (NotAFolderError, BadLinkError):
            return True
        except EverkeepError:
            return False

    def _record_batch(self, paths: list[VaultPath], vanished: Vanished) -> set[VaultPath]:
        """Takes as many off the list as keeps the write lock short."""
        with self._vault.write_lock():
            files, size = [], 0
            while paths and size < _BATCH_BYTES:
                if file := self._scan_file(paths.pop(0)):
                    files.append(file)
                    size += len(file.note or b"")
            with self._journal.writing(durable=False) as db:
                return self._record(db, files, vanished)

    def _scan_file(self, path: VaultPath) -> _ScannedFile | None:
        try:
            with self._vault.open(path) as file:
                if file.path != path:
                    return None
                stamp = str(file.stamp)
                if file.stat.st_size > KEPT_NEW_BYTES:
                    return _ScannedFile(str(path), stat_digest(file.stat), stamp, None)
                data = file.read(KEPT_NEW_BYTES)
        except EverkeepError:
            return None
        is_settled = not may_change_unseen(file.stat, time.time())
        note = data if _is_note(path.name, data[:HEAD_BYTES]) else None
        return _ScannedFile(str(path), hashlib.sha256(data).digest(), stamp if is_settled else None, note)

    def _record(self, db: apsw.Connection, files: list[_ScannedFile], vanished: Vanished) -> set[VaultPath]:
        has_space = room_for_copies(db, self._max_bytes, of_notes=True) > 0
        has_baseline, now = self.has_baseline, self._vault.clock().timestamp()
        created, moved, edited = [], [], set()
        # A file may have come from a place that is not being looked at, as the trash or during the scan.
        known = last_seen.only_holders(db, [file.digest for file in files]) if has_baseline else {}
        holders = {digest: [VaultPath.of(path)] for digest, path in known.items() if digest not in vanished}
        for file in files:
            candidates = vanished.get(file.digest) or holders.get(file.digest, [])
            if file.note is not None and has_space:
                store_version(db, file.digest, [file.note])
            if row := last_seen.last_seen(db, file.path):
                if self._is_edited(file, *row):
                    record_outside(db, now, [Step(StepKind.WRITE, file.path, None, row[0], file.digest)])
                    edited.add(VaultPath.of(file.path))
            elif origin := self._take_origin(db, file, candidates):
                moved.append(Step(StepKind.MOVE, file.path, str(origin), file.digest, file.digest))
            elif has_baseline:
                created.append(Step(StepKind.WRITE, file.path, None, None, file.digest))
        for steps in filter(None, (moved, created)):
            record_outside(db, now, steps)
        last_seen.mark_seen(db, [(file.path, file.digest, file.stamp) for file in files])
        return edited

    def _is_edited(self, file: _ScannedFile, digest: bytes, stamp: str | None) -> bool:
        if len(file.digest) < len(digest) and stamp is None:
            # A big file that a tool wrote is known by its digest, and must be read once to compare.
            with suppress(EverkeepError), self._vault.open(VaultPath.of(file.path)) as opened:
                return Content.of_descriptor(opened.fd).digest != digest
        return file.digest != digest

    def _take_origin(
        self, db: apsw.Connection, file: _ScannedFile, candidates: list[VaultPath]
    ) -> VaultPath | None:
        """Which of the files that had its content this new one is, going by its name."""
        name = file.path.rpartition("/")[2]
        if not candidates or _EDITORS_COPY.search(name):
            return None
        origin = next((other for other in candidates[:100] if other.name == name), candidates[0])
        if file.digest == _EMPTY and origin.name != name:  # Any two empty notes are alike.
            return None
        candidates.remove(origin)
        return origin if last_digest(db, str(origin)) and self._is_gone(origin) else None


def _outermost(subtrees: Iterable[VaultPath]) -> list[VaultPath]:
    kept: list[VaultPath] = []
    for subtree in sorted(subtrees):
        if not (kept and subtree.is_within(kept[-1])):
            kept.append(subtree)
    return kept


def _is_note(name: str, head: bytes) -> bool:
    document = identify(name, head)
    return (document is None or document.is_text) and (b"\0" not in head or has_wide_bom(head))
