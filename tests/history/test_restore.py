import os
import re
import shutil

import pytest

from everkeep.vault.actors import OWNER, Actor
from everkeep.vault.paths import VaultPath
from tests.support import REV_ZONE, Assistant, change_in, create_tree, read_tree, rev_in


@pytest.fixture
def owner(services):
    return Assistant.of(services, OWNER)


def outside_trash(root):
    return {name: data for name, data in read_tree(root).items() if ".vault-trash" not in name}


async def write(assistant, path, content):
    return change_in(await assistant.call("write_file", path=path, content=content))


async def test_an_edit_is_undone_in_one_call_and_so_is_the_undo(assistant, root):
    original = b"\xef\xbb\xbfK\xc3\xbcche\r\n"
    create_tree(root, {".vault-policy": REV_ZONE, "a.md": original})
    rev = rev_in(await assistant.call("read_text_file", path="a.md"))
    edit = change_in(await assistant.call("write_file", path="a.md", content="bad\n", rev=rev))

    undo = await assistant.call("restore", change=edit)
    assert ((root / "a.md").read_bytes(), rev_in(undo)) == (original, rev)

    await assistant.call("restore", change=change_in(undo))
    assert (root / "a.md").read_text("utf-8-sig") == "bad\n"


async def test_later_edits_are_shown_and_lost_only_with_the_plans_rev(assistant, root):
    create_tree(root, {"a.md": "first\n"})
    edit = await write(assistant, "a.md", "second\n")
    (root / "a.md").write_text("second\nthe owner's line\n")

    refusal = await assistant.refused("restore", change=edit)
    assert "+the owner's line" in refusal
    assert rev_in(await assistant.call("restore", change=edit, dryRun=True)) == rev_in(refusal)

    (root / "a.md").write_text("changed again\n")
    again = await assistant.refused("restore", change=edit, rev=rev_in(refusal))
    await assistant.call("restore", change=edit, rev=rev_in(again))
    assert (root / "a.md").read_text() == "first\n"


async def test_undoing_follows_a_rename_and_a_move_back_keeps_later_edits(assistant, root):
    create_tree(root, {"a.md": "first"})
    edit = await write(assistant, "a.md", "second")
    move = change_in(await assistant.call("move_file", source="a.md", destination="sub/b.md"))

    await assistant.call("restore", change=edit)
    assert read_tree(root) == {"sub/": None, "sub/b.md": b"first"}

    await write(assistant, "sub/b.md", "third")
    await assistant.call("restore", change=move)
    assert read_tree(root) == {"a.md": b"third"}


async def test_what_should_vanish_goes_to_the_trash_is_removed_or_stays(assistant, root):
    create_tree(root, {"zone/.vault-policy": REV_ZONE})
    in_zone, bare = await write(assistant, "zone/a.md", "a"), await write(assistant, "b.md", "b")
    await assistant.call("get_history")
    (root / "c.md").write_text("the owner's")
    outside = change_in(await assistant.call("get_history", client="outside"))

    assert "zone/.vault-trash/a__trash-" in await assistant.call("restore", change=in_zone)
    removal = await assistant.call("restore", change=bare)
    assert f"{root}/c.md stays" in await assistant.refused("restore", change=outside)
    assert sorted(os.listdir(root)) == ["c.md", "zone"]

    await assistant.call("restore", change=change_in(removal))
    assert (root / "b.md").read_text() == "b"


async def test_a_restore_obeys_the_policy_that_holds_now(assistant, owner, root):
    edit = await write(assistant, "z/a.md", "x")
    before = create_tree(root, {"z/.vault-policy": '{"overwrite": "never"}'})

    assert "overwrite=never" in await assistant.refused("restore", change=edit)
    assert read_tree(root) == before
    await owner.call("restore", change=edit)


async def test_a_checkpoint_brings_back_its_folder_and_nothing_else(assistant, root):
    files = {"p/a.md": "a", "p/b.md": "b", "p/c.md": "c", "p/sub/d.md": "d", "other.md": "o"}
    before = create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}', **files})
    await assistant.call("create_checkpoint", name="Start", path="p", note="about to tidy")
    for source, destination in ("p/a.md", "p/t"), ("p/b.md", "p/a.md"), ("p/t", "p/b.md"), ("p/sub", "moved"):
        await assistant.call("move_file", source=source, destination=destination)
    await assistant.call("trash_file", path="p/c.md")
    await write(assistant, "p/new/e.md", "e")
    await write(assistant, "other.md", "changed")
    (root / "p/a.md").write_text("spoilt over Samba")

    refusal = await assistant.refused("restore", checkpoint="start")
    await assistant.call("restore", checkpoint="start", rev=rev_in(refusal))

    assert outside_trash(root) == {**before, "other.md": b"changed"}


async def test_a_checkpoint_names_what_it_cannot_bring_back(assistant, root):
    create_tree(root, {"a.md": "a", "big.bin": "\0" * 2_000_000})
    await assistant.call("create_checkpoint", name="start")
    create_tree(root, {"a.md": "changed", "big.bin": "\0" * 2_000_001})

    rev = rev_in(await assistant.refused("restore", checkpoint="start"))
    answer = await assistant.call("restore", checkpoint="start", rev=rev)

    assert answer.startswith("Partly restored")
    assert re.search("Not restored: .*big.bin", answer)
    assert (root / "a.md").read_text() == "a"


async def test_bad_requests_are_named(assistant, root):
    await write(assistant, "a.md", "a")
    await assistant.call("create_checkpoint", name="one")

    assert "no change 7" in await assistant.refused("restore", change=7)
    assert "already exists" in await assistant.refused("create_checkpoint", name="One")
    assert "checkpoints are: 'one'" in await assistant.refused("restore", checkpoint="two")
    assert "one of change, checkpoint or time" in await assistant.refused("restore")
    assert "not a folder" in await assistant.refused("create_checkpoint", name="file", path="a.md")


async def test_what_the_owner_deleted_is_the_owners_alone(assistant, owner, root):
    create_tree(root, {"keep.md": ""})
    await assistant.call("create_checkpoint", name="empty")
    created = await write(assistant, "draft.md", "dear diary")
    await assistant.call("move_file", source="draft.md", destination="diary.md")
    await assistant.call("create_checkpoint", name="full")
    (root / "diary.md").unlink()

    for path in ("", "diary.md", "draft.md"):
        assert await assistant.call("get_history", path=path, diff=True) == "No changes."
    assert "no version" in await assistant.refused("read_text_file", path="draft.md", change=created)
    refusal = await assistant.refused("restore", checkpoint="full")
    assert ("Only the owner" in refusal, "diary" in refusal) == (True, False)
    deletion = change_in(await owner.call("get_history", client="outside"))
    assert "no change" in await assistant.refused("restore", change=deletion)

    await owner.call("restore", change=deletion)
    assert (root / "diary.md").read_text() == "dear diary"


async def test_emptying_the_trash_from_outside_is_the_owners_deletion_too(assistant, root):
    create_tree(root, {".vault-policy": '{"trash": ".vault-trash"}'})
    created = await write(assistant, "a.md", "private")
    discard = change_in(await assistant.call("trash_file", path="a.md"))
    shutil.rmtree(root / ".vault-trash")

    await assistant.refused("read_text_file", path="a.md", change=created)
    await assistant.refused("restore", change=discard)


async def test_deleting_a_namesake_leaves_the_past_of_the_file_that_moved_away(assistant, root):
    create_tree(root, {"a.md": "first"})
    edit = await write(assistant, "a.md", "second")
    await assistant.call("move_file", source="a.md", destination="b.md")
    await write(assistant, "a.md", "another note")
    (root / "a.md").unlink()

    await assistant.call("restore", change=edit)

    assert read_tree(root) == {"b.md": b"first"}


async def test_a_checkpoint_is_not_called_restored_while_a_replaced_file_differs(assistant, root):
    create_tree(root, {"a.md": "private", "b.md": ""})
    await assistant.call("create_checkpoint", name="start")
    (root / "a.md").unlink()
    await assistant.call("get_history")
    (root / "a.md").write_text("anew")

    refusal = await assistant.refused("restore", checkpoint="start")

    assert f"{root}/a.md was replaced from outside" in refusal
    assert "private" not in refusal.replace(str(root), "")


async def test_an_edit_of_a_file_that_left_the_clients_folder_is_not_called_undone(assistant, services, root):
    create_tree(root, {"mine/a.md": "first"})
    bound = Assistant.of(services, Actor("bound", folder=VaultPath.of("mine")))
    edit = await write(bound, "mine/a.md", "second")
    await assistant.call("move_file", source="mine/a.md", destination="secret.md")

    refusal = await bound.refused("restore", change=edit)

    assert "beyond this client's reach" in refusal
    assert "secret" not in refusal


async def move_all(assistant, pairs):
    moves = [{"source": old, "destination": new, "update_links": False} for old, new in pairs]
    operations = [{"tool": "move_file", "arguments": move} for move in moves]
    return change_in(await assistant.call("batch_write", operations=operations))


@pytest.mark.parametrize(
    "pairs",
    [
        [(f"{n}", f"{n + 1}") for n in reversed(range(60))],
        [pair for n in range(0, 60, 2) for pair in ((f"{n}", "t"), (f"{n + 1}", f"{n}"), ("t", f"{n + 1}"))],
        [("0", "t"), ("t", "0/0")],
    ],
    ids=["renumbered", "swapped", "into its namesake"],
)
async def test_files_that_took_one_anothers_places_go_back(assistant, root, pairs):
    before = create_tree(root, {f"{n}": f"{n}" for n in range(60)})

    await assistant.call("restore", change=await move_all(assistant, pairs))

    assert read_tree(root) == before


async def test_a_row_of_files_whose_first_place_is_taken_keeps_its_names(assistant, root):
    create_tree(root, {"1": "a", "2": "b", "3": "c"})
    await assistant.call("create_checkpoint", name="start")
    await move_all(assistant, [("3", "4"), ("2", "3"), ("1", "2")])
    before = create_tree(root, {"1": "the owner's"})

    assert "already exists" in await assistant.refused("restore", checkpoint="start")
    assert read_tree(root) == before
