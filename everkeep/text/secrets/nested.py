"""The secrets that YAML and JSON nest under a key."""

import re
from collections.abc import Iterator

from everkeep.text.lines import start_of_line
from everkeep.text.secrets.candidates import PHRASE_WORDS, is_value, looks_random
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, Label
from everkeep.text.secrets.values import opens_line, quoted_at

_LINE = re.compile(r"[^\n]+")
_OPENS_BRACKETS = re.compile(r"[\"']?\s{0,80}+[:=]\s{0,80}+(?=\{(?!\{)|\[\s{0,80}+[\"'{])")
_TOKEN = re.compile(
    r"(?P<opening>[\[{])|(?P<closing>[\]}])|(?P<gap>\n[ \t\r]*+\n)"
    r"|(?:\"((?:[^\"\\\n]|\\.)*+)\"?|'([^'\n]*+)'?|([^\s\ufeff\"',:=\[\]{}]++))(?P<key>\s{0,80}+[:=])?"
)
_OPENS_BLOCK = re.compile(r"[\"']?:[ \t]{0,80}+(?:#[^\n]{0,200}+)?\r?\n")
_INDENT = re.compile(r"[ \t]*+(?:- )?")
_FIELD = re.compile(
    r"[ \t]*+(?:[-*] )?(?P<key>[^\n:=]{1,80}+(?::[*_]{0,2}[ \t]++|=[ \t]*+))?(?P<value>(?:(?! #)[^\r\n])*+)"
)


def nested_secrets(text: str, label: Label) -> tuple[list[Span], int]:
    """Those under the label, and where the search ended."""
    if opening := _OPENS_BRACKETS.match(text, label.end):
        return _in_brackets(text, opening.end(), label.kind)
    if (opening := _OPENS_BLOCK.match(text, label.end)) and opens_line(text, label):
        indent = _INDENT.match(text, start_of_line(text, label.start))
        spans, end = fields_from(text, opening.end(), label.kind, deeper_than=len(indent[0]) if indent else 0)
        if spans:
            return spans, end
    return [], label.end


def fields_from(text: str, at: int, kind: Kind, *, deeper_than: int = -1) -> tuple[list[Span], int]:
    """The values of lines such as "db: x" up to one that is not indented enough. Nested, "- x" too."""
    spans: list[Span] = []
    for line in _LINE.finditer(text, at):
        if not line[0].strip() or line[0].lstrip().startswith("#"):
            continue
        if len(line[0]) - len(line[0].lstrip()) <= deeper_than:
            return spans, line.start()
        if field := _FIELD.match(text, line.start()):
            start, value = field.start("value"), field["value"].rstrip()
            if quoted := quoted_at(text, start):
                is_plain = not text.startswith(":", quoted[1] + 1)
                spans += [quoted] if _is_secret(text[slice(*quoted)], kind, may_be_plain=is_plain) else []
            elif field["key"] or (deeper_than >= 0 and not value.endswith(":")):
                is_secret = _is_secret(value, kind, may_be_plain=bool(field["key"]))
                spans += [(start, start + len(value))] if is_secret else []
    return spans, len(text)


def values_in_json(text: str, kind: Kind) -> Iterator[Span]:
    """Those of a whole file, without their keys."""
    for start, end in filter(None, map(_value_of, _TOKEN.finditer(text))):
        value = text[start:end]
        if is_value(value, kind) and (kind is Kind.PLURAL or looks_random(value)):
            yield start, end


def _in_brackets(text: str, at: int, kind: Kind) -> tuple[list[Span], int]:
    """If they are never closed, an empty line ends them."""
    spans: list[Span] = []
    depth = 0
    for token in _TOKEN.finditer(text, at):
        depth += bool(token["opening"]) - bool(token["closing"])
        if not depth or token["gap"]:
            return spans, token.end()
        if (span := _value_of(token)) and _is_secret(text[slice(*span)], kind, may_be_plain=True):
            spans.append(span)
    return spans, len(text)


def _value_of(token: re.Match[str]) -> Span | None:
    """Only the groups of values have no name."""
    return None if token.lastgroup else token.span(token.lastindex or 0)


def _is_secret(value: str, kind: Kind, *, may_be_plain: bool) -> bool:
    """Under "password" in the singular may also stand its type or its description."""
    if not is_value(value, kind):
        return False
    if kind is Kind.PLURAL and may_be_plain:
        return len(value.split()) <= PHRASE_WORDS
    return " " not in value and looks_random(value)
