import json

import pytest

from everkeep.ui.folder_tree import BRANCHES_A_PAGE
from everkeep.ui.url_ids import id_of
from everkeep.vault.purge import purge
from tests.clocks import Clocks
from tests.support import REV_ZONE, create_tree, read_tree

WIKI = f"/policies/{id_of('wiki')}"


OLD = "old__trash-20200101T000000Z.md"
PURGING = '{"overwrite": "rev", "trash": ".vault-trash", "retention_enabled": true, "retention_days": 7}'


def marker(folder):
    return json.loads((folder / ".vault-policy").read_text())


async def test_the_tree_opens_down_to_own_rules_and_says_where_each_comes_from(owner, root):
    create_tree(
        root, {".vault-policy": REV_ZONE, "a/b/.vault-policy": '{"readonly": true}', "a/b/c/": "", "z/y/": ""}
    )

    assert (await owner.get("/policies")).texts("//a[@class='row']") == [
        "Whole vault Own rules · Trash on Edit with care",
        "a Follows the vault Edit with care",
        "b Own rules Read only",
        "z Follows the vault Edit with care",
    ]
    assert "c Follows b Read only" in (await owner.get(f"/policies/{id_of('a/b')}")).text


async def test_the_tree_follows_other_programs_at_once(owner, root):
    async def rows():
        return (await owner.get("/policies")).texts("//a[@class='row']")[1:]

    create_tree(root, {".vault-policy": REV_ZONE, "a/.vault-policy": '{"overwrite": "rev"}'})
    assert await rows() == ["a Own rules · Trash on Edit with care"]

    (root / "a/.vault-policy").write_text('{"readonly": true}')
    assert await rows() == ["a Own rules Read only"]

    (root / "a").rename(root / "b")
    assert await rows() == ["b Own rules Read only"]

    (root / "b/.vault-policy").unlink()
    assert await rows() == ["b Follows the vault Edit with care"]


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
    assert "1 folder is locked" in (await owner.get("/policies")).text

    form = await owner.follow(await owner.get(f"/policies/{id_of('wiki/deep')}"), "Repair the rules of wiki")
    page = await owner.press(form, "Save and repair", mode="never")

    assert "locked" not in page.text
    await assistant.call("write_file", path="wiki/deep/a.md", content="x")


async def test_every_one_of_many_folders_can_be_reached_and_found(owner, root):
    create_tree(root, {f"folder {number:03}/": "" for number in range(BRANCHES_A_PAGE + 2)})
    first = await owner.get("/policies")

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


@pytest.mark.parametrize("typed", [{"purge": "on"}, {"private": "on"}, {"trash_name": "Bin"}, {}])
async def test_saving_another_option_leaves_the_mode_to_the_folder_above(owner, root, vault, typed):
    create_tree(root, {".vault-policy": REV_ZONE, "wiki/": ""})
    assert "are saved" in (await owner.press(WIKI, "Save", **typed)).text

    await owner.press("/policies/-", "Save", mode="readonly")

    assert vault.policy(vault.parse("wiki")).mode == "readonly"


async def test_a_mode_can_be_pinned_as_it_is_and_given_back(owner, root):
    create_tree(root, {".vault-policy": REV_ZONE, "wiki/": ""})

    await owner.press(WIKI, "Save", mode="rev", purge="on")
    assert marker(root / "wiki")["overwrite"] == "rev"
    await owner.press(WIKI, "Save", mode="inherit")
    assert marker(root / "wiki") == {"retention_enabled": True, "retention_days": 30}


async def test_below_a_broken_marker_the_page_says_locked(owner, root):
    create_tree(root, {".vault-policy": "{oops", "wiki/.vault-policy": '{"overwrite": "rev"}'})
    form = await owner.get(WIKI)
    assert "Locked by the damaged rules of Whole vault" in form.text
    assert form.html.xpath("//input[@name='mode'][@checked]/@value") == ["rev"]

    page = await owner.press(form, "Save", mode="free")

    assert "stays locked" in page.text
    assert "Follows" not in page.text


@pytest.mark.parametrize("page", ["/connect/new/other", "/feeds", "/activity/checkpoints"])
async def test_a_menu_offers_every_one_of_many_folders(owner, root, page):
    create_tree(root, {f"people/{number:03}/": "" for number in range(600)})

    assert len((await owner.get(page)).texts("//select[@name='folder']/option")) == 602


@pytest.mark.parametrize("typed", [{}, {"trash": None}, {"trash_name": "Bin"}])
async def test_a_repair_purges_nothing_unasked(owner, root, vault, typed):
    create_tree(root, {".vault-policy": PURGING, f".vault-trash/{OLD}": "due"})
    create_tree(root, {"wiki/.vault-policy": "{oops", f".vault-trash/wiki/{OLD}": "kept"})

    assert "are saved" in (await owner.press(WIKI, "Save and repair", mode="rev", **typed)).text

    Clocks(vault.timekeeper).wait(days=8)
    assert [str(path) for path in purge(vault)] == [f".vault-trash/{OLD}"]


async def test_a_repair_purges_when_the_owner_ticks_that(owner, root, vault):
    create_tree(root, {".vault-policy": "{oops", f".vault-trash/{OLD}": "gone"})

    await owner.press("/policies/-", "Save and repair", mode="rev", purge="on", days="7")

    Clocks(vault.timekeeper).wait(days=8)
    assert [path.name for path in purge(vault)] == [OLD]


@pytest.mark.parametrize(
    ("files", "trash"),
    [
        ({}, ".vault-trash"),
        ({f"Bin/a/{OLD}": ""}, "Bin"),
        ({f"wiki/.vault-trash/{OLD}": ""}, ".vault-trash"),
        ({f"wiki/{OLD}": "", "wiki/a.md": "", "wiki/b.md": ""}, ".vault-trash"),
    ],
)
async def test_a_repair_keeps_the_trash(owner, root, files, trash):
    create_tree(root, {".vault-policy": "", **files})

    await owner.press("/policies/-", "Save and repair", mode="rev")

    assert marker(root)["trash"] == trash


@pytest.mark.parametrize(
    ("own", "asks"), [("{oops", True), ('{"retention_days": 90}', True), ('{"readonly": true}', False)]
)
async def test_clearing_asks_before_it_brings_on_a_purge(owner, root, own, asks):
    create_tree(root, {".vault-policy": PURGING, "wiki/.vault-policy": own})

    questions = (await owner.get(WIKI)).html.xpath("//button/@data-confirm")

    assert any("for good after 7 days" in question for question in questions) == asks


async def test_a_cleared_folders_trash_is_still_listed(owner, root):
    create_tree(root, {"wiki/.vault-policy": "{oops", f"wiki/.vault-trash/{OLD}": ""})

    await owner.press(WIKI, "Follow the folder above")

    assert "old.md" in (await owner.get("/trash")).text


@pytest.mark.parametrize("name", ["Recipes", "recipes", "a.md"])
async def test_a_trash_cannot_take_a_name_that_is_in_use(owner, root, name):
    before = create_tree(root, {"wiki/Recipes/soup/leek.md": "", "wiki/a.md": ""})

    assert "Choose another name" in (await owner.press(WIKI, "Save", trash="on", trash_name=name)).text
    assert read_tree(root) == before


@pytest.mark.parametrize(
    ("button", "typed"),
    [("Save", {"trash": None}), ("Save", {"trash_name": "Old"}), ("Follow the folder above", {})],
)
async def test_a_full_trash_becomes_a_folder_only_with_the_owners_tick(owner, root, vault, button, typed):
    before = create_tree(root, {"wiki/.vault-policy": '{"trash": "Bin"}', f"wiki/Bin/{OLD}": ""})
    assert (await owner.get(WIKI)).html.xpath("//input[@name='release_trash'][not(@checked)]")

    assert "holds discarded files" in (await owner.press(WIKI, button, **typed)).text
    assert read_tree(root) == before

    await owner.press(WIKI, button, release_trash="on", **typed)
    assert vault.is_searched(vault.parse(f"wiki/Bin/{OLD}"))
    await owner.press(WIKI, "Save", trash="on", trash_name="Bin")
    assert marker(root / "wiki")["trash"] == "Bin"


async def test_the_private_switch_hides_marks_and_shows_again(owner, root, assistant):
    before = create_tree(root, {".vault-policy": REV_ZONE, "wiki/deep/a.md": "mine", "work/": ""})

    page = await owner.press(WIKI, "Save", private="on")

    assert marker(root / "wiki") == {"private": True}
    await assistant.refused("read_text_file", path="wiki/deep/a.md")
    assert page.texts("//a[@class='row'][span[@class='chip private']]//bdi") == ["wiki"]
    assert (await owner.get("/files")).texts("//a[@class='row']") == ["wiki Private", "work"]
    assert "deep Private, as part of wiki Private" in (await owner.get(WIKI)).text
    for path in ("wiki/deep", "wiki/deep/a.md"):
        assert (await owner.get(f"/files/{id_of(path)}")).texts("//*[@class='chip private']") == ["Private"]

    await owner.press(WIKI, "Save", private=None)
    assert read_tree(root) == before
    assert "mine" in await assistant.call("read_text_file", path="wiki/deep/a.md")


async def test_a_folder_in_a_private_one_has_its_own_mode_but_cannot_opt_out(owner, root):
    create_tree(root, {".vault-policy": '{"private": true}', "wiki/": ""})
    assert (await owner.get(WIKI)).html.xpath("//fieldset[@disabled]//input[@name='private'][@checked]")

    page = await owner.press(WIKI, "Save", mode="never", private=None)

    assert "It is private" in page.text
    assert marker(root / "wiki") == {"readonly": False, "overwrite": "never"}


@pytest.mark.parametrize(
    ("own", "button"),
    [
        ('{"private": true, "readonly": true}', "Follow the folder above"),
        ('{"privat": true}', "Follow the folder above"),
        ('{"private": true,', "Save and repair"),
    ],
)
async def test_clearing_and_repairing_keep_a_folder_private(owner, root, assistant, own, button):
    create_tree(root, {"wiki/.vault-policy": own, "wiki/a.md": ""})

    assert "It is private" in (await owner.press(WIKI, button, mode="inherit")).text
    assert marker(root / "wiki")["private"] is True
    await assistant.refused("read_text_file", path="wiki/a.md")
