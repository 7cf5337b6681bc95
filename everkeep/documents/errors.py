"""Errors of the document readers. The messages leave the file's name to the caller, who knows its path."""

from collections.abc import Iterator
from contextlib import contextmanager

from everkeep.errors import EverkeepError
from everkeep.messages.message import Message
from everkeep.text.encoding import NotTextError


class DocumentError(EverkeepError):
    """A refusal that holds for as long as the file's bytes stay the same."""

    def as_omission(self, part: Message) -> Message:
        """The same problem, said of one part of a document and without the advice."""
        raise NotImplementedError


class PasswordProtectedError(DocumentError):
    def __init__(self) -> None:
        super().__init__("documents.locked")

    def as_omission(self, part: Message) -> Message:
        return Message("documents.part_locked", part=part)


class DamagedDocumentError(DocumentError):
    def __init__(self, detail: Message | str) -> None:
        super().__init__("documents.damaged", detail=detail)

    def as_omission(self, part: Message) -> Message:
        return Message("documents.part_damaged", part=part, detail=self.values["detail"])


class DocumentTooLargeError(DocumentError):
    def __init__(self, detail: Message) -> None:
        super().__init__("documents.too_large", detail=detail)

    def as_omission(self, part: Message) -> Message:
        return Message("documents.part_too_large", part=part, detail=self.values["detail"])


class UnsupportedDocumentError(DocumentError):
    def __init__(self, detail: Message) -> None:
        super().__init__("documents.unsupported", detail=detail)

    def as_omission(self, part: Message) -> Message:
        return Message("documents.part_unsupported", part=part, detail=self.values["detail"])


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
        if isinstance(err, RecursionError) or "Excessive depth" in str(err):  # libxml2's words.
            raise DocumentTooLargeError(Message("documents.too_deep")) from err
        raise DamagedDocumentError(str(err)[:120] or type(err).__name__) from err
