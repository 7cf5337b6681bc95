"""Search by file name, and the include and exclude filter that grep shares."""

from collections.abc import Iterator, Sequence
from heapq import merge
from itertools import compress
from operator import not_

from everkeep.index.queries.unsearched import unsearched_files
from everkeep.index.schema import fold_name, key_of
from everkeep.index.snapshot import IndexSnapshot
from everkeep.messages.message import Message
from everkeep.search.globs import Globs, compile_globs, name_or_glob
from everkeep.vault.paths import VaultPath


class PathFilter:
    """Chooses among the paths in a folder, by their names below it."""

    def __init__(self, folder: VaultPath, wanted: Globs | None, unwanted: Sequence[str]) -> None:
        self.takes_all = wanted is None and not unwanted
        self._start = len(fold_name(f"{folder}/")) if folder.parts else 0
        self._wanted = wanted
        self._unwanted = compile_globs(unwanted, with_contents=True) if unwanted else None

    def choose(self, paths: list[str]) -> list[str]:
        if self.takes_all or not paths:
            return paths
        folded = fold_name("\0".join(paths)).split("\0")
        if self._start:
            folded = [path[self._start :] for path in folded]
        if self._wanted:
            wanted = self._wanted.matches(folded)
            paths, folded = list(compress(paths, wanted)), list(compress(folded, wanted))
        if self._unwanted:
            return list(compress(paths, map(not_, self._unwanted.matches(folded))))
        return paths


def find_unsearched(
    view: IndexSnapshot, pattern: str, unwanted: Sequence[str]
) -> list[tuple[VaultPath, Message]]:
    """Those of `find_names` whose words a search misses, each with the reason."""
    reasons = {str(path): reason for path, reason in sorted(unsearched_files(view).items())}
    chosen = PathFilter(view.folder, name_or_glob(pattern), unwanted).choose(list(reasons))
    return [(VaultPath.of(path), reasons[path]) for path in chosen]


def find_names(view: IndexSnapshot, pattern: str, unwanted: Sequence[str]) -> Iterator[VaultPath]:
    """The files and folders below the view's own whose name holds the pattern, or fits it as a glob."""
    chooser = PathFilter(view.folder, name_or_glob(pattern), unwanted)
    indexed, changed = (
        (VaultPath.of(path) for page in pages for path in chooser.choose(page))
        for pages in (view.paths(), view.changed_paths())
    )
    paths = merge(indexed, changed, key=key_of)
    return (path for path in paths if path != view.folder)
