"""Errors as the owner reads them."""

from typing import NamedTuple

from everkeep.errors import EverkeepError
from everkeep.extraction.errors import UnreadableError
from everkeep.i18n.translator import Translator

_STATUS = {"NotFoundError": 404, "ExistsError": 409, "UnavailableError": 503}


class PageError(EverkeepError):
    """Its text stands in the catalogues, under `problem.<key>`."""

    def __init__(self, key: str, *, status: int = 400, **values: object) -> None:
        super().__init__(f"problem.{key}", **values)
        self.status = status


class Problem(NamedTuple):
    status: int
    text: str
    detail: str = ""
    """A service's own message, where it is in English only."""


def render_error(error: EverkeepError, words: Translator) -> Problem:
    """The services write for assistants and terminals, so the usual errors have words of their own here."""
    if isinstance(error, PageError):
        return Problem(error.status, words(error.code, **error.values))
    name = type(error).__name__
    status = _STATUS.get(name, 400)
    if f"error.{name}" in words:
        return Problem(status, words(f"error.{name}"))
    message = error.reason if isinstance(error, UnreadableError) else str(error)
    if retold := words.retell(message):
        return Problem(status, retold)
    return Problem(status, words("problem.failed"), message)
