"""Required-literal extraction: the strings that every match of a pattern contains."""

from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from everkeep.text.patterns.parser import Char, Choice, LineAnchor, Node, Repeat, Series

RequiredLiterals = frozenset[str]
"""A match contains at least one of these strings."""

Spelling = Callable[[str], RequiredLiterals | None]
"""What a member of a `Char` may look like in some rendering of the text. None: anything."""

_MAX_VARIANTS = 32
_MAX_COPIES = 32
_MAX_LENGTH = 256
_EMPTY: RequiredLiterals = frozenset([""])


class _LiteralFacts(NamedTuple):
    """What is known of the strings that a node matches: how they start and end, and what lies between."""

    starts: RequiredLiterals = _EMPTY
    ends: RequiredLiterals = _EMPTY
    inside: frozenset[RequiredLiterals] = frozenset()
    is_exact: bool = False
    """`starts` and `ends` both hold the whole strings."""

    def required(self) -> set[RequiredLiterals]:
        return {literals for literals in (self.starts, self.ends, *self.inside) if "" not in literals}


def required_literals(node: Node, spelling: Spelling) -> list[RequiredLiterals]:
    """The most selective comes first."""
    required = _facts_of(node, spelling).required()
    shared = {
        commonprefix([text[::way] for text in literals])[::way]  # noqa: RUF071 - these are no paths
        for literals in required
        for way in (1, -1)
    }
    return sorted(required | {frozenset([text]) for text in shared if text}, key=_selectivity, reverse=True)


def _selectivity(literals: RequiredLiterals) -> tuple[int, int]:
    return min(len(text.encode(errors="replace")) for text in literals), -len(literals)


def _exactly(strings: RequiredLiterals) -> _LiteralFacts:
    return _LiteralFacts(strings, strings, is_exact=True)


_NOTHING = _exactly(_EMPTY)


def _facts_of(node: Node, spelling: Spelling) -> _LiteralFacts:
    match node:
        case Char(members):
            strings: set[str] = set()
            for member in members:
                if (spelled := spelling(member)) is None:
                    return _LiteralFacts()
                strings |= spelled
            return _exactly(frozenset(strings)) if 0 < len(strings) <= _MAX_VARIANTS else _LiteralFacts()
        case LineAnchor():
            return _NOTHING
        case Series(nodes):
            return reduce(_concatenated, _parts_of(nodes, spelling), _NOTHING)
        case Choice(nodes):
            return _either([_facts_of(part, spelling) for part in nodes])
        case Repeat(inner, min_count, max_count):
            return _repeated(_facts_of(inner, spelling), min_count, max_count)


def _parts_of(nodes: tuple[Node, ...], spelling: Spelling) -> Iterator[_LiteralFacts]:
    """Plain characters are taken a stretch at a time, which is most of most patterns."""
    stretch = ""
    for node in nodes:
        spelled = spelling(*node.members) if isinstance(node, Char) and len(node.members) == 1 else None
        if spelled and len(spelled) == 1 and len(stretch) < _MAX_LENGTH // 2:
            stretch += min(spelled)
        else:
            yield from (_exactly(frozenset([stretch])), _facts_of(node, spelling))
            stretch = ""
    yield _exactly(frozenset([stretch]))


def _joined(firsts: RequiredLiterals, seconds: RequiredLiterals) -> RequiredLiterals | None:
    if len(firsts) * len(seconds) > max(_MAX_VARIANTS, len(firsts), len(seconds)):
        return None
    joined = frozenset(first + second for first in firsts for second in seconds)
    return joined if max(map(len, joined)) <= _MAX_LENGTH else None


def _concatenated(first: _LiteralFacts, second: _LiteralFacts) -> _LiteralFacts:
    if first == _NOTHING or second == _NOTHING:
        return second if first == _NOTHING else first
    inside = first.inside | second.inside
    seam = _joined(first.ends, second.starts)
    if seam is None:
        return _LiteralFacts(first.starts, second.ends, inside | {first.ends, second.starts})
    if not first.is_exact and not second.is_exact:
        inside |= {seam}
    return _LiteralFacts(
        seam if first.is_exact else first.starts,
        seam if second.is_exact else second.ends,
        inside,
        first.is_exact and second.is_exact,
    )


def _either(branches: list[_LiteralFacts]) -> _LiteralFacts:
    if len(branches) == 1:
        return branches[0]
    starts = frozenset[str]().union(*(branch.starts for branch in branches))
    if all(branch.is_exact for branch in branches):
        return _exactly(starts)
    ends = frozenset[str]().union(*(branch.ends for branch in branches))
    best = frozenset[str]().union(
        *(max(branch.required(), key=_selectivity, default=_EMPTY) for branch in branches)
    )
    return _LiteralFacts(starts, ends, frozenset([best]))


def _repeated(one: _LiteralFacts, min_count: int, max_count: int | None) -> _LiteralFacts:
    if one == _NOTHING:
        return one
    is_few = max_count is not None and min_count <= max_count <= min(_MAX_COPIES, min_count + 2)
    most = max_count if is_few and max_count else min(min_count, _MAX_COPIES)
    copies = list(accumulate([one] * most, _concatenated, initial=_NOTHING))
    return _either(copies[min_count:]) if is_few else copies[-1]._replace(is_exact=False)
