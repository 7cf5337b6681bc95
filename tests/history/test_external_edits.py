"""What other programs do must not be taken for a deletion, and a deletion must not be missed."""

import shutil
import threading

import pytest

from everkeep.history import maintenance
from everkeep.history.outside import burst
from everkeep.journal.queries import ChangeFilter
from everkeep.vault.paths import ROOT
from tests.history.test_renames import require_inodes
from tests.support import change_in, create_tree, wait_until


@pytest.fixture
def recorded(services):
    """Each step so far, without a look at the vault."""

    def steps():
        changes = services.history.changes(services.vault, ROOT, ChangeFilter(after=0), 1000)
        return [(change.action, step.origin, step.path) for change in changes for step in change.steps]

    return steps


@pytest.fixture
def leading(services, root, monkeypatch):
    create_tree(root, {"a.md": "first", "b.md": "b"})
    monkeypatch.setattr(maintenance, "_DEBOUNCE_S", 0.01)
    monkeypatch.setattr(burst, "QUIET_S", 0.05)
    threading.Thread(target=services.history.maintainer.run, daemon=True).start()
    assert services.history.maintainer.baseline_taken.wait(30)
    return services.history.maintainer._scanner.burst


@pytest.mark.parametrize("aside", [None, "a.md~", "~WRL0001.tmp"])
def test_an_editor_caught_in_the_middle_of_saving_has_edited(leading, recorded, root, aside):
    (root / "a.md").rename(root / aside) if aside else (root / "a.md").unlink()
    wait_until(lambda: leading.is_half_done)

    (root / "a.md").write_text("second")

    assert wait_until(recorded) == [("edit", None, "a.md")]


def test_a_move_whose_second_half_comes_later_is_a_move(leading, recorded, root):
    (root / "a.md").unlink()
    wait_until(lambda: leading.is_half_done)

    create_tree(root, {"synced/a.md": "first"})

    assert wait_until(recorded) == [("move", "a.md", "synced/a.md")]


def test_a_note_renamed_just_after_an_edit_has_moved(leading, recorded, root):
    (root / "a.md").write_text("second")
    wait_until(recorded)

    (root / "a.md").rename(root / "c.md")

    assert wait_until(lambda: recorded()[1:]) == [("move", "a.md", "c.md")]


def test_a_file_that_stays_away_in_a_hidden_folder_is_deleted(leading, recorded, root, monkeypatch):
    monkeypatch.setattr(burst, "GRACE_S", 0.05)
    (root / ".trash").mkdir()

    (root / "a.md").rename(root / ".trash/a.md")

    assert wait_until(recorded) == [("delete", None, "a.md")]


def test_a_copy_whose_original_is_then_deleted_is_a_move(leading, recorded, root):
    shutil.copy(root / "a.md", root / "c.md")
    wait_until(lambda: leading.is_half_done)

    (root / "a.md").unlink()

    assert wait_until(recorded) == [("move", "a.md", "c.md")]


def test_a_note_saved_twice_and_then_renamed_is_one_file(leading, recorded, root):
    def save(text):
        (root / "a.md.tmp").write_text(text)
        (root / "a.md.tmp").rename(root / "a.md")

    require_inodes(root)
    save("second")
    wait_until(recorded)
    save("third")
    wait_until(lambda: leading.inodes)

    (root / "a.md").rename(root / "c.md")

    assert wait_until(lambda: recorded()[1:]) == [("edit", None, "a.md"), ("edit", "a.md", "c.md")]


def test_deletions_that_emptied_the_vault_are_recorded_once_it_holds_something(
    leading, recorded, root, monkeypatch, caplog
):
    monkeypatch.setattr(burst, "GRACE_S", 0.2)
    for path in root.iterdir():
        path.unlink()
    wait_until(lambda: "not up to date" in caplog.text)

    (root / "new.md").write_text("new")

    assert [path for _, _, path in wait_until(recorded)] == ["a.md", "b.md", "new.md"]


def test_a_burst_over_many_looks_is_one_change(leading, services, root, monkeypatch):
    monkeypatch.setattr(burst, "QUIET_S", 1)
    monkeypatch.setattr(burst, "GRACE_S", 3)
    (root / "a.md").write_text("second")
    (root / "b.md").unlink()
    for part in range(3):
        create_tree(root, {f"{part}/{number}.md": f"{part} {number}" for number in range(250)})
        wait_until(lambda: f"{part}/249.md" in leading.differences)  # noqa: B023

    wait_until(services.history.latest)

    (change,) = services.history.changes(services.vault, ROOT, ChangeFilter(after=0), 10)
    assert len(change.steps) == 752


async def test_a_file_taken_out_of_the_trash_by_hand_keeps_its_past(assistant, root):
    create_tree(root, {".vault-policy": '{"trash": "Bin"}', "a.md": "first"})
    await assistant.call("get_history")
    edit = change_in(await assistant.call("write_file", path="a.md", content="second"))
    await assistant.call("trash_file", path="a.md")
    next((root / "Bin").iterdir()).rename(root / "a.md")

    await assistant.call("restore", change=edit)

    assert (root / "a.md").read_text() == "first"


async def test_a_name_that_a_mac_has_decomposed_has_moved(assistant, recorded, root):
    create_tree(root, {"K\u00fcche.md": "k"})
    await assistant.call("get_history")
    (root / "K\u00fcche.md").rename(root / "Ku\u0308che.md")

    await assistant.call("get_history")

    assert recorded() == [("move", "K\u00fcche.md", "Ku\u0308che.md")]


async def test_a_new_empty_note_does_not_inherit_the_past_of_an_emptied_and_deleted_one(assistant, root):
    create_tree(root, {"diary.md": "dear diary"})
    await assistant.call("get_history")
    (root / "diary.md").write_text("")
    await assistant.call("get_history")
    (root / "diary.md").unlink()
    (root / "Untitled.md").touch()

    assert "diary" not in (await assistant.call("get_history", diff=True))


async def test_a_history_that_is_behind_says_so(assistant, services, root):
    create_tree(root, {"a.md": "a"})
    assert await assistant.call("get_history") == "No changes."

    with services.history.maintainer._locked(1):
        assert "still being recorded" in await assistant.call("get_history")
