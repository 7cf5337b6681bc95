"""The root of every error that is meant for a person or an assistant to read."""

from collections.abc import Mapping
from typing import Any, Self

from everkeep.messages.message import Message


class EverkeepError(Exception):
    """A refusal or failure, as a code and values. Its text stands in `everkeep/messages/`."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code)
        self._message = Message(code, **values)

    @classmethod
    def of(cls, message: Message) -> Self:
        """Rebuild an error from its message, as one that was stored or came from a worker."""
        error = cls.__new__(cls)
        EverkeepError.__init__(error, message.code, **message.values)
        return error

    def __str__(self) -> str:
        return str(self.message)

    @property
    def message(self) -> Message:
        return self._message

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def values(self) -> Mapping[str, Any]:
        return self.message.values

    @property
    def cause(self) -> str:
        return self.message.cause
