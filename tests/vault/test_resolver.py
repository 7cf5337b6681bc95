import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.errors import EverkeepError
from everkeep.settings import Settings
from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.vault import Vault
from tests.support import REV_ZONE, Assistant, create_tree, read_tree


@pytest.fixture
def secret(tmp_path):
    create_tree(tmp_path, {"vault-next-door/secret.md": "secret"})
    return tmp_path / "vault-next-door"


@pytest.mark.parametrize("path", ["../vault-next-door/secret.md", "{}/secret.md", "out/secret.md", "link.md"])
async def test_nothing_outside_is_read_or_written(assistant, root, secret, path):
    (root / "out").symlink_to(secret)
    (root / "link.md").symlink_to("../vault-next-door/secret.md")
    path = path.format(secret)

    assert "Access denied" in await assistant.refused("read_text_file", path=path)
    assert "Access denied" in await assistant.refused("write_file", path=path, content="x")
    assert "Access denied" in await assistant.refused("copy_file", source=path, destination="copy.md")
    assert read_tree(secret) == {"secret.md": b"secret"}


def test_a_folder_swapped_for_a_symlink_never_leads_outside(root, secret):
    create_tree(root, {"real/secret.md": "inside"})
    (root / "link").symlink_to(secret)
    reader, done, seen = VaultReader(root), threading.Event(), set()

    def swap():
        while not done.is_set():
            for name in ("real", "link"):
                os.rename(root / name, root / "door")
                os.rename(root / "door", root / name)

    (swapper := threading.Thread(target=swap)).start()
    for attempt in range(1_000_000):
        with suppress(EverkeepError), reader.open(VaultPath.of("door/secret.md")) as file:
            seen.add(file.read(100))
        if attempt > 3000 and seen:
            break
    done.set()
    swapper.join()

    assert seen == {b"inside"}


async def test_a_symlink_inside_works_and_takes_the_policy_of_its_target(assistant, root):
    create_tree(root, {"raw/.vault-policy": '{"readonly": true}', "raw/a.md": "kept", "free/b.md": "b"})
    (root / "free/to-raw").symlink_to("../raw")
    (root / "raw/to-free.md").symlink_to(root / "free/b.md")
    (root / "loop").symlink_to("loop")

    assert (await assistant.call("read_text_file", path="free/to-raw/a.md")).startswith("kept")
    assert "read-only" in await assistant.refused("write_file", path="free/to-raw/a.md", content="x")
    await assistant.call("write_file", path="raw/to-free.md", content="new")
    assert "symlink" in await assistant.refused("move_file", source="raw/to-free.md", destination="c.md")
    assert "circle" in await assistant.refused("read_text_file", path="loop")

    assert (root / "raw/to-free.md").is_symlink()
    assert (root / "free/b.md").read_text() == "new"


def test_both_spellings_work_when_the_vault_is_a_symlink(tmp_path, root):
    (tmp_path / "alias").symlink_to(root)
    reader = VaultReader(tmp_path / "alias")

    assert reader.parse(f"{tmp_path}/alias/a.md") == reader.parse(f"{root}/a.md") == VaultPath(("a.md",))


@given(st.lists(st.sampled_from(["/", "..", ".", "a", "v", "\0", "\\", "\udc80", "\ud800", "é" * 130])))
def test_any_text_is_refused_or_lies_inside(pieces):
    with suppress(EverkeepError):
        parts = VaultReader(Path("/v")).parse("".join(pieces)).parts
        assert not {"", ".", ".."} & set(parts)
        assert all("/" not in part and "\0" not in part and len(os.fsencode(part)) <= 255 for part in parts)


async def test_a_decomposed_name_is_found_and_gets_no_twin(assistant, root):
    create_tree(root, {"Ku\u0308che/Mo\u0308bel.md": "old"})

    await assistant.call("write_file", path="Küche/Möbel.md", content="new")

    assert read_tree(root) == {"Ku\u0308che/": None, "Ku\u0308che/Mo\u0308bel.md": b"new"}


def test_names_are_compared_only_for_a_message_that_is_read(vault, root):
    with pytest.raises(EverkeepError) as caught:
        vault.stat(vault.parse("kitchn.md"))

    create_tree(root, {"kitchen.md": ""})

    assert str(caught.value) == f"{root}/kitchn.md was not found. Did you mean {root}/kitchen.md?"


async def test_a_mistyped_name_gets_a_suggestion(assistant, root):
    create_tree(root, {"kitchen.md": ""})

    assert f"Did you mean {root}/kitchen.md?" in await assistant.refused("read_text_file", path="kitchn.md")


@pytest.mark.parametrize(
    ("stored", "displayed"), [("caf\udce9.md", "caf\ufffd.md"), ("a\n[DIR] b", "a\ufffd[DIR] b")]
)
async def test_an_unshowable_name_is_listed_on_one_line_and_can_be_renamed(
    assistant, root, stored, displayed
):
    create_tree(root, {stored: "text"})

    assert (await assistant.call("list_directory", path=".")).split("\n")[1:] == [f"[FILE] {displayed}"]
    await assistant.call("move_file", source=displayed, destination="café.md")

    assert read_tree(root) == {"café.md": b"text"}
    assert displayed in await assistant.call("get_history")


async def test_a_fifo_is_refused_at_once(assistant, root):
    os.mkfifo(root / "pipe")

    assert "FIFO" in await assistant.refused("read_text_file", path="pipe")
    assert "FIFO" in await assistant.refused("write_file", path="pipe", content="x")
    assert "FIFO" in await assistant.refused("copy_file", source="pipe", destination="a")


@pytest.mark.parametrize("remove", [False, True])
async def test_a_vault_that_held_files_is_unavailable_until_the_owner_confirms(
    assistant, vault, root, remove
):
    await assistant.call("write_file", path="a.md", content="x")
    shutil.rmtree(root)
    if not remove:
        root.mkdir()

    assert "unavailable" in await assistant.refused("list_directory", path=".")
    assert "unavailable" in await assistant.refused("write_file", path="b/c.md", content="x")
    assert not vault.create_root()
    assert read_tree(root) == {}

    vault.confirm_empty()
    await assistant.call("write_file", path="b.md", content="x")


def test_only_a_new_folder_is_created(tmp_path, vault):
    assert not vault.create_root()
    assert Vault(Settings(vault=tmp_path / "new/notes", state_dir=tmp_path / "state")).create_root()
    assert (tmp_path / "new/notes").is_dir()


async def test_a_bound_client_discards_to_a_trash_above_and_sees_only_its_part(services, root):
    other = ".vault-trash/theirs/b__trash-20270101T000000Z.md"
    create_tree(root, {".vault-policy": REV_ZONE.replace("rev", "free"), "mine/a.md": "a", other: "b"})
    bound = Assistant.of(services, Actor("bound", VaultPath.of("mine")))

    await bound.call("trash_file", path="mine/a.md")
    [discarded] = (root / ".vault-trash/mine").iterdir()

    assert "Access denied" in await bound.refused("list_directory", path=".vault-trash")
    assert "Access denied" in await bound.refused("move_file", source=other, destination="mine/b.md")
    await bound.call("move_file", source=str(discarded), destination="mine/a.md")
    assert (root / "mine/a.md").read_text() == "a"
