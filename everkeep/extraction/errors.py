"""Why a file gives no text."""

from everkeep.errors import EverkeepError
from everkeep.workers import WorkerUnavailableError


class UnreadableError(EverkeepError):
    """The file as it is now cannot be read. Asking again gives the same answer, quickly."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(f"Cannot read {path}. {reason}")
        self.reason = reason


class StillReadingError(WorkerUnavailableError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is still being read, in the background")
