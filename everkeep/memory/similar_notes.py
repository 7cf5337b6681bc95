"""Notes that already say much the same as a new text, by the words that they share with it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.index.index import Index
from everkeep.index.snapshot import IndexSnapshot
from everkeep.index.tables.metadata import is_markdown
from everkeep.search.ranked.search import best_files
from everkeep.text.markdown.frontmatter import body_of
from everkeep.text.stop_words import content_words
from everkeep.text.tokenizer import WORD, WordCache, tokens_of_word
from everkeep.vault.paths import VaultPath
from everkeep.vault.vault import Vault

_MAX_NAMED = 3
_MAX_HITS = 8
_MAX_UNINDEXED = 30
_ASKED_WORDS = 12
_COMPARED_CHARS = 4000
_MAX_SENTENCES = 200
_KNOWN_WORDS = 10_000
_MIN_SHARED = 2
_MIN_LIKENESS = 0.55
_STEM_CHARS = 6
"""So that "allergic" meets "allergy", which the stemmer keeps apart."""
_SENTENCE = re.compile(r"(?! )(?>[^\n.!?。！？]++|[.!?](?! ))++[.!?。！？]?")


class SimilarNote(NamedTuple):
    likeness: float
    path: VaultPath
    passage: str


def similar_notes(vault: Vault, index: Index, note: VaultPath, text: str) -> list[SimilarNote]:
    """The closest first. A hint, for which no write waits or fails: what cannot be read is passed over."""
    body = body_of(text)[:_COMPARED_CHARS]
    comparer = _Comparer(body)
    if len(comparer.stems) < _MIN_SHARED:
        return []

    def candidates(view: IndexSnapshot) -> set[VaultPath]:
        best = best_files(view, " ".join(content_words(body)[:_ASKED_WORDS]), _MAX_HITS)
        # The notes of the last few seconds are not in the index yet.
        unindexed = islice(filter(is_markdown, view.changed_files()), _MAX_UNINDEXED)
        return {*(file.path for file in best if not file.document), *unindexed}

    found = []
    with suppress(EverkeepError):
        for path in filter(is_markdown, index.query(vault, None, candidates, wait=0) - {note}):
            with suppress(EverkeepError):
                found.append(comparer.closest(path, index.text_of(vault, path)[0].text))
    close = (each for each in found if each.likeness >= _MIN_LIKENESS)
    return sorted(close, key=lambda each: (-each.likeness, each.path))[:_MAX_NAMED]


class _Comparer:
    """Compares one text with others by the Dice coefficient of their stems."""

    def __init__(self, text: str) -> None:
        self._stems_of_word = WordCache(_stems_of_word, _KNOWN_WORDS).__getitem__
        self.stems = self._stems(content_words(text))

    def closest(self, path: VaultPath, text: str) -> SimilarNote:
        """By the note's opening as a whole, or by its closest sentence."""
        body = body_of(text)
        # Stemming every sentence of a long note is slow, and few of them hold any of the words.
        sentences = (found[0] for found in _SENTENCE.finditer(body))
        sharing = (each for each in sentences if any(map(each.lower().__contains__, self.stems)))
        passages = [body[:_COMPARED_CHARS], *islice(sharing, _MAX_SENTENCES)]
        return max(SimilarNote(self._likeness(each[:_COMPARED_CHARS]), path, each) for each in passages)

    def _likeness(self, text: str) -> float:
        """It may be 0 for a text that is not close."""
        # Finding the stop words takes longest, and is spared where even the shared words alone are too few.
        if self._dice(self.stems & self._stems(WORD.findall(text))) < _MIN_LIKENESS:
            return 0
        return self._dice(self._stems(content_words(text)))

    def _dice(self, theirs: set[str]) -> float:
        shared = len(self.stems & theirs)
        return 2 * shared / (len(self.stems) + len(theirs)) if shared >= _MIN_SHARED else 0

    def _stems(self, words: Iterable[str]) -> set[str]:
        return set(chain.from_iterable(map(self._stems_of_word, words)))


def _stems_of_word(word: str) -> list[str]:
    return [token[:_STEM_CHARS] if token.isalpha() else token for token in tokens_of_word(word)]
