"""Errors of SQL queries. The service puts the file's path before each message."""

from everkeep.errors import EverkeepError


class DatabaseError(EverkeepError):
    """The file is no usable database, or the statement is wrong or not allowed."""


class QueryTimeoutError(DatabaseError):
    def __init__(self, seconds: float) -> None:
        super().__init__("sql.timeout", milliseconds=seconds * 1000)
