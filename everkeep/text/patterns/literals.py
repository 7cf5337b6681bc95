"""Strings that every match of a pattern contains."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from os.path import commonprefix

from everkeep.text.patterns.parser import Char, Choice, Node, Repeat, Series

Need = frozenset[str]
"""A match contains at least one of these strings."""

Spelling = Callable[[str], Need | None]
"""What a member of a `Char` may look like in some rendering of the text. None: anything."""

_MOST_VARIANTS = 32
_MOST_COPIES = 32
_LONGEST = 256
_EMPTY: Need = frozenset([""])


@dataclass(frozen=True, slots=True)
class _Known:
    """What is known of the strings that a node matches: how they start and end, and what lies between."""

    starts: Need = _EMPTY
    ends: Need = _EMPTY
    inside: frozenset[Need] = frozenset()
    is_exact: bool = False
    """`starts` and `ends` both hold the whole strings."""

    def needs(self) -> set[Need]:
        return {need for need in (self.starts, self.ends, *self.inside) if "" not in need}


def needs_of(node: Node, spelling: Spelling) -> list[Need]:
    """The most telling comes first."""
    needs = _know(node, spelling).needs()
    shared = {
        commonprefix([text[::way] for text in need])[::way]  # noqa: RUF071 - these are no paths
        for need in needs
        for way in (1, -1)
    }
    return sorted(needs | {frozenset([text]) for text in shared if text}, key=_worth, reverse=True)


def _worth(need: Need) -> tuple[int, int]:
    return min(len(text.encode(errors="replace")) for text in need), -len(need)


def _exactly(strings: Need) -> _Known:
    return _Known(strings, strings, is_exact=True)


def _know(node: Node, spelling: Spelling) -> _Known:
    match node:
        case Char(members):
            strings: set[str] = set()
            for member in members:
                if (spelled := spelling(member)) is None:
                    return _Known()
                strings |= spelled
            return _exactly(frozenset(strings)) if 0 < len(strings) <= _MOST_VARIANTS else _Known()
        case Series(nodes):
            return reduce(_then, _parts_of(nodes, spelling), _exactly(_EMPTY))
        case Choice(nodes):
            return _either([_know(part, spelling) for part in nodes])
        case Repeat(inner, least, most):
            return _repeated(_know(inner, spelling), least, most)


def _parts_of(nodes: tuple[Node, ...], spelling: Spelling) -> Iterator[_Known]:
    """Plain characters are taken a stretch at a time, which is most of most patterns."""
    stretch = ""
    for node in nodes:
        spelled = spelling(*node.members) if isinstance(node, Char) and len(node.members) == 1 else None
        if spelled and len(spelled) == 1 and len(stretch) < _LONGEST // 2:
            stretch += min(spelled)
        else:
            yield from (_exactly(frozenset([stretch])), _know(node, spelling))
            stretch = ""
    yield _exactly(frozenset([stretch]))


def _joined(firsts: Need, seconds: Need) -> Need | None:
    if len(firsts) * len(seconds) > max(_MOST_VARIANTS, len(firsts), len(seconds)):
        return None
    joined = frozenset(first + second for first in firsts for second in seconds)
    return joined if max(map(len, joined)) <= _LONGEST else None


def _then(first: _Known, second: _Known) -> _Known:
    inside = first.inside | second.inside
    seam = _joined(first.ends, second.starts)
    if seam is None:
        return _Known(first.starts, second.ends, inside | {first.ends, second.starts})
    if not first.is_exact and not second.is_exact:
        inside |= {seam}
    return _Known(
        seam if first.is_exact else first.starts,
        seam if second.is_exact else second.ends,
        inside,
        first.is_exact and second.is_exact,
    )


def _either(branches: list[_Known]) -> _Known:
    if len(branches) == 1:
        return branches[0]
    starts = frozenset[str]().union(*(branch.starts for branch in branches))
    if all(branch.is_exact for branch in branches):
        return _exactly(starts)
    ends = frozenset[str]().union(*(branch.ends for branch in branches))
    best = frozenset[str]().union(*(max(branch.needs(), key=_worth, default=_EMPTY) for branch in branches))
    return _Known(starts, ends, frozenset([best]))


def _repeated(one: _Known, least: int, most: int | None) -> _Known:
    def copies(count: int) -> _Known:
        return reduce(_then, [one] * count, _exactly(_EMPTY))

    if most is not None and least <= most <= _MOST_COPIES and most - least <= 2:
        return _either([copies(count) for count in range(least, most + 1)])
    some = copies(min(least, _MOST_COPIES))
    return _Known(some.starts, some.ends, some.inside)
