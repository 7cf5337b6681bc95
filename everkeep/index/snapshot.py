"""Read snapshot of the index, scoped to one folder and to what the caller may see."""

import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import apsw

from everkeep.index.schema import IS_BINARY, FileState, for_audience, key_of, path_of, within, within_any
from everkeep.index.stale_paths import PathStates
from everkeep.vault.paths import VaultPath

_MAX_LISTED = 200
_PAGE_ROWS = 5000
_Value = TypeVar("_Value")
_KEPT_SCOPES = 2
"""Clients with different rights take turns, as Assist and a chat do."""


class IndexSnapshot:
    def __init__(
        self,
        connection: apsw.Connection,
        folder: VaultPath,
        changed: PathStates,
        *,
        unavailable: Sequence[VaultPath] = (),
        hidden: Sequence[VaultPath] = (),
        is_indexed: bool = True,
        is_masked: bool = False,
    ) -> None:
        self.connection = connection
        self.folder = folder
        """The real path of the folder or file that is searched."""
        self.hidden = [path for path in hidden if path.is_within(folder) or folder.is_within(path)]
        """Private folders. Nothing else that a snapshot gives has anything from them."""
        if prefixes := tuple(map(key_of, self.hidden)):
            changed = {key: state for key, state in changed.items() if not key.startswith(prefixes)}
            unavailable = [path for path in unavailable if not key_of(path).startswith(prefixes)]
        self.changed = changed
        """The paths in it that the index has wrong, or does not have."""
        self.unavailable = [path for path in unavailable if path.is_within(folder)]
        self.is_indexed = is_indexed
        """False in a hidden folder or a trash."""
        self.is_masked = is_masked
        self.audience = for_audience(masked=is_masked)
        """The part of `scope` that chooses between the two rows of a file with a secret."""
        conditions = [within(folder), self.audience, *(f"NOT ({within(path)})" for path in self.unavailable)]
        if self.hidden:
            conditions.append(f"NOT {within_any(self.hidden)}")
        if not is_indexed:
            conditions.append("0")
        elif len(changed) > _MAX_LISTED:
            connection.create_scalar_function("has_changed", lambda *key: key[0] in changed, 1)
            conditions.append("NOT has_changed(files.path)")
        elif changed:
            conditions.append(f"files.path NOT IN ({', '.join(f'x{key.hex()!r}' for key in changed)})")
        self.scope = f"({' AND '.join(conditions)})"
        """An SQL condition on `files` that holds for the rows that are in the folder and up to date."""

    @property
    def pending(self) -> int:
        return sum(state.is_file for state in self.changed.values())

    @property
    def unreadable(self) -> int:
        return self._problems[FileState.UNREADABLE]

    @property
    def scans(self) -> int:
        """Files with pages that have not been through OCR."""
        return self._problems[FileState.PARTIAL]

    def coverage_warnings(self) -> str:
        """What a listing from the index alone leaves out; empty if nothing."""
        return self._gaps(self._problems)

    def search_gaps(self) -> str:
        """The same for a search for words, which also misses the files that no reader knows."""
        binary = self.connection.execute(f"SELECT count(*) FROM files WHERE {IS_BINARY} AND {self.scope}").get
        return self._gaps(self._problems + Counter({FileState.BINARY: binary}))

    def paths(self, condition: str = "1") -> Iterator[list[str]]:
        """The paths of the rows in scope as "a/b.md", in order, some thousands at a time."""
        last = b""
        # Fetching row by row takes several times as long.
        query = f"""SELECT CAST(group_concat(path, '') AS BLOB), max(path) FROM (
            SELECT path FROM files WHERE path > ? AND {self.scope} AND {condition}
            ORDER BY path LIMIT {_PAGE_ROWS})"""
        while (page := self.connection.execute(query, (last,)).get)[1]:
            joined, last = page
            yield _split(joined)

    def changed_files(self) -> Iterator[VaultPath]:
        """The files that exist, and that the index has wrong or does not have."""
        return (path_of(key) for key, state in self.changed.items() if state.is_file)

    def changed_paths(self) -> Iterator[list[str]]:
        """As `paths`, for the changed files and folders that exist."""
        keys = sorted(key for key, state in self.changed.items() if not state.is_gone)
        for start in range(0, len(keys), _PAGE_ROWS):
            yield _split(b"".join(keys[start : start + _PAGE_ROWS]))

    def close(self) -> None:
        if len(self.changed) > _MAX_LISTED:
            self.connection.create_scalar_function("has_changed", None, 1)

    def _gaps(self, problems: Counter[str]) -> str:
        if not self.is_indexed:
            return "hidden folders and trashes are not indexed, but grep_files can search them"
        return describe_gaps(self.pending, problems, len(self.unavailable))

    @cached_property
    def _problems(self) -> Counter[str]:
        query = f"SELECT state FROM files WHERE problem IS NOT NULL AND {self.scope}"
        return Counter(state for (state,) in self.connection.execute(query))


def until_changed(function: Callable[[IndexSnapshot], _Value]) -> Callable[[IndexSnapshot], _Value]:
    """Keep each connection's latest results, until any process changes the index."""
    latest: WeakKeyDictionary[apsw.Connection, tuple[object, dict[Hashable, _Value]]] = WeakKeyDictionary()

    def cached(snapshot: IndexSnapshot) -> _Value:
        connection = snapshot.connection
        version = (connection.total_changes(), connection.pragma("data_version"))
        if (kept := latest.get(connection)) is None or kept[0] != version:
            kept = latest[connection] = version, {}
        scope = (snapshot.scope, frozenset(snapshot.changed))
        return get_or_compute(kept[1], scope, lambda: function(snapshot), _KEPT_SCOPES)

    return cached


def get_or_compute(
    cache: dict[Hashable, _Value], key: Hashable, compute: Callable[[], _Value], max_size: int
) -> _Value:
    """A full cache drops its oldest entry."""
    if key not in cache:
        if len(cache) >= max_size:
            del cache[next(iter(cache))]
        cache[key] = compute()
    return cache[key]


def _split(keys: bytes) -> list[str]:
    """Each key starts and ends with a slash."""
    return os.fsdecode(keys[1:-1]).split("//")


def describe_gaps(pending: int, problems: Counter[str], unavailable: int) -> str:
    """`problems` counts the files that have one, by state."""
    gaps = {
        "file(s) waiting to be indexed": pending,
        "unreadable": problems[FileState.UNREADABLE],
        "only partly readable": problems[FileState.TEXT],
        "with scanned pages waiting for OCR": problems[FileState.PARTIAL],
        "in a format without a reader": problems[FileState.BINARY],
        "folder(s) on an unavailable disk": unavailable,
    }
    return ", ".join(f"{count} {what}" for what, count in gaps.items() if count)
