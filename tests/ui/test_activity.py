from everkeep.cli.services import Services
from everkeep.ui.url_ids import id_of
from tests.support import change_in, create_tree, read_tree
from tests.ui.visitor import as_owner


async def write(assistant, text, path="a.md"):
    return f"/activity/{change_in(await assistant.call('write_file', path=path, content=text))}"


async def test_each_change_is_told_in_plain_words(owner, assistant, root):
    await owner.press("/policies/-", "Save", trash="on")
    await write(assistant, "one")
    await write(assistant, "two")
    await assistant.call("move_file", source="a.md", destination="b.md")
    await assistant.call("trash_file", path="b.md")
    await owner.press("/trash", "Restore")
    (root / "b.md").write_text("three")

    page = await owner.get("/activity")

    assert page.texts("//li//span[@class='grow']") == [
        "Edited b.md Another program · Whole vault",
        "Restored b.md You · Whole vault",
        "Discarded b.md assistant · Whole vault",
        "Moved b.md assistant · a.md → b.md",
        "Edited a.md assistant · Whole vault",
        "Created a.md assistant · Whole vault",
        "Changed the rules for Whole vault You · Whole vault",
    ]
    assert "7 changes in the last 30 days" in page.text
    assert len((await owner.get(f"/activity?client={id_of('owner')}")).texts("//main//li")) == 2


async def test_a_diff_marks_the_words_that_changed(owner, assistant):
    await write(assistant, "same\n-- due on 12 March, <b>\n")

    page = await owner.get(await write(assistant, "same\n-- due on 19 March, <b>\n"))

    assert page.texts("//del | //ins") == ["-- due on 12 March, <b>", "-- due on 19 March, <b>"]
    assert page.texts("//mark") == ["12", "19"]


async def test_undo_shows_later_edits_before_it_takes_them_away(owner, assistant, root):
    await write(assistant, "first\n")
    change = await write(assistant, "second\n")
    await write(assistant, "second\nlater\n")

    warning = await owner.press(change, "Undo")
    assert warning.texts("//ins") == ["later"]
    await write(assistant, "second\nlater still\n")
    assert "changed again" in (await owner.press(warning, "Undo all the same")).text
    assert (root / "a.md").read_text() == "second\nlater still\n"

    await owner.press(await owner.press(change, "Undo"), "Undo all the same")
    assert (root / "a.md").read_text() == "first\n"


async def test_a_checkpoint_is_made_previewed_restored_and_removed(owner, assistant, root):
    await write(assistant, "before")
    listed = await owner.press("/activity/checkpoints", "Create", name="<i>Tidy")
    await write(assistant, "after")
    await write(assistant, "new", "b.md")

    preview = await owner.follow(listed, "Restore")
    assert "Bring back the earlier version of a.md" in preview.text
    assert read_tree(root) == {"a.md": b"after", "b.md": b"new"}
    await owner.press(preview, "Restore")
    assert read_tree(root) == {"a.md": b"before"}
    assert "“<i>Tidy” was removed" in (await owner.press(listed, "Remove")).text
    assert (await owner.follow(listed, "Restore")).status == 404


async def test_forgetting_erases_a_files_past_and_leaves_the_file(owner, assistant, root):
    secret = await write(assistant, "password hunter2")
    await write(assistant, "harmless")

    page = await owner.press(f"/activity?path={id_of('a.md')}", "Forget its history")

    assert "is erased" in page.text
    assert "in the last 30 days" not in (await owner.get("/activity")).text
    assert "hunter2" not in (await owner.get(secret)).text
    assert read_tree(root) == {"a.md": b"harmless"}


async def test_older_changes_are_on_further_pages(owner, assistant):
    for number in range(41):
        await write(assistant, "x", f"{number}.md")

    assert (await owner.follow(await owner.get("/activity"), "Older")).text.count("Created") == 1


async def test_a_damaged_history_can_be_started_anew_but_only_once(settings, root):
    create_tree(root, {"a.md": "x"})
    with Services(settings) as services:
        services.vault.journal.path.write_bytes(b"no database" * 100)
        async with as_owner(services) as owner:
            damaged = await owner.get("/activity")
            await owner.press(damaged, "Start a new history")
            await owner.upload("", "b.md", b"y")

            assert "Created b.md" in (await owner.press(damaged, "Start a new history")).text
