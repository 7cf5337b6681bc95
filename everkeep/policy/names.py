"""File name rules: reserved, protected and portable names."""

import re
import unicodedata

from everkeep.errors import EverkeepError

MARKER = ".vault-policy"
DEFAULT_TRASH = ".vault-trash"
TEMP_PREFIX = ".everkeep-"

_PROGRAM_FOLDERS = frozenset({"node_modules", "__pycache__"})
_PROGRAM_DOT_FOLDERS = (
    ".git",
    ".obsidian",
    ".claude",
    ".stversions",
    ".stfolder",
    ".ssh",
    ".vscode",
    ".github",
)
_HARMLESS_DOT_FILES = re.compile(r"\.(gitignore|gitkeep|keep|.+\.(md|txt))")
_UNPORTABLE = re.compile(r"[\x00-\x1f\x7f\\:\ud800-\udfff]|[. ]$")


def filesystem_key(name: str) -> str:
    """One spelling for all those that some file system takes for the same name."""
    if not name.isascii():
        name = "".join(c for c in unicodedata.normalize("NFKC", name) if unicodedata.category(c) != "Cf")
    # casefold() alone leaves the dotless i, which exFAT equates with I.
    return name.upper().casefold().rstrip(". ")


def is_skipped_folder(name: str) -> bool:
    """Whether searches and the history pass over a folder of this name."""
    return name.startswith(".") or name in _PROGRAM_FOLDERS


def check_unprotected(parts: tuple[str, ...], *, is_folder: bool) -> None:
    """Refuse a path that tools must not write. Every program's own dot names are covered, known or not."""
    for depth, name in enumerate(parts, 1):
        folded = filesystem_key(name)
        is_file = depth == len(parts) and not is_folder
        harmless = is_file and _HARMLESS_DOT_FILES.fullmatch(folded) and not folded.startswith(TEMP_PREFIX)
        if is_skipped_folder(folded) and not harmless:
            raise EverkeepError("policy.protected_name", name=name)


def check_new_name(name: str) -> None:
    if _UNPORTABLE.search(name):
        raise EverkeepError("policy.unportable_name", name=name)


def portable_name(name: str) -> str:
    return _UNPORTABLE.sub("-", name)


def is_trash_name(name: str) -> bool:
    """Whether a marker may name this folder as its trash."""
    if not name.strip() or "/" in name or _UNPORTABLE.search(name) or len(name.encode()) > 255:
        return False
    folded = filesystem_key(name)
    return not folded.startswith(TEMP_PREFIX) and folded not in {
        MARKER,
        *_PROGRAM_FOLDERS,
        *_PROGRAM_DOT_FOLDERS,
    }
