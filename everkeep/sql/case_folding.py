"""LIKE, NOCASE, lower() and upper() for every alphabet. SQLite's own know only the case of A to Z."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import apsw

_PLAIN = re.compile(r"(?-i:[ -&(-HJ-hj-~]*+)")
"""A pattern for which SQLite's own LIKE is right, and quickest: ASCII without i, which is also İ and ı."""
_LIKE_ANY_ALPHABET = re.compile(rf"\blike\b(?!\s*+'{_PLAIN.pattern}'(?!\s*['|]))", re.IGNORECASE)
_QUOTED_OR_LIKE = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*.*?(?:\*/|\Z)"""
    r"|\blike\s*'(?P<pattern>[^']{1,200})'(?=\s*+(?:[),;]|\Z|(?!escape|collate)[a-z]))",
    re.IGNORECASE | re.DOTALL,
)
_GLOB_SIGNS = {"%": "*", "_": "?", "*": "[*]", "?": "[?]", "[": "[[]"}


def with_globs(sql: str, *, reads_nfc: bool = True) -> str:
    """LIKE 'Ü%' becomes GLOB '[Üü]*', which needs no call into Python for each row."""

    def rewritten(found: re.Match[str]) -> str:
        pattern = found["pattern"] or ""
        if _PLAIN.fullmatch(pattern) or not (reads_nfc or pattern.isascii()):
            return found[0]
        return f"GLOB '{''.join(map(_in_any_case, unicodedata.normalize('NFC', pattern)))}'"

    return _QUOTED_OR_LIKE.sub(rewritten, sql)


def _in_any_case(character: str) -> str:
    folded = _folded(character)
    forms = {character, folded, folded.upper(), folded.title(), *"ςẞİı"}
    cases = sorted(form for form in forms if len(form) == 1 and _folded(form) == folded)
    return f"[{''.join(cases)}]" if len(cases) > 1 else _GLOB_SIGNS.get(character, character)


def fold_case(connection: apsw.Connection, sql: str) -> None:
    functions: dict[tuple[str, int], Callable[..., Any]] = {
        ("lower", 1): lambda value: None if value is None else _lower(str(value)),
        ("upper", 1): lambda value: None if value is None else str(value).upper(),
    }
    if _LIKE_ANY_ALPHABET.search(sql):
        functions |= {("like", 2): _like, ("like", 3): _like}
    for (name, count), function in functions.items():
        connection.create_scalar_function(name, function, count, deterministic=True)
    connection.create_collation("NOCASE", _compare)


def _compare(first: str, second: str) -> int:
    first, second = _folded(first), _folded(second)
    return (first > second) - (first < second)


@lru_cache(maxsize=4096, typed=True)
def _like(pattern: object, value: object, escape: object = "") -> bool | None:
    if pattern is None or value is None or escape is None:
        return None
    return bool(_compiled(str(pattern), str(escape)).fullmatch(_folded(str(value))))


def _folded(text: str) -> str:
    """Not casefold(), which makes two letters of "ß", so that "_" would no longer match it."""
    return unicodedata.normalize("NFC", _lower(text)).replace("ς", "σ").replace("ı", "i")


def _lower(text: str) -> str:
    """Python gives İ a second dot."""
    return text.lower().replace("i\u0307", "i")


@lru_cache(maxsize=64)
def _compiled(pattern: str, escape: str) -> re.Pattern[str]:
    pieces = [""]
    escaped = f"{re.escape(_folded(escape))}.|" if escape else ""
    for token in re.findall(f"{escaped}.", _folded(pattern), re.DOTALL):
        if token == "%":
            pieces.append("")
        else:
            pieces[-1] += "." if token == "_" else re.escape(token[-1])
    first, *others = pieces
    # Each piece takes its first place, so that many wildcards cause no backtracking.
    middle = "".join(f"(?>.*?{piece})" for piece in others[:-1])
    return re.compile(first + middle + (f".*{others[-1]}" if others else ""), re.DOTALL)
