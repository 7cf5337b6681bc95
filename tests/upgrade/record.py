"""Records a lived-in vault and its state folder with a released Everkeep, through its user interfaces alone.

    python -m tests.upgrade.record CHECKOUT tests/upgrade/1.0.0.tar.gz

The archive holds vault/, state/ and expected.json. Its tokens and secrets open nothing but this copy.
A release's archive is recorded once: when a test of it fails, the product is what needs the fix.
"""

import base64
import hashlib
import json
import os
import re
import shutil
import sys
import tarfile
import time
from contextlib import chdir, contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

from tests.support import Home, create_tree, read_tree, wait_until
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

FIRST_FILES = {
    "index.md": "# Index\n\nSee [the roof](house/roof.md).\n",
    "house/roof.md": "# Roof\n\nIt leaks.\n",
    "house/plan.bin": bytes(range(256)),
    "drafts/one.md": "One\r\nwith CRLF\r\n",
    "drafts/two.md": "\ufeffTwo, with a BOM\n",
    "contracts/gym.md": "Cancel in March.\n",
    "inbox/first.md": "First\n",
    "wiki/old.md": "Outdated\n",
    "diary.md": "Dear diary\n",
}
POLICIES = {
    ".": ["--mode", "free", "--trash"],
    "contracts": ["--mode", "readonly"],
    "inbox": ["--mode", "never"],
    "wiki": ["--mode", "rev", "--trash", "--purge-days", 30],
}
PAGES = {
    "/news.xml": support.rss("Frost", "Thaw"),
    "/docs/": '<title>Manual</title><h1>Manual</h1><p>How the boiler works.</p><a href="care">Care</a>',
    "/docs/care": "<title>Care</title><h1>Care</h1><p>Bleed the radiators in autumn.</p>",
}


class Recorder:
    def __init__(self, home, server):
        self.home, self.server, self.root = home, server, home.root
        self.tokens = {"main": token_in(home.run("token").stdout)}
        self.steps, self.latest = [], 0
        self.expected = {"tokens": self.tokens, "steps": self.steps, "checkpoints": {}}
        self.end_step(owner_only=True)

    def call(self, tool, /, by="main", **arguments):
        answer = call(self.server, self.tokens[by], tool, **arguments)
        assert answer["ok"], answer
        return answer["text"]

    def end_step(self, *, owner_only=False):
        """Note the changes since the last step, and the files after them."""
        self.call("get_history")  # It looks for changes from outside.
        cursor = json.loads(request(self.server.port, "/changes", token=self.tokens["main"]).text)["cursor"]
        numbers, self.latest = list(range(self.latest + 1, cursor + 1)), cursor
        self.steps.append({"changes": numbers, "owner_only": owner_only, "files": files_in(self.root)})

    @contextmanager
    def step(self, **options):
        yield
        self.end_step(**options)
        assert self.steps[-1]["changes"]

    def write(self, tool, /, **arguments):
        with self.step():
            self.call(tool, **arguments)

    def checkpoint(self, name, path):
        self.call("create_checkpoint", name=name, path=path, note=f"Stopped at {name}")
        self.expected["checkpoints"][name] = {"folder": path, "files": files_in(self.root)}

    def add_clients(self):
        rights = {"Jürgen": [], "reader": ["--read-only"], "roofer": ["--folder", "house"], "former": []}
        for name, options in rights.items():
            self.tokens[name] = token_in(self.home.run("client", "add", name, *options).stdout)

    def sign_in_with_oauth(self):
        port, verifier, back = self.server.port, "v" * 50, f"{SITE}/callback"
        metadata = {"client_name": "App", "redirect_uris": [back], "token_endpoint_auth_method": "none"}
        program = json.loads(request(port, "/register", body=metadata).text)["client_id"]
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        both = {"client_id": program, "redirect_uri": back}
        query = {"response_type": "code", "code_challenge": challenge, "code_challenge_method": "S256"}
        consent = urlsplit(request(port, f"/authorize?{urlencode(both | query)}").getheader("Location"))
        approval = self.home.run("client", "code", "phone", "--folder", "house").stdout.strip()
        approved = request(port, f"/consent?{consent.query}", form={"code": approval})
        [code] = parse_qs(urlsplit(approved.getheader("Location")).query)["code"]
        form = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        tokens = json.loads(request(port, "/token", form=both | form).text)
        self.tokens["phone"] = tokens["access_token"]
        self.expected["oauth"] = {"client_id": program, "refresh_token": tokens["refresh_token"]}

    def write_with_tools(self):
        self.write("write_file", path="Küche/Рецепт.md", content="# Борщ\n\nСвёкла 🥕\n")
        edits = [{"oldText": "It leaks.", "newText": "It is mended."}]
        self.checkpoint("before the roofer", "house")
        self.write("edit_file", by="roofer", path=f"{self.root}/house/roof.md", edits=edits)
        self.write("append_file", by="Jürgen", path="log.md", content="- paid", request_id="payment-1")
        self.write(
            "write_note", by="phone", path=f"{self.root}/house/boiler.md", content="Old", tags=["heat"]
        )
        self.write("write_file", by="former", path="drafts/one.md", content="One, again\n")
        operations = [
            {"tool": "write_file", "arguments": {"path": "lists/shop.md", "content": "Milk\n"}},
            {"tool": "append_file", "arguments": {"path": "drafts/two.md", "content": "More"}},
            {"tool": "move_file", "arguments": {"source": "log.md", "destination": "lists/log.md"}},
        ]
        self.write("batch_write", operations=operations)
        self.checkpoint("größer Umbau", "")
        self.write("move_file", source="house/roof.md", destination="house/Dach.md")
        self.write("move_file", source="drafts", destination="archive/drafts")
        self.write("copy_file", source="house/plan.bin", destination="archive/plan.bin")
        self.write("trash_file", path="lists/shop.md")
        self.write("trash_file", path="wiki/old.md", rev=hashlib.sha256(b"Outdated\n").hexdigest()[:8])
        self.write("write_file", path="lists/shop.md", content="A new list under an old name\n")
        self.write("write_file", path="index.md", content="Spoilt\n")
        self.write("restore", change=self.latest)
        self.write("write_file", path=FORGOTTEN, content="forget-me-please\n")
        self.write("write_file", path=FORGOTTEN, content="Removed\n")
        self.home.run("history", "forget", FORGOTTEN)

    def change_from_outside(self):
        with self.step():
            create_tree(self.root, {"Küche/Рецепт.md": "# Борщ\n\nСвёкла и капуста\n"})
        with self.step():
            create_tree(self.root, {"synced.md": "From the laptop\n"})
        with self.step():
            (self.root / "synced.md").rename(self.root / "lists/café.md")
        # What is deleted from outside is hidden from assistants, with all its past.
        with self.step(owner_only=True):
            self.call("append_file", path="diary.md", content="for the owner alone")
        with self.step(owner_only=True):
            (self.root / "diary.md").unlink()
        self.write("write_file", path="diary.md", content="Another diary\n")

    def use_the_web(self, site):
        run = self.home.run
        secrets = self.expected["webhook_secrets"] = {}
        for name, options in {"relay": ["--folder", "house", "--action", "created"], "gone": []}.items():
            added = run("webhook", "add", f"{SITE}/{name}", "--name", name, *options)
            secrets[name] = re.search(r"whsec_\S+", added.stdout)[0]
        self.write("write_file", path="house/gutter.md", content="Clean it\n")
        self.expected["undelivered"] = self.latest
        wait_until(lambda: {path for path, *_ in site.posts} == {"/relay", "/gone"})
        with self.step():
            run("feed", "add", f"{SITE}/news.xml", "--name", "News", "--every", 120, "--tag", "weather")
        run("feed", "add", f"{SITE}/missing.xml", "--name", "Broken", "--folder", "reading", check=False)
        self.write("trash_file", path=str(next(self.root.glob("feeds/News/*Frost*")).relative_to(self.root)))
        with self.step():
            run("save", f"{SITE}/docs/", "--path", "manual", "--max-depth", 1)

    def note_answers(self):
        """What the release itself says in the end."""
        expected, token, before = self.expected, self.tokens["main"], {}
        expected["owners_history"] = support.owners_history(self.home)
        expected["changes"] = {
            name: support.changes_seen_by(self.server, self.tokens[name]) for name in ("main", "roofer")
        }
        expected["versions"], expected["hidden_versions"] = [], []
        for step in self.steps:
            for path, text in step["files"].items():
                if (
                    path.endswith(".md")
                    and path != FORGOTTEN
                    and before.get(path) != text
                    and step["changes"]
                ):
                    number = step["changes"][-1]
                    answer = call(self.server, token, "read_text_file", path=path, change=number)
                    if answer["ok"]:
                        assert answer["blocks"][0].splitlines() == text.lstrip("\ufeff").splitlines(), answer
                        expected["versions"].append([path, number, answer["blocks"][0]])
                    else:
                        expected["hidden_versions"].append([path, number])
            before = step["files"]
        expected["trash"] = {
            name: content.decode()
            for name, content in read_tree(self.root).items()
            if content is not None and TRASH in name
        }
        _, session = support.sign_in_to_pages(self.home, self.server)
        expected["session"] = {"value": session, "host": f"127.0.0.1:{self.server.ui_port}"}


def token_in(text):
    return re.search(r"Bearer (\S+)", text)[1]


def live_in(home):
    create_tree(home.root, FIRST_FILES)
    for folder, options in POLICIES.items():
        home.run("policy", "set", folder, *options)
    with (
        support.web_site(PAGES, gone=["/gone"]) as site,
        home.serve(**SETTINGS, web_access=True, web_private_hosts=[SITE_HOST]) as server,
    ):
        recorder = Recorder(home, server)
        recorder.add_clients()
        recorder.sign_in_with_oauth()
        recorder.write_with_tools()
        recorder.change_from_outside()
        recorder.use_the_web(site)
        home.run("client", "revoke", "former")
        recorder.note_answers()
    with home.serve(ingress_peer="127.0.0.1") as server:
        assert request(server.ui_port, "/", headers={"X-Remote-User-Id": "first-visitor"}).status < 400
    return recorder.expected


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return None if member.name == "state/cache" else member


def record(checkout, archive):
    root = Path(OLD_VAULT)
    root.parent.mkdir()
    try:
        root.mkdir()
        home = Home(root.parent, root)
        home.environment["PYTHONPATH"] = str(checkout)
        del home.environment["EVERKEEP_TOKEN"]
        with chdir(home.folder):
            expected = live_in(home)
        # An upgrade leaves these as they are, but tar rounds them.
        expected["mtimes"] = {name: os.stat(root / name).st_mtime_ns for name in read_tree(root)}
        (home.folder / "expected.json").write_text(json.dumps(expected | {"time": time.time()}, indent=1))
        with tarfile.open(archive, "w:gz") as tar:
            for name in ("vault", "state", "expected.json"):
                tar.add(home.folder / name, name, filter=anonymous)
    finally:
        shutil.rmtree(root.parent)


if __name__ == "__main__":
    record(*(Path(argument).resolve() for argument in sys.argv[1:]))
