"""Equations on one line, from Office Math or MathML: (a+b)/2, x^(n+1), √(9)."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from everkeep.documents.formatting import superscript

Node = Any
"""An element of lxml or of ElementTree."""

_TERM = re.compile(r"[\d.,]+|[^\W\d]+|\W|\([^()]*\)")
_SKIPPED = ("annotation", "annotation-xml", "del", "moveFrom", "mphantom", "none")


def equation_text(node: Node) -> str:
    return " ".join(_text(node).split())


def _name(node: Node) -> str:
    return str(node.tag).rpartition("}")[2].rpartition(":")[2]


def _text(node: Node) -> str:
    name = _name(node)
    if name in _SKIPPED or name.endswith("Pr") or not isinstance(node.tag, str):
        return ""
    if len(node) == 0:
        return " " if name == "mspace" else node.text or ""
    if form := _FORMS.get(name):
        return form(node)
    return _joined(node)


def _joined(node: Node) -> str:
    """A space keeps two parts apart that would read as one number, word or exponent."""
    line, follows_term = "", False
    for child in node:
        if text := _text(child):
            is_term = _name(child) in _FORMS or (_name(child) in ("mi", "mtext") and len(text) > 1)
            is_word = text[:2].isalpha() and _name(child) not in _FORMS
            joins = is_word or (line[-1:].isdigit() and text[0].isdigit())
            if line[-1:].isalnum() and text[0].isalnum() and (follows_term or (is_term and joins)):
                line += " "
            line += text
            follows_term = is_term
    return line


def _parts(node: Node, *names: str) -> list[str]:
    """Office Math names the parts of a form. MathML has them in order."""
    if _name(node) in _OFFICE_FORMS:
        return ["".join(_each(node, name)).strip() for name in names]
    return [*(_text(child).strip() for child in node), *[""] * len(names)][: len(names)]


def _each(node: Node, *names: str) -> Iterator[str]:
    return (_text(child) for child in node if _name(child) in names)


def _setting(node: Node, name: str, default: str) -> str:
    for settings in node:
        for setting in settings if _name(settings).endswith("Pr") else ():
            if _name(setting) == name:
                return next(iter(setting.attrib.values()), "".join(setting.itertext()).strip())
    return default


def _term(text: str) -> str:
    return text if not text or _TERM.fullmatch(text) else f"({text})"


def _scripts(base: str, below: str = "", above: str = "") -> str:
    return base + (below and f"_{_term(below)}") + (above and superscript(_term(above)))


def _fraction(node: Node) -> str:
    above, below = _parts(node, "num", "den")
    if _setting(node, "type", "") == "noBar" or node.get("linethickness") in ("0", "0px", "0pt", "0em"):
        return f"{above}; {below}"
    return f"{_term(above)}/{_term(below)}"


def _power(node: Node) -> str:
    base, exponent = _parts(node, "e", "sup")
    return _scripts(f"({base})" if "/" in base and not base.endswith(")") else base, above=exponent)


def _root(base: str, degree: str = "") -> str:
    return f"({base})^(1/{_term(degree)})" if degree else f"√({base})"


def _operator(node: Node) -> str:
    below, above, operand = _parts(node, "sub", "sup", "e")
    return f"{_scripts(_setting(node, 'chr', '∫'), below, above)} {operand}"


def _brackets(node: Node) -> str:
    inside = _setting(node, "sepChr", "|").join(_each(node, "e"))
    return _setting(node, "begChr", "(") + inside + _setting(node, "endChr", ")")


def _matrix(node: Node) -> str:
    return "; ".join(
        ", ".join(_each(row, "e", "mtd")) for row in node if len(row) and not _name(row).endswith("Pr")
    )


_OFFICE_FORMS: dict[str, Callable[[Node], str]] = {
    "f": _fraction,
    "sSup": _power,
    **dict.fromkeys(("sSub", "sSubSup"), lambda node: _scripts(*_parts(node, "e", "sub", "sup"))),
    "sPre": lambda node: "{} {}".format(_scripts("", *_parts(node, "sub", "sup")), *_parts(node, "e")),
    "limLow": lambda node: _scripts(*_parts(node, "e", "lim")),
    "limUpp": lambda node: _scripts(*_parts(node, "e", "", "lim")),
    "rad": lambda node: _root(*_parts(node, "e", "deg")),
    "nary": _operator,
    "d": _brackets,
    "func": lambda node: " ".join(_parts(node, "fName", "e")),
    "acc": lambda node: _joined(node) + _setting(node, "chr", "\u0302"),
    "m": _matrix,
    "eqArr": lambda node: "; ".join(_each(node, "e")),
    "oMathPara": lambda node: "; ".join(_each(node, "oMath")),
}
_FORMS: dict[str, Callable[[Node], str]] = {
    **_OFFICE_FORMS,
    "mfrac": _fraction,
    **dict.fromkeys(("msup", "mover"), _power),
    **dict.fromkeys(
        ("msub", "msubsup", "munder", "munderover"), lambda node: _scripts(*_parts(node, "e", "sub", "sup"))
    ),
    "mmultiscripts": lambda node: " ".join(map(_text, node)),
    "msqrt": lambda node: _root(_joined(node)),
    "mroot": lambda node: _root(*_parts(node, "e", "deg")),
    "mfenced": lambda node: node.get("open", "(") + ",".join(map(_text, node)) + node.get("close", ")"),
    "mtable": _matrix,
}
