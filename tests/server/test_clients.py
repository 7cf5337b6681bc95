"""The SDK's own client against real processes, in both generations of the protocol."""

import asyncio
import json
import re
import subprocess
from contextlib import asynccontextmanager

import pytest
from mcp import Client

from tests.support import CORPUS, EVERKEEP, REV_ZONE, Assistant, create_tree, needs_corpus, read_tree, rev_in

WAYS = [(transport, mode) for transport in ("http", "stdio") for mode in ("legacy", "auto")]


@asynccontextmanager
async def connected(home, transport, mode):
    if transport == "stdio":
        async with home.stdio(mode=mode) as client:
            yield client
    else:
        with home.serve() as server:
            async with Client(server.url, mode=mode) as client:
                yield client


@pytest.mark.parametrize(("transport", "mode"), WAYS)
async def test_a_whole_session(home, root, transport, mode):
    create_tree(root, {"wiki/.vault-policy": REV_ZONE, "wiki/jobs.md": "# Jobs\n- [ ] Pay the roofer\n"})
    note = root / "wiki/jobs.md"

    async with connected(home, transport, mode) as client:
        assert (client.protocol_version >= "2026") == (mode == "auto")
        assistant = Assistant.on(client)
        listing = await assistant.call("list_directory", path="wiki")
        assert listing.startswith("Policy: overwrite=rev, trash=.vault-trash")
        assert "[FILE] jobs.md" in listing

        assert "Nothing was written" in await assistant.refused("write_file", path=str(note), content="gone")

        hit = await assistant.call("grep_files", path="wiki", pattern="roofer")
        assert "  2: - [ ] Pay the roofer" in hit
        tick = [{"startLine": 2, "endLine": 2, "newText": "- [x] Pay the roofer"}]
        edited = await assistant.call("edit_file", path=str(note), edits=tick, rev=rev_in(hit))

        discarded = await assistant.call("trash_file", path=str(note), rev=rev_in(edited))
        assert not note.exists()
        in_trash = re.search(r"\S+/wiki/\.vault-trash/jobs__trash-\d{8}T\d{6}Z\.md", discarded)[0]
        await assistant.call("move_file", source=in_trash, destination=str(note))

    assert note.read_text() == "# Jobs\n- [x] Pay the roofer\n"


@needs_corpus
@pytest.mark.parametrize(("transport", "mode"), WAYS)
async def test_a_phrase_in_a_real_pdf_is_found_with_its_page(home, root, transport, mode):
    create_tree(root, {"docs/paper.pdf": (CORPUS / "documents/pdf/multicolumn.pdf").read_bytes()})

    async with connected(home, transport, mode) as client:
        hit = await Assistant.on(client).call("grep_files", path=".", pattern="Dutch, French, German")

    assert re.search(r"paper\.pdf · PDF document \(\.pdf\) · \d+ lines\n  L\d+ \(p\.3\): .*Dutch", hit)


async def test_two_processes_editing_one_note_lose_nothing(home, root):
    create_tree(root, {"log.md": "END\n"})

    async def add_lines(client, name):
        edits = ([{"oldText": "END", "newText": f"{name}-{n}\nEND"}] for n in range(100))
        await asyncio.gather(*(Assistant.on(client).call("edit_file", path="log.md", edits=e) for e in edits))

    async with connected(home, "http", "auto") as first, home.stdio() as second:
        await asyncio.gather(add_lines(first, "a"), add_lines(second, "b"))

    expected = {f"{name}-{n}" for name in "ab" for n in range(100)} | {"END"}
    assert sorted((root / "log.md").read_text().split()) == sorted(expected)


async def test_serving_changes_not_a_byte(home, root):
    before = create_tree(
        root, {"a.md": b"\xef\xbb\xbf---\r\nmeter: 00123\r\n---\r\nK\xc3\xbcche", "b/": None}
    )

    async with home.stdio() as client:
        await Assistant.on(client).call("grep_files", path=".", pattern="meter")

    assert read_tree(root) == before


@pytest.mark.parametrize("source", ["pipe", "file"])
def test_piped_requests_are_answered_and_stdout_holds_only_protocol(home, root, tmp_path, source):
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "x", "version": "1"}}
    write = {"name": "write_file", "arguments": {"path": "a.md", "content": "hi"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": write},
    ]
    (tmp_path / "input").write_text("".join(json.dumps({"jsonrpc": "2.0", **m}) + "\n" for m in messages))

    with (tmp_path / "input").open() as file:
        done = home.run(input=file.read()) if source == "pipe" else home.run(stdin=file)

    greeting, answer = map(json.loads, done.stdout.splitlines())
    assert greeting["result"]["protocolVersion"] == "2024-11-05"
    assert "change 1" in answer["result"]["content"][0]["text"]
    assert (root / "a.md").read_text() == "hi"


def test_stdio_ends_on_a_signal_while_its_input_is_open(home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(EVERKEEP, env=home.environment, **pipes) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        process.stdin.flush()
        process.stdout.readline()

        process.terminate()

        assert process.wait(30) == 0
