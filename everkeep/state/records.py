"""Named records in the state folder, which one process changes while another acts on them."""

import asyncio
import itertools
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from inotify_simple import INotify, flags

from everkeep.errors import EverkeepError
from everkeep.state.files import JsonFile, private_folder

_MAX_RECORDS = 200
_POLL_S = 5

Wait = Callable[[float | None], Awaitable[None]]


class SetupError(EverkeepError):
    """A feed or webhook is unknown, or cannot be set up as asked."""


@dataclass(kw_only=True, slots=True)
class Record:
    name: str


R = TypeVar("R", bound=Record)


class RecordStore(Generic[R]):
    """Every read is fresh. A record's fields are JSON values, and new ones need a default."""

    def __init__(self, state: Path, noun: str, kind: type[R]) -> None:
        self.folder = private_folder(state / f"{noun}s")
        self._file = JsonFile(self.folder / "list.json", self._records, _damaged)
        self._noun = noun
        self._kind = kind

    def all(self) -> dict[str, R]:
        return self._file.read_copy()

    def get(self, name: str) -> R:
        return self._named(self.all(), name)

    def add(self, record: R, default_name: str) -> R:
        """A record without a name gets the default, with a number if that is taken."""
        with self.editing() as records:
            taken = {name.casefold() for name in records}
            stem = re.sub(r"[^\w.-]+", "-", default_name.removeprefix("www."))[:50].strip("-.") or self._noun
            names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
            record.name = record.name.strip() or next(name for name in names if name.casefold() not in taken)
            if not re.fullmatch(r"\w([\w .-]{0,58}\w)?", record.name):
                raise SetupError(
                    "A name has up to 60 letters and digits, with spaces, dots or dashes inside."
                )
            if record.name.casefold() in taken:
                raise SetupError(f"A {self._noun} {record.name!r} already exists. Choose another name.")
            if len(records) >= _MAX_RECORDS:
                raise SetupError(f"There are {len(records)} {self._noun}s already. Remove one first.")
            records[record.name] = record
        return record

    def remove(self, name: str) -> R:
        with self.editing() as records:
            return records.pop(self._named(records, name).name)

    @contextmanager
    def changing(self, name: str) -> Iterator[R]:
        with self.editing() as records:
            yield self._named(records, name)

    @contextmanager
    def editing(self) -> Iterator[dict[str, R]]:
        with self._file.editing() as stored:
            records = self._records(stored)
            yield records
            stored["records"] = [asdict(record) for record in records.values()]

    @asynccontextmanager
    async def watching(self) -> AsyncIterator[Wait]:
        """Gives a function that sleeps until the shelf has changed, or for some seconds at most."""
        changed, loop = asyncio.Event(), asyncio.get_running_loop()
        longest: float | None = _POLL_S

        def notice() -> None:
            if any(event.name == self._file.path.name for event in inotify.read(0)):
                changed.set()

        async def wait(seconds: float | None) -> None:
            with suppress(TimeoutError):
                async with asyncio.timeout(
                    min((s for s in (seconds, longest) if s is not None), default=None)
                ):
                    await changed.wait()
            changed.clear()

        with ExitStack() as stack:
            with suppress(OSError):  # The system's watches are used up.
                inotify = stack.enter_context(INotify())
                inotify.add_watch(self.folder, flags.MOVED_TO)
                loop.add_reader(inotify, notice)
                stack.callback(loop.remove_reader, inotify)
                longest = None
            yield wait

    def _records(self, stored: dict[str, Any]) -> dict[str, R]:
        return {item["name"]: self._kind(**item) for item in stored.get("records", ())}

    def _named(self, records: dict[str, R], name: str) -> R:
        for record in records.values():
            if record.name.casefold() == name.strip().casefold():
                return record
        known = ", ".join(records) or "none"
        raise SetupError(f"There is no {self._noun} {name[:80]!r}. The {self._noun}s are: {known}.")


def _damaged(path: Path, _cause: Exception) -> SetupError:
    return SetupError(
        f"{path} is damaged, or was written by a newer Everkeep. Nothing was changed. "
        "Update Everkeep, restore the file from a backup, or delete it and start afresh."
    )
