"""Why a database gives no answer. The service puts the file's path before each message."""

from everkeep.errors import EverkeepError


class DatabaseError(EverkeepError):
    """The file is no usable database, or the statement is wrong or not allowed."""


class QueryTimeoutError(DatabaseError):
    def __init__(self, seconds: float) -> None:
        super().__init__(
            f"The query timed out after {seconds * 1000:.0f} ms. Narrow it, or raise timeout_ms."
        )
