"""Which file is which after other programs have saved, renamed and replaced them between two looks."""

import os
import random
import shutil
import subprocess

import pytest

from everkeep.history.outside import scanned_file
from everkeep.journal.queries import ChangeFilter
from everkeep.vault.actors import OWNER
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader
from tests.support import Assistant, create_tree, read_tree


def prose(seed, words=80):
    choose = random.Random(seed)
    return " ".join(f"w{choose.randrange(5000)}" for _ in range(words)) + "\n"


def require_inodes(root):
    with VaultReader(root).open(VaultPath.of("a.md")) as file:
        if scanned_file.inode_of(file) is None:
            pytest.skip("this file system has no inode generations")


@pytest.fixture(params=["inodes", "no inodes"])
def any_disk(request, monkeypatch):
    if request.param == "no inodes":
        monkeypatch.setattr(scanned_file, "inode_of", lambda _: None)


@pytest.fixture
def owner(services):
    return Assistant.of(services, OWNER)


@pytest.fixture
def outside(services, root):
    """Runs a shell script between two looks, and gives the steps of the one change that this makes."""

    def run(script, files=None):
        create_tree(root, files or {"a.md": prose("a"), "b.md": prose("b")})
        services.history.maintainer.catch_up()
        before = services.history.latest()
        subprocess.run(["sh", "-ec", script], cwd=root, check=True, stdin=subprocess.DEVNULL)
        services.history.maintainer.catch_up()
        changes = services.history.changes(services.vault, ROOT, ChangeFilter(after=before), 10)
        assert len(changes) <= 1
        return [
            " ".join(filter(None, ["create" if step.is_creation else step.kind, step.origin, step.path]))
            for change in changes
            for step in change.steps
        ]

    return run


SWAP = ["move a.md a.md (swapping)", "move b.md a.md", "move a.md (swapping) b.md"]


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ("echo new > a.md", ["write a.md"]),
        ("touch a.md; cp b.md x; mv x b.md", []),
        ("mv a.md a.md~; echo new > a.md; echo x > .a.md.swp", ["write a.md"]),
        ("mv a.md a.md.bak; echo new > a.md", ["write a.md", "create a.md.bak"]),
        ("echo x > '~$a.md'; mv a.md '~WRL0001.tmp'; echo new > a.md", ["write a.md"]),
        (
            "echo new > .syncthing.a.md.tmp; mv .syncthing.a.md.tmp a.md; echo x > .b.md.Xq3bZ1",
            ["write a.md"],
        ),
        ("mv a.md a.sync-conflict-1.md; echo new > a.md", ["write a.md", "create a.sync-conflict-1.md"]),
        ("cp a.md c.md; rm a.md", ["move a.md c.md"]),
        ("cp a.md c.md; echo more >> c.md; rm a.md", ["write a.md", "move a.md c.md"]),
        ("cp a.md c.md; cp a.md x; echo more >> x; mv x a.md", ["write a.md", "create c.md"]),
        ("mv a.md c.md; echo another note > a.md", ["move a.md c.md", "create a.md"]),
        ("mv a.md x; mv b.md a.md; mv x b.md", SWAP),
        ("mv b.md c.md; mv a.md b.md", ["move b.md c.md", "move a.md b.md"]),
        ("mv a.md b.md", ["remove b.md", "move a.md b.md"]),
        ("rm a.md; echo on the freed inode > c.md", ["remove a.md", "create c.md"]),
        (
            "cp a.md c.md; cp a.md d.md; echo c >> c.md; echo d >> d.md; rm a.md",
            ["remove a.md", "create c.md", "create d.md"],
        ),
    ],
)
async def test_a_burst_is_one_change_that_can_be_undone(any_disk, outside, owner, root, script, steps):
    assert outside(script) == steps

    if steps:
        create_tree(root, {".vault-policy": '{"trash": "Bin"}'})
        await owner.call("restore", change=1)
    assert [(root / name).read_text() for name in ("a.md", "b.md")] == [prose("a"), prose("b")]


def test_a_note_that_was_rewritten_and_renamed_is_known_by_its_inode(outside, root):
    create_tree(root, {"a.md": ""})
    require_inodes(root)

    assert outside("echo new > a.md; mv a.md c.md") == ["write a.md", "move a.md c.md"]


def test_notes_from_one_template_are_not_one_note(any_disk, outside):
    days = {f"{day}.md": prose("template") + prose(day, 12) for day in ("mon", "tue")}
    script = f"echo '{prose('template') + prose('wed', 12)}' > wed.md; rm mon.md"

    assert outside(script, days) == ["remove mon.md", "create wed.md"]


@pytest.mark.parametrize("rename", ["mv old new", "cp -r old new; rm -r old"])
async def test_a_renamed_folder_goes_back_whole(any_disk, outside, owner, root, rename):
    files = {f"old/{name}.md": prose(name) for name in ("a", "b", "c", "d", "sub/e", "sub/f")}
    tree = create_tree(root, files | {"old/.hidden/x": "untracked", "keep.md": "keep"})

    steps = outside(f"{rename}; echo new > new/a.md; mv new/b.md new/z.md; rm new/c.md", files)

    assert [step for step in steps if not step.startswith("carry")] == [
        "remove old/c.md",
        "write old/a.md",
        "move folder old new",
        "move new/b.md new/z.md",
    ]
    await owner.call("restore", change=1)
    assert read_tree(root) == tree


@pytest.mark.parametrize(
    ("script", "written", "moved"),
    [
        ("mv d/a.md d/c.md; echo more >> d/c.md", "d/c.md", "d/c.md"),
        ("mv d/twin.md d/c.md", "d/c.md", "d/c.md"),
        ("mv d/a.md d/c.md", "d/a.md", "d/c.md"),
        ("mv d e", "e/a.md", "e"),
    ],
)
async def test_a_write_just_after_a_rename_keeps_the_file(any_disk, owner, root, script, written, moved):
    create_tree(root, {"d/a.md": prose("a"), "d/b.md": prose("b"), "d/twin.md": prose("b")})
    await owner.call("get_history")
    subprocess.run(["sh", "-ec", script], cwd=root, check=True)

    await owner.call("write_file", path=written, content="by a tool")

    told = await owner.call("get_history")
    assert f"move · {root}/{moved} (from" in told
    assert told.startswith("change 2 ")
    assert "delete" not in told


async def test_a_video_that_a_tool_has_just_moved_is_followed(owner, root):
    tree = create_tree(root, {"a.mp4": b"\0" + os.urandom(2_000_000)})
    await owner.call("get_history")
    await owner.call("move_file", source="a.mp4", destination="b.mp4")
    (root / "b.mp4").rename(root / "c.mp4")

    assert (await owner.call("restore", time="1h")).startswith("Restored")
    assert read_tree(root) == tree


def test_a_big_document_that_was_copied_and_deleted_has_moved(any_disk, outside):
    files = {"a.pdf": b"%PDF-1.4\n" + os.urandom(2_000_000), "b.md": "b"}

    assert outside("cp a.pdf c.pdf; rm a.pdf", files) == ["move a.pdf c.pdf"]


@pytest.mark.parametrize(
    ("program", "script", "steps"),
    [
        ("vim", "vim -Nes -u NONE -i NONE '+set backup bkc=no bsk=' '+s/w/v/' +wq a.md", ["write a.md"]),
        (
            "rsync",
            "cp -a . ../from; mv ../from/a.md ../from/c.md; echo more | tee -a ../from/?.md; "
            "rsync -a --delete ../from/ .",
            ["write a.md", "write b.md", "move a.md c.md"],
        ),
        (
            "git",
            "commit() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm x; }; "
            "git init -q; commit; git tag one; mv a.md c.md; echo more >> c.md; rm b.md; commit; "
            "git tag two; git checkout -q one; git checkout -q two",
            ["remove b.md", "write a.md", "move a.md c.md"],
        ),
    ],
)
def test_real_programs(outside, program, script, steps):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")

    assert outside(script) == steps
