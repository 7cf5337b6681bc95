"""File system errors. Each takes the path as the user sees it."""

import errno
import re
from collections.abc import Iterable

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message

_DISK_REASONS = {
    errno.ENOSPC: Message("vault.disk_full"),
    errno.EDQUOT: Message("vault.disk_full"),
    errno.EACCES: Message("vault.disk_denied"),
    errno.EPERM: Message("vault.disk_denied"),
    errno.EEXIST: Message("vault.disk_name_taken"),
    errno.EROFS: Message("vault.disk_read_only"),
    errno.EXDEV: Message("vault.disk_cross_device"),
}


class BadLinkError(EverkeepError):
    """A symlink that cannot be followed."""


class NotFoundError(EverkeepError):
    _similar: Iterable[str] = ()

    def __init__(self, path: str, similar: Iterable[str] = ()) -> None:
        """`similar` is lazy: it is gone through only once the message is read."""
        super().__init__("vault.not_found", path=path)
        self._similar = similar

    @property
    def message(self) -> Message:
        self._similar = list(self._similar)
        if self._similar:
            return Message(
                "vault.not_found_similar", path=self._message.values["path"], similar=self._similar
            )
        return self._message


class NotAFolderError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__("vault.not_a_folder", path=path)


class IsAFolderError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__("vault.is_a_folder", path=path)


class SpecialFileError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__("vault.special_file", path=path)


class TooLargeError(EverkeepError):
    def __init__(self, path: str, size: int, limit: int) -> None:
        super().__init__("vault.too_large", path=path, size=size, limit=limit)


class UnavailableError(EverkeepError):
    def __init__(self, folder: str) -> None:
        super().__init__("vault.unavailable", folder=folder)


class ExistsError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__("vault.exists", path=path)


class ChangedMeanwhileError(EverkeepError):
    def __init__(self, path: str) -> None:
        super().__init__("vault.changed_meanwhile", path=path)


class DiskError(EverkeepError):
    """An OSError at a path. Its `strerror` is a `Message` if we raised it ourselves."""

    def __init__(self, path: str, cause: OSError) -> None:
        other = Message("vault.disk_other", detail=cause.strerror or str(cause))
        reason = _DISK_REASONS.get(cause.errno or 0, other)
        if cause.errno in (errno.ENOENT, errno.EINVAL) and re.search(r'["*<>?|]', path):
            reason = Message("vault.disk_windows_name")
        super().__init__("vault.disk", path=path, reason=reason)
