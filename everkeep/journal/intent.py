"""Write-ahead intent record: the change that may be under way, so that a crash can be rolled back."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field
from datetime import datetime
from pathlib import Path

from everkeep.journal.models import Restore, Step, StepKind
from everkeep.state.files import StateError


@dataclass(frozen=True, slots=True)
class Intent:
    time: float
    client: str
    action: str
    steps: tuple[Step, ...]
    temp_folders: dict[int, str]
    """By a writing step's position: the folder of its temporary file."""
    requests: tuple[str, ...] = ()
    key: str = field(default_factory=lambda: secrets.token_hex(8))
    restore: Restore | None = None

    def dump(self) -> str:
        steps = [
            (step.kind, step.path, step.origin, _hex(step.before), _hex(step.after), step.file)
            for step in self.steps
        ]
        fields = [self.time, self.client, self.action, steps, self.temp_folders, self.requests, self.key]
        return json.dumps(
            [*fields, astuple(self.restore)] if self.restore else fields, default=datetime.isoformat
        )

    @classmethod
    def load(cls, text: str) -> "Intent":
        """Also one that 1.0.0 left, whose steps have no file ids."""
        time, client, action, rows, temp_folders, requests, key, *restores = json.loads(text)
        steps = tuple(
            Step(StepKind(kind), path, origin, _bytes(before), _bytes(after), *file)
            for kind, path, origin, before, after, *file in rows
        )
        restore = None
        for undone, moment, checkpoint, is_partial in restores:
            restore = Restore(undone, moment and datetime.fromisoformat(moment), checkpoint, is_partial)
        folders = {int(position): folder for position, folder in temp_folders.items()}
        return cls(time, client, action, steps, folders, tuple(requests), key, restore)


def _hex(digest: bytes | None) -> str | None:
    return digest.hex() if digest else None


def _bytes(digest: str | None) -> bytes | None:
    return bytes.fromhex(digest) if digest else None


class Progress:
    """How far an intent has come. The file is overwritten in place, which a full disk still allows."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def get(self, intent: Intent) -> int:
        with self._opened() as fd:
            key, _, stage = os.pread(fd, 100, 0).partition(b" ")
        return int(stage) if key == intent.key.encode() else 0

    def set(self, intent: Intent, stage: int) -> None:
        with self._opened() as fd:
            os.pwrite(fd, f"{intent.key} {stage:12}".encode(), 0)

    @contextmanager
    def _opened(self) -> Iterator[int]:
        try:
            fd = os.open(self.path, os.O_RDWR | os.O_CREAT | os.O_DSYNC, 0o600)
            try:
                yield fd
            finally:
                os.close(fd)
        except OSError as err:
            raise StateError(self.path, err.strerror) from err
