"""Line-by-line regular expression matching, with a deadline."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import islice

import regex

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.formatting import printable
from everkeep.text.patterns.folding import TextFlags, spell_as_written, spell_ascii, spell_folded, spellings
from everkeep.text.patterns.literals import RequiredLiterals, Spelling, required_literals
from everkeep.text.patterns.parser import ParsedPattern
from everkeep.text.patterns.prefilter import AutomatonPrefilter, Prefilter, choose_literals
from everkeep.text.patterns.scanning import NO_MATCH, FoundLine, chunks, line_at, same_lines
from everkeep.text.patterns.shapes import SHAPES, spell_skeleton

MAX_PATTERN_CHARS = 10_000
_MAX_SIZE = 50_000
_LONG_LINE = 100_000
_MAY_HAVE_A_SHAPE = regex.compile(r"[\d\[]|\\[dw]")
_HAS_MARKS = regex.compile(r"[^\p{L} ]")
_IGNORED_IF_VERBOSE = regex.compile(r"(?<!\\)(?:\s|#.*)")


class BadPatternError(EverkeepError):
    def __init__(self, reason: Message | str) -> None:
        super().__init__("text.bad_pattern", reason=reason)


class Matcher:
    """A regular expression that is tried on each line by itself, without its line end."""

    def __init__(self, pattern: str, *, ignore_case: bool = False) -> None:
        if len(pattern) > MAX_PATTERN_CHARS:
            raise BadPatternError(Message("text.pattern_too_long", limit=MAX_PATTERN_CHARS))
        self.pattern, self.ignore_case = pattern, ignore_case
        try:
            self._parsed = parsed = ParsedPattern(pattern, ignore_case=ignore_case)
            _check_size(parsed)
            if not parsed.is_understood:
                _check_size(ParsedPattern(_IGNORED_IF_VERBOSE.sub("", pattern), ignore_case=ignore_case))
            options = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
            self._regex = regex.compile(pattern, options, cache_pattern=False)
            self._find_literals()
            self._choose_prefilters()
        except RecursionError as err:
            raise BadPatternError(Message("text.pattern_too_deep")) from err
        except (regex.error, ValueError, KeyError, OverflowError) as err:
            raise BadPatternError(printable(str(err))) from err

    def may_need_much_memory(self, data: bytes, deadline: float) -> bool:
        """Each turn of a repeated group costs about a hundred bytes, for as long as its line goes on."""
        if len(data) <= _LONG_LINE or (self._parsed.is_understood and not self._parsed.repeats_a_group):
            return False
        stretches = range(0, len(data) - _LONG_LINE, _LONG_LINE)
        if all(data.find(b"\n", at, at + _LONG_LINE) >= 0 for at in stretches):
            return False
        return next(self._candidates(data, deadline, TextFlags.UNKNOWN), None) is not None

    def lines(
        self, data: bytes, deadline: float, flags: TextFlags = TextFlags.UNKNOWN
    ) -> Iterator[FoundLine]:
        """The matching lines of a text in valid UTF-8, in order.

        Raises:
            TimeoutError: `deadline`, a `time.monotonic()` value, has passed.
        """
        number, counted = 1, 0
        for start in self._candidates(data, deadline, flags):
            line = line_at(data, start)
            column = self._find(line, deadline)
            if column == NO_MATCH and (composed := spellings(line, flags)[1:]):
                column = self._find(composed[0], deadline)
            if column != NO_MATCH:
                number += data.count(b"\n", counted, start)
                counted = start
                yield FoundLine(number, start, column)

    def _find_literals(self) -> None:
        """What every match holds, in each form of a text that the index knows."""
        ignores_case = self._parsed.ignores_case
        self.folded_literals = self._required(spell_folded)
        self.written_literals = [] if ignores_case else self._required(spell_as_written)
        self.skeleton_literals = self._required(spell_skeleton) if _HAS_MARKS.search(self.pattern) else []
        self.shape_literals = {
            shape: self._required(partial(shape.spell, ignores_case=ignores_case))
            for shape in (SHAPES if _MAY_HAVE_A_SHAPE.search(self.pattern) else ())
        }

    def _choose_prefilters(self) -> None:
        """One for any text, and one for a text of plain case."""
        parsed = self._parsed
        general = AutomatonPrefilter(parsed) if parsed.is_understood else Prefilter()
        self._prefilter = choose_literals(self.written_literals, lowers_ascii=False) or general
        lowered = self._required(spell_ascii) if parsed.ignores_case else []
        self._plain_case_prefilter = choose_literals(lowered, lowers_ascii=True) or self._prefilter

    def _required(self, spelling: Spelling) -> list[RequiredLiterals]:
        return required_literals(self._parsed.root, spelling) if self._parsed.is_understood else []

    def _candidates(self, data: bytes, deadline: float, flags: TextFlags) -> Iterator[int]:
        """The starts of the lines that may match, as they are or once composed."""
        prefilter = self._plain_case_prefilter if TextFlags.PLAIN_CASE in flags else self._prefilter
        for offset, chunk in chunks(data, b"\n"):
            if time.monotonic() > deadline:
                raise TimeoutError
            starts = prefilter.lines_in(chunk)
            if not (prefilter.needs_no_composing or TextFlags.COMPOSED in flags or chunk.isascii()):
                for form in map(str.encode, spellings(chunk.decode())[1:]):
                    starts = iter(sorted({*starts, *same_lines(chunk, form, prefilter.lines_in(form))}))
            for start in starts:
                yield offset + start

    def _find(self, line: str, deadline: float) -> int:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        # `concurrent` lets go of the interpreter lock, so that a runaway delays no other call.
        match = self._regex.search(line, concurrent=True, timeout=left)
        return match.start() if match else NO_MATCH


def first_lines(pattern: str, ignore_case: bool, text: str, count: int) -> list[FoundLine]:
    """The job of a worker process, whose pool limits its time and memory."""
    matcher = Matcher(pattern, ignore_case=ignore_case)
    return list(islice(matcher.lines(text.encode(), time.monotonic() + 3600), count))


def _check_size(parsed: ParsedPattern) -> None:
    """Huge repeats and recursion would take gigabytes, where no deadline can stop them."""
    if parsed.size > _MAX_SIZE:
        raise BadPatternError(Message("text.pattern_repeats_too_large"))
    if parsed.calls_itself:
        raise BadPatternError(Message("text.pattern_recursive"))
