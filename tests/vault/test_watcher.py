import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.reader import VaultReader
from everkeep.vault.watcher import Watcher


@pytest.fixture
def root(tmp_path):
    (tmp_path / "my vault/wiki/deep").mkdir(parents=True)
    (tmp_path / "my vault/wiki/deep/a.md").write_text("a")
    return tmp_path / "my vault"


@pytest.fixture
def watcher(root):
    with closing(Watcher(VaultReader(root))) as watcher:
        yield watcher


@pytest.fixture
def changes(watcher):
    subscription = watcher.subscribe()
    assert subscription.take() == {ROOT}
    return subscription


def paths(*texts):
    return set(map(VaultPath.of, texts))


def test_each_subscriber_hears_of_a_write_at_once_and_once(root, watcher, changes):
    other = watcher.subscribe()
    other.take()

    subprocess.run([sys.executable, "-c", "open('wiki/deep/a.md', 'a').write('b')"], cwd=root, check=True)

    assert changes.take() == other.take() == paths("wiki/deep/a.md")
    assert changes.take() == set()


def test_write_to_a_file_that_stays_open_is_heard(root, changes):
    with open(root / "wiki/deep/a.md", "ab", buffering=0) as file:
        file.write(b"more")

        assert changes.take() == paths("wiki/deep/a.md")


@pytest.mark.parametrize("name", ["wiki/deep/a.md", "../linked.md"])
def test_stamps_of_the_first_scan_are_not_given_after_a_change(root, watcher, name):
    os.link(root / "wiki/deep/a.md", root.parent / "linked.md")
    before = watcher.stamps(ROOT)

    (root / name).write_text("longer")

    after = watcher.stamps(ROOT)
    assert list(before) == list(after) == ["wiki", "wiki/deep", "wiki/deep/a.md"]
    assert [path for path in before if before[path] != after[path]] == ["wiki/deep/a.md"]


def test_sleeper_wakes_without_anyone_asking(root, changes):
    changes.changed.clear()

    (root / "b.md").write_text("b")

    assert changes.changed.wait(30)


def test_moved_folder_is_followed_under_its_new_name_and_not_beyond_the_vault(root, changes):
    (root / "wiki").rename(root / "notes")
    assert changes.take() == paths("wiki", "notes")

    (root / "notes/deep/a.md").write_text("b")
    assert changes.take() == paths("notes/deep/a.md")

    (root / "notes").rename(root.parent / "away")
    changes.take()
    (root.parent / "away/deep/a.md").write_text("c")
    assert changes.take() == set()


def test_hidden_folders_and_reading_bring_no_news(root, changes):
    (root / ".git/objects").mkdir(parents=True)
    (root / ".git/objects/ab").write_text("x")
    (root / "wiki/deep/a.md").read_text()

    assert changes.take() == set()


def test_write_through_a_hard_link_outside_is_heard(root, watcher):
    os.link(root / "wiki/deep/a.md", root.parent / "link.md")
    changes = watcher.subscribe()
    changes.take()

    (root.parent / "link.md").write_text("b")

    assert changes.take() == paths("wiki/deep/a.md")


def test_marker_in_another_letter_case_counts_since_exfat_takes_it_for_one(root, changes):
    (root / "wiki/.Vault-Policy").write_text("{}")

    assert changes.take() == paths("wiki")


@pytest.mark.parametrize("folder", ["", "wiki"])
def test_write_to_a_marker_through_a_hard_link_outside_is_heard(root, watcher, folder):
    (link := root.parent / "link").write_text("{}")
    os.link(link, root / folder / ".vault-policy")
    changes = watcher.subscribe()
    changes.take()

    link.write_text('{"readonly": true}')

    assert changes.take() == paths(folder)


def test_vault_that_is_replaced_is_watched_again(root, changes):
    shutil.rmtree(root)
    assert ROOT in changes.take()
    (root / "new").mkdir(parents=True)
    assert ROOT in changes.take()

    (root / "new/b.md").write_text("b")

    assert changes.take() == paths("new/b.md")


def test_flood_of_changes_becomes_one_sweep(root, changes):
    for number in range(6000):
        (root / f"{number}.md").touch()

    assert ROOT in changes.take()


def test_past_the_limit_on_watches_everything_is_swept(root):
    with closing(Watcher(VaultReader(root), max_watches=2)) as watcher:
        changes = watcher.subscribe()

        assert changes.take() == changes.take() == {ROOT}


@pytest.mark.parametrize("kind", ["nfs4", "cifs", "fuse.sshfs", "9p", "virtiofs"])
def test_network_mount_below_the_root_is_in_every_answer(root, tmp_path, kind):
    table = tmp_path / "mountinfo"
    spelled = str(root / "wiki").replace(" ", r"\040")
    table.write_text(f"1 0 8:1 / / rw - ext4 /dev/sda rw\n2 1 0:9 / {spelled} rw shared:1 - {kind} nas rw\n")

    with closing(Watcher(VaultReader(root), mount_table=table)) as watcher:
        changes = watcher.subscribe()
        changes.take()

        assert changes.take() == paths("wiki")
        assert changes.take(VaultPath.of("wiki/deep")) == paths("wiki/deep")
        assert changes.take(VaultPath.of("other")) == set()
