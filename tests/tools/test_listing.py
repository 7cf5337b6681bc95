import json
import re

import pytest

from everkeep.vault.files import rev_of
from tests.support import create_tree

TREE = {
    ".vault-policy": '{"trash": "Bin"}',
    "Bin/gone.md": "",
    ".git/HEAD": "",
    "b.md": "x" * 2048,
    "A/one.md": "1\n",
    "A/deep/er/two.log": "",
}


async def test_listings(assistant, root):
    create_tree(root, TREE)
    policy = f"Policy: overwrite=free, trash=Bin, no auto-purge — inherited from {root}/.vault-policy"

    assert await assistant.call("list_directory", path="A") == f"{policy}\n[DIR] deep\n[FILE] one.md"
    by_size = await assistant.call("list_directory_with_sizes", path=str(root), sortBy="size")
    assert by_size.split("\n")[1:3] == ["[FILE] b.md  2.0 KB", "[FILE] .vault-policy  16 B"]
    assert by_size.endswith("Total: 2 files, 3 folders, 2.0 KB")
    assert await assistant.call("list_allowed_directories") == f"Allowed directories:\n{root}"


async def test_a_tree_leaves_out_the_trash_hidden_contents_and_what_is_excluded(assistant, root):
    create_tree(root, TREE)
    (root / "A/up").symlink_to("..")

    tree = await assistant.call(
        "directory_tree", path=".", depth=9, excludePatterns=["*.log", ".vault-policy"]
    )

    assert tree.split("\n")[2:] == [
        "  .git/",
        "  A/",
        "    deep/",
        "      er/",
        "    one.md",
        "    up/",
        "  b.md",
    ]


@pytest.mark.settings(max_result_chars=1000)
@pytest.mark.parametrize("tool", ["list_directory", "list_directory_with_sizes"])
async def test_pages_of_a_listing_hold_every_entry_once(assistant, root, tool):
    names = [f"note-{number:03}.md" for number in range(150)]
    create_tree(root, dict.fromkeys(names, ""))

    seen, offset = [], "0"
    while offset:
        page = await assistant.call(tool, path=".", offset=offset)
        seen += re.findall(r"\[FILE\] (\S+)", page)
        offset = "".join(re.findall(r"⚠ TRUNCATED.*offset=(\d+)\.$", page))

    assert seen == names


@pytest.mark.settings(max_result_chars=1000)
@pytest.mark.parametrize("files", range(40, 46))
async def test_a_cut_tree_says_so(assistant, root, files):
    create_tree(root, {f"note-{number:03}.md": "" for number in range(files)})

    tree = await assistant.call("directory_tree", path=".")

    assert ("⚠ TRUNCATED" in tree) == (tree.count("note-") < files)


async def test_file_info(assistant, root):
    create_tree(root, TREE)

    info = json.loads(await assistant.call("get_file_info", path="A/one.md"))

    expected = {"path": f"{root}/A/one.md", "size": 2, "isFile": True, "rev": rev_of(b"1\n"), "lines": 1}
    assert expected.items() <= info.items()
    assert json.loads(await assistant.call("get_file_info", path="A"))["isDirectory"]
