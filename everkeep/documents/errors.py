"""Why a document gives no text. The messages leave the file's name to the caller, who knows its path."""

from collections.abc import Iterator
from contextlib import contextmanager

from everkeep.errors import EverkeepError
from everkeep.text.encoding import NotTextError


class DocumentError(EverkeepError):
    """A refusal that holds for as long as the file's bytes stay the same."""

    template = "{}"

    def __init__(self, detail: str = "") -> None:
        # Keeping the detail as the only argument lets the error cross to another process unchanged.
        super().__init__(detail)

    def __str__(self) -> str:
        return self.template.format(*self.args)

    @property
    def cause(self) -> str:
        """The middle of a sentence about a part: "is password-protected"."""
        return self.template.partition(". ")[0].removeprefix("The document ").format(*self.args)


class PasswordProtectedError(DocumentError):
    template = "The document is password-protected. Save a copy without the password to have it read."


class DamagedDocumentError(DocumentError):
    template = "The document is damaged or incomplete ({}). Copy it again, or open it and save it anew."


class DocumentTooLargeError(DocumentError):
    template = "The document is too large to read ({}). Split it, or save the part that you need."


class UnsupportedDocumentError(DocumentError):
    template = "The document cannot be read ({}). Save it as PDF or in a current Office format."


class NoSuchPageError(DocumentError):
    template = "There is no {}."

    @classmethod
    def check(cls, number: int, count: int) -> None:
        if not 1 <= number <= count:
            raise cls(f"page {number}: the document has {count} page(s). Ask for 1 to {count}")


class HeicError(DocumentError):
    template = (
        "The document is a HEIC photo, which Everkeep cannot decode. Export it as JPEG. An iPhone saves "
        "JPEG with Settings > Camera > Formats > Most Compatible."
    )


@contextmanager
def translate_errors() -> Iterator[None]:
    """Turn whatever a parser raises into a `DocumentError`. They fail in more ways than they declare."""
    try:
        yield
    except NotTextError as err:
        raise DamagedDocumentError("it holds binary data in place of text") from err
    except (DocumentError, ImportError):
        raise
    except MemoryError as err:
        raise DocumentTooLargeError("it needs more memory than a reader may use") from err
    except Exception as err:
        if isinstance(err, RecursionError) or "Excessive depth" in str(err):
            raise DocumentTooLargeError("its parts are nested too deeply") from err
        raise DamagedDocumentError(str(err)[:120] or type(err).__name__) from err
