"""Streamed downloads with backpressure: a thread writes no faster than the browser reads."""

import asyncio
import io
import re
from collections.abc import Callable
from typing import IO, Any, cast
from urllib.parse import quote

from aiohttp import web

from everkeep.vault.paths import escape_name

INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}
_CHUNK_BYTES = 256 * 1024
_IDLE_TIMEOUT_S = 300


class _BrowserGoneError(Exception):
    """Not an OSError, which the vault would take for a fault of its disk."""


class _Body(io.RawIOBase):
    """It ignores `flush`, which a ZIP file calls even on its way out of a failure."""

    def __init__(self, request: web.Request, response: web.StreamResponse) -> None:
        self._request = request
        self._response = response
        self._loop = asyncio.get_running_loop()
        self._waiting = bytearray()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._waiting += data
        if len(self._waiting) >= _CHUNK_BYTES:
            asyncio.run_coroutine_threadsafe(self.send(), self._loop).result()
        return len(data)

    async def send(self) -> None:
        chunk, self._waiting = self._waiting, bytearray()
        try:
            async with asyncio.timeout(_IDLE_TIMEOUT_S):
                await self._response.prepare(self._request)
                await self._response.write(chunk)
        except OSError as err:
            raise _BrowserGoneError from err


async def send_attachment(
    request: web.Request, name: str, write: Callable[[IO[bytes]], None]
) -> web.StreamResponse:
    """What goes wrong before the first chunk is sent can still become a page."""
    name = escape_name(name)
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    response = web.StreamResponse(headers={**INERT, "Content-Disposition": disposition})
    response.content_type = "application/octet-stream"
    body = _Body(request, response)
    try:
        await asyncio.to_thread(write, cast("IO[bytes]", body))
        await body.send()
    except _BrowserGoneError:
        if request.transport:
            request.transport.abort()
    return response
