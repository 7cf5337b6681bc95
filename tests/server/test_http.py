import asyncio
import fcntl
import json
import os
import socket

import aiohttp
import pytest

from tests.support import REV_ZONE, TOKEN, Home, create_tree, read_tree

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
SECRET = f"/private_{TOKEN}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("http")
    create_tree(folder / "vault", {"wiki/.vault-policy": REV_ZONE, "wiki/log.md": "first\n"})
    settings = {
        "public_url": "https://notes.example.com",
        "allowed_hosts": ["nas.test"],
        "max_text_bytes": 4_000_000,
    }
    with Home(folder, folder / "vault").serve(log_requests=True, ui_port=None, **settings) as running:
        running.root = folder / "vault"
        yield running


async def ask(server, path=f"{SECRET}/mcp", *, method="POST", body=PING, **headers):
    data = body if isinstance(body, bytes) else json.dumps(body)
    headers = {"Content-Type": "application/json", **{k.replace("_", "-"): v for k, v in headers.items()}}
    async with aiohttp.request(method, server.base + path, data=data, headers=headers) as response:
        return response.status, await response.text()


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({}, 200),
        ({"path": "/mcp", "Authorization": f"Bearer {TOKEN}"}, 200),
        ({"path": "/health", "method": "GET"}, 200),
        ({"body": {"jsonrpc": "2.0", "method": "notifications/initialized"}}, 202),
        ({"body": b"{"}, 400),
        ({"MCP_Protocol_Version": "1999-01-01"}, 400),
        ({"path": "/mcp"}, 401),
        ({"path": "/mcp", "Authorization": f"Bearer {TOKEN}x"}, 401),
        ({"Host": "evil.test"}, 403),
        ({"Host": "localhost.evil.test"}, 403),
        ({"Origin": "https://evil.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost"}, 200),
        ({"Host": "[::1]:3100"}, 200),
        ({"Host": "Notes.Example.com", "Origin": "https://claude.ai"}, 200),
        ({"Host": "nas.test:8080", "Origin": "http://nas.test"}, 200),
        ({"method": "GET"}, 405),
        ({"method": "DELETE"}, 405),
        ({"Accept": "text/html"}, 406),
        ({"Accept": "application/json;q=0"}, 406),
        ({"Accept": "text/event-stream"}, 200),
        ({"Accept": "application/json"}, 200),
        ({"body": b" " * 8_000_000 + json.dumps(PING).encode()}, 200),
        ({"body": b" " * 9_100_000}, 413),
    ],
    ids=lambda value: str(value)[:50],
)
@pytest.mark.filterwarnings("ignore:Sending a large body")
async def test_statuses(server, request_, status):
    assert (await ask(server, **request_))[0] == status


@pytest.mark.parametrize(
    "path", ["/", "/private_wrong/mcp", f"{SECRET}/x", "/.well-known/oauth-protected-resource"]
)
@pytest.mark.parametrize("method", ["GET", "POST"])
async def test_any_other_path_is_an_empty_404(server, path, method):
    assert await ask(server, path, method=method) == (404, "")


@pytest.mark.parametrize("version", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
async def test_each_earlier_revision_is_spoken(server, version):
    hello = {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}

    _, text = await ask(server, body={**PING, "method": "initialize", "params": hello})

    assert json.loads(text)["result"]["protocolVersion"] == version


async def test_no_token_reaches_the_log(server):
    for path in (f"/.well-known/oauth-protected-resource{SECRET}/mcp", f"/{TOKEN}", f"/mcp?token={TOKEN}"):
        await ask(server, path)
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(f"POST {SECRET}/mcp HTTP/9\r\n\r\n".encode())
        connection.recv(100)
    await ask(server)
    await ask(server, "/health", method="GET")

    assert "POST /private_***/mcp 200" in server.log.read_text()
    assert TOKEN[-12:] not in server.log.read_text()


async def test_automations_call_tools_and_follow_the_changes(server):
    cursor = json.loads((await ask(server, f"{SECRET}/changes", method="GET"))[1])["cursor"]
    waiting = asyncio.create_task(ask(server, f"{SECRET}/changes?after={cursor}&wait=30", method="GET"))

    written = await ask(
        server, f"{SECRET}/write", body={"path": "a/b.md", "content": "hi"}, Content_Type="text/plain"
    )
    [change] = json.loads((await waiting)[1])["changes"]
    appended = await ask(
        server, f"{SECRET}/tools/append_file", body={"path": "wiki/log.md", "content": "next"}
    )
    refused = await ask(server, f"{SECRET}/write", body={"path": "wiki/log.md", "content": "blind"})

    assert (written[0], appended[0], refused[0]) == (200, 200, 422)
    assert (change["client"], change["paths"]) == ("main", ["a/b.md"])
    assert (server.root / "wiki/log.md").read_text().split() == ["first", "next"]
    assert (await ask(server, f"{SECRET}/tools/write_file", body=b"path=a"))[0] == 400


async def test_stopping_finishes_a_write_in_progress(home, root):
    with home.serve() as server:
        lock = os.open(root, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        writing = asyncio.create_task(ask(server, f"{SECRET}/write", body={"path": "a.md", "content": "hi"}))
        await asyncio.wait([writing], timeout=1)

        server.process.terminate()
        assert not (await asyncio.wait([writing], timeout=0.3))[0]
        os.close(lock)

        assert (await writing)[0] == 200
        assert server.process.wait(30) == 0
    assert (root / "a.md").read_text() == "hi"


async def test_the_plain_routes_keep_a_clients_folder_access_and_profile(home, root):
    create_tree(root, {".vault-policy": '{"trash": ".bin"}', "work/": None, "zebra/a.md": "zebra"})
    bound, reader, files = (
        home.run("client", "add", name, *options).stdout.split()[0].removesuffix("/mcp")
        for name, *options in (["b", "--folder", "work"], ["r", "--read-only"], ["f", "--profile", "files"])
    )
    operations = [
        ("write_file", {"path": "zebra/b.md", "content": "zebra"}),
        ("move_file", {"source": "zebra/a.md", "destination": "work/came.md"}),
        ("write_file", {"path": "work/went.md", "content": "leaving"}),
        ("move_file", {"source": "work/went.md", "destination": "zebra/went.md"}),
        ("trash_file", {"path": "zebra/b.md"}),
        ("trash_file", {"path": "work/came.md"}),
    ]
    with home.serve(ui_port=None) as server:
        for tool, arguments in operations:
            assert (await ask(server, f"{SECRET}/tools/{tool}", body=arguments))[0] == 200
        batch = [
            {"tool": "write_file", "arguments": {"path": f"{at}/c.md", "content": ""}}
            for at in ("zebra", "work")
        ]
        assert (await ask(server, f"{SECRET}/tools/batch_write", body={"operations": batch}))[0] == 200
        before = read_tree(root)

        _, feed = await ask(server, f"{bound}/changes?after=0", method="GET")
        refused = [
            (await ask(server, f"{who}/{route}", body={"path": "zebra/c.md", "content": "x"}))[0]
            for who in (bound, reader)
            for route in ("write", "tools/append_file")
        ]
        without_history = await ask(server, f"{files}/changes?after=0", method="GET")

    seen = {path for change in json.loads(feed)["changes"] for path in change["paths"]}
    assert seen == {"work/came.md", "work/c.md"}  # Not went.md, which has left the client's folder.
    assert (refused, without_history[0], read_tree(root)) == ([422] * 4, 403, before)


async def test_a_broken_request_is_a_400_and_no_traceback(server):
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(
            f"POST {SECRET}/mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{{".encode()
        )
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"GET /health?\xff HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert b" 400 " in connection.recv(100)

    assert (await ask(server, Content_Encoding="gzip"))[0] == 400
    assert (await ask(server))[0] == 200
    assert "Traceback" not in server.log.read_text()
