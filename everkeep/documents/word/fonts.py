"""The formatting of a docx run, from its own properties and from its styles."""

import re

from everkeep.documents.formatting import LEVELS, PLAIN, Font, FontChange, StyleSheet, is_red, level_of_shift
from everkeep.documents.word.wordml import W, value_of
from everkeep.documents.xml import Element

_STRIKES, _LEVEL, _COLOUR = (f"{W}strike", f"{W}dstrike"), f"{W}vertAlign", f"{W}color"
_STYLE, _SHIFT, _VALUE = f"{W}rStyle", f"{W}position", f"{W}val"


class Fonts:
    def __init__(self) -> None:
        self._styles = StyleSheet()

    def load(self, styles: Element) -> None:
        for style in styles.iterchildren(f"{W}style"):
            properties = style.find(f"{W}rPr")
            change = FontChange() if properties is None else self._change(properties)
            self._styles.add(style.get(f"{W}styleId", ""), value_of(style, "basedOn"), change)

    def of_paragraph(self, properties: Element) -> Font:
        return PLAIN._replace(**self._styles.resolve(value_of(properties, "pStyle")))

    def of_run(self, properties: Element, paragraph: Font) -> Font:
        change = self._change(properties)
        return paragraph._replace(**change) if change else paragraph

    def _change(self, properties: Element) -> FontChange:
        inherited, own = FontChange(), FontChange()
        for setting in properties.iterchildren(_STYLE, _SHIFT, _LEVEL, _COLOUR, *_STRIKES):
            value = setting.get(_VALUE, "")
            if setting.tag == _STYLE:
                inherited = self._styles.resolve(value)
            elif setting.tag == _SHIFT:
                if re.fullmatch(r"-?[0-9]{1,4}", value) and (level := level_of_shift(int(value) / 2)):
                    own.setdefault("level", level)
            elif setting.tag == _LEVEL:
                own["level"] = LEVELS.get(value, 0)
            elif setting.tag == _COLOUR:
                own["is_red"] = is_red(value)
            else:
                own["is_struck"] = own.get("is_struck") or value not in ("0", "false", "off")
        return inherited | own
