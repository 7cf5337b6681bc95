"""What each policy lets a tool do. After every refusal the whole tree is as it was."""

import json
import os
import re
from datetime import UTC, datetime

import pytest

from everkeep.policy.marker import Mode, mode_fields
from everkeep.vault.files import rev_of
from everkeep.vault.markers import clear_policy, set_policy
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.purge import purge
from tests.clocks import Clocks
from tests.support import REV_ZONE, create_tree, read_tree, rev_in

REV = rev_of(b"old\n")
ADDING = {
    "create": ("write_file", {"path": "z/new/b.md", "content": "x"}),
    "folder": ("create_directory", {"path": "z/new"}),
    "copy in": ("copy_file", {"source": "free.md", "destination": "z/b.md"}),
    "move in": ("move_file", {"source": "free.md", "destination": "z/b.md"}),
}
ALTERING = {
    "replace": ("write_file", {"path": "z/a.md", "content": "x"}),
    "edit": ("edit_file", {"path": "z/a.md", "edits": [{"oldText": "old", "newText": "x"}]}),
    "copy over": ("copy_file", {"source": "free.md", "destination": "z/a.md"}),
    "move out": ("move_file", {"source": "z/a.md", "destination": "b.md"}),
    "discard": ("trash_file", {"path": "z/a.md"}),
}


def zone(root, mode):
    marker = "{" if mode == "broken" else json.dumps({**mode_fields(Mode(mode)), "trash": "Bin"})
    return create_tree(root, {"z/.vault-policy": marker, "z/a.md": "old\n", "free.md": "free"})


async def is_allowed(assistant, root, tool, arguments):
    before = read_tree(root)
    result = await assistant.result(tool, **arguments)
    assert (read_tree(root) == before) == result.is_error
    return not result.is_error


@pytest.mark.parametrize("mode", [*Mode, "broken"])
@pytest.mark.parametrize("action", ADDING)
async def test_adding(assistant, root, mode, action):
    zone(root, mode)

    assert await is_allowed(assistant, root, *ADDING[action]) == (mode in ("never", "rev", "free"))


@pytest.mark.parametrize("mode", [*Mode, "broken"])
@pytest.mark.parametrize("action", ALTERING)
async def test_altering(assistant, root, mode, action):
    zone(root, mode)
    tool, arguments = ALTERING[action]

    assert not await is_allowed(assistant, root, tool, {**arguments, "rev": "00000000"})
    if mode != "free":
        assert not await is_allowed(assistant, root, tool, arguments)
    with_rev = arguments if mode == "free" else {**arguments, "rev": REV}
    assert await is_allowed(assistant, root, tool, with_rev) == (mode in ("rev", "free"))


async def test_the_rev_comes_only_with_the_text(assistant, root):
    long = "line\n" * 5000
    create_tree(root, {".vault-policy": REV_ZONE, "short.md": "old\n", "long.md": long})

    short_refusal = await assistant.refused("write_file", path="short.md", content="x")
    long_refusal = await assistant.refused("write_file", path="long.md", content="x")

    assert "Nothing was written" in short_refusal
    assert short_refusal.endswith(f"rev {REV}:\nold\n")
    assert "Read the file first" in long_refusal
    assert rev_of(long.encode()) not in long_refusal


async def test_a_file_too_long_to_read_is_edited_but_not_replaced(assistant, root):
    long = "first\n" + "line\n" * 10_000
    create_tree(root, {".vault-policy": REV_ZONE, "long.md": long})
    rev = rev_of(long.encode())

    assert "too long" in await assistant.refused("write_file", path="long.md", content="x", rev=rev)
    await assistant.call("edit_file", path="long.md", edits=[{"oldText": "first", "newText": "1"}], rev=rev)


@pytest.mark.parametrize(
    ("source", "destination", "allowed"),
    [
        ("rev/a", "rev/deep/b", True),
        ("plain", "other/plain", True),
        ("rev/a", "a", False),
        ("plain", "rev/plain", False),
        ("rev", "renamed", False),
        ("outer", "renamed", False),
        ("never/a", "never/b", False),
        ("rev/.vault-trash", "rev/found", False),
        ("plain", "plain/inside", False),
        ("plain", "empty", False),
        ("plain", ".git", False),
        (".", "elsewhere", False),
    ],
)
async def test_moving_folders(assistant, root, source, destination, allowed):
    markers = {"rev": REV_ZONE, "never": '{"overwrite": "never"}', "outer/x/raw": '{"readonly": true}'}
    files = ["rev/a/n.md", "rev/.vault-trash/x.md", "never/a/n.md", "plain/n.md", "empty/"]
    create_tree(
        root, {f"{at}/.vault-policy": text for at, text in markers.items()} | dict.fromkeys(files, "n")
    )

    assert (
        await is_allowed(assistant, root, "move_file", {"source": source, "destination": destination})
        == allowed
    )


async def test_a_move_never_replaces(assistant, root):
    before = create_tree(root, {"a.md": "first", "b.md": "second"})

    assert "already exists" in await assistant.refused("move_file", source="a.md", destination="b.md")
    assert read_tree(root) == before


@pytest.mark.parametrize(
    "path", ["z/Bin/x.md", "z/BIN/x.md", "z/Bin", "z/.vault-policy", "a:b.md", "a/b./c.md"]
)
async def test_tools_write_no_trash_marker_or_unportable_name(assistant, root, path):
    zone(root, "free")

    assert not await is_allowed(assistant, root, "write_file", {"path": path, "content": "{}"})
    assert not await is_allowed(assistant, root, "move_file", {"source": "free.md", "destination": path})


async def test_there_is_no_discard_without_a_trash_or_of_a_full_folder(assistant, root):
    zone(root, "free")
    create_tree(root, {"z/full/a.md": "", "z/empty/": None})

    assert "no trash" in await assistant.refused("trash_file", path="free.md")
    assert "not empty" in await assistant.refused("trash_file", path="z/full")
    assert "z/Bin/empty__trash-" in await assistant.call("trash_file", path="z/empty")


async def test_names_in_the_trash(assistant, vault, root):
    vault.clock = lambda: datetime(2027, 1, 2, 3, 4, 5, tzinfo=UTC)
    create_tree(root, {"wiki/.vault-policy": REV_ZONE})

    for name in ("wiki/a/b.md", "wiki/a/b.md", f"wiki/{'ü' * 126}.md"):
        created = await assistant.call("write_file", path=name, content="x")
        await assistant.call("trash_file", path=name, rev=rev_in(created))

    names = ["b__trash-20270102T030405Z-1.md", "b__trash-20270102T030405Z.md"]
    assert sorted(os.listdir(root / "wiki/.vault-trash/a")) == names
    assert len(list((root / "wiki/.vault-trash").glob("__trash-20270102T030405Z/üüü*.md"))) == 1


def test_purging_goes_by_the_stamp_and_the_policy_of_the_files_own_folder(vault, root):
    stamp = "__trash-20200101T000000Z"
    kept = {
        ".vault-policy": '{"trash": "Bin", "retention_enabled": true}',
        "tax/.vault-policy": '{"retention_days": 3650}',
        f"Bin/tax/2026{stamp}.md": "",
        "Bin/unstamped.md": "",
        f"live{stamp}.md": "",
    }
    expected = create_tree(root, kept)
    create_tree(root, {f"Bin/a/b/old{stamp}.md": "", f"Bin/folder{stamp}/": None})
    os.utime(root / f"Bin/a/b/old{stamp}.md", (0, 0))

    clocks = Clocks(vault.timekeeper)
    clocks.wait(days=29)
    assert purge(vault) == []
    clocks.wait(days=1)
    assert len(purge(vault)) == 2
    assert read_tree(root) == expected


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("a.md", path)])
async def test_a_marker_that_is_no_file_locks_until_the_owner_repairs_it(assistant, vault, root, make):
    create_tree(root, {"a.md": "{}"})
    make(root / ".vault-policy")

    assert re.match(
        "⚠ Policy: BROKEN MARKER.*not a regular", await assistant.call("list_directory", path=".")
    )
    assert "BROKEN MARKER" in await assistant.refused("write_file", path="b.md", content="")
    set_policy(vault, ROOT, mode_fields(Mode.FREE))

    await assistant.call("write_file", path="b.md", content="")
    assert (root / "a.md").read_text() == "{}"


async def test_an_assistant_cannot_undo_the_owners_policy(assistant, vault, root):
    create_tree(root, {"z/.vault-policy": '{"_": "mine", "trash": "Bin"}'})
    set_policy(vault, VaultPath.of("z"), mode_fields(Mode.REV))

    assert "protected" in await assistant.refused("restore", change=1)
    assert json.loads((root / "z/.vault-policy").read_text()) == {
        "_": "mine",
        "trash": "Bin",
        **mode_fields(Mode.REV),
    }
    assert clear_policy(vault, VaultPath.of("z"))
    assert not clear_policy(vault, VaultPath.of("z"))
