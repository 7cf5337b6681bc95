"""Why a document gives no text. The messages leave the file's name to the caller, who knows its path."""

from everkeep.errors import EverkeepError


class DocumentError(EverkeepError):
    """A refusal that holds for as long as the file's bytes stay the same."""

    template = "{}"

    def __init__(self, detail: str = "") -> None:
        # Keeping the detail as the only argument lets the error cross to another process unchanged.
        super().__init__(detail)

    def __str__(self) -> str:
        return self.template.format(*self.args)


class PasswordProtectedError(DocumentError):
    template = "The document is password-protected. Save a copy without the password to have it read."


class DamagedDocumentError(DocumentError):
    template = "The document is damaged or incomplete ({}). Copy it again, or open it and save it anew."


class DocumentTooLargeError(DocumentError):
    template = "The document is too large to read ({}). Split it, or save the part that you need."


class UnsupportedDocumentError(DocumentError):
    template = "The document cannot be read ({}). Save it as PDF or in a current Office format."
