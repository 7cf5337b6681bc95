import json

import pytest

from everkeep.ui.folder_tree import BRANCHES_A_PAGE
from everkeep.ui.url_ids import id_of
from tests.support import REV_ZONE, create_tree, read_tree

WIKI = f"/policies/{id_of('wiki')}"


def marker(folder):
    return json.loads((folder / ".vault-policy").read_text())


async def test_the_tree_opens_down_to_own_rules_and_says_where_each_comes_from(owner, root):
    create_tree(
        root, {".vault-policy": REV_ZONE, "a/b/.vault-policy": '{"readonly": true}', "a/b/c/": "", "z/y/": ""}
    )

    assert (await owner.get("/")).texts("//a[@class='row']") == [
        "Whole vault Own rules · Trash on Edit with care",
        "a Follows the vault Edit with care",
        "b Own rules Read only",
        "z Follows the vault Edit with care",
    ]
    assert "c Follows b Read only" in (await owner.get(f"/policies/{id_of('a/b')}")).text


async def test_saving_sets_mode_trash_and_purge(owner, root):
    create_tree(root, {"wiki/": ""})

    page = await owner.press(WIKI, "Save", mode="rev", trash="on", purge="on", days="7")

    assert "are saved" in page.text
    assert "Trash emptied after 7 days" in page.text
    assert marker(root / "wiki") == {
        "readonly": False,
        "overwrite": "rev",
        "trash": ".vault-trash",
        "retention_enabled": True,
        "retention_days": 7,
    }
    await owner.press(WIKI, "Save", purge=None)
    assert marker(root / "wiki")["retention_enabled"] is False
    await owner.press(WIKI, "Save", trash=None)
    assert marker(root / "wiki")["trash"] is None
    await owner.press(WIKI, "Follow the folder above")
    assert read_tree(root) == {"wiki/": None}


async def test_an_untouched_trash_stays_where_it_is(owner, root):
    create_tree(root, {".vault-policy": REV_ZONE, "wiki/": ""})

    await owner.press(WIKI, "Save", mode="free")

    assert marker(root / "wiki") == {"readonly": False, "overwrite": "free"}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"mode": None}, "Choose what"),
        ({"trash": "on", "trash_name": "a/b"}, "one plain folder name"),
        ({"trash": "on", "purge": "on", "days": "0"}, "from 1 to 3,650"),
        ({"trash": "on", "purge": "on", "days": "soon"}, "whole number"),
    ],
)
async def test_a_bad_form_names_the_cause_and_writes_nothing(owner, root, typed, message):
    before = create_tree(root, {"wiki/": ""})

    assert message in (await owner.press(WIKI, "Save", **typed)).text
    assert read_tree(root) == before


async def test_a_form_from_before_another_change_is_refused(owner, root):
    create_tree(root, {"wiki/": ""})
    stale = await owner.get(WIKI)
    before = create_tree(root, {"wiki/.vault-policy": '{"readonly": true}'})

    assert "changed elsewhere" in (await owner.press(stale, "Save", mode="free")).text
    assert read_tree(root) == before


@pytest.mark.parametrize("damage", [{"wiki/.vault-policy": "{oops"}, {"wiki/.vault-policy/": ""}])
async def test_a_broken_marker_is_pointed_out_and_repaired(owner, root, assistant, damage):
    create_tree(root, {"wiki/deep/": "", **damage})
    assert "1 folder is locked" in (await owner.get("/")).text

    form = await owner.follow(await owner.get(f"/policies/{id_of('wiki/deep')}"), "Repair the rules of wiki")
    page = await owner.press(form, "Save and repair", mode="never")

    assert "locked" not in page.text
    await assistant.call("write_file", path="wiki/deep/a.md", content="x")


async def test_every_one_of_many_folders_can_be_reached_and_found(owner, root):
    create_tree(root, {f"folder {number:03}/": "" for number in range(BRANCHES_A_PAGE + 2)})
    first = await owner.get("/")

    assert "folder 201" not in first.text
    assert "folder 201" in (await owner.follow(first, "2 more folders")).text
    assert "1 folder found" in (await owner.press(first, "Search", words="DER 201")).text


async def test_an_unavailable_vault_waits_for_the_owners_word(owner, root, assistant):
    await assistant.call("write_file", path="a.md", content="x")
    (root / "a.md").unlink()
    assert "drive is not connected" in (await owner.get("/files")).text
    assert "Files are missing" in (await owner.get("/status")).text
    await assistant.refused("write_file", path="b.md", content="x")

    await owner.press("/", "It is meant to be empty")

    await assistant.call("write_file", path="b.md", content="x")
