"""Sending what a thread writes as a download, no faster than the browser takes it."""

import asyncio
import io
import re
from collections.abc import Callable
from typing import IO, Any
from urllib.parse import quote

from aiohttp import web

from everkeep.vault.paths import one_line

INERT = {"Content-Security-Policy": "default-src 'none'; sandbox"}
_CHUNK_BYTES = 256 * 1024
_SILENCE_S = 300


class _BrowserGoneError(Exception):
    """Not an OSError, which the vault would take for a fault of its disk."""


class _Body(io.RawIOBase):
    def __init__(self, request: web.Request, response: web.StreamResponse) -> None:
        self._request = request
        self._response = response
        self._loop = asyncio.get_running_loop()

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        try:
            asyncio.run_coroutine_threadsafe(self._send(bytes(data)), self._loop).result()
        except OSError as err:
            raise _BrowserGoneError from err
        return len(data)

    async def _send(self, chunk: bytes) -> None:
        async with asyncio.timeout(_SILENCE_S):
            await self._response.prepare(self._request)
            await self._response.write(chunk)


async def send_attachment(
    request: web.Request, name: str, write: Callable[[IO[bytes]], None]
) -> web.StreamResponse:
    """What goes wrong before the first chunk is sent can still become a page."""
    name = one_line(name)
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    response = web.StreamResponse(headers={**INERT, "Content-Disposition": disposition})
    response.content_type = "application/octet-stream"
    body = _Body(request, response)
    output = io.BufferedWriter(body, _CHUNK_BYTES)
    try:
        await asyncio.to_thread(write, output)
        await asyncio.to_thread(output.flush)
    except _BrowserGoneError:
        if request.transport:
            request.transport.abort()
    finally:
        body.close()  # What a failure left in the buffer must not be sent when that is collected.
    return response
