"""Search by file name, and the include and exclude filter that grep shares."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import compress, repeat
from operator import and_, not_

import apsw

from everkeep.index.queries.unsearched import unsearched_files
from everkeep.index.schema import fold_name, key_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.messages.message import Message
from everkeep.search.globs import Globs, compile_globs, name_or_glob
from everkeep.vault.paths import VaultPath

_FEW_NAMES = 2000
_MAX_NAME_GLOBS = 16


class PathFilter:
    """Chooses among the paths in a folder, by their names below it."""

    def __init__(self, folder: VaultPath, wanted: Globs | None, unwanted: Sequence[str]) -> None:
        self.takes_all = wanted is None and not unwanted
        self._start = len(fold_name(f"{folder}/")) if folder.parts else 0
        self._wanted = wanted
        self._unwanted = compile_globs(unwanted, with_contents=True) if unwanted else None
        self.key = (self._start, wanted and wanted.parts, tuple(unwanted))
        """Filters with the same key choose the same paths."""

    def choose(self, paths: list[str]) -> list[str]:
        return list(compress(paths, self.matches(paths))) if paths else []

    def matches(self, paths: list[str]) -> Iterator[bool]:
        """For each of one or more paths."""
        folded = fold_name("\0".join(paths)).split("\0")
        if self._start:
            folded = [path[self._start :] for path in folded]
        wanted = self._wanted.matches(folded) if self._wanted else repeat(True, len(paths))
        return map(and_, wanted, map(not_, self._unwanted.matches(folded))) if self._unwanted else wanted


def find_unsearched(
    view: IndexSnapshot, pattern: str, unwanted: Sequence[str]
) -> list[tuple[VaultPath, Message]]:
    """Those of `find_names` whose words a search misses, each with the reason."""
    reasons = {str(path): reason for path, reason in sorted(unsearched_files(view).items())}
    chosen = PathFilter(view.folder, name_or_glob(pattern), unwanted).choose(list(reasons))
    return [(VaultPath.of(path), reasons[path]) for path in chosen]


def find_names(view: IndexSnapshot, pattern: str, unwanted: Sequence[str]) -> Iterator[VaultPath]:
    """The files and folders below the view's own whose name holds the pattern, or fits it as a glob."""
    wanted = name_or_glob(pattern)
    chooser = PathFilter(view.folder, wanted, unwanted)
    indexed, changed = (
        (VaultPath.of(path) for page in pages for path in compress(page, chooser.matches(page)))
        for pages in (view.paths(_may_be_named(view, wanted)), view.changed_paths())
    )
    paths = merge(indexed, changed, key=key_of)
    return (path for path in paths if path != view.folder)


def _may_be_named(view: IndexSnapshot, wanted: Globs) -> str:
    """An SQL condition that leaves out most rows whose name cannot match."""
    globs = wanted.names_for_sqlite()
    if len(globs) > _MAX_NAME_GLOBS:
        return "1"
    condition = " OR ".join(f"name GLOB {apsw.format_sql_value(glob)}" for glob in globs)
    # The index of names is the quickest to go through. Among many, an answer is full long before its end.
    rows = f"SELECT id FROM files INDEXED BY files_by_name WHERE {condition} LIMIT {_FEW_NAMES}"
    count, ids = view.connection.execute(f"SELECT count(*), group_concat(id) FROM ({rows})").get
    return f"id IN ({ids or ''})" if count < _FEW_NAMES else f"({condition})"
