"""The lines of a text that a pattern matches."""

import time
from collections.abc import Iterator
from heapq import merge
from itertools import groupby

import regex

from everkeep.errors import EverkeepError
from everkeep.search.patterns.needs import Need, Spelling, needs_of
from everkeep.search.patterns.renderings import fold, spell_as_written, spell_folded, spellings
from everkeep.search.patterns.syntax import Outline
from everkeep.text.lines import count_lines, end_of_line, line_numbers, start_of_line
from everkeep.vault.paths import printable

MAX_PATTERN_CHARS = 10_000
_MAX_SIZE = 50_000
_MOST_NEEDLES = 32


class BadPatternError(EverkeepError):
    def __init__(self, reason: object) -> None:
        super().__init__(
            f"The pattern is not a usable regular expression: {printable(str(reason))}. "
            r"To look for one of \ . * + ? ( ) [ ] { } | ^ $ itself, put a backslash before it."
        )


class Matcher:
    """A regular expression that is tried on each line by itself, without its line end."""

    def __init__(self, pattern: str, *, ignore_case: bool = False) -> None:
        if len(pattern) > MAX_PATTERN_CHARS:
            raise BadPatternError(f"it is longer than {MAX_PATTERN_CHARS} characters")
        try:
            self.outline = outline = Outline(pattern, ignore_case=ignore_case)
            # Either would take gigabytes, where no deadline can stop it.
            if outline.size > _MAX_SIZE:
                raise BadPatternError("its repeat counts are too large")
            if outline.calls_itself:
                raise BadPatternError("recursive groups are not supported")
            flags = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
            self._regex = regex.compile(pattern, flags, cache_pattern=False)
            needs = self.needs(spell_folded if outline.ignores_case else spell_as_written)
        except RecursionError as err:
            raise BadPatternError("its groups are nested too deeply") from err
        except (regex.error, ValueError, KeyError, OverflowError) as err:
            raise BadPatternError(err) from err
        self._needles = next((need for need in needs if _is_worth_finding(need)), None)

    def needs(self, spelling: Spelling) -> list[Need]:
        return needs_of(self.outline.root, spelling) if self.outline.is_understood else []

    def lines(self, text: str, deadline: float) -> Iterator[tuple[int, int]]:
        """The number of each matching line, from 1, and the column where its first match starts.

        Raises:
            TimeoutError: `deadline`, a `time.monotonic()` value, has passed.
        """
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        found = [self._lines(spelling, deadline) for spelling in spellings(text)]
        if len(found) == 1:
            return found[0]
        return (next(same) for _, same in groupby(merge(*found), key=lambda hit: hit[0]))

    def _lines(self, text: str, deadline: float) -> Iterator[tuple[int, int]]:
        lines = None
        for number in self._suspects(text, deadline):
            lines = lines or text.split("\n")
            if match := self._search(lines[number - 1], 0, deadline):
                yield number, match.start()

    def _suspects(self, text: str, deadline: float) -> Iterator[int]:
        """The numbers of the lines that may match, found by the quickest means that loses none."""
        if self._needles:
            haystack = fold(text) if self.outline.ignores_case else text
            starts = merge(*(_lines_with(needle, haystack) for needle in self._needles))
            return line_numbers(haystack, (start for start, _ in groupby(starts)))
        if self.outline.is_understood and not self.outline.needs_single_lines:
            return line_numbers(text, self._match_starts(text, deadline))
        return iter(range(1, count_lines(text) + 1))

    def _match_starts(self, text: str, deadline: float) -> Iterator[int]:
        at = 0
        while at < len(text) and (match := self._search(text, at, deadline)):
            if (start := start_of_line(text, match.start())) == len(text):
                return
            yield start
            at = end_of_line(text, start)

    def _search(self, text: str, at: int, deadline: float) -> regex.Match[str] | None:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        try:
            # `concurrent` lets go of the interpreter lock, so that a runaway delays no other call.
            return self._regex.search(text, at, concurrent=True, timeout=left)
        except MemoryError as err:
            raise TimeoutError from err


def _is_worth_finding(need: Need) -> bool:
    """Stopping at every "e" or "-" is slower than running the pattern over the text."""
    return len(need) <= _MOST_NEEDLES and not any(
        len(needle) == 1 and needle.isascii() and (needle.isalnum() or needle in " -./,:_") for needle in need
    )


def _lines_with(needle: str, text: str) -> Iterator[int]:
    at = 0
    while (at := text.find(needle, at)) >= 0:
        yield start_of_line(text, at)
        at = end_of_line(text, at)
