"""MCP over standard input and output."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, cast

import anyio
from mcp.server import Server
from mcp.server.stdio import stdio_server

_DRAIN_TIMEOUT_S = 55
_READ_BYTES = 65536


class StdioStreams:
    """The process's own streams, in the shape that the SDK's transport takes.

    The SDK's default changes threads three times a call, and drops the answers still due when the input ends.
    """

    def __init__(self) -> None:
        self._input = os.dup(0)
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)  # Whatever else prints must not reach the client.
        self._loop = asyncio.get_running_loop()
        self._lines = asyncio.StreamReader(limit=sys.maxsize)
        self._due: set[str] = set()
        self._answered = asyncio.Event()
        try:
            self._loop.add_reader(self._input, self._read)
        except PermissionError:  # A plain file cannot be waited for, and need not be.
            while self._read():
                pass

    def end(self) -> None:
        """Take no more requests."""
        self._loop.remove_reader(self._input)
        self._lines.feed_eof()

    async def __aiter__(self) -> AsyncIterator[str]:
        async for line in self._lines:
            if text := line.decode("utf-8-sig", errors="replace").strip():
                self._track(text)
                yield text
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_TIMEOUT_S):
                while self._due:
                    self._answered.clear()
                    await self._answered.wait()

    async def write(self, line: str) -> None:
        self._track(line)
        with suppress(BrokenPipeError):
            self._output.write(line.encode())
            self._output.flush()

    async def flush(self) -> None:
        self._answered.set()

    def _track(self, line: str) -> None:
        """Note a request as due, until it is answered or cancelled."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            message = json.loads(line)
            if "method" not in message:
                self._due.discard(str(message["id"]))
            elif message["method"] == "notifications/cancelled":
                self._due.discard(str(message["params"]["requestId"]))
            elif type(message["id"]) in (int, str):
                self._due.add(str(message["id"]))

    def _read(self) -> bool:
        """False at the end of the input."""
        with suppress(ConnectionError):
            if data := os.read(self._input, _READ_BYTES):
                self._lines.feed_data(data)
                return True
        self.end()
        return False


async def serve_stdio(server: Server[Any], stdio: StdioStreams) -> None:
    streams = cast(anyio.AsyncFile[str], stdio)
    async with stdio_server(streams, streams) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
