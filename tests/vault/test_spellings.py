"""Names that look alike, and a disk that ignores letter case."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.support import change_in, create_tree, read_tree


@pytest.fixture
def exfat(tmp_path, root):
    """Puts the vault on a real exFAT disk."""
    if os.geteuid() != 0 or not all(map(shutil.which, ("mkfs.exfat", "mount.exfat-fuse", "losetup"))):
        pytest.skip("it needs root, exfatprogs and exfat-fuse")

    def run(*command):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return pytest.skip(f"no exFAT disk here: {done.stderr}") if done.returncode else done.stdout.strip()

    with (image := tmp_path / "disk.img").open("wb") as file:
        file.truncate(8 << 20)
    with ExitStack() as stack:
        run("mkfs.exfat", image)
        stack.callback(run, "losetup", "--detach", device := run("losetup", "--find", "--show", image))
        run("mount.exfat-fuse", device, root)
        stack.callback(run, "umount", "--lazy", root)
        yield


async def test_another_letter_case_is_the_same_file_under_the_same_policy(exfat, assistant, root):
    files = {"Raw/.vault-policy": '{"readonly": true}', "Maße.md": "a", "Masse.md": "b"}
    before = create_tree(root, {".vault-policy": '{"trash": "Bin"}', "Bin/": None, **files})

    for path, words in {"raw/a.md": "read-only", ".VAULT-POLICY": "protected", "bin/a.md": "trash"}.items():
        assert words in await assistant.refused("write_file", path=path, content="x")
    assert "none of" in await assistant.refused("write_file", path="why?.md", content="x")
    assert f"{root}/Maße.md" in await assistant.call("write_file", path="maße.MD", content="x")

    assert read_tree(root) == {**before, "Maße.md": b"x"}


async def test_a_batch_that_makes_one_name_twice_does_nothing(exfat, assistant, root):
    before = create_tree(root, {"old.md": ""})
    writes = [
        {"tool": "write_file", "arguments": {"path": path, "content": "x"}} for path in ("a.md", "A.md")
    ]

    assert "another letter case" in await assistant.refused("batch_write", operations=writes)
    assert read_tree(root) == before


@pytest.mark.parametrize(
    ("source", "destination", "after"),
    [("notes/a.md", "notes/A.md", "notes/A.md"), ("notes", "Notes", "Notes/a.md")],
)
async def test_a_rename_of_only_the_letter_case_works_and_is_undone(
    exfat, assistant, root, source, destination, after
):
    before = create_tree(root, {"notes/a.md": "a"})

    move = await assistant.call("move_file", source=source, destination=destination)
    assert [name for name, data in read_tree(root).items() if data] == [after]

    await assistant.call("restore", change=change_in(move))
    assert read_tree(root) == before


async def test_a_decomposed_name_can_be_composed(assistant, root):
    create_tree(root, {"Ku\u0308che.md": "k"})

    await assistant.call("move_file", source="Ku\u0308che.md", destination="K\u00fcche.md")

    assert read_tree(root) == {"K\u00fcche.md": b"k"}


async def test_two_names_that_read_the_same_are_not_guessed_between(assistant, root):
    before = create_tree(root, {os.fsdecode(b"caf\xe9.md"): "a", os.fsdecode(b"caf\xe8.md"): "b"})

    assert "must rename one" in await assistant.refused("write_file", path="caf\ufffd.md", content="x")
    assert read_tree(root) == before
