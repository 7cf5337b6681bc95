"""Uploads. The body is spooled outside the vault, and enters it whole or not at all."""

import asyncio
import shutil
import tempfile
from typing import IO

from aiohttp import ClientPayloadError, web
from aiohttp.http import HttpProcessingError

from everkeep.settings import MB
from everkeep.ui.errors import PageError
from everkeep.ui.name_checks import free_path, new_path
from everkeep.ui.request import PageRequest
from everkeep.ui.routing import Routes
from everkeep.ui.url_ids import text_of
from everkeep.vault.errors import DiskError
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath

routes = Routes()
MAX_UPLOAD_BYTES = 2048 * MB
_SPARE_BYTES = 64 * MB
"""Home Assistant often shares the disk, and must not find it full."""
_IDLE_TIMEOUT_S = 120


@routes.post("/files/{path}/upload/{name}/check")
def check(request: PageRequest) -> web.Response:
    """Lets the page ask about a clash before it sends a byte."""
    path = _destination(request)
    with request.services.vault.resolve(path) as resolved:
        return web.json_response({"is_taken": resolved.found is not None})


@routes.post("/files/{path}/upload/{name}")
async def upload(request: PageRequest) -> web.Response:
    vault = request.services.vault
    path = await asyncio.to_thread(_destination, request)
    try:
        with tempfile.TemporaryFile(dir=vault.cache) as spool:
            await _receive(request.http, spool, request.number("size"))
            stored = await asyncio.to_thread(_store, request, path, spool)
    except OSError as err:
        raise DiskError(vault.display_path(path), err) from err
    return web.json_response({"name": stored.name})


def _destination(request: PageRequest) -> VaultPath:
    vault, size = request.services.vault, request.number("size")
    path = new_path(vault, request.path(), text_of(request.value("name")), is_folder=False)
    if size > MAX_UPLOAD_BYTES:
        raise PageError("upload_too_large", status=413, size=request.translator.size(MAX_UPLOAD_BYTES))
    if shutil.disk_usage(vault.cache).free < size + _SPARE_BYTES:
        raise PageError("disk_full", status=507)
    return path


async def _receive(request: web.Request, spool: IO[bytes], size: int) -> None:
    """The page states the size, since the ingress proxy drops Content-Length."""
    received = 0
    try:
        while received <= size and (
            chunk := await asyncio.wait_for(request.content.read(MB), _IDLE_TIMEOUT_S)
        ):
            received += await asyncio.to_thread(spool.write, chunk)
    except (ConnectionError, TimeoutError, ClientPayloadError, HttpProcessingError) as err:
        raise PageError("upload_broken") from err
    if received != size:
        raise PageError("upload_broken")


def _store(request: PageRequest, path: VaultPath, spool: IO[bytes]) -> VaultPath:
    spool.flush()
    content, clash = Content.of_descriptor(spool.fileno()), request.value("clash")
    with request.services.vault.writing("upload") as plan:
        if clash == "replace":
            return plan.put(path, content)
        return plan.create(free_path(plan, path) if clash == "keep" else path, content)
