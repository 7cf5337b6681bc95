"""Wildcards for paths: `*`, `?`, `[abc]`, `{a,b}` and `**`, in any letter case."""

import re
from collections.abc import Iterable

from everkeep.errors import EverkeepError
from everkeep.index.schema import fold_name

_MAX_GLOBS = 500
_MAX_DESCENTS = 3
_ANY_FOLDERS = "(?:.*/)?"
ALL_FOLDERS = f"(?>{_ANY_FOLDERS})"
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_SINGLE = re.compile(r"\[[!^]?+\]?+[^\]]*\]|\\.|.", re.DOTALL)
_LISTED = re.compile(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|[^,])+")


class BadGlobError(EverkeepError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"A file name pattern cannot be used: {reason}. Try one like *.md or wiki/**/a*.")


def split_globs(text: str) -> list[str]:
    """Split at the commas that stand outside braces."""
    return [glob.strip() for glob in _LISTED.findall(text) if glob.strip()]


def compile_globs(globs: Iterable[str], *, with_contents: bool = False) -> re.Pattern[str]:
    """An expression to `fullmatch` a folded, relative path with. A glob without a slash holds at any depth.

    `with_contents` also matches everything below a matching folder.
    """
    expanded = _expand([fold_name(glob) for glob in globs])
    either = "|".join(_translate(glob, with_contents) for glob in expanded) or "(?!)"
    try:
        return re.compile(f"(?:{either})(?:/.*)?" if with_contents else either, re.DOTALL)
    except re.error as err:
        raise BadGlobError(err.msg) from err


def _expand(globs: list[str]) -> list[str]:
    plain: list[str] = []
    while globs:
        if len(globs) + len(plain) > _MAX_GLOBS:
            raise BadGlobError(f"it stands for more than {_MAX_GLOBS} patterns")
        if braces := _BRACES.search(glob := globs.pop()):
            globs += [glob[: braces.start()] + each + glob[braces.end() :] for each in braces[1].split(",")]
        else:
            plain.append(glob)
    return plain


def _translate(glob: str, with_contents: bool) -> str:
    glob = glob.rstrip("/")
    *folders, name = (glob.removeprefix("./").lstrip("/") if "/" in glob else f"**/{glob}").split("/")
    if folders.count("**") > _MAX_DESCENTS:
        raise BadGlobError(f"it holds ** more than {_MAX_DESCENTS} times")
    way = "".join(_ANY_FOLDERS if folder == "**" else _translate_name(folder) + "/" for folder in folders)
    if name == "**":
        return way.removesuffix("/") if with_contents and folders and folders[-1] != "**" else f"{way}.*"
    # Only the last name can match, so there is no need to try the others.
    if way.endswith(_ANY_FOLDERS) and not with_contents:
        way = way.removesuffix(_ANY_FOLDERS) + ALL_FOLDERS
    return way + _translate_name(name)


def _translate_name(name: str) -> str:
    pieces = [""]
    for single in _SINGLE.findall(name):
        if single == "*":
            pieces.append("")
        else:
            pieces[-1] += _translate_single(single)
    if len(pieces) == 1:
        return pieces[0]
    # Taking the first occurrence of each middle piece for good keeps *a*a*a*b from running away.
    return pieces[0] + "".join(f"(?>[^/]*?{piece})" for piece in pieces[1:-1]) + "[^/]*" + pieces[-1]


def _translate_single(single: str) -> str:
    if single == "?":
        return "[^/]"
    if not single.startswith("[") or len(single) == 1:
        return re.escape(single[-1])
    is_negated = single[1] in "!^"
    members = re.sub(r"(?<=.)\\-(?=[^\\])", "-", re.escape(single[1 + is_negated : -1]))
    return f"[^/{members}]" if is_negated else f"[{members}]"
