"""Prefilters: jumping to the lines that may match, far quicker than trying the pattern on each."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ahocorasick_rs import BytesAhoCorasick

from everkeep.text.patterns.folding import is_never_composed
from everkeep.text.patterns.literals import RequiredLiterals
from everkeep.text.patterns.parser import DIGIT, SPACE, ParsedPattern, members_of
from everkeep.text.patterns.re2_syntax import to_re2
from everkeep.text.patterns.scanning import NO_MATCH, every_line, line_start, lines_where, next_line_start

_MIN_LITERAL_BYTES = 3
_MAX_LITERALS = 8
_PIECE_BYTES = 64 * 1024
"""The library lists all its matches at once."""
_MAX_AUTOMATON_BYTES = 4 * 2**20
_MAX_STEPS = 10**9
"""RE2 cannot be interrupted, and at worst takes one step for each of its instructions and each byte."""


class Prefilter:
    """This one lets every line through."""

    needs_no_composing = True
    """Whether it finds the same lines in a text and in its composed form."""

    def lines_in(self, data: bytes) -> Iterator[int]:
        """The starts of the lines that may match, in order."""
        return every_line(data)


class LiteralPrefilter(Prefilter):
    """Substring search with the processor's vector instructions, about six times as fast as `bytes.find`."""

    def __init__(self, literals: RequiredLiterals, *, lowers_ascii: bool) -> None:
        self.needs_no_composing = all(map(is_never_composed, literals))
        self._lowers_ascii = lowers_ascii
        encoded = [text.encode(errors="replace") for text in literals]
        self._overlap = max(map(len, encoded))
        # One automaton for all of them would often go byte by byte.
        self._searches = [BytesAhoCorasick([literal]).find_matches_as_indexes for literal in encoded]

    def lines_in(self, data: bytes) -> Iterator[int]:
        searched, passed = memoryview(data.lower() if self._lowers_ascii else data), 0
        for offset in range(0, len(data), _PIECE_BYTES):
            piece = searched[offset : offset + _PIECE_BYTES + self._overlap]
            starts = [at for search in self._searches for _, at, _ in search(piece) if at < _PIECE_BYTES]
            for at in sorted(starts):
                if (found := offset + at) >= passed:
                    yield line_start(data, found)
                    passed = next_line_start(data, found)


class AutomatonPrefilter(Prefilter):
    """RE2, which never backtracks, on as much of the pattern as it can express."""

    def __init__(self, parsed: ParsedPattern) -> None:
        self.needs_no_composing = not parsed.ignores_case and all(
            len(member) == 1 and is_never_composed(member)
            for member in members_of(parsed.root) - {DIGIT, SPACE}
        )
        self._parsed = parsed

    def lines_in(self, data: bytes) -> Iterator[int]:
        automaton = self._automaton
        if automaton is None or automaton.programsize * len(data) > _MAX_STEPS:
            return every_line(data)
        # To RE2 only a line feed ends a line. This keeps every offset.
        searched = data.replace(b"\r\n", b"\n\n") if b"\r" in data else data

        def find(at: int) -> int:
            match = automaton.search(searched, at)
            return int(match.start()) if match else NO_MATCH

        return lines_where(data, find)

    @cached_property
    def _automaton(self) -> Any:
        """None if the pattern is too large for one. The library takes 2 MB, which plain words do not need."""
        import re2

        options = re2.Options()
        options.never_nl, options.log_errors, options.max_mem = True, False, _MAX_AUTOMATON_BYTES
        try:
            return re2.compile(to_re2(self._parsed).encode(), options)
        except (re2.error, RecursionError):
            return None
        finally:
            re2.purge()  # It would keep 128 automata, each with all the states that it has built.


def choose_literals(required: list[RequiredLiterals], *, lowers_ascii: bool) -> LiteralPrefilter | None:
    """Each literal costs a pass over the text, and each false alarm a look at a line."""
    costs: dict[RequiredLiterals, float] = {}
    for literals in required:
        sizes = [len(text.encode(errors="replace")) for text in literals]
        # An @ is rare enough by itself.
        if len(sizes) <= _MAX_LITERALS and (min(sizes) >= _MIN_LITERAL_BYTES or literals == {"@"}):
            costs[literals] = sum(1 + 4.0 ** (5 - size) for size in sizes)
    return LiteralPrefilter(min(costs, key=costs.__getitem__), lowers_ascii=lowers_ascii) if costs else None
