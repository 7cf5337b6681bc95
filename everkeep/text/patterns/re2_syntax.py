"""A parsed pattern in RE2's syntax. It matches every line that the pattern does, and maybe more."""

from array import array
from functools import cache, lru_cache

import regex

from everkeep.text.patterns.folding import HAS_CASE
from everkeep.text.patterns.parser import Char, Choice, LineAnchor, Node, ParsedPattern, Repeat, Series

_MAX_OPTIONAL_COPIES = 4
_MAX_RANGES = 48
_BASIC_PLANE_END = 0x10000
_UNICODE_END = 0x110000


def to_re2(parsed: ParsedPattern) -> str:
    return "(?m)" + _translate(parsed.root, parsed.ignores_case)


def _translate(node: Node, ignores_case: bool) -> str:
    match node:
        case Char(members, source):
            if all(len(each) == 1 and not (ignores_case and HAS_CASE.match(each)) for each in members):
                return _set_of([(ord(each), ord(each) + 1) for each in members])
            return _class(source, ignores_case)
        case LineAnchor(sign):
            return sign
        case Series(nodes):
            return "".join(_translate(part, ignores_case) for part in nodes)
        case Choice(nodes):
            return f"(?:{'|'.join(_translate(part, ignores_case) for part in nodes)})"
        case Repeat(inner, min_count, max_count):
            # Each optional copy multiplies the automaton's states.
            if max_count is None or max_count - min_count > _MAX_OPTIONAL_COPIES:
                return f"(?:{_translate(inner, ignores_case)}){{{min_count},}}"
            return f"(?:{_translate(inner, ignores_case)}){{{min_count},{max_count}}}"


@lru_cache(256)
def _class(source: str, ignores_case: bool) -> str:
    """Ask `regex` which characters it takes, since the two engines differ on classes and letter case.

    To keep that quick, everything beyond the basic plane is taken. To keep the automaton small, a class as
    scattered as \\w takes everything beyond ASCII.
    """
    ranges = {(_BASIC_PLANE_END, _UNICODE_END)}
    # Both ways, since the flag may hold for only a part of the pattern.
    for flags in {0, regex.IGNORECASE if ignores_case else 0}:
        runs = regex.compile(f"{source}+", flags, cache_pattern=False).finditer(_basic_plane())
        ranges.update(run.span() for run in runs)
    if len(ranges) > _MAX_RANGES:
        ranges = {(start, end) for start, end in ranges if start < 0x80} | {(0x80, _UNICODE_END)}
    return _set_of(sorted(ranges))


def _set_of(ranges: list[tuple[int, int]]) -> str:
    """The end of a range is not part of it."""
    return "[" + "".join(rf"\x{{{start:x}}}-\x{{{end - 1:x}}}" for start, end in ranges) + "]"


@cache
def _basic_plane() -> str:
    """Each character stands at the offset of its code point."""
    return array("I", range(_BASIC_PLANE_END)).tobytes().decode("utf-32", "surrogatepass")
