"""The SDK's client signs in to a real `everkeep serve`."""

import asyncio
import json
from contextlib import asynccontextmanager

import aiohttp
import httpx2
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from tests.support import TOKEN, Assistant, create_tree, free_port


@asynccontextmanager
async def connected(url, auth):
    async with (
        httpx2.AsyncClient(auth=auth) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield Assistant.on(client)


def let_access_tokens_expire(home):
    [file] = home.state.glob("vaults/*/clients.json")
    values = json.loads(file.read_text())
    for client in values["clients"]:
        client["grant"]["access"] = dict.fromkeys(client["grant"]["access"], 0)
    file.write_text(json.dumps(values))


async def test_one_sign_in_lasts_across_a_restart_and_a_renewal(home, root):
    create_tree(root, {"work/plan.md": "Ship it", "diary.md": "Dear diary"})
    code = home.run("client", "code", "--folder", "work").stdout.strip()
    visits = []

    async def type_the_code(url):
        async with aiohttp.ClientSession() as browser, browser.get(url) as page:
            await (await browser.post(page.url, data={"code": code})).read()

    async def open_url(url):
        visits.append(asyncio.create_task(type_the_code(url)))

    auth, port = BrowserAuth("SDK", open_url=open_url), free_port()
    with home.serve(port=port, oauth=True, log_requests=True) as first:
        async with connected(f"{first.base}/mcp", auth) as assistant:
            await assistant.call("write_file", path="work/new.md", content="Hello")
            await assistant.refused("write_file", path="diary.md", content="Gone")
    let_access_tokens_expire(home)
    with home.serve(port=port) as second:
        async with connected(f"{second.base}/mcp", auth) as assistant:
            assert "new.md" in await assistant.call("list_directory", path="work")
        async with connected(second.url, None) as assistant:
            assert "diary.md" in await assistant.call("list_directory", path=".")
        assert "POST /token 200" in second.log.read_text()
        assert "SDK" in home.run("client", "list").stdout

    await asyncio.gather(*visits)
    assert len(visits) == 1
    assert not any(secret in first.log.read_text() for secret in (code, TOKEN, "ticket="))


async def test_oauth_is_off_by_default(home):
    with home.serve() as server:
        async with aiohttp.ClientSession(server.base) as http:
            for path in ("/authorize", "/register", "/.well-known/oauth-protected-resource/mcp"):
                async with http.get(path) as response:
                    assert (response.status, await response.read()) == (404, b"")
