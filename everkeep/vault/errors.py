"""What can go wrong at a path. Each takes the path as the user sees it."""

import errno
import re
from collections.abc import Iterable

from everkeep.errors import EverkeepError


class OutsideError(EverkeepError):
    def __init__(self, path: str, root: str) -> None:
        super().__init__(f"Access denied: {path} is outside the allowed folder. Use a path under {root}.")


class BadLinkError(EverkeepError):
    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"Access denied: {path} is a symlink that {reason}. Use the real file's path.")


class SpellingError(EverkeepError):
    def __init__(self, name: str, *, shared: bool) -> None:
        super().__init__(
            f"Several entries of that folder have a name that reads as {name!r}. The owner must rename one."
            if shared
            else f"{name!r} is only the disk's alias of another name. Use the name in its folder's listing."
        )


class NotFoundError(EverkeepError):
    def __init__(self, path: str, similar: Iterable[str] = ()) -> None:
        """`similar` is gone through only once the message is read."""
        super().__init__(path)
        self._similar = similar

    def __str__(self) -> str:
        self._similar = similar = list(self._similar)
        advice = (
            f"Did you mean {' or '.join(similar)}?" if similar else "Check the name in its folder's listing."
        )
        return f"{self.args[0]} was not found. {advice}"


class NotAFolderError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is a file, not a folder. Check the path.")


class IsAFolderError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is a folder, not a file. Name a file in it; list_directory shows them.")


class SpecialFileError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is not a regular file but a pipe (FIFO), socket or device. Name a file.")


class TooLargeError(EverkeepError):
    def __init__(self, path: str, size: int, limit: int) -> None:
        super().__init__(
            f"{path} is too large: {size:,} bytes, and the limit is {limit:,}. Split the file, or ask the "
            "owner to raise max_text_bytes (notes) or max_doc_bytes (documents)."
        )


class UnavailableError(EverkeepError):
    def __init__(self, folder: str) -> None:
        super().__init__(
            f"The vault is unavailable: {folder} is missing or empty, as when its disk is not mounted. "
            "Nothing was changed. Mount it; or, if it is meant to be empty, the owner confirms that on the "
            "Vault policies page or with `everkeep vault confirm-empty`."
        )


class ExistsError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} already exists. Nothing was written. Give a full path that is still free.")


class ChangedMeanwhileError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__(f"Another program changed {path} just now. Nothing was written. Read it again.")


class DiskError(EverkeepError):
    """The operating system refused."""

    def __init__(self, path: str, cause: OSError) -> None:
        full = "the disk is full. Free some space and try again"
        denied = "permission denied. The owner must give Everkeep's user access"
        reason = {
            errno.ENOSPC: full,
            errno.EDQUOT: full,
            errno.EACCES: denied,
            errno.EPERM: denied,
            errno.EEXIST: "that name is taken, maybe in another letter case. Choose another",
            errno.EROFS: "the disk is mounted read-only. The owner must check the mount",
            errno.EXDEV: "it would cross to another disk. Copy the file instead, or set a trash on that disk",
        }.get(cause.errno or 0, f"{cause.strerror or cause}. Try again; if it persists, check the disk")
        if cause.errno in (errno.ENOENT, errno.EINVAL) and re.search(r'["*<>?|]', path):
            reason = 'Windows disks and shares allow none of " * < > ? | in a name. Choose another'
        super().__init__(f"Cannot use {path}: {reason}. Nothing was changed.")
