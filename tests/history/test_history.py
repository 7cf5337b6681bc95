import os
import re
import shutil

import apsw
import pytest

from everkeep.errors import EverkeepError
from everkeep.journal.schema import MIGRATIONS, migrate
from everkeep.vault.actors import Actor
from everkeep.vault.files import Content
from everkeep.vault.paths import VaultPath
from tests.clocks import Clocks
from tests.support import Assistant, change_in, create_tree, eventually, read_tree, rev_in


def numbers(history):
    return [int(number) for number in re.findall(r"^change (\d+) · ", history, re.MULTILINE)]


async def test_a_files_history_follows_renames_and_gives_each_version(assistant, root):
    create_tree(root, {"d/a.md": "zero\n"})
    await assistant.call("write_file", path="d/a.md", content="one\n")
    await assistant.call("write_file", path="other.md", content="")
    await assistant.call("move_file", source="d", destination="e")
    await assistant.call("move_file", source="e/a.md", destination="b.md")
    await assistant.call("write_file", path="b.md", content="two\n")

    history = await assistant.call("get_history", path="b.md", diff=True)

    assert numbers(history) == [5, 4, 3, 1]
    assert re.match(rf"change 5 · \S+Z · assistant · write_file · {root}/b\.md\n", history)
    assert "-zero\n+one" in history
    for change, text in {0: "zero", 1: "one", 3: "one", 5: "two"}.items():
        assert (await assistant.call("read_text_file", path="b.md", change=change)).startswith(text)


async def test_a_folders_move_is_one_line_except_in_the_history_of_a_folder_in_it(assistant, root):
    create_tree(root, {"d/in/a.md": "a", "d/b.md": "b"})
    await assistant.call("move_file", source="d", destination="e")

    whole, part = [await assistant.call("get_history", path=path) for path in (".", "e/in")]

    assert re.findall(r"move_file · (.*)", whole) == [f"{root}/e (from {root}/d)"]
    assert re.findall(r"move_file · (.*)", part) == [f"{root}/e/in/a.md (from {root}/d/in/a.md)"]


async def test_a_folder_that_arrives_beside_a_move_within_a_clients_folder_is_listed(
    services, assistant, root
):
    create_tree(root, {"away/d/a.md": "a", "home/e/b.md": "b"})
    await assistant.call("get_history")
    moves = {"away/d": "home/d", "home/e": "home/f"}
    await assistant.call(
        "batch_write",
        operations=[
            {"tool": "move_file", "arguments": {"source": old, "destination": new}}
            for old, new in moves.items()
        ],
    )

    confined = Assistant.of(services, Actor("confined", folder=VaultPath.of("home")))
    listed = re.findall(r"· (/.*)", await confined.call("get_history", limit=1))

    assert listed == [f"{root}/home/d/a.md", f"{root}/home/f (from {root}/home/e)"]


async def test_the_feed_pages_in_both_directions(assistant):
    for number in range(5):
        await assistant.call("write_file", path=f"{'ab'[number % 2]}/{number}.md", content="")

    newest = await assistant.call("get_history", limit=2)
    following = await assistant.call("get_history", after=1, limit=2)

    assert (numbers(newest), newest[-9:]) == ([5, 4], "before=4.")
    assert (numbers(following), following[-8:]) == ([2, 3], "after=3.")
    assert numbers(await assistant.call("get_history", before=4, path="a")) == [3, 1]
    assert numbers(await assistant.call("get_history", since="2099-01-01")) == []
    assert numbers(await assistant.call("get_history", client="nobody")) == []


async def test_outside_changes_appear_and_a_first_look_is_none(assistant, root):
    create_tree(root, {"a.md": "a", "b.md": "b", ".git/x": ""})
    assert await assistant.call("get_history") == "No changes."

    create_tree(root, {"a.md": "A", "c.md": "c", ".git/x": "changed"})
    (root / "b.md").rename(root / "renamed.md")

    lines = (await assistant.call("get_history")).replace(f"{root}/", "").split("\n")
    assert sorted(line.split(" · ", 2)[2] for line in lines) == [
        "outside · create · c.md",
        "outside · edit · a.md",
        "outside · move · renamed.md (from b.md)",
    ]
    assert set(map(change_in, lines)) == {1}


async def test_a_running_server_keeps_a_note_that_is_spoilt_twice(home, root, services):
    create_tree(root, {"a.md": "first"})
    async with home.stdio() as client:
        assistant = Assistant.on(client)
        await assistant.call("get_history")
        (root / "a.md").write_text("second")
        await eventually(services.history.latest)
        (root / "a.md").write_text("spoilt")

        await assistant.call("restore", change=change_in(await assistant.call("get_history")))

    assert (root / "a.md").read_text() == "second"


async def test_an_unmounted_disk_is_no_mass_deletion(assistant, root, tmp_path):
    await assistant.call("write_file", path="a.md", content="a")
    history = await assistant.call("get_history")
    root.rename(tmp_path / "away")
    root.mkdir()

    assert "unavailable" in await assistant.refused("get_history")

    os.rename(tmp_path / "away", root)
    assert await assistant.call("get_history") == history


async def test_old_changes_expire_but_a_checkpoint_keeps_its_versions(assistant, services, vault, root):
    create_tree(root, {"a.md": "kept"})
    await assistant.call("create_checkpoint", name="start")
    for text in ("passing", "last"):
        await assistant.call("write_file", path="a.md", content=text)
    Clocks(vault.timekeeper).wait(days=91)

    services.history.maintainer.expire()

    assert "expired" in await assistant.refused("restore", change=1)
    with vault.journal.reading() as db:
        assert db.execute("SELECT count(*) FROM versions").get == 2
    rev = rev_in(await assistant.refused("restore", checkpoint="start"))
    assert change_in(await assistant.call("restore", checkpoint="start", rev=rev)) == 3
    assert (root / "a.md").read_text() == "kept"


async def test_each_checkpoint_keeps_just_its_own_versions_across_moves(assistant, services, vault, root):
    create_tree(root, {"p/a.md": "one", "q/b.md": "elsewhere"})
    await assistant.call("create_checkpoint", name="one", path="p")
    await assistant.call("write_file", path="q/b.md", content="changed")
    await assistant.call("move_file", source="p", destination="r")
    for text in ("passing", "two"):
        await assistant.call("write_file", path="r/a.md", content=text)
    await assistant.call("create_checkpoint", name="two", path="r")
    await assistant.call("write_file", path="r/a.md", content="last")
    Clocks(vault.timekeeper).wait(days=91)

    services.history.maintainer.expire()

    held = {"one": True, "two": True, "passing": False, "elsewhere": False}
    assert {text: vault.journal.holds(Content.of(text.encode()).digest) for text in held} == held


@pytest.mark.parametrize("days_ahead", [0, 365])
def test_the_history_expires_where_only_commands_write(home, vault, days_ahead):
    clocks = Clocks(vault.timekeeper)
    clocks.switch_off(days=days_ahead - 100)
    for text, jump in ((b"older", -days_ahead), (b"old", 0)):
        with vault.writing("write_file") as plan:
            plan.put(vault.parse("a.md"), Content.of(text))
        clocks.jump(days=jump)
    clocks.wait(days=100)
    vault.timekeeper.close()

    home.run("append", "a.md", "new")

    assert numbers(home.run("history").stdout) == [3]


async def test_a_file_that_never_changed_reads_the_same_at_any_change(assistant, root):
    create_tree(root, {"a.md": "steady"})
    await assistant.call("write_file", path="b.md", content="b")

    assert (await assistant.call("read_text_file", path="a.md", change=1)).startswith("steady")


@pytest.mark.settings(history_max_mb=1)
async def test_the_history_keeps_to_its_size_and_to_the_latest_change(assistant, services, vault):
    for _ in range(20):
        last = change_in(await assistant.call("write_file", path="a.md", content=os.urandom(100_000).hex()))

    services.history.maintainer.expire()

    assert vault.journal.path.stat().st_size < 1024 * 1024
    assert len(numbers(await assistant.call("get_history"))) == 20
    await assistant.call("restore", change=last)


async def test_a_forgotten_secret_is_nowhere_in_the_state_folder(home, root, vault):
    secret = "zqxjkvbw7731"
    async with home.stdio() as client:
        assistant = Assistant.on(client)
        await assistant.call("write_file", path="a.md", content=f"key {secret}")
        assert "a.md" in await assistant.call("search_vault", query=secret)
        await assistant.call("move_file", source="a.md", destination="b.md")
        await assistant.call("write_file", path="b.md", content="clean")
        with vault.journal.reading() as db:
            stored = db.execute("SELECT data FROM chunk_data ORDER BY rowid LIMIT 1").get

        home.run("history", "forget", "b.md")

        kept = b"".join(data or b"" for data in read_tree(home.state).values())
        assert secret.encode() not in kept
        assert stored not in kept
        assert await assistant.call("get_history") == "No changes."


async def test_a_damaged_history_stops_writes_but_not_reads_until_it_is_reset(assistant, home, vault, root):
    await assistant.call("write_file", path="a.md", content="kept")
    vault.journal.close()
    vault.journal.path.write_bytes(b"garbage" * 1000)

    assert "is damaged" in await assistant.refused("write_file", path="a.md", content="lost")
    assert "is damaged" in await assistant.refused("restore", change=1)
    assert (await assistant.call("read_text_file", path="a.md")).startswith("kept")

    home.run("history", "reset", "--yes")
    await assistant.call("write_file", path="a.md", content="new")


async def test_a_damaged_version_is_not_restored(assistant, vault, root):
    create_tree(root, {"a.md": "first"})
    await assistant.call("write_file", path="a.md", content="second")
    with vault.journal.writing() as db:
        db.execute("UPDATE chunk_data SET data = (SELECT data FROM chunk_data ORDER BY rowid DESC)")

    assert "damaged" in await assistant.refused("restore", change=1)
    assert (root / "a.md").read_text() == "second"


def test_history_and_clients_follow_a_moved_vault(home, root, tmp_path):
    create_tree(root, {"z/": None})
    home.run("policy", "set", "z", "--mode", "rev")
    moved = shutil.move(root, tmp_path / "moved")

    home.run("vault", "moved-from", root, "--vault", moved)

    assert f"owner · set policy · {moved}/z/.vault-policy" in home.run("history", "--vault", moved).stdout
    home.run("undo", "1", "--vault", moved)
    assert read_tree(moved) == {"z/": None}


def test_migrations_run_once_each_and_a_newer_format_is_refused():
    db = apsw.Connection(":memory:")
    later = (*MIGRATIONS, "ALTER TABLE changes ADD COLUMN extra")
    migrate(db)
    db.execute("INSERT INTO changes VALUES (1, 0, 'main', 'write_file')")

    migrate(db, later)
    migrate(db, later)

    assert db.execute("SELECT client, extra FROM changes").get == ("main", None)
    with pytest.raises(EverkeepError, match="from a newer Everkeep"):
        migrate(db)


async def test_a_query_that_was_left_half_read_does_not_freeze_the_history(assistant, vault, home):
    """An error's traceback can keep such a cursor alive."""
    for text in "abc":
        await assistant.call("write_file", path="a.md", content=text)
    with vault.journal.reading() as db:
        next(half_read := db.execute("SELECT * FROM changes"))

    home.run("append", "a.md", "by another process")

    assert numbers(await assistant.call("get_history")) == [4, 3, 2, 1]
    assert change_in(await assistant.call("write_file", path="a.md", content="d")) == 5
    del half_read
