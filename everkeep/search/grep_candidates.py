"""The indexed files that a grep covers, and those of them that may match."""

import json
from array import array
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, starmap
from typing import NamedTuple

from everkeep.index.schema import IS_BINARY, Audience, GrepSource
from everkeep.index.snapshot import IndexSnapshot, get_or_compute, until_changed
from everkeep.index.tables import trigrams
from everkeep.search.filenames import PathFilter
from everkeep.text.patterns.folding import TextFlags
from everkeep.text.patterns.matcher import Matcher

_MAX_KEPT = 4


class GrepFile(NamedTuple):
    key: bytes
    stamp: str | None = None
    """None if the index does not have the file as it is now."""
    rev: str | None = None
    encoding: str | None = None
    flags: int = TextFlags.UNKNOWN
    audience: int = Audience.ALL


@dataclass(frozen=True, slots=True)
class CoveredFiles:
    ids: Sequence[int]
    """Of the files that have lines, in the order of their paths."""
    binary: int
    """How many more have none, for want of a reader."""

    def candidates(self, view: IndexSnapshot, matcher: Matcher) -> Iterator[GrepFile]:
        possible = trigrams.candidates(view.connection, matcher)
        return _rows(view, self.ids if possible is None else filter(possible.__contains__, self.ids))

    def count_up_to(self, view: IndexSnapshot, key: bytes) -> int:
        return bisect_right(self.ids, key, key=lambda file_id: next(_rows(view, [file_id])).key)


_kept = until_changed(lambda view: dict[Hashable, CoveredFiles]())


def covered_files(view: IndexSnapshot, paths: PathFilter, *, documents: bool) -> CoveredFiles:
    """The latest few are kept, since going through all paths takes longer than most searches."""

    def listed() -> CoveredFiles:
        has_lines = "source IS NOT NULL" if documents else f"source = '{GrepSource.TEXT}'"
        return CoveredFiles(_ids(view, paths, has_lines), len(_ids(view, paths, IS_BINARY)))

    return get_or_compute(_kept(view), (paths.key, documents), listed, _MAX_KEPT)


def _ids(view: IndexSnapshot, paths: PathFilter, condition: str) -> Sequence[int]:
    rows = f"SELECT id FROM files WHERE {condition} AND {view.scope} ORDER BY path"
    ids = json.loads(view.connection.execute(f"SELECT json_group_array(id) FROM ({rows})").get)
    if not paths.takes_all:
        ids = compress(ids, chain.from_iterable(map(paths.matches, view.paths(condition))))
    return array("q", ids)


def _rows(view: IndexSnapshot, ids: Iterable[int]) -> Iterator[GrepFile]:
    """Each is fetched only when it is asked for."""
    query = "SELECT path, stamp, rev, encoding, traits, audience FROM files WHERE id = ?"
    return starmap(GrepFile, view.connection.executemany(query, zip(ids, strict=True)))
