"""The one way to the network: every connection is checked, and every answer is bounded in size and time."""

import asyncio
import socket
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from http.client import responses
from typing import Self

import aiohttp
from yarl import URL

from everkeep.capture.addresses import (
    PrivateAddressError,
    WebError,
    check_step,
    check_url,
    endpoint,
    is_listed,
    is_public,
    parse_url,
)
from everkeep.settings import MB

AGENT = "Everkeep"
MAX_PAGE_BYTES = 10 * MB
MAX_PDF_BYTES = 50 * MB
MAX_REDIRECTS = 10
TIMEOUT_S = 30
_REDIRECTS = (301, 302, 303, 307, 308)
_PDF_TYPES = ("application/pdf", "application/octet-stream")


class StatusError(WebError):
    def __init__(self, response: "Response") -> None:
        self.response, status = response, response.status
        answer = f"{status} {responses.get(status, '')}".strip()
        advice = "Try again later." if status == 429 or status >= 500 else "Check the address."
        super().__init__(f"{response.url.host} answered {answer}. {advice}")


class RedirectLoopError(WebError):
    def __init__(self, url: URL) -> None:
        super().__init__(f"{url.host} redirects in a loop, or over {MAX_REDIRECTS} times. Check the address.")


class _NotPublicError(OSError):
    """Only an OSError makes aiohttp go on to a name's next address."""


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


class Fetcher:
    """An async context manager. It uses no proxy and keeps no cookies."""

    def __init__(self, private_hosts: Sequence[str], *, timeout_s: float = TIMEOUT_S) -> None:
        self._private_hosts = private_hosts
        self._timeout_s = timeout_s

    async def __aenter__(self) -> Self:
        self._listed = _session(aiohttp.TCPConnector())
        self._public = _session(aiohttp.TCPConnector(family=socket.AF_INET, socket_factory=_public_socket))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._listed.close()
        await self._public.close()

    async def get(
        self, url: URL, headers: Mapping[str, str] | None = None, *, follow: bool = True
    ) -> Response:
        """The answer, whatever its status. Only a successful one has a body."""
        async with self._in_time(url):
            for _ in range(MAX_REDIRECTS + 1):
                async with self._request("GET", url, headers) as reply:
                    response = _response(url, reply, await _read(url, reply) if reply.status < 300 else b"")
                if not (follow and response.location):
                    return response
                url = self.step(url, response.location)
        raise RedirectLoopError(url)

    async def post(self, url: URL, body: bytes, headers: Mapping[str, str]) -> Response:
        """No redirect is followed, and the answer's body is not read."""
        async with self._in_time(url), self._request("POST", url, headers, body) as reply:
            return _response(url, reply, b"")

    def step(self, page: URL, address: str) -> URL:
        """Where a page redirects or its script asks to go, if we may follow."""
        target = parse_url(address, page)
        check_step(page, target, self._private_hosts)
        return target

    @asynccontextmanager
    async def _in_time(self, url: URL) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(self._timeout_s):
                yield
        except TimeoutError as err:
            raise WebError(f"{url.host} did not finish its answer in {self._timeout_s:g} s.") from err

    @asynccontextmanager
    async def _request(
        self, method: str, url: URL, headers: Mapping[str, str] | None, body: bytes | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        check_url(url, self._private_hosts)
        session = self._listed if is_listed(url, self._private_hosts) else self._public
        try:
            async with session.request(
                method, url, headers=headers, data=body, allow_redirects=False
            ) as reply:
                yield reply
        except (aiohttp.ClientError, ValueError) as err:
            raise _translated(url, err) from err


def _response(url: URL, reply: aiohttp.ClientResponse, body: bytes) -> Response:
    return Response(url, reply.status, reply.headers, reply.content_type, reply.charset, body)


def _session(connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        headers={"User-Agent": f"Mozilla/5.0 (compatible; {AGENT})"},
        max_field_size=65536,  # Real content security policies exceed the default.
    )


def _public_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """It sees the numeric address just before connecting, so no trick of DNS gets past it."""
    family, kind, protocol, _, (host, *_) = address
    if not is_public(str(host)):
        raise _NotPublicError
    return socket.socket(family, kind, protocol)


async def _read(url: URL, reply: aiohttp.ClientResponse) -> bytes:
    most = MAX_PDF_BYTES if reply.content_type in _PDF_TYPES else MAX_PAGE_BYTES
    too_large = WebError(f"{url.host} sends more than the limit of {most // MB} MB. Nothing of it was kept.")
    if (reply.content_length or 0) > most:
        raise too_large
    body = bytearray()
    async for chunk in reply.content.iter_chunked(MB):
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)


def _translated(url: URL, err: Exception) -> WebError:
    """The message names the server alone, since the rest of an address may be a secret."""
    match err:
        case aiohttp.ClientConnectorCertificateError():
            return WebError(f"The certificate of {url.host} cannot be trusted, so nothing was sent.")
        case aiohttp.ClientSSLError():
            return WebError(f"{endpoint(url)} does not speak HTTPS properly. Check the address.")
        case aiohttp.ClientConnectorDNSError():
            return WebError(f"The name {url.host} was not found. Check the address and the network.")
        case aiohttp.ClientConnectorError(os_error=_NotPublicError()):
            return PrivateAddressError(url)
        case aiohttp.ClientConnectorError():
            return WebError(f"{endpoint(url)} cannot be reached. Check the address, or try again later.")
    return WebError(f"{url.host} broke off, or sent a malformed answer. Try again later.")
