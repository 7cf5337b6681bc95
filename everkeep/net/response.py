"""An HTTP response, with its size limits and its status check."""

from collections.abc import Mapping
from dataclasses import dataclass
from http.client import responses
from typing import Self

from yarl import URL

from everkeep.net.url_rules import WebError
from everkeep.settings import MB

AGENT = "Everkeep"
"""The name by which servers know us."""
MAX_PAGE_BYTES = 10 * MB
MAX_PDF_BYTES = 50 * MB
_REDIRECTS = (301, 302, 303, 307, 308)


@dataclass(frozen=True, slots=True)
class Response:
    url: URL
    """Where the redirects ended."""
    status: int
    headers: Mapping[str, str]
    media_type: str
    charset: str | None
    body: bytes

    @property
    def is_pdf(self) -> bool:
        return self.body[:1024].lstrip().startswith(b"%PDF-")

    @property
    def location(self) -> str | None:
        return self.headers.get("Location") if self.status in _REDIRECTS else None

    @property
    def retry_after_s(self) -> int:
        asked = self.headers.get("Retry-After", "")
        return int(asked[:9]) if asked.isdecimal() else 0

    def check(self) -> Self:
        if not 200 <= self.status < 300:
            raise StatusError(self)
        return self


class StatusError(WebError):
    def __init__(self, response: Response) -> None:
        self.response = response
        status = f"{response.status} {responses.get(response.status, '')}".strip()
        if response.status == 429 or response.status >= 500:
            super().__init__("net.status_temporary", host=response.url.host, status=status)
        else:
            super().__init__("net.status_permanent", host=response.url.host, status=status)
