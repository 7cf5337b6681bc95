"""No tool or route shows a masked secret, confirms a guess at one, or lets a client lose or expose it."""

import json
import re
import sqlite3
from contextlib import closing
from email.message import EmailMessage
from pprint import pformat
from zipfile import ZipFile

import pytest

from everkeep.access.rights import Rights
from everkeep.tools.registry import all_tools
from everkeep.vault.actors import Actor
from tests.documents.printed import make_pdf
from tests.server.test_no_leaks import (  # noqa: F401
    BAIT,
    create_documents,
    samples,
    settings,
    site,
    walk_routes,
    walk_tools,
)
from tests.support import REV_ZONE, create_tree, read_tree, rev_in

MASKED, PLAIN = Actor("masked", mask_secrets=True), Actor("plain")
NOTE = """---
kind: handoff
password: {0}
---
harbour password: {0}
- [ ] Tell Ann that the harbour password is "{0}"

Password:
{0}
"""
FILES = {
    "work/AGENTS.md": "harbour password: zqbrief\n",
    "work/accounts.csv": "site,password\nharbour,zqcell\n",
    "work/page.html": "<table><tr><th>Site<th>Password<tr><td>harbour<td>zqhtml</table>",
    "work/mail.eml": "Subject: harbour\nContent-Transfer-Encoding: quoted-printable\n\nPass=\nword: zqmail\n",
    "work/.hidden/.env": "HARBOUR_PASSWORD=zqenv\n",
    "work/login.json": '{"site": "harbour", "password": "zqjson"}',
    "work/password.txt": "zqalone harbour\n",
    "work/plain.md": f"{BAIT}\n",
}
PLACES = [".", "work", "work/open.md", "work/note.md", "work/new.md", *FILES]
PLACES += ["work/keys.db", "work/keys.pdf", "work/open.pdf", "work/open.png"]
DATABASE = """
CREATE TABLE notes (id INTEGER PRIMARY KEY, site TEXT COLLATE NOCASE, password TEXT UNIQUE, remark);
INSERT INTO notes VALUES (7, 'harbour', 'zqcolumn', 'old password: zqremark'), (9, 'shop', 'zqother', NULL);
CREATE TABLE settings (key, value);
INSERT INTO settings VALUES ('wifi_password', 'zqsetting'), ('colour', 'blue');
CREATE VIEW renamed AS SELECT password AS word FROM notes;
CREATE VIRTUAL TABLE texts USING fts5(body);
INSERT INTO texts VALUES ('password: zqindexed');
CREATE VIRTUAL TABLE recipes USING fts5(body);
INSERT INTO recipes VALUES ('soup');
"""


@pytest.fixture
def call(services):
    async def call(tool, actor=MASKED, **arguments):
        return await services.toolbox.call(actor, tool, arguments)

    return call


@pytest.fixture
async def lived_in(services, root, call):
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', "work/note.md": "", **FILES})
    await call("create_checkpoint", PLAIN, name="start", path="work", note="password: zqpoint")
    for word in ("zqfirst", "zqsecond"):
        await call("write_file", PLAIN, path="work/note.md", content=NOTE.format(word))
    await call("append_file", PLAIN, path="work/mail.eml", content="Bye")
    create_documents(root / "work", "open", "open", BAIT)
    (root / "work/keys.pdf").write_bytes(
        make_pdf([["Nothing on this page"], ["The harbour wifi password: zqpdf"]])
    )
    with closing(sqlite3.connect(root / "work/keys.db")) as db:
        db.executescript(DATABASE)


async def test_no_tool_shows_a_secret(services, samples):  # noqa: F811
    services.index.update()

    leaks, succeeded = await walk_tools(services, MASKED, samples, PLACES)

    assert not leaks, pformat(leaks, width=200)
    assert succeeded == set(all_tools())


async def test_without_masking_the_walk_finds_secrets(services, samples):  # noqa: F811
    leaks, _ = await walk_tools(services, PLAIN, samples, ["work", "work/note.md", "work/keys.db"])

    assert leaks.keys() >= {
        *("read_text_file", "grep_files", "search_vault", "search", "fetch", "get_file_info"),
        *("get_brief", "get_history", "sqlite_query", "restore"),
    }


@pytest.mark.parametrize(("rights", "is_masked"), [({}, True), ({"mask_secrets": False}, False)])
async def test_routes_mask_for_a_read_only_client(services, lived_in, rights, is_masked):
    leaks, *_ = await walk_routes(services, services.clients.add("reader", Rights(read_only=True, **rights)))

    assert bool(leaks) != is_masked, leaks


PROBES = [
    ("grep_files", {"path": ".", "pattern": "GUESS"}),
    ("grep_files", {"path": ".", "pattern": r"GUESS|\[secret\]"}),
    ("grep_files", {"path": "work/note.md", "pattern": "password: GUESS"}),
    ("search_vault", {"query": "GUESS"}),
    ("search_vault", {"query": "harbour GUESS"}),
    ("search_vault", {"query": '"password GUESS"'}),
    ("search_vault", {"where": ["password=GUESS"]}),
    ("search_vault", {"where": ["password<GUESS"], "sort": "password"}),
    ("search", {"query": "GUESS"}),
    ("read_text_file", {"path": "work/note.md", "section": "GUESS"}),
    ("edit_file", {"path": "work/note.md", "edits": [{"oldText": "GUESS", "newText": "x"}]}),
    ("write_file", {"path": "work/note.md", "content": NOTE.format("GUESS")}),
    *(
        ("sqlite_query", {"path": "work/keys.db", "sql": sql})
        for sql in (
            "SELECT count(*) FROM main.notes WHERE password = 'GUESS' OR instr(remark, 'GUESS')",
            "SELECT 1 FROM renamed WHERE hex(substr(word, 1, 8)) = hex('GUESS')",
            "SELECT 1 FROM settings WHERE value LIKE 'GUESS%'",
            "SELECT 1 FROM (SELECT 'GUESS' AS password) NATURAL JOIN notes",
            "SELECT 1 FROM texts WHERE texts MATCH 'GUESS'",
            "SELECT 1 FROM texts('GUESS')",
            "SELECT 1 FROM texts_content WHERE instr(c0, 'GUESS')",
        )
    ),
]


@pytest.mark.parametrize("is_indexed", [True, False])
async def test_a_right_guess_gets_the_answer_of_a_wrong_one(services, lived_in, call, is_indexed):
    if is_indexed:
        services.index.update()

    # Only grep answers without the index.
    for tool, arguments in (probe for probe in PROBES if is_indexed or probe[0] == "grep_files"):
        answers = set()
        await call(tool, **arguments)
        services.extractor.finish()  # What is still being extracted would show in the answers.
        for guess in ("zqaaaaaa", "zqsecond", "zqhtml", "zqcolumn", "zqsetting", "zqindexed", "zqmail"):
            answer = await call(tool, **json.loads(json.dumps(arguments).replace("GUESS", guess)))
            answers.add(re.sub(r"\d+ ms", "", answer.text.replace(guess, "GUESS")))

        assert len(answers) == 1, arguments


async def test_other_clients_find_the_secret_in_one_file(services, lived_in, call, root):
    services.index.update()
    for actor, query in ((PLAIN, "zqsecond"), (PLAIN, "Ann"), (MASKED, "Ann")):
        assert (await call("search_vault", actor, query=query)).text.count("note.md") == 1
        assert "in 1 file(s)" in (await call("grep_files", actor, path=".", pattern=query)).text

    (root / "work/note.md").unlink()

    for actor in (PLAIN, MASKED):
        assert (await call("search_vault", actor, query="Ann")).text.startswith("No hits")


@pytest.mark.parametrize(
    ("sql", "rows"),
    [
        (
            "SELECT rowid, * FROM notes WHERE site = 'Harbour'",
            [[7, 7, "harbour", "[secret]", "old password: [secret]"]],
        ),
        ("SELECT value FROM settings", [["[secret]"], ["blue"]]),
        ("SELECT body FROM texts", [["password: [secret]"]]),
        ("SELECT body FROM recipes('soup')", [["soup"]]),
    ],
)
async def test_sql_gives_all_but_the_secrets(lived_in, call, sql, rows):
    assert json.loads((await call("sqlite_query", path="work/keys.db", sql=sql)).text)["rows"] == rows


async def test_a_range_of_lines_is_masked_without_its_label(lived_in, call):
    assert (await call("read_text_file", path="work/note.md", tail=1)).blocks[0] == "[secret]"


async def test_another_encoding_cannot_garble_the_label(call, root):
    (root / "ru.md").write_bytes("Это заметка про наш домашний роутер.\nПароль: zqrouter\n".encode("cp1251"))

    assert "Пароль: [secret]" in (await call("read_text_file", path="ru.md")).text
    assert (await call("read_text_file", path="ru.md", encoding="cp1252")).is_error


async def test_only_the_page_with_the_secret_is_withheld(lived_in, call):
    assert "shows a secret" in (await call("read_pdf_page", path="work/keys.pdf", page=2)).text
    assert "shows a secret" in (await call("read_media_file", path="work/keys.pdf#2")).text
    assert not (await call("read_pdf_page", path="work/keys.pdf", page=1)).is_error


HARMFUL_WRITES = [
    ("write_file", {"path": "work/note.md", "content": NOTE.format("[secret]")}),
    ("write_file", {"path": "work/note.md", "content": "Tidied"}),
    ("write_file", {"path": "work/new.md", "content": NOTE.format("[secret]")}),
    ("write_note", {"path": "work/note.md", "properties": {"password": None}}),
    ("append_file", {"path": "work/note.md", "content": "PIN: [secret]"}),
    ("append_file", {"path": "work/note.md", "content": "x", "rev": "00000000"}),
    ("append_file", {"path": "work/mail.eml", "content": "x", "rev": "00000000"}),
    ("edit_file", {"path": "work/note.md", "edits": [{"oldText": "\nPassword:\n", "newText": "\n"}]}),
    ("edit_file", {"path": "work/accounts.csv", "edits": [{"oldText": "password", "newText": "word"}]}),
    ("copy_file", {"source": "work/plain.md", "destination": "work/note.md"}),
    ("copy_file", {"source": "work/note.md", "destination": "work/song.mp3"}),
    ("move_file", {"source": "work/password.txt", "destination": "work/word.txt"}),
    ("append_file", {"path": "work/password.txt", "content": "and more"}),
    ("move_file", {"source": "work/mail.eml", "destination": "work/mail.txt"}),
]


async def test_a_write_that_would_lose_or_expose_a_secret_is_refused(lived_in, call, root):
    before = read_tree(root)

    for tool, arguments in HARMFUL_WRITES:
        answer = await call(tool, **arguments)

        assert answer.is_error, arguments
        assert "zq" not in answer.text
        assert read_tree(root) == before


async def test_writes_beside_a_secret_keep_it(lived_in, call, root):
    await call("edit_file", path="work/note.md", edits=[{"oldText": "handoff", "newText": "task"}])
    await call("append_file", path="work/note.md", content="More")
    await call("write_note", path="work/note.md", properties={"state": "done"})
    await call("copy_file", source="work/note.md", destination="work/copy.md")

    text = (root / "work/copy.md").read_text()
    assert text.count("zqsecond") == 4
    assert all(added in text for added in ("kind: task", "More", "state: done"))


async def test_a_secret_made_of_two_edits_is_masked_in_the_diff(lived_in, call):
    edits = [{"oldText": BAIT, "newText": "PIN: 47"}, {"oldText": "47", "newText": "4711"}]

    assert "+PIN: [secret]" in (await call("edit_file", path="work/plain.md", edits=edits)).text


async def test_a_folder_that_is_gone_stands_for_no_file(services, call, root):
    await call("write_file", PLAIN, path="old/page.html", content=FILES["work/page.html"])
    await call("move_file", PLAIN, source="old", destination="new")

    assert (await call("read_text_file", path="old", change=services.history.latest())).is_error


@pytest.mark.parametrize("name", ["card.md", "card.json", "card.eml"])
@pytest.mark.parametrize("is_indexed", [True, False])
async def test_no_rev_depends_on_a_secret(services, call, root, name, is_indexed):
    text = '{"harbour": 1, "pin": "%s"}' if name == "card.json" else "Subject: card\n\nharbour PIN: %s\n"
    create_tree(root, {".vault-policy": REV_ZONE})
    told = ""
    for pin in ("4711", "8150"):
        create_tree(root, {name: text % pin})
        await call("get_history")
        if is_indexed:
            services.index.update()
        for tool, arguments in (
            ("read_text_file", {"path": name}),
            ("read_text_file", {"path": name, "change": services.history.latest() or None}),
            ("get_file_info", {"path": name}),
            ("grep_files", {"path": ".", "pattern": BAIT}),
            ("search_vault", {"query": BAIT}),
            ("search_vault", {"sort": "modified"}),
            ("fetch", {"id": name}),
            ("trash_file", {"path": name}),
        ):
            told += (await call(tool, **arguments)).text

    (rev,) = set(re.findall(r"rev\W+([0-9a-f]{8})\b", told))
    assert rev_in((await call("move_file", source=name, destination=f"my {name}", rev=rev)).text) == rev
    assert rev_in((await call("trash_file", path=f"my {name}", rev=rev)).text) == rev


async def test_discarding_a_file_with_a_secret_can_be_undone(call, root):
    before = create_tree(root, {".vault-policy": REV_ZONE, "card.md": "PIN: 4711\n", ".vault-trash/": None})
    rev = rev_in((await call("read_text_file", path="card.md")).text)
    await call("trash_file", path="card.md", rev=rev)

    assert "PIN: [secret]" in (await call("grep_files", path=".vault-trash", pattern="PIN")).text
    assert not (await call("restore", change=1)).is_error
    assert read_tree(root) == before


@pytest.mark.parametrize("name", ["export.json", "export.zip", "export.txt"])
async def test_the_export_of_a_password_manager_is_masked(call, root, name):
    fields = [{"name": "PIN", "value": "4711"}, {"name": "Wifi password", "value": "zqfield"}]
    export = {"totp": "zqJBSWY3DPEHPK3PXP", "fields": fields, "password": {"value": "zqplain"}}
    listed = {} if name == "export.txt" else {"passwords": ["zqone1", "zqtwo2"]}
    text = json.dumps({"site": BAIT, **listed, **export})
    (root / name).write_text(text)
    if name == "export.zip":
        with ZipFile(root / name, "w") as archive:
            archive.writestr("export.json", text)

    shown = (await call("read_text_file", path=name)).text

    assert BAIT in shown
    assert not re.search(r"zq|\b4711\b", shown)


async def test_a_file_of_secrets_is_masked_in_an_archive_and_in_a_mail(call, root):
    with ZipFile(root / "config.zip", "w") as archive:
        archive.writestr("config/a.yaml", "name: first")
        archive.writestr("config/secrets.yaml", "nas: zqnas\ncamera: zqcamera\n")
        archive.writestr("config/z.yaml", f"name: {BAIT}")
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "ann@example.org", BAIT
    mail.add_attachment("zqalone\n", filename="password.txt")
    (root / "mail.eml").write_bytes(bytes(mail))

    for name in ("config.zip", "mail.eml"):
        shown = (await call("read_text_file", path=name)).text
        assert BAIT in shown
        assert "zq" not in shown
    assert not re.search(r"zq\w", (await call("grep_files", path=".", pattern="zq")).text)


async def test_a_table_is_masked_anew_once_its_name_is_a_label(call, root):
    (root / "list.csv").write_text("old\nzqone1\nzqtwo2\n")
    assert "zqone1" in (await call("sqlite_query", path="list.csv", sql="SELECT * FROM data")).text
    (root / "list.csv").rename(root / "passwords.csv")

    shown = (await call("sqlite_query", path="passwords.csv", sql="SELECT * FROM data")).text

    assert "[secret]" in shown
    assert "zq" not in shown


async def test_the_rev_of_a_restore_is_no_hash_of_a_secret(call, root):
    await call("write_file", PLAIN, path="card.md", content="PIN: 4711\n")
    await call("append_file", PLAIN, path="card.md", content="Later")

    plain, masked = [rev_in((await call("restore", actor, change=1)).text) for actor in (PLAIN, MASKED)]

    assert (await call("restore", change=1, rev=plain)).is_error
    assert not (await call("restore", change=1, rev=masked)).is_error
