"""Taking changes back in Chromium, after a real client has made them."""

import asyncio
from datetime import datetime

from playwright.async_api import expect

from tests.support import read_tree

NAMES = ("House/boiler.md", "House/roof.md", "Trips/sea.md")


async def write_all(assistant, text):
    writes = [{"tool": "write_file", "arguments": {"path": name, "content": text}} for name in NAMES]
    await assistant.call("batch_write", operations=writes)


async def test_one_file_is_undone_and_then_a_folder_goes_back_to_a_time(sidebar, root):
    page, assistant = sidebar.page, sidebar.assistant()
    (root / ".vault-policy").write_text('{"overwrite": "free"}')
    await write_all(assistant, "first")
    await asyncio.sleep(1)  # The field takes whole seconds.
    then = datetime.now().astimezone().replace(microsecond=0, tzinfo=None)
    await write_all(assistant, "second")
    await write_all(assistant, "third")

    await sidebar.open("/activity")
    await sidebar.follow("Edited boiler.md")
    await sidebar.press("Undo only this: House/roof.md")
    assert [read_tree(root)[name] for name in NAMES] == [b"third", b"second", b"third"]

    await sidebar.follow("Activity")
    await page.get_by_text("Go back to an earlier time").click()
    await page.get_by_label("Folder").select_option(label="House")
    await page.get_by_label("Date and time").fill(then.isoformat().removesuffix(":00"))
    await sidebar.press("Preview")
    await expect(page.get_by_text("Bring back the earlier version")).to_have_count(2)
    await sidebar.press("Go back")
    assert [read_tree(root)[name] for name in NAMES] == [b"first", b"first", b"third"]
