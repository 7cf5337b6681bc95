"""The past of a private folder. tests/server/test_no_leaks.py asks for it in every way."""

import shutil

import pytest

from everkeep.history.restore import plan_checkpoint_restore
from everkeep.vault.actors import Actor
from everkeep.vault.markers import set_policy
from everkeep.vault.paths import VaultPath
from tests.support import Assistant, change_in, create_tree, read_tree, rev_in, text_of

DIARY = VaultPath.of("diary")


@pytest.fixture
async def change(assistant, vault, root):
    """It wrote in the diary and beside it, before the diary was private."""
    create_tree(root, {"diary/may.md": "first zebrafinch", "list.md": "milk"})
    await assistant.call("create_checkpoint", name="all")
    await assistant.call("create_checkpoint", name="spring", path="diary")
    writes = [{"path": "diary/may.md", "content": "second zebrafinch"}, {"path": "list.md", "content": "tea"}]
    done = await assistant.call(
        "batch_write", operations=[{"tool": "write_file", "arguments": each} for each in writes]
    )
    set_policy(vault, DIARY, {"private": True})
    return change_in(done)


@pytest.mark.parametrize("way_back", ["change", "checkpoint"])
async def test_an_assistant_goes_back_around_it(assistant, root, change, way_back):
    before = read_tree(root)
    arguments = {way_back: change if way_back == "change" else "all"}

    preview = await assistant.call("restore", dryRun=True, **arguments)
    told = await assistant.call("restore", rev=rev_in(preview), **arguments)

    assert told.startswith("Restored")
    assert "may.md" not in preview + told
    assert read_tree(root) == before | {"list.md": b"milk"}


async def test_an_assistant_cannot_undo_the_switch(assistant, services, change):
    assert "no change" in (await assistant.refused("restore", change=services.history.latest())).lower()


@pytest.mark.parametrize("is_renamed", [True, False])
async def test_its_past_stays_hidden_when_its_name_is_used_again(assistant, root, change, is_renamed):
    (root / "diary").rename(root / "journal") if is_renamed else shutil.rmtree(root / "diary")
    await assistant.call("get_history", diff=True)

    await assistant.call("write_file", path="diary/may.md", content="a public note")

    told = await assistant.call("get_history", diff=True, after=0)
    assert "a public note" in told
    assert "zebrafinch" not in told
    assert "zebrafinch" not in await assistant.refused("read_text_file", path="diary/may.md", change=change)
    assert "spring" not in await assistant.refused("restore", checkpoint="autumn")


async def test_its_past_returns_with_it(assistant, vault, change):
    set_policy(vault, DIARY, {"private": False})

    assert "first zebrafinch" in await assistant.call("get_history", diff=True)
    assert "spring" in await assistant.refused("restore", checkpoint="autumn")


async def test_a_file_that_is_moved_out_brings_no_past_along(assistant, services, change):
    trusted = Assistant.of(services, Actor("trusted", see_private=True))
    await trusted.call("move_file", source="diary/may.md", destination="shared.md")

    told = await assistant.call("get_history", path="shared.md", diff=True)

    assert "shared.md" in told
    assert "first" not in told
    assert "diary" not in told


async def test_a_folder_made_anew_between_two_scans_shows_no_old_text(assistant, root, change):
    shutil.rmtree(root / "diary")
    create_tree(root, {"diary/may.md": "a public note"})

    told = await assistant.call("get_history", diff=True)
    attempts = [
        await assistant.result(tool, **arguments)
        for number in range(change + 3)
        for tool, arguments in (
            ("read_text_file", {"path": "diary/may.md", "change": number}),
            ("restore", {"change": number, "dryRun": True}),
            ("restore", {"checkpoint": "all", "dryRun": True}),
        )
    ]

    assert "a public note" in told
    assert "zebrafinch" not in told + "".join(map(text_of, attempts))


async def test_edits_after_its_marker_is_deleted_can_be_undone(assistant, root, change):
    (root / "diary/.vault-policy").unlink()
    edit = change_in(await assistant.call("write_file", path="diary/may.md", content="third"))

    assert "first" not in await assistant.call("get_history", diff=True)
    await assistant.call("restore", change=edit)
    assert (root / "diary/may.md").read_text() == "second zebrafinch"


@pytest.mark.parametrize("is_by_hand", [True, False])
@pytest.mark.parametrize("is_reused", [True, False])
async def test_its_trash_is_hidden_under_an_earlier_name(assistant, vault, root, is_by_hand, is_reused):
    files = {"notes/old.md": "zebrafinch", "notes/new.md": "kept", "notes/more.md": "also kept"}
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', **files})
    await assistant.call("trash_file", path="notes/old.md")
    await assistant.call("move_file", source="notes", destination="diary")
    if is_reused:
        await assistant.call("write_file", path="notes/list.md", content="milk")

    if is_by_hand:
        create_tree(root, {"diary/.vault-policy": '{"private": true}'})
    else:
        set_policy(vault, DIARY, {"private": True})

    assert "old" not in (await assistant.call("get_history", diff=True)).replace("folder", "")
    assert "zebrafinch" not in await grep_trash(assistant)
    set_policy(vault, DIARY, {"private": False})
    assert "zebrafinch" in await grep_trash(assistant)


async def grep_trash(assistant):
    return await assistant.call("grep_files", path=".vault-trash", pattern="zebra")


def restore_as_owner(services, checkpoint):
    vault, history = services.vault, services.history
    with history.restoring(vault) as plan:
        return plan_checkpoint_restore(vault, plan, history.checkpoint(vault, checkpoint))


@pytest.mark.parametrize("fate", ["deleted", "renamed", "renamed first"])
async def test_the_owner_restores_it_as_a_private_folder(assistant, services, vault, root, fate):
    create_tree(
        root, {"diary/may.md": "zebrafinch", "diary/sub/june.md": "zebrafinch too", "list.md": "milk"}
    )
    await assistant.call("create_checkpoint", name="all")
    if fate == "renamed first":
        await assistant.call("move_file", source="diary", destination="journal")
    set_policy(vault, VaultPath.of("journal") if fate == "renamed first" else DIARY, {"private": True})
    if fate != "renamed first":
        shutil.rmtree(root / "diary") if fate == "deleted" else (root / "diary").rename(root / "journal")

    result = restore_as_owner(services, "all")

    assert not result.left
    assert (root / "diary/sub/june.md").read_text() == "zebrafinch too"
    assert "zebrafinch" not in await assistant.call("grep_files", path=".", pattern="zebra")
    assert "zebrafinch" not in await assistant.call("get_history", diff=True)


async def test_the_owner_restores_nothing_of_it_into_a_public_folder(assistant, services, root, change):
    shutil.rmtree(root / "diary")
    await assistant.call("write_file", path="diary/june.md", content="a public note")

    result = restore_as_owner(services, "all")

    assert [each.reason.code for each in result.left] == ["history.was_private"]
    assert not (root / "diary/may.md").exists()


async def test_the_trash_names_none_of_its_folders_when_its_name_is_used_again(assistant, vault, root):
    old, new = "divorce/a__trash-20200101T000000Z.md", "garden/b__trash-29990101T000000Z.md"
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', "diary/": None})
    create_tree(root / ".vault-trash/diary", {old: "", new: ""})
    set_policy(vault, DIARY, {"private": True})
    shutil.rmtree(root / "diary")
    await assistant.call("write_file", path="diary/june.md", content="a public note")

    told = await assistant.call("list_directory", path=".vault-trash/diary")

    assert "garden" in told
    assert "divorce" not in told
