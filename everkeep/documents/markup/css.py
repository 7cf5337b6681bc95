"""CSS, as far as it strikes text out, raises or lowers it, or makes it red.

Selectors may have tags, classes, ids and ancestors. Rules for a state or for some screens do not count.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import tinycss2
from tinycss2.color3 import parse_color

from everkeep.documents.formatting import HTML_TAGS, PLAIN, Font, FontChange, is_red, level_of_shift

_RELEVANT = re.compile(r"text-decoration|vertical-align|color|(?<![-\w])top", re.IGNORECASE)
_SELECTOR = re.compile(r"[-\w.#>\s]{1,200}")
_STEP = re.compile(r">|[^>\s]+")
_NAME = re.compile(r"[.#]?[-\w]+")
_LEVELS = {"super": 1, "sub": -1, "baseline": 0}
_UPWARD = {"vertical-align": 1, "top": -1}
_POINTS = {"em": 12, "rem": 12, "ex": 6, "pt": 1, "px": 0.75}
# Their rules are mostly in a framework's style sheet, which a saved page does not bring along.
_STRUCK_CLASSES = frozenset((".line-through", ".text-decoration-line-through", ".strikethrough"))
_MAX_CHARS = 1_000_000
_MAX_ANCESTORS = 50


class _Rule(NamedTuple):
    rank: tuple[int, ...]
    steps: list[frozenset[str]]
    """From the element outwards. An empty step says that the next one is the parent."""
    change: FontChange


class Cascade:
    """Follows a walk through a page, and tells the font of the text at each point."""

    def __init__(self) -> None:
        self._rules: defaultdict[str, list[_Rule]] = defaultdict(list)
        self._open: list[tuple[frozenset[str], Font]] = []
        self._count = self._chars = 0
        self.font = PLAIN

    def add_sheet(self, css: str) -> None:
        self._chars += len(css)
        if self._chars <= _MAX_CHARS and _RELEVANT.search(css):
            for selector, change in _rules(css):
                self._add_rule(selector, change)

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        names = _names(tag, attributes.get("id", ""), attributes.get("class", ""))
        outer = self.font
        if attributes or tag in HTML_TAGS or tag in self._rules:
            change = self._cascaded(tag, attributes, names)
            self.font = outer._replace(**change) if outer != PLAIN or any(change.values()) else outer
        self._open.append((names, outer))

    def leave(self) -> None:
        self.font = self._open.pop()[1]

    def _cascaded(self, tag: str, attributes: Mapping[str, str], names: frozenset[str]) -> FontChange:
        change = FontChange(is_struck=not names.isdisjoint(_STRUCK_CLASSES))
        if tag == "font" and "color" in attributes:
            change.update(_inline(f"color:{attributes['color']}"))
        if keys := self._rules.keys() & names:
            for rule in sorted(
                rule for key in keys for rule in self._rules[key] if self._matches(rule, names)
            ):
                change.update(rule.change)
        change.update(_inline(attributes.get("style", "")))
        # A tag keeps its meaning where a style sheet draws it in some other way.
        change.update(HTML_TAGS.get(tag, {}))
        if tag in ("td", "th", "tr", "div", "p") or (self.font.level and not change.get("level")):
            change.pop("level", None)
        change["is_struck"] |= self.font.is_struck
        if tag == "a" and "href" in attributes:
            change["is_red"] = False
        return change

    def _add_rule(self, selector: str, change: FontChange) -> None:
        steps = [frozenset(_NAME.findall(step)) for step in reversed(_STEP.findall(selector))]
        if steps and steps[0]:
            self._count += 1
            rank = (selector.count("#"), selector.count("."), sum(map(len, steps)), self._count)
            self._rules[min(steps[0])].append(_Rule(rank, steps, change))

    def _matches(self, rule: _Rule, names: frozenset[str]) -> bool:
        if not rule.steps[0] <= names:
            return False
        ancestors = (outer for outer, _ in islice(reversed(self._open), _MAX_ANCESTORS))
        for previous, step in zip(rule.steps, rule.steps[1:], strict=False):
            candidates = ancestors if previous or not step else [next(ancestors, frozenset())]
            if step and not any(step <= outer for outer in candidates):
                return False
        return True


@lru_cache(maxsize=1024)
def _names(tag: str, identifier: str, classes: str) -> frozenset[str]:
    return frozenset((tag, f"#{identifier}", *(f".{name}" for name in classes.split())))


def applies_to_screens(attributes: Mapping[str, str]) -> bool:
    return attributes.get("media", "").strip().lower() in ("", "all", "screen")


@lru_cache(maxsize=1024)
def _inline(style: str) -> FontChange:
    return _change(style) if _RELEVANT.search(style) else {}


@lru_cache(maxsize=4)
def _rules(css: str) -> list[tuple[str, FontChange]]:
    """Kept, since each chapter of a book has the same sheets."""
    found = []
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (change := _change(rule.content)):
            # A comma in brackets belongs to a selector that is not understood.
            selectors = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", ":", tinycss2.serialize(rule.prelude))
            found += [(selector, change) for selector in filter(_SELECTOR.fullmatch, selectors.split(","))]
    return found


def _change(declarations: Any) -> FontChange:
    change = FontChange()
    for found in tinycss2.parse_blocks_contents(declarations, skip_comments=True, skip_whitespace=True):
        if found.type != "declaration":
            continue
        words = [token.lower_value for token in found.value if token.type == "ident"]
        if found.lower_name in ("text-decoration", "text-decoration-line"):
            change["is_struck"] = "line-through" in words
        elif found.lower_name == "vertical-align" and words and words[0] in _LEVELS:
            change["level"] = change.get("level") or _LEVELS[words[0]]
        elif found.lower_name in _UPWARD:
            if level := level_of_shift(_UPWARD[found.lower_name] * _points(found.value)):
                change["level"] = level
        elif found.lower_name == "color" and "inherit" not in words:
            colour = parse_color(tinycss2.parse_one_component_value(found.value))
            change["is_red"] = isinstance(colour, tuple) and is_red([255 * part for part in colour])
    return change


def _points(tokens: Any) -> float:
    """A length, in text of the usual size. Zero for anything else."""
    length = tinycss2.parse_one_component_value(tokens)
    if length.type == "percentage":
        return float(length.value * _POINTS["em"] / 100)
    return float(length.value * _POINTS.get(length.lower_unit, 0)) if length.type == "dimension" else 0
