"""Link resolution as Obsidian does it, and rewriting a link after a move.

Paths are strings from the vault's root, such as "house/roof.md".
"""

import json
import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple, TypeAlias
from urllib.parse import quote

from everkeep.errors import EverkeepError
from everkeep.text.markdown.frontmatter import read_front_matter
from everkeep.text.markdown.links import Link, LinkStyle
from everkeep.text.splicing import Splice

PathsNamed: TypeAlias = Callable[[str], Iterable[str]]
"""Given a `name_key`, lists the paths whose file name has that key."""

_MAX_PATH = 4096
_BREAKS_WIKI_LINK = re.compile(r"[\[\]|#`\x00-\x1f\ud800-\udfff]|^\s|[\s\\]$")
_BREAKS_FORMULA = re.compile(r"""["'\\]|:\s""")
_BREAKS_ANGLED_LINK = r"""%#?:<>\[\]|`"\\\x00-\x1f\ud800-\udfff"""
_ENCODED_NON_ASCII = re.compile("%[89A-F]", re.IGNORECASE)


class LinkEnds(NamedTuple):
    """The note that holds a link, and the file that the link means."""

    source: str
    target: str


class UnlinkableError(EverkeepError):
    def __init__(self, target: str) -> None:
        super().__init__("text.unlinkable", target=target)


def name_key(path: str) -> str:
    """A path's file name as links compare it: in any case, composed or not."""
    return _fold(posixpath.basename(path))


def name_keys(link: Link) -> tuple[str, ...]:
    """The `name_key` of every file that the link could mean, for an index of backlinks."""
    return tuple(map(name_key, _with_extensions(link.target))) if link.target else ()


def resolve(link: Link, source: str, paths_named: PathsNamed) -> str | None:
    """The path that a link in the note at `source` means, or None if it is broken."""
    if not link.target:
        return source
    folder = posixpath.dirname(source)
    for target in _with_extensions(link.target):
        paths = list(paths_named(name_key(target)))
        for location in _exact_locations(target, folder, link.style):
            if same := [path for path in paths if _fold(path) == _fold(location)]:
                return location if location in same else min(same)
        ending = [path for path in paths if _fold(path).endswith("/" + _fold(target))]
        if ending and link.style is not LinkStyle.CANVAS:
            return min(ending, key=lambda path: (not path.startswith(folder + "/"), len(path), path))
    return None


def rewrite_link(link: Link, old: LinkEnds, new: LinkEnds, paths_named: PathsNamed) -> Splice | None:
    """The change that makes a link follow a move of its note or its target; None if it needs none.

    `paths_named` describes the vault after the move. The link keeps its style, fragment and alias, and
    stays relative, absolute or a bare name. Raises UnlinkableError.
    """
    if not link.target:
        return None
    for target in _spellings(link, old, new):
        if resolve(replace(link, target=target), new.source, paths_named) == new.target:
            return _retargeted(link, target)
    raise UnlinkableError(new.target)


def literal_place(link: Link, source: str) -> str | None:
    """Where a relative link points, whether or not a file is there. None for any other link."""
    is_relative = link.target.startswith(("./", "../")) or link.style is not LinkStyle.WIKI
    if not is_relative or link.style is LinkStyle.CANVAS or link.target[:1] in ("", "/"):
        return None
    location = posixpath.normpath(posixpath.join(posixpath.dirname(source), link.target))
    return None if location.split("/")[0] in (".", "..") else location


def rewrite_literal_link(link: Link, new: LinkEnds) -> Splice | None:
    """As `rewrite_link`, for a link that is known only by its `literal_place`."""
    if literal_place(link, new.source) == new.target:
        return None
    is_dotted = link.target.startswith("./") or link.style is LinkStyle.WIKI
    slash = "/" if link.target.endswith("/") else ""
    return _retargeted(link, _relative(new, dotted=is_dotted) + slash)


def _retargeted(link: Link, target: str) -> Splice | None:
    return None if target == link.target else link.respelled(_escaped(link, target))


def _relative(ends: LinkEnds, *, dotted: bool) -> str:
    path = posixpath.relpath("/" + ends.target, "/" + posixpath.dirname(ends.source))
    return "./" + path if dotted and not path.startswith("../") else path


def _fold(path: str) -> str:
    return unicodedata.normalize("NFC", path[:_MAX_PATH]).casefold()


def _with_extensions(target: str) -> tuple[str, ...]:
    return (target, target + ".md") if "." in posixpath.basename(target) else (target + ".md", target)


def _exact_locations(target: str, folder: str, style: LinkStyle) -> tuple[str, ...]:
    if target.startswith("/"):
        return (posixpath.normpath(target.lstrip("/")),)
    if style is LinkStyle.CANVAS:
        # It counts from the top of Obsidian's vault, which may be any folder above.
        parts = folder.split("/")
        return tuple(posixpath.join(*parts[:depth], target) for depth in range(len(parts) + 1))
    beside = posixpath.normpath(posixpath.join(folder, target))
    if target.startswith(("./", "../")):
        return (beside,)
    return (target, beside) if style is LinkStyle.WIKI else (beside, target)


def _spellings(link: Link, old: LinkEnds, new: LinkEnds) -> list[str]:
    """Ways to name the new target, the closest to the link's own first."""
    relative, dotted = _relative(new, dotted=False), _relative(new, dotted=True)
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(old.source), link.target))
    if link.target.startswith("/"):
        targets = ["/" + new.target]
    elif link.style is LinkStyle.CANVAS:
        top = "".join(f"{part}/" for part in old.target.split("/")[: -1 - link.target.count("/")])
        targets = [new.target.removeprefix(top), new.target]
    elif link.target.startswith("./") or (link.target.startswith("../") and link.style is LinkStyle.WIKI):
        targets = [dotted]
    elif link.style is not LinkStyle.WIKI and _fold(old.target) in (_fold(beside), _fold(beside + ".md")):
        targets = [relative]
    else:
        ending = "/".join(new.target.split("/")[-1 - link.target.count("/") :])
        was_whole = "/" in link.target and link.target.count("/") == old.target.count("/")
        targets = [new.target, dotted] if was_whole else [ending, new.target, dotted]
    if name_key(link.target) != name_key(old.target):
        targets = [target.removesuffix(".md") for target in targets] + targets
    if posixpath.basename(old.target) != posixpath.basename(new.target):
        return targets
    # A link typed in another case stays so for as long as it is right.
    as_typed = [link.target if _fold(target) == _fold(link.target) else target for target in targets]
    return as_typed + targets


def _needs_quotes(link: str) -> bool:
    read = read_front_matter(f"---\nalone: {link}\nwithin: see {link}\n---").properties
    return read != {"alone": link, "within": f"see {link}"}


def _escaped(link: Link, target: str) -> str:
    if link.style is LinkStyle.CANVAS:
        return json.dumps(target, ensure_ascii=False)[1:-1]
    if link.is_in_formula and _BREAKS_FORMULA.search(target):
        raise UnlinkableError(target)
    if link.style is LinkStyle.WIKI:
        is_in_bare_yaml = link.relation is not None and not link.quote
        if _BREAKS_WIKI_LINK.search(target) or (is_in_bare_yaml and _needs_quotes(f"[[{target}]]")):
            raise UnlinkableError(target)
        spelled = target.replace("\\", "\\\\").replace('"', '\\"') if link.quote == '"' else target
    else:
        unsafe = _BREAKS_ANGLED_LINK + (r"\s()" if link.style is LinkStyle.MARKDOWN else "")
        if link.style is LinkStyle.HTML:
            unsafe += "&'" if " " in link.spelling else r"&'\s"
        unsafe += "\x80-\U0010ffff" if _ENCODED_NON_ASCII.search(link.spelling) else ""
        spelled = re.sub(f"[{unsafe}]", lambda found: quote(found[0], errors="surrogateescape"), target)
    return spelled.replace("'", "''") if link.quote == "'" else spelled
