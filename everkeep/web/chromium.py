"""Headless Chromium, to run a page's scripts. It has no network of its own: we make each request for it."""

import asyncio
import base64
import itertools
import json
import os
import shutil
import signal
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from everkeep.net.client import Fetcher
from everkeep.net.response import MAX_PAGE_BYTES, Response
from everkeep.net.url_rules import WebError
from everkeep.settings import MB

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-extensions", "--disable-dev-shm-usage", "--js-flags=--max-old-space-size=512"),
    # Whatever we do not answer, such as a WebSocket, finds no host: the rule covers numeric ones too.
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"),
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
# Chromium speaks its protocol on descriptors 3 and 4.
_WITH_PIPES = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
_NEEDED = ("Document", "Script", "XHR", "Fetch")
_TRANSPORT_HEADERS = ("content-encoding", "content-length", "transfer-encoding", "set-cookie")
_MAX_REQUESTS = 200
_MAX_BYTES = 50 * MB
_PARALLEL_REQUESTS = 4
_TIMEOUT_S = 25
_SETTLE_S = 10
_QUIET_S = 0.5
_TEXT_LENGTH = "document.readyState == 'complete' && document.body?.innerText.length || 0"


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _PROGRAMS)), None)


async def render(program: str, web: Fetcher, page: Response) -> Response:
    """The page as it stands once its scripts have come to rest."""
    try:
        async with asyncio.timeout(_TIMEOUT_S), _chromium(program) as process, asyncio.TaskGroup() as group:
            tab = _Tab(process, group, web, page)
            text = await tab.load()
            tab.close()
    except* (TimeoutError, OSError, EOFError, LookupError, asyncio.LimitOverrunError) as failures:
        raise WebError("web.chromium_failed", url=str(page.url)) from failures
    return replace(page, body=text.encode(errors="replace")[:MAX_PAGE_BYTES], charset="utf-8")


@asynccontextmanager
async def _chromium(program: str) -> AsyncIterator[asyncio.subprocess.Process]:
    with tempfile.TemporaryDirectory(prefix="everkeep-", ignore_cleanup_errors=True) as profile:
        # It refuses to start its sandbox as root.
        flags = [*_FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        process = await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _WITH_PIPES, "sh", program, *flags),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={"PATH": os.environ.get("PATH", os.defpath), "HOME": profile, "TMPDIR": profile},
            process_group=0,
            limit=4 * MAX_PAGE_BYTES,
        )
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            await process.communicate()


class _Tab:
    """One page, driven through the DevTools protocol."""

    def __init__(
        self, process: asyncio.subprocess.Process, group: asyncio.TaskGroup, web: Fetcher, page: Response
    ) -> None:
        assert process.stdin
        assert process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._group, self._web, self._page = group, web, page
        self._ids = itertools.count(1)
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._session: dict[str, str] = {}
        self._request_slots = asyncio.Semaphore(_PARALLEL_REQUESTS)
        self._bytes = 0
        self._requests: list[asyncio.Task[None]] = []
        self._listening = group.create_task(self._listen())

    async def load(self) -> str:
        target = await self._call("Target.createTarget", url="about:blank")
        attached = await self._call("Target.attachToTarget", targetId=target["targetId"], flatten=True)
        self._session = {"sessionId": attached["sessionId"]}
        await self._call("Fetch.enable")
        await self._call("Page.enable")
        await self._call("Page.navigate", url=str(self._page.url))
        await self._wait_until_idle()
        if not (await self._evaluate("location.protocol")).startswith("http"):  # Its own error page.
            raise LookupError
        return str(await self._evaluate("document.documentElement.outerHTML"))

    async def _wait_until_idle(self) -> None:
        """Wait until there is text, and neither it nor the requests have changed for a moment."""
        deadline, before = time.monotonic() + _SETTLE_S, None
        while time.monotonic() < deadline:
            await asyncio.sleep(_QUIET_S)
            length = await self._evaluate(_TEXT_LENGTH)
            now = (length, len(self._requests))
            if length and now == before and all(request.done() for request in self._requests):
                return
            before = now

    def close(self) -> None:
        for task in (self._listening, *self._requests):
            task.cancel()

    async def _evaluate(self, expression: str) -> Any:
        reply = await self._call("Runtime.evaluate", expression=expression, returnByValue=True)
        return reply["result"]["value"]

    async def _call(self, method: str, **parameters: object) -> Any:
        reply = self._replies[self._send(method, **parameters)] = asyncio.Future()
        return (await reply)["result"]

    def _send(self, method: str, **parameters: object) -> int:
        number = next(self._ids)
        message = {"id": number, "method": method, "params": parameters, **self._session}
        self._input.write(json.dumps(message).encode() + b"\0")
        return number

    async def _listen(self) -> None:
        while True:
            message = json.loads((await self._output.readuntil(b"\0"))[:-1])
            if (reply := self._replies.pop(message.get("id"), None)) and not reply.done():
                reply.set_result(message)
            elif message.get("method") == "Fetch.requestPaused":
                self._intercept(message["params"])
            elif message.get("method") == "Page.javascriptDialogOpening":
                self._send("Page.handleJavaScriptDialog", accept=False)

    def _intercept(self, paused: Any) -> None:
        """Scripts may read, as a visitor's browser would. They send no form, and load no picture."""
        is_needed = paused["request"]["method"] == "GET" and paused["resourceType"] in _NEEDED
        if is_needed and len(self._requests) < _MAX_REQUESTS:
            self._requests.append(
                self._group.create_task(self._fulfill(paused["requestId"], paused["request"]))
            )
        else:
            self._refuse(paused["requestId"])

    async def _fulfill(self, key: str, request: Any) -> None:
        try:
            response = await self._fetch(request["url"])
        except WebError:
            self._refuse(key)
            return
        headers = [
            {"name": k, "value": v}
            for k, v in response.headers.items()
            if k.lower() not in _TRANSPORT_HEADERS
        ]
        body = base64.b64encode(response.body).decode()
        self._send(
            "Fetch.fulfillRequest",
            requestId=key,
            responseCode=response.status,
            responseHeaders=headers,
            body=body,
        )

    async def _fetch(self, address: str) -> Response:
        if (url := self._web.step(self._page.url, address)) == self._page.url:
            return self._page
        async with self._request_slots:
            if self._bytes > _MAX_BYTES:
                raise WebError("web.scripts_too_large", megabytes=_MAX_BYTES // MB)
            response = await self._web.get(url, follow=False)
            self._bytes += len(response.body)
        return response

    def _refuse(self, key: str) -> None:
        self._send("Fetch.failRequest", requestId=key, errorReason="BlockedByClient")
