"""Words that a hyphen breaks at the end of a line."""

import re
from collections.abc import Callable, Iterable

from everkeep.documents.paragraphs import CELL_SEPARATOR
from everkeep.documents.pdf.glyphs import HYPHEN_BREAK

_BROKEN_END = re.compile(rf"[^\W\d][-\u2010{HYPHEN_BREAK}]")
_WRAPPED_IN_CELL = re.compile(rf"{HYPHEN_BREAK} ?(?=\w)")
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*+){HYPHEN_BREAK}(?=([\w-]*+))")
_HYPHEN = re.compile(r"-(?<=\w\w-)(\w+)")


def join_broken_lines(lines: Iterable[str]) -> list[str]:
    """A line that ends within a word takes up the next, with `HYPHEN_BREAK` at the joint."""
    joined: list[str] = []
    for line in lines:
        end = joined[-1][-2:] if joined else ""
        # A figure continues "COVID-", but after "self-" it numbers the page or a footnote.
        is_broken = _BROKEN_END.fullmatch(end) and (
            line[0].isalpha() or (line[0].isdigit() and end.isupper())
        )
        text = HYPHEN_BREAK.join(part.replace(HYPHEN_BREAK, "-") for part in _WRAPPED_IN_CELL.split(line))
        if is_broken and CELL_SEPARATOR not in joined[-1] + line:
            joined[-1] = joined[-1][:-1] + HYPHEN_BREAK + text
        else:
            joined.append(text)
    return joined


def dehyphenator(lines: Iterable[str]) -> Callable[[str], str]:
    """A function that joins "pay-able" but keeps "Anne-Marie", going by these lines' other hyphens."""
    text = "\n".join(lines).lower()
    hyphens = _HYPHEN.finditer(text if HYPHEN_BREAK in text else "")
    known = {(text[found.start() - 2 : found.start()], found[1]) for found in hyphens}

    def join(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        is_name = end[:1].isupper() and not (start + end).isupper()
        is_usual = (start[-2:].lower(), end.lower()) in known and (start + end).lower() not in text
        keeps_hyphen = is_name or is_usual or end[:1].isdigit() or "-" in start
        return f"{start}-" if keeps_hyphen else start

    return lambda line: _BROKEN_WORD.sub(join, line) if HYPHEN_BREAK in line else line
