"""Three-way merge by lines. Where both sides changed the same lines, both wordings are kept."""

from collections.abc import Iterator
from typing import NamedTuple

from everkeep.text.diffs import line_changes


class Merged(NamedTuple):
    text: str
    doubled: list[int]
    """The lines, from 1, at which our wording starts and is followed by theirs."""


class _Replacement(NamedTuple):
    start: int
    end: int
    """A slice of the lines that both sides started from."""
    is_theirs: bool
    lines: list[str]


def merge(base: str, ours: str, theirs: str) -> Merged:
    """Both sides' changes to `base`. No line that either side wrote is left out."""
    old = base.split("\n")
    lines: list[str] = []
    doubled, done = [], 0
    for group in _overlapping(sorted([*_replacements(old, ours, False), *_replacements(old, theirs, True)])):
        start, end = group[0].start, max(each.end for each in group)
        lines += old[done:start]
        sides = [[each for each in group if each.is_theirs == is_theirs] for is_theirs in (False, True)]
        first, *others = (_applied(old, start, end, side) for side in sides if side)
        if others and others[0] != first:
            doubled.append(len(lines) + 1)
            first += others[0]
        lines += first
        done = end
    return Merged("\n".join(lines + old[done:]), doubled)


def _replacements(old: list[str], text: str, is_theirs: bool) -> Iterator[_Replacement]:
    new = text.split("\n")
    for change in line_changes(old, new):
        lines = new[change.new_start : change.new_end]
        yield _Replacement(change.old_start, change.old_end, is_theirs, lines)


def _overlapping(replacements: list[_Replacement]) -> list[list[_Replacement]]:
    """Two insertions at one place overlap too."""
    groups: list[list[_Replacement]] = []
    end = 0
    for each in replacements:
        if not groups or (each.start >= end and each[:2] != groups[-1][-1][:2]):
            groups.append([])
        groups[-1].append(each)
        end = max(end, each.end)
    return groups


def _applied(old: list[str], start: int, end: int, replacements: list[_Replacement]) -> list[str]:
    lines: list[str] = []
    for each in replacements:
        lines += old[start : each.start] + each.lines
        start = each.end
    return lines + old[start:end]
