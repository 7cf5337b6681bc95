"""The root of every error that is meant for a person or an assistant to read."""

import re
from collections.abc import Mapping
from typing import Any, Self

from everkeep.messages.message import Message


class EverkeepError(Exception):
    """A refusal or failure, as a code and values. Its text stands in `everkeep/messages/`."""

    def __init__(self, code: str, /, **values: Any) -> None:
        super().__init__(code)
        if not re.fullmatch(r"[a-z_]+\.\w+", code):  # TRANSITION
            code, values = "general.verbatim", {"text": code}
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
        if type(self).__str__ is not EverkeepError.__str__:  # TRANSITION
            return Message("general.verbatim", text=str(self))
        return self._message

    @property
    def code(self) -> str:
        return self.message.code

    @property
    def values(self) -> Mapping[str, Any]:
        return self.message.values

    @property
    def cause(self) -> str:
        if self.code == "general.verbatim":  # TRANSITION
            return str(self).partition(" Nothing was")[0].removesuffix(".")
        return self.message.cause
