"""Word's automatic numbers: "3.2", "(b)", "Article IV"."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from everkeep.documents.list_numbers import BULLET, Counters, format_list_number
from everkeep.documents.office.ooxml import Package
from everkeep.documents.word.wordml import W, value_of
from everkeep.documents.xml import Element, refuse_entities

_STYLES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
    "russianLower": "а",
    "russianUpper": "А",
    "bullet": BULLET,
    "none": "",
}
_PLACEHOLDER = re.compile(r"%([1-9])")


@dataclass(frozen=True, slots=True)
class Level:
    pattern: str = ""
    """Such as "%1.%2)", where %1 is the number of the first level."""
    style: str = "1"
    start: int = 1
    is_legal: bool = False
    """Writes the levels above it in digits, whatever their own style."""
    restarts: bool = False
    """Its first use starts anew, where it would otherwise continue the list that it is based on."""


class Lists:
    """Counts the items of all lists in a document. Lists with one definition share their counters."""

    def __init__(self) -> None:
        self._counters: defaultdict[object, Counters] = defaultdict(Counters)
        self._begun: set[tuple[int, int]] = set()

    def next_label(self, list_id: int, definition: object, levels: dict[int, Level], depth: int) -> str:
        level, counters = levels.get(depth, Level()), self._counters[definition]
        counters.advance(depth, level.start, restart=level.restarts and (list_id, depth) not in self._begun)
        self._begun.add((list_id, depth))
        if level.style == BULLET:
            return BULLET

        def fill(match: re.Match[str]) -> str:
            index = int(match[1]) - 1
            referenced = levels.get(index, Level())
            if referenced.style in ("", BULLET) or index > depth:
                return ""
            return format_list_number(
                counters.at(index, referenced.start), "1" if level.is_legal else referenced.style
            )

        return _PLACEHOLDER.sub(fill, level.pattern[:200]).strip()


class Numbering:
    """The lists of a docx file. python-docx, which resolves them, is loaded at the first list item."""

    def __init__(self, package: Package, main: str) -> None:
        self._package, self._main = package, main
        self._lists = Lists()
        self._definitions: dict[int, tuple[object, dict[int, Level]]] = {}

    def label(self, properties: Element) -> str:
        """Count the paragraph that has these properties, and give its number if it has one."""
        style = list_id = depth = None
        for child in properties:
            if child.tag == f"{W}pStyle":
                style = child.get(f"{W}val")
            elif child.tag == f"{W}numPr":
                list_id, depth = value_of(child, "numId"), value_of(child, "ilvl")
        inherited = self._styles.get(style, (None, None))
        number = int(list_id or inherited[0] or 0)
        if not number:
            return ""
        if number not in self._definitions:
            self._definitions[number] = self._define(number)
        return self._lists.next_label(number, *self._definitions[number], int(depth or inherited[1] or 0))

    @cached_property
    def _styles(self) -> dict[str | None, tuple[str | None, str | None]]:
        """The list and level that each style gives, itself or through those that it is based on."""
        styles = {
            style.get(f"{W}styleId"): style
            for part in self._package.related(self._main, "styles")
            if part in self._package
            for style in self._package.xml(part).iterfind(f"{W}style")
        }
        resolved: dict[str | None, tuple[str | None, str | None]] = {}
        for name, style in styles.items():
            chain = [style]
            while len(chain) < 20 and (base := value_of(chain[-1], "basedOn")) and base in styles:
                chain.append(styles[base])
            list_id, depth = (
                next(filter(None, (value_of(link, f"pPr/numPr/{key}") for link in chain)), None)
                for key in ("numId", "ilvl")
            )
            resolved[name] = list_id, depth
        return resolved

    @cached_property
    def _numbering(self) -> Any:
        from docx.oxml.parser import parse_xml

        xml = self._package.read(self._package.related(self._main, "numbering")[0])
        refuse_entities(xml)
        return parse_xml(xml)

    @cached_property
    def _instances(self) -> dict[int, Any]:
        return {instance.numId: instance for instance in self._numbering.num_lst}

    @cached_property
    def _abstracts(self) -> dict[int, Element]:
        found = self._numbering.iterfind(f"{W}abstractNum")
        return {int(abstract.get(f"{W}abstractNumId")): abstract for abstract in found}

    def _define(self, list_id: int) -> tuple[object, dict[int, Level]]:
        instance = self._instances.get(list_id)
        abstract = None if instance is None else self._abstracts.get(instance.abstractNumId.val)
        if instance is None or abstract is None:
            return None, {}
        if style := value_of(abstract, "numStyleLink"):
            linked = (other for other in self._abstracts.values() if value_of(other, "styleLink") == style)
            abstract = next(linked, abstract)
        levels = {int(level.get(f"{W}ilvl", 0)): _level(level) for level in abstract.iterfind(f"{W}lvl")}
        for override in instance.lvlOverride_lst:
            if (level := override.find(f"{W}lvl")) is not None:
                levels[override.ilvl] = _level(level)
            if override.startOverride is not None and override.ilvl in levels:
                start = override.startOverride.val
                levels[override.ilvl] = replace(levels[override.ilvl], start=start, restarts=True)
        return abstract, levels


def _level(element: Element) -> Level:
    return Level(
        pattern=value_of(element, "lvlText") or "",
        style=_STYLES.get(value_of(element, "numFmt") or "", "1"),
        start=int(value_of(element, "start") or 0),
        is_legal=value_of(element, "isLgl") in ("", "1", "true"),
    )
