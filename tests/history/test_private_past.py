"""The past of a private folder. tests/server/test_no_leaks.py asks for it in every way."""

import shutil

import pytest

from everkeep.vault.actors import Actor
from everkeep.vault.markers import set_policy
from everkeep.vault.paths import VaultPath
from tests.support import Assistant, change_in, create_tree, read_tree, rev_in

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
