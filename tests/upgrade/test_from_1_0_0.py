"""What Everkeep 1.0.0 stored opens whole. record.py made the archive, and says what is in it.

Only user interfaces are used, so the code and its formats may change freely. The processes run with their
clock set to just after the recording, so that no token, change or trashed file ever expires.
"""

import json
import os
import re
import tarfile
import time
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import pytest
from mcp import Client
from standardwebhooks import Webhook

from tests.support import Assistant, Home, read_tree, wait_until
from tests.upgrade import support
from tests.upgrade.support import (
    FORGOTTEN,
    OLD_VAULT,
    SETTINGS,
    SITE,
    SITE_HOST,
    TRASH,
    call,
    files_in,
    request,
)

HERE = Path(__file__).parent
ARCHIVE = HERE / "1.0.0.tar.gz"


@pytest.fixture(scope="module")
def expected():
    with tarfile.open(ARCHIVE) as tar:
        return json.load(tar.extractfile("expected.json"))


@pytest.fixture
def home(tmp_path, expected):
    with tarfile.open(ARCHIVE) as tar:
        tar.extractall(tmp_path, filter="data")
    home = Home(tmp_path, tmp_path / "vault")
    for name, mtime in expected["mtimes"].items():
        os.utime(home.root / name, ns=(mtime, mtime))
    environment = home.environment
    del environment["EVERKEEP_TOKEN"]
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE / "clock"), os.getenv("PYTHONPATH")]))
    environment["CLOCK_BEHIND_S"] = str(time.time() - expected["time"] - 60)
    home.configure(**SETTINGS)
    home.run("vault", "moved-from", OLD_VAULT)
    return home


@pytest.fixture
def server(home):
    with home.serve() as running:
        yield running


@pytest.fixture
def ask(server, expected):
    """Calls a tool with the token that 1.0.0 gave a client."""
    return lambda client, tool, /, **arguments: call(server, expected["tokens"][client], tool, **arguments)


def without(files, *names):
    return {name: text for name, text in files.items() if name not in names}


def line_with(text, *words):
    return any(all(word in line for word in words) for line in text.splitlines())


async def test_the_history_lists_every_change_and_reads_every_version(home, server, ask, expected):
    assert support.owners_history(home) == expected["owners_history"]
    for client, changes in expected["changes"].items():
        found = support.changes_seen_by(server, expected["tokens"][client])
        assert [{key: change[key] for key in changes[0]} for change in found] == changes

    async with Client(f"{server.base}/private_{expected['tokens']['main']}/mcp") as client:
        assistant = Assistant.on(client)
        for path, number, text in expected["versions"]:
            result = await assistant.result("read_text_file", path=path, change=number)
            assert result.content[0].text == text, (path, number)
        for path, number in expected["hidden_versions"]:
            await assistant.refused("read_text_file", path=path, change=number)
        history = await assistant.call("get_history", diff=True, limit=1000)
    assert "Spoilt" in history
    assert "for the owner alone" not in history
    assert "forget-me-please" not in history

    assert ask("Jürgen", "append_file", path="log.md", content="- paid", request_id="payment-1")["ok"]
    assert files_in(home.root) == expected["steps"][-1]["files"]


def test_every_change_is_undone_newest_first(home, ask, expected):
    steps = expected["steps"]
    for before, step in reversed(list(pairwise(steps))):
        if without(before["files"], FORGOTTEN) == without(step["files"], FORGOTTEN):
            continue
        for number in reversed(step["changes"]):
            if step["owner_only"]:
                home.run("undo", number)
            else:
                answer = ask("main", "restore", change=number)
                assert answer["ok"], (number, answer["text"])
        assert without(files_in(home.root), FORGOTTEN) == without(before["files"], FORGOTTEN), step["changes"]


def test_checkpoints_restore(home, expected):
    for name, checkpoint in expected["checkpoints"].items():
        refusal = home.run("undo", "--checkpoint", name, check=False).stderr
        home.run("undo", "--checkpoint", name, "--rev", re.search(r"rev\W+([0-9a-f]{8})\b", refusal)[1])
        found, wanted = (
            {path: text for path, text in files.items() if path.startswith(checkpoint["folder"])}
            for files in (files_in(home.root), checkpoint["files"])
        )
        assert without(found, FORGOTTEN) == wanted, name


def test_clients_keep_their_tokens_and_rights(home, server, ask, expected):
    log = home.run("client", "log", "--limit", 1000).stdout
    assert line_with(log, "roofer", "edit_file")
    assert line_with(log, "former", "write_file")

    def rights(token):
        """Whether it reads in the house, writes there, and reads elsewhere."""
        house = home.root / "house"
        return [
            call(server, token, "read_text_file", path=f"{house}/Dach.md")["ok"],
            call(server, token, "append_file", path=f"{house}/visits.md", content="Here")["ok"],
            call(server, token, "read_text_file", path=f"{home.root}/index.md")["ok"],
        ]

    tokens = expected["tokens"]
    assert rights(tokens["main"]) == rights(tokens["Jürgen"]) == [True, True, True]
    assert rights(tokens["reader"]) == [True, False, True]
    assert rights(tokens["roofer"]) == rights(tokens["phone"]) == [True, True, False]
    assert request(server.port, "/changes", token=tokens["former"]).status == 401

    refreshed = request(server.port, "/token", form={"grant_type": "refresh_token", **expected["oauth"]})
    assert refreshed.status == 200, refreshed.text
    assert rights(json.loads(refreshed.text)["access_token"]) == [True, True, False]
    writers = [change["client"] for change in support.changes_seen_by(server, tokens["main"])]
    assert writers[-4:] == ["Jürgen", "roofer", "phone", "phone"]

    # The cookie's name follows the vault's path, so it is taken from a new sign-in.
    name, _ = support.sign_in_to_pages(home, server)
    for value, is_open in (expected["session"]["value"], True), ("unknown", False):
        headers = {"Host": expected["session"]["host"], "Cookie": f"{name}={value}"}
        assert (request(server.ui_port, "/", headers=headers).status < 400) is is_open


def test_the_pages_still_belong_to_their_first_visitor(home):
    with home.serve(ingress_peer="127.0.0.1") as server:
        assert request(server.ui_port, "/", headers={"X-Remote-User-Id": "second-visitor"}).status == 403
        assert request(server.ui_port, "/", headers={"X-Remote-User-Id": "first-visitor"}).status < 400


def test_policies_hold_and_the_trash_restores(home, ask, expected):
    assert not ask("main", "write_file", path="contracts/new.md", content="New")["ok"]
    assert ask("main", "write_file", path="inbox/new.md", content="New")["ok"]
    assert ask("main", "write_file", path="wiki/new.md", content="New")["ok"]
    rev = re.search(r"rev ([0-9a-f]{8})", ask("main", "read_text_file", path="wiki/new.md")["text"])[1]
    assert not ask("main", "write_file", path="inbox/new.md", content="Other", rev=rev)["ok"]
    assert not ask("main", "write_file", path="wiki/new.md", content="Other")["ok"]
    assert ask("main", "write_file", path="wiki/new.md", content="Other", rev=rev)["ok"]
    assert ask("main", "write_file", path="index.md", content="Other")["ok"]
    assert re.search(r"purge\D*30\b", ask("main", "list_directory", path="wiki")["text"])

    assert len(expected["trash"]) == 3
    for number, (path, text) in enumerate(expected["trash"].items()):
        restored = f"{path.partition(TRASH)[0]}back-{number}.md"
        assert ask("main", "move_file", source=path, destination=restored)["ok"]
        assert read_tree(home.root)[restored] == text.encode()


def test_feeds_and_webhooks_go_on_where_they_stopped(home, expected):
    feeds, webhooks = home.run("feed", "list").stdout, home.run("webhook", "list").stdout
    for fact in f"{SITE}/news.xml", "120", f"{SITE}/missing.xml", f"{home.root}/reading", "404":
        assert fact in feeds
    for fact in f"{SITE}/relay", f"{home.root}/house", f"{SITE}/gone", "410", "Paused":
        assert fact in webhooks

    def delivered(name):
        return [json.loads(body)["data"].get("change") for path, _, body in site.posts if path == f"/{name}"]

    with (
        support.web_site({"/news.xml": support.rss("Frost", "Thaw", "Storm")}) as site,
        home.serve(web_private_hosts=[SITE_HOST]) as server,
    ):
        before = files_in(home.root)
        home.run("feed", "fetch", "News")
        [(path, note)] = without(files_in(home.root), *before).items()
        assert path == "feeds/News/Storm.md"
        assert "weather" in note

        token = expected["tokens"]["main"]
        assert call(server, token, "append_file", path="house/gutter.md", content="Filtered out")["ok"]
        assert call(server, token, "write_file", path="house/new.md", content="Told")["ok"]
        latest = support.changes_seen_by(server, token)[-1]["change"]
        assert wait_until(lambda: delivered("relay")) == [latest]

        assert not delivered("gone")
        home.run("webhook", "test", "gone")
        wait_until(lambda: latest in delivered("gone"))
        assert delivered("gone") == [None, *range(expected["undelivered"], latest + 1)]

    for path, headers, body in site.posts:
        sent = datetime.fromtimestamp(int(headers["webhook-timestamp"]), UTC)
        signer = Webhook(expected["webhook_secrets"][path.removeprefix("/")])
        assert headers["webhook-signature"] == signer.sign(headers["webhook-id"], sent, body)
