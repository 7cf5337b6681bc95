"""Renaming, moving, discarding, tagging and deleting for good."""

import json
import re

import pytest

from everkeep.access.rights import Rights
from everkeep.journal.queries import ChangeFilter
from everkeep.server.rest import _change_json
from everkeep.ui.url_ids import id_of
from everkeep.vault.paths import VaultPath
from everkeep.vault.purge import trash_items
from everkeep.webhooks.payload import change_message
from tests.support import REV_ZONE, create_tree, read_tree
from tests.ui.visitor import page_of

PRIVATE = '{"private": true}'


def files(root):
    return {path: data for path, data in read_tree(root).items() if not path.endswith("/")}


def outside_trash(root):
    return {path: data for path, data in read_tree(root).items() if ".vault-trash" not in path}


async def act(owner, what, *paths, **fields):
    """The page that follows, or else the script's answer."""
    ticked = {f"ticked.{id_of(path)}": "on" for path in paths}
    answer = (await owner.post(f"/files/-/selection/{what}", **ticked, **fields)).json
    return await owner.get(answer["location"]) if "location" in answer else answer


async def rename(owner, path, **fields):
    return await owner.press(await owner.follow(await owner.get(page_of(path)), "Rename"), "Save", **fields)


async def undo(owner, page):
    page = await owner.press(page, "Undo")
    return await owner.press(page, "Undo") if "Undo this change?" in page.text else page


async def test_a_renamed_paper_keeps_its_extension_links_and_sidecar(owner, root):
    tree = {"a/scan.txt": "x", "a/scan.txt.md": "![[./scan.txt]]", "n.md": "[bill](a/scan.txt)", "b/": ""}
    before = create_tree(root, tree | {".vault-policy": '{"readonly": true}'})

    page = await rename(owner, "a/scan.txt", name="Bill 1.2", folder=id_of("b"))

    assert (root / "n.md").read_text() == "[bill](b/Bill%201.2.txt)"
    assert (root / "b/Bill 1.2.txt.md").read_text() == "![[./Bill 1.2.txt]]"
    await undo(owner, page)
    assert read_tree(root) == before


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("b", "there already"),
        ("a:b", "colon"),
        (".secret", "dot"),
        ("f/../a", "usable"),
        ("a.txt", "Go on?"),
    ],
)
async def test_a_rename_that_is_refused_changes_nothing(owner, root, name, reason):
    before = create_tree(root, {"a.md": "a", "b.md": "b"})

    assert reason in (await rename(owner, "a.md", name=name)).text
    assert read_tree(root) == before


async def test_a_private_folder_is_renamed_with_its_rules(owner, root, assistant):
    create_tree(root, {"Diary/.vault-policy": PRIVATE, "Diary/a.md": "walrus", "Diary/b.md": "[[Diary/a]]"})

    await rename(owner, "Diary", name="Journal")

    assert (root / "Journal/b.md").read_text() == "[[Journal/a]]"
    assert "Journal" not in await assistant.call("grep_files", pattern="walrus", path=".")


async def test_a_selection_moves_as_one_change_and_asks_about_taken_names(owner, root):
    tree = {
        "a.md": "[b](b.md) [c](f/c.md)",
        "b.md": "[a](a.md)",
        "f/c.md": "[n](../n.md)",
        "n.md": "[a](a.md)",
    }
    before = create_tree(root, tree | {"to/b.md": "other"})
    move = {"folder": id_of("to")}

    assert "b.md" in (await act(owner, "move", "a.md", "b.md", "f", **move))["question"]
    assert read_tree(root) == before
    page = await act(owner, "move", "a.md", "b.md", "f", **move, confirmed="yes")

    assert files(root) == {
        "n.md": b"[a](to/a.md)",
        "to/a.md": b"[b](b%20%282%29.md) [c](f/c.md)",
        "to/b (2).md": b"[a](a.md)",
        "to/b.md": b"other",
        "to/f/c.md": b"[n](../../n.md)",
    }
    await undo(owner, page)
    assert read_tree(root) == before
    assert "into itself" in (await act(owner, "move", "a.md", "f", folder=id_of("f"), subfolder="g"))["error"]
    assert read_tree(root) == before


async def test_a_move_asks_first_if_it_changes_who_can_read(owner, root, services):
    tree = {"p/.vault-policy": PRIVATE, "p/a.md": "", "p/in/b.md": "", "p/own/.vault-policy": PRIVATE}
    before = create_tree(root, tree | {"work/team/": ""})
    services.clients.add("Coder", Rights(folder=VaultPath.of("work/team")))

    assert (
        "read it: a.md, in." in (await act(owner, "move", "p/a.md", "p/in", "p/own", folder="-"))["question"]
    )
    assert "read it: a.md" in (await rename(owner, "p/a.md", folder="-")).text
    assert "Coder" in (await rename(owner, "work", name="job")).text
    assert read_tree(root) == before
    assert "was moved" in (await act(owner, "move", "p/a.md", folder=id_of("p/in"))).text
    assert "was moved" in (await act(owner, "move", "p/in", folder="-", confirmed="yes")).text


async def test_restoring_asks_first_if_the_private_folder_has_been_renamed(owner, root):
    create_tree(root, {".vault-policy": REV_ZONE, "p/.vault-policy": PRIVATE, "p/a.md": "secret"})
    await act(owner, "discard", "p/a.md")
    await rename(owner, "p", name="q")

    assert "read it: a.md" in (await owner.press("/trash", "Restore")).text
    assert not (root / "p").exists()


@pytest.mark.parametrize("marker", [{}, {".vault-policy": REV_ZONE}])
async def test_a_folder_is_discarded_whole_with_or_without_a_trash(owner, root, services, marker):
    tree = {
        "f/a.md": "a",
        "f/.git/HEAD": "h",
        "f/g/.vault-policy": REV_ZONE,
        "f/g/old.md": "",
        "f/empty/": "",
    }
    create_tree(root, marker | tree | {"b.txt": "b", "b.txt.md": "on b"})
    await act(owner, "discard", "f/g/old.md")
    before = read_tree(root)

    page = await act(owner, "discard", "f", "b.txt")

    assert outside_trash(root).keys() == marker.keys()
    assert sorted((await owner.get("/trash")).texts("//li//a/bdi")) == ["b.txt", "f"]
    await undo(owner, page)
    assert {
        path: data for path, data in read_tree(root).items() if not path.startswith(".vault-trash")
    } == before
    await owner.press(page_of("f"), "Move this folder")
    await owner.press("/trash", "Restore: f")
    assert (root / "f/a.md").read_text() == "a"
    assert [str(item.origin) for item in trash_items(services.vault)] == ["f/g/old.md"]


@pytest.mark.parametrize("marker", [{}, {".vault-policy": REV_ZONE}])
@pytest.mark.parametrize("path", ["up", "up/p", "up/p/in", "up/p/in/walrus.md"])
async def test_what_was_private_stays_so_in_the_trash_and_after(
    owner, root, services, assistant, marker, path
):
    create_tree(
        root, marker | {"up/p/.vault-policy": PRIVATE, "up/p/in/walrus.md": "tusk", ".vault-trash/": ""}
    )
    services.history.maintainer.catch_up()

    async def seen():
        found = await assistant.call("grep_files", pattern="tus.", path=".vault-trash")
        return found + await assistant.call("get_history") + await assistant.call("get_brief")

    await act(owner, "discard", path)
    assert "walrus" not in await seen()
    await owner.press("/trash/empty", "Delete for good")
    assert "walrus" not in await seen()
    assert not list(root.rglob("walrus*"))


@pytest.mark.parametrize("trash", [".vault-trash", "bin"])
async def test_a_trash_that_goes_along_with_its_folder_keeps_its_secrets(owner, root, assistant, trash):
    tree = {"up/.vault-policy": f'{{"trash": "{trash}"}}', "up/p/.vault-policy": PRIVATE, "up/p/a.md": "tusk"}
    create_tree(root, tree | {"up/b.md": "tusk"})
    await act(owner, "discard", "up/p/a.md", "up/b.md")
    await rename(owner, "up/p", name="q")

    async def found_in(folder):
        return re.findall(
            r"(\w)__trash-\w+\.md", await assistant.call("grep_files", pattern="tusk", path=folder)
        )

    await rename(owner, "up", name="down")
    assert await found_in(f"down/{trash}") == ["b"]
    await act(owner, "discard", "down")
    assert await found_in(str(next(root.glob(f".vault-trash/*/{trash}")))) == ["b"]


@pytest.mark.parametrize("path", ["f", "f/a.txt"])
async def test_undoing_a_restore_discards_again_where_no_trash_is_set(owner, root, services, path):
    create_tree(root, {"f/a.txt": "a", "f/a.txt.md": "on a", "f/g/.vault-policy": PRIVATE, "f/g/b.md": "b"})
    await act(owner, "discard", path)
    before = outside_trash(root)

    await undo(owner, await owner.press("/trash", "Restore"))

    assert (outside_trash(root), len(files(root))) == (before, 4)
    assert (await owner.get("/trash")).texts("//li//a/bdi") == [path.rpartition("/")[2]]


async def test_a_discarded_folder_is_gone_for_the_brief(owner, root, assistant):
    create_tree(root, {"f/a.md": "a"})

    await act(owner, "discard", "f")

    assert "/f · removed by owner" in await assistant.call("get_brief")


async def test_the_trash_shows_own_names_and_takes_no_upload(owner, root):
    create_tree(root, {"f/a.md": "a", "f/b.md": "b"})
    await owner.press(page_of("f"), "Move this folder")

    folder = await owner.follow(await owner.get("/trash"), "f")
    file = await owner.follow(folder, "a.md")

    assert (folder.texts("//h1"), file.texts("//h1"), "Upload" in folder.text) == (["f"], ["a.md"], False)
    assert (await owner.get(page_of(".vault-trash"))).texts("//h1") == ["Trash"]
    await owner.press(file, "Restore")
    await owner.press(await owner.follow(await owner.follow(folder, "b.md"), "Delete"), "Delete for good")
    assert files(root) == {"f/a.md": b"a"}


@pytest.mark.parametrize("forget", [None, "yes"])
async def test_deleting_for_good_is_truthful_about_the_history(owner, root, services, forget):
    create_tree(root, {"f/a.md": "walrus", "b.txt": "tusk", "b.txt.md": "seal", "kept.md": "kept"})
    (root / "f/link").symlink_to(root / "kept.md")
    services.history.maintainer.catch_up()
    await act(owner, "discard", "f", "b.txt")
    question = await owner.follow(await owner.get("/trash"), "Empty now")
    assert "all 2 items" in question.text

    page = await owner.press(question, "Delete for good", forget=forget)

    assert files(root) == {"kept.md": b"kept"}
    with services.vault.journal.reading() as db:
        versions = db.execute("SELECT count(*) FROM versions").get
    assert (versions, "may hold copies" in page.text) == ((1, False) if forget else (4, True))


async def test_what_is_discarded_while_the_question_is_open_is_not_deleted(owner, root):
    create_tree(root, {"a.md": "a", "b.md": "b"})
    await act(owner, "discard", "a.md")
    question = await owner.get("/trash/empty")
    await act(owner, "discard", "b.md")

    assert "Nothing was deleted" in (await owner.press(question, "Delete for good")).text
    assert sorted(files(root).values()) == [b"a", b"b"]


async def test_many_files_are_tagged_and_untagged_and_the_rest_is_named(owner, root):
    notes = {
        "a.md": "---\r\nTags: [Tax, old]\r\nx: 1\r\n---\r\nA",
        "f/b.md": "B #paid",
        "bad.md": "---\n[\n---\n",
    }
    before = create_tree(root, notes | {"f/c.csv": "a,b", "README": "r"})
    everything = ("a.md", "f", "bad.md", "README")

    page = await act(owner, "tag", *everything, tags="#tax, paid")

    assert "3 files are tagged" in page.text
    assert "cannot be read: bad.md, README" in page.text
    assert (root / "a.md").read_bytes() == b"---\r\nTags: [Tax, old, paid]\r\nx: 1\r\n---\r\nA"
    assert "tax" in (root / "f/c.csv.md").read_text()
    await undo(owner, page)
    assert read_tree(root) == before
    await act(owner, "tag", "f", tags="paid")
    assert "cannot be read: b.md" in (await act(owner, "untag", "a.md", "f", tags="TAX paid")).text
    assert "Tags: [old]" in (root / "a.md").read_text()
    assert "paid" not in (root / "f/c.csv.md").read_text()
    assert "cannot be a tag" in (await act(owner, "tag", "a.md", tags="2030"))["error"]


async def test_erasing_passes_over_what_was_taken_out_and_does_not_wait_for_other_files(
    owner, root, services, monkeypatch
):
    create_tree(root, {"f/kept.md": "kept", "g/in/a.md": "zqxjkv", "g/b.md": "zqxjkv too"})
    services.history.maintainer.catch_up()
    services.index.update()
    await act(owner, "discard", "f", "g")
    await owner.post(f"/trash/{id_of(next(root.rglob('kept.md')).relative_to(root).as_posix())}/restore")
    monkeypatch.setattr("everkeep.index.scheduler._WORTH_WAITING_FILES", 1)
    monkeypatch.setattr("everkeep.index.scheduler._FEW_FILES", 0)

    page = await owner.press("/trash/empty", "Delete for good", forget="yes")

    assert "2 items were deleted, with their copies" in page.text
    assert files(root) == {"f/kept.md": b"kept"}
    stored = [*services.vault.cache.glob("index-*"), *services.vault.state.glob("history.db*")]
    assert not any(b"qxj" in file.read_bytes() for file in stored)


async def test_link_repair_writes_no_private_name_into_a_public_note(owner, root):
    public = "[a](a.md) [b](p/b.md)"
    create_tree(root, {"n.md": public, "a.md": "", "p/.vault-policy": PRIVATE, "p/b.md": "[a](../a.md)"})

    assert "updated: n.md" in (await act(owner, "move", "a.md", folder=id_of("p"))).text
    assert "updated: n.md" in (await rename(owner, "p", name="Divorce")).text

    assert (root / "n.md").read_text() == public
    assert (root / "Divorce/b.md").read_text() == "[a](a.md)"


async def test_discarding_asks_first_if_a_client_is_limited_to_the_folder(owner, root, services):
    before = create_tree(root, {"f/work/a.md": "a"})
    services.clients.add("Cursor", Rights(folder=VaultPath.of("f/work")))

    assert "Cursor" in (await act(owner, "discard", "f"))["question"]
    assert "Cursor" in (await owner.post(f"{page_of('f')}/discard")).json["question"]
    assert read_tree(root) == before
    await act(owner, "discard", "f", confirmed="yes")
    assert not outside_trash(root)


async def test_automations_are_told_the_own_paths_of_a_discarded_folders_files(owner, root, vault, services):
    create_tree(root, {"f/in/a.md": "a"})
    await act(owner, "discard", "f")
    (change,) = services.history.changes(vault, VaultPath.of(""), ChangeFilter(), 1)

    assert _change_json(change)["paths"] == ["f/in/a.md"]
    told = json.loads(change_message(vault, change, (), ()))["data"]["files"]
    assert told == [{"action": "deleted", "path": "f/in/a.md"}]


async def test_the_form_for_tagging_suggests_the_vaults_tags(owner, root, services):
    create_tree(root, {"a.md": "#roof #tax", "b.md": "#tax"})
    services.index.update()

    (address,) = (await owner.get("/files")).html.xpath("//*[@id='tag-panel']//@data-fetch")

    assert (await owner.get(address)).html.xpath("//option/@value") == ["tax", "roof"]
