"""Glob matching with wcmatch: `*`, `?`, `[abc]`, `{a,b}` and `**`, in any letter case.

wcmatch's expressions are slow on whole paths, so a glob's folder part is tried once for each folder.
The library is imported late, since most calls bring no glob.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from everkeep.errors import EverkeepError
from everkeep.index.schema import fold_name
from everkeep.messages.message import Message

_MAX_GLOBS = 500
_MAX_GLOBSTARS = 3
_LISTED = re.compile(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|[^,])+")
_ESCAPE_OR_SET = re.compile(r"\\.?|\[.*", re.DOTALL)
_MAX_SQLITE_CHARS = 200


class BadGlobError(EverkeepError):
    def __init__(self, reason: Message) -> None:
        super().__init__("search.bad_glob", reason=reason)


class Globs:
    """Matches the paths that fit any of some globs, each given as its folders and its name."""

    def __init__(self, globs: Iterable[list[str]]) -> None:
        self.parts = tuple(map(tuple, globs))
        self._rules = [_translate(folders, name) for *folders, name in self.parts]

    def names_for_sqlite(self) -> set[str]:
        """Patterns for SQLite's GLOB. The last part of each matching path fits one of them, as may others."""
        return {_for_sqlite(name) for *_, name in self.parts}

    def matches(self, paths: Iterable[str]) -> Iterator[bool]:
        """For each path, which is relative and folded by `fold_name`. Sorted paths go fastest."""
        folder, fits = None, None
        for path in paths:
            parent, _, name = path.rpartition("/")
            if parent != folder:
                folder, fits = parent, self._name_test(parent)
            yield fits is not None and fits(name) is not None

    def _name_test(self, folder: str) -> Callable[[str], re.Match[str] | None] | None:
        """None if nothing in this folder can match."""
        rooted = f"/{folder}/" if folder else "/"
        names = [name for folders, name in self._rules if folders is None or folders.match(rooted)]
        return re.compile("|".join(names)).match if names else None


def split_globs(text: str) -> list[str]:
    """Split at the commas that stand outside braces."""
    return [glob.strip() for glob in _LISTED.findall(text) if glob.strip()]


def compile_globs(globs: Iterable[str], *, with_contents: bool = False) -> Globs:
    """A glob without a slash holds at any depth. `with_contents` adds all that is below a matching folder."""
    parsed = _parse(globs)
    if with_contents:
        # "old/**" means the folder itself too.
        parsed = [parts[:-1] if parts[-1] == "**" else parts for parts in parsed]
        parsed += [[*parts, "**"] for parts in parsed]
    return Globs(parts for parts in parsed if parts)


def name_or_glob(pattern: str) -> Globs:
    """Matches the names that hold `pattern` as it is typed, such as "[draft] plan", or fit it as a glob."""
    from wcmatch.glob import escape

    parsed = [f"**/*{escape(fold_name(pattern.rstrip('/')))}*".split("/")]
    if re.search(r"[*?\[{]|^\.?/", pattern):
        try:
            parsed += _parse([pattern])
        except BadGlobError:
            if "*" in pattern:
                raise
    return Globs(parsed)


def _parse(globs: Iterable[str]) -> list[list[str]]:
    """Each glob that the braces stand for, split at its slashes. Raises BadGlobError."""
    expanded = list(islice(chain.from_iterable(map(_expand_braces, globs)), _MAX_GLOBS + 1))
    if len(expanded) > _MAX_GLOBS:
        raise BadGlobError(Message("search.too_many_globs", limit=_MAX_GLOBS))
    parsed = [_split(glob.rstrip("/")) for glob in expanded if glob.strip("/")]
    if any(parts[:-1].count("**") > _MAX_GLOBSTARS for parts in parsed):
        raise BadGlobError(Message("search.too_many_globstars", limit=_MAX_GLOBSTARS))
    return parsed


def _expand_braces(glob: str) -> Iterator[str]:
    import bracex

    try:
        yield from bracex.iexpand(fold_name(glob), keep_escapes=True, limit=_MAX_GLOBS)
    except (bracex.ExpansionLimitException, RecursionError) as err:
        raise BadGlobError(Message("search.too_many_globs", limit=_MAX_GLOBS)) from err


def _split(glob: str) -> list[str]:
    return glob.removeprefix("./").lstrip("/").split("/") if "/" in glob else ["**", glob]


def _translate(folders: list[str], name: str) -> tuple[re.Pattern[str] | None, str]:
    """An expression for a folder that is written "/a/b/" (None for any), and the source of one for a name."""
    from wcmatch import fnmatch, glob

    if name == "**":
        folders = [*folders, "**"]
    (of_folder,), _ = glob.translate("/".join(["", *folders, ""]), flags=glob.GLOBSTAR | glob.DOTGLOB)
    (of_name,), _ = fnmatch.translate(name, flags=fnmatch.DOTMATCH)
    return None if folders == ["**"] else re.compile(of_folder), of_name


def _for_sqlite(name: str) -> str:
    """GLOB has no escapes, other rules for sets, and a limit on its length."""
    widened = _ESCAPE_OR_SET.sub(lambda part: "?" if re.fullmatch(r"\\.", part[0]) else "*", name)
    return widened if len(widened) <= _MAX_SQLITE_CHARS else widened[:_MAX_SQLITE_CHARS] + "*"
