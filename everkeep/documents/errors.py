"""Errors of the document readers. The messages leave the file's name to the caller, who knows its path."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.encoding import NotTextError

_LIBXML_NO_MEMORY = 2


class DocumentError(EverkeepError):
    """A refusal that holds for as long as the file's bytes stay the same."""

    omission_code: ClassVar[str]

    def as_omission(self, part: Message) -> Message:
        """The same problem, said of one part of a document and without the advice."""
        return Message(self.omission_code, part=part, **self.values)


class PasswordProtectedError(DocumentError):
    omission_code = "documents.part_locked"

    def __init__(self) -> None:
        super().__init__("documents.locked")


class DamagedDocumentError(DocumentError):
    omission_code = "documents.part_damaged"

    def __init__(self, detail: Message | str) -> None:
        super().__init__("documents.damaged", detail=detail)


class DocumentTooLargeError(DocumentError):
    omission_code = "documents.part_too_large"

    def __init__(self, detail: Message) -> None:
        super().__init__("documents.too_large", detail=detail)


class UnsupportedDocumentError(DocumentError):
    omission_code = "documents.part_unsupported"

    def __init__(self, detail: Message) -> None:
        super().__init__("documents.unsupported", detail=detail)


def check_page(number: int, count: int) -> None:
    if not 1 <= number <= count:
        raise EverkeepError("documents.no_such_page", number=number, count=count)


@contextmanager
def translate_errors() -> Iterator[None]:
    """Turn whatever a parser raises into a `DocumentError`. They fail in more ways than they declare."""
    try:
        yield
    except NotTextError as err:
        raise DamagedDocumentError(Message("documents.binary_data")) from err
    except (DocumentError, ImportError):
        raise
    except MemoryError as err:
        raise DocumentTooLargeError(Message("documents.out_of_memory")) from err
    except Exception as err:
        if isinstance(err, SyntaxError) and getattr(err, "code", None) == _LIBXML_NO_MEMORY:
            raise DocumentTooLargeError(Message("documents.out_of_memory")) from err
        if isinstance(err, RecursionError) or "Excessive depth" in str(err):  # libxml2's words.
            raise DocumentTooLargeError(Message("documents.too_deep")) from err
        raise DamagedDocumentError(str(err)[:120] or type(err).__name__) from err
