"""Whether a note is an edited form of another's last version, by the word pairs that their openings share."""

import itertools
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from everkeep.errors import EverkeepError
from everkeep.journal import last_seen
from everkeep.journal.last_seen import FileKind
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

_OPENING_BYTES = 8192
_ALIKE = 0.6
_UNRELATED = 0.2
_MIN_SHARED_PAIRS = 5
_NEIGHBOURS = 4
_MAX_COMPARED = 200
"""Of each side, since every old note is compared with every new one."""


class Similarity:
    """An old path stands for its last kept version, and a new one for the file that is there now."""

    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def are_unrelated(self, path: str) -> bool:
        """Whether the note at a path has next to nothing of the one that was there."""
        old, new = self._old(path), self._new(path)
        return bool(old) and 2 * len(old & new) < _UNRELATED * (len(old) + len(new))

    def pairs(self, olds: Sequence[str], news: Sequence[str]) -> list[tuple[str, str]]:
        """The notes that are like each other and like none of the rest."""
        if not (0 < len(olds) <= _MAX_COMPARED and 0 < len(news) <= _MAX_COMPARED):
            return []
        openings = {new: array("q", self._new(new)) for new in news}
        alike = [(old, new) for old in olds for new in self._alike(old, openings)]
        partners = Counter(path for pair in alike for path in pair)
        return [(old, new) for old, new in alike if partners[old] == partners[new] == 1]

    def _alike(self, path: str, openings: dict[str, "array[int]"]) -> Iterator[str]:
        """What a note shares with its neighbours is a template's text, and says nothing about which it is."""
        whole = self._old(path)
        with self._vault.journal.reading() as db:
            neighbours = last_seen.neighbours(db, path, _NEIGHBOURS)
        template = set().union(*(self._version(other.digest) for other in neighbours))
        own = whole - template
        for other, opening in openings.items():
            if (shared := len(own.intersection(opening))) >= _MIN_SHARED_PAIRS:
                others_own = len(opening) - len(template.intersection(opening))
                if 2 * shared >= _ALIKE * (len(own) + others_own):
                    yield other

    def _old(self, path: str) -> set[int]:
        with self._vault.journal.reading() as db:
            seen = last_seen.last_seen(db, path)
        return self._version(seen.digest) if seen and seen.kind in (FileKind.NOTE, None) else set()

    def _version(self, digest: bytes) -> set[int]:
        opening = b""
        with suppress(EverkeepError):
            for chunk in self._vault.journal.version(digest):
                opening += chunk
                if len(opening) >= _OPENING_BYTES:
                    break
        return _word_pairs(opening[:_OPENING_BYTES])

    def _new(self, path: str) -> set[int]:
        with suppress(EverkeepError), self._vault.open(VaultPath.of(path)) as file:
            return _word_pairs(file.head(_OPENING_BYTES))
        return set()


def _word_pairs(data: bytes) -> set[int]:
    return set(map(hash, itertools.pairwise(data.split())))
