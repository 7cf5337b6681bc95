"""Errors of text extraction."""

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.workers import WorkerUnavailableError


class UnreadableError(EverkeepError):
    """The file as it is now cannot be read. Asking again gives the same answer, quickly."""

    def __init__(self, path: str, reason: Message) -> None:
        super().__init__("extraction.unreadable", path=path, reason=reason)

    @property
    def reason(self) -> Message:
        reason: Message = self.values["reason"]
        return reason


class StillReadingError(WorkerUnavailableError):
    def __init__(self, path: str) -> None:
        super().__init__(Message("extraction.still_reading", path=path))
