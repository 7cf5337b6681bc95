"""Tool declarations, and the answer type."""

import base64
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, Self

from everkeep.messages.message import Message
from everkeep.text.formatting import printable
from everkeep.tools.arguments import ArgumentType, Json, fields, validate


class Effect(Enum):
    """What a call can do. The protocol's hints follow from it."""

    READS = "reads"
    ADDS = "adds"
    """It writes, but alters nothing that exists."""
    CHANGES = "changes"


@dataclass(frozen=True, slots=True)
class Media:
    """A picture or a sound."""

    data: bytes
    media_type: str


@dataclass(frozen=True, slots=True)
class Answer:
    blocks: Sequence[str | Media]
    structured: Json | None = None
    error: Message | None = None
    rev: str | None = None
    """Of the one file that was read or written."""
    in_progress: bool = False
    """The work goes on in the background, and the same call tells how far it is."""

    @classmethod
    def failure(cls, error: Message) -> Self:
        return cls([f"Error: {error}"], error=error)

    @property
    def is_error(self) -> bool:
        return self.error is not None

    @property
    def text(self) -> str:
        return "\n".join(block for block in self.blocks if isinstance(block, str))

    def as_json(self) -> Json:
        """For automations and commands."""
        body: Json = {"ok": not self.is_error, "text": self.text}
        if self.error:
            body |= {"code": self.error.code, "reason": printable(str(self.error))}
        if self.rev:
            body["rev"] = self.rev
        if self.in_progress:
            body["in_progress"] = True
        if len(texts := [block for block in self.blocks if isinstance(block, str)]) > 1:
            body["blocks"] = texts
        if media := [block for block in self.blocks if isinstance(block, Media)]:
            body["media"] = [
                {"type": m.media_type, "base64": base64.b64encode(m.data).decode()} for m in media
            ]
        return body


Reply = str | Sequence[str | Media] | Answer
"""What a tool's function may return."""


@dataclass(frozen=True, slots=True)
class Tool:
    """A function with its public face.

    The function's positional parameters name the services that it needs, by their types; its keyword-only
    parameters are the validated arguments. One that takes a `Plan` runs inside the write path, returns a
    `WriteResult`, and can be part of a batch.
    """

    name: str
    title: str
    description: str
    arguments: ArgumentType
    function: Callable[..., Any]
    needs: tuple[type, ...]
    effect: Effect = Effect.READS
    idempotent: bool = True
    open_world: bool = False
    output_schema: Json | None = None

    def validate(self, arguments: object) -> Json:
        return validate(self.name, self.arguments, arguments)


def tool(
    title: str,
    description: str,
    arguments: Mapping[Any, ArgumentType],
    *,
    effect: Effect = Effect.READS,
    idempotent: bool | None = None,
    open_world: bool = False,
    output_schema: Json | None = None,
) -> Callable[[Callable[..., Any]], Tool]:
    """Declare a tool under its function's name. Reading tools count as idempotent, others do not."""

    def declare(function: Callable[..., Any]) -> Tool:
        parameters = inspect.signature(function).parameters.values()
        return Tool(
            function.__name__,
            title,
            description,
            fields(arguments),
            function,
            tuple(p.annotation for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD),
            effect,
            effect is Effect.READS if idempotent is None else idempotent,
            open_world,
            output_schema,
        )

    return declare
