import asyncio
import base64
import os
import stat

import pytest

from everkeep.vault.files import rev_of
from everkeep.vault.write import syscalls
from tests.support import REV_ZONE, change_in, create_tree, needs_root, read_tree, rev_in

GERMAN = "Die Küche ist größer.\nÜber dem Herd hängt eine Uhr.\n"


def replacing(old, new):
    return [{"oldText": old, "newText": new}]


async def test_a_write_answers_with_the_rev_and_the_change(assistant, root):
    answer = await assistant.call("write_file", path="a/b.md", content="one\n")

    assert answer == f"Created {root}/a/b.md · rev {rev_of(b'one' + bytes([10]))} · 1 lines · change 1"


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8", "\r\n"), ("utf-8-sig", "\n"), ("latin-1", "\n"), ("utf-16", "\r\n")]
)
async def test_only_the_edited_word_differs(assistant, root, encoding, end):
    create_tree(root, dict.fromkeys(["a.md", "b.md"], GERMAN.replace("\n", end).encode(encoding)))
    wanted = GERMAN.replace("Uhr", "Lampe")

    await assistant.call("edit_file", path="a.md", edits=replacing("Uhr", "Lampe"))
    await assistant.call("write_file", path="b.md", content=wanted)

    assert read_tree(root) == dict.fromkeys(["a.md", "b.md"], wanted.replace("\n", end).encode(encoding))


@needs_root
async def test_owner_mode_and_attributes_survive_and_new_files_go_to_the_folders_owner(assistant, root):
    create_tree(root, {"home/a.md": "old"})
    os.chown(root / "home", 1001, 1002)
    os.chown(root / "home/a.md", 1000, 1000)
    os.chmod(root / "home/a.md", 0o664)

    await assistant.call("edit_file", path="home/a.md", edits=replacing("old", "new"))
    await assistant.call("write_file", path="home/sub/b.md", content="")

    edited = (root / "home/a.md").stat()
    assert (edited.st_uid, edited.st_gid, stat.S_IMODE(edited.st_mode)) == (1000, 1000, 0o664)
    assert {(s.st_uid, s.st_gid) for s in map(os.stat, (root / "home/sub", root / "home/sub/b.md"))} == {
        (1001, 1002)
    }


async def test_a_hard_link_outside_is_left_alone(assistant, root, tmp_path):
    create_tree(root, {"a.md": "old"})
    os.link(root / "a.md", tmp_path / "other.md")

    await assistant.call("write_file", path="a.md", content="new")

    assert (tmp_path / "other.md").read_text() == "old"


async def test_parallel_edits_all_land(assistant, root):
    create_tree(root, {"a.md": "".join(f"<{n}>\n" for n in range(10))})

    await asyncio.gather(
        *(assistant.call("edit_file", path="a.md", edits=replacing(f"<{n}>", "x")) for n in range(10))
    )

    assert (root / "a.md").read_text() == "x\n" * 10


async def test_new_text_is_literal(assistant, root):
    create_tree(root, {"a.md": "price"})

    await assistant.call("edit_file", path="a.md", edits=replacing("price", r"$$ $' \1"))

    assert (root / "a.md").read_text() == r"$$ $' \1"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"edits": replacing("item", "x")}, "1, 2"),
        ({"edits": replacing("\t- item two", "x")}, "- item two"),
        ({"edits": replacing("one", "1") + replacing("absent", "x")}, "Edit 2"),
        ({"edits": replacing("one", "1"), "dry_run": True}, "did you mean dryRun?"),
        ({"edits": [{"oldText": "one", "newText": "1", "replace_all": True}]}, "edits[0].replace_all"),
        ({"edits": [{"startLine": 1, "newText": "x"}]}, "need rev"),
        ({"edits": [{"startLine": 1, "oldText": "one", "newText": "x"}]}, "not both"),
        ({"edits": []}, "edits must have"),
        ({"edits": replacing("one", "1"), "dryRun": "maybe"}, "true or false"),
        ({}, "edits is required"),
    ],
)
async def test_refused_edits_explain_and_write_nothing(assistant, root, arguments, words):
    before = create_tree(root, {"a.md": "- item one\n  - item two\n"})

    assert words in await assistant.refused("edit_file", path="a.md", **arguments)
    assert read_tree(root) == before


async def test_arguments_may_be_json_strings_or_null(assistant, root):
    before = create_tree(root, {"a.md": "one\n"})

    answer = await assistant.call(
        "edit_file", path="a.md", edits='[{"oldText": "one", "newText": "[1]"}]', dryRun="true", rev=None
    )

    assert "-one\n+[1]" in answer
    assert read_tree(root) == before


@pytest.mark.parametrize(
    "content", [b"%PDF-1.4\n1 0 obj\n", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))]
)
async def test_documents_and_binary_files_are_copied_but_never_overwritten(assistant, root, content):
    create_tree(root, {"a.bin": content, "note.md": "x"})

    await assistant.call("copy_file", source="a.bin", destination="b.bin")
    assert "only text files" in await assistant.refused("write_file", path="a.bin", content="x")
    assert "only text files" in await assistant.refused("copy_file", source="note.md", destination="a.bin")

    assert read_tree(root) == {"a.bin": content, "b.bin": content, "note.md": b"x"}


async def test_a_write_protected_file_is_not_replaced(assistant, root):
    create_tree(root, {"a.md": "old"})
    (root / "a.md").chmod(0o444)

    assert "write-protected" in await assistant.refused("write_file", path="a.md", content="x")


@pytest.mark.settings(max_text_bytes=100)
async def test_text_past_the_limit_is_refused(assistant):
    assert "max_text_bytes" in await assistant.refused("write_file", path="a.md", content="x" * 101)


@pytest.mark.parametrize("taken", ["a.md", "folder"])
def test_the_rename_for_network_shares_never_replaces(root, taken):
    before = create_tree(root, {"a.md": "a", "b.md": "b", "folder/": None, "other/": None})
    source = "other" if taken == "folder" else "b.md"
    fd = os.open(root, os.O_RDONLY)

    with pytest.raises(FileExistsError):
        syscalls.rename_new_portably(fd, source, fd, taken)
    assert read_tree(root) == before

    syscalls.rename_new_portably(fd, source, fd, "free")
    os.close(fd)
    assert ((root / source).exists(), (root / "free").exists()) == (False, True)


def operation(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


async def test_a_batch_writes_each_file_once_and_not_at_all_if_it_ends_as_it_began(assistant, root):
    create_tree(root, {"a.md": "old"})

    def writes(*texts):
        return [{"tool": "write_file", "arguments": {"path": "a.md", "content": text}} for text in texts]

    assert "nothing changed" in await assistant.call("batch_write", operations=writes("passing", "old"))
    await assistant.call("batch_write", operations=writes("passing", "new"))

    history = await assistant.call("get_history", diff=True)
    assert (history.count("change "), "passing" in history, "+new" in history) == (1, False, True)


async def test_a_batch_builds_on_itself_and_is_one_change(assistant, root):
    before = create_tree(root, {".vault-policy": REV_ZONE, "old/a.md": "one two"})
    rev = rev_of(b"one two")
    operations = [
        operation("edit_file", path="old/a.md", edits=replacing("one", "1"), rev=rev),
        operation("move_file", source="old", destination="new/place"),
        operation("edit_file", path="new/place/a.md", edits=replacing("two", "2"), rev=rev),
        operation("write_file", path="old/a.md", content="fresh"),
        operation("edit_file", path="old/a.md", edits=replacing("fresh", "fresher")),
    ]

    assert "-one two" in await assistant.call("batch_write", operations=operations, dryRun=True)
    assert read_tree(root) == before
    answer = await assistant.call("batch_write", operations=operations)

    assert ((root / "new/place/a.md").read_text(), (root / "old/a.md").read_text()) == ("1 2", "fresher")
    await assistant.call("restore", change=change_in(answer))
    assert {name: data for name, data in read_tree(root).items() if "trash" not in name} == before


@pytest.mark.parametrize(
    ("last", "words"),
    [
        (operation("write_file", path="b.md", content="x"), "needs its current rev"),
        (operation("write_file", path="a.md", content="x"), "needs its current rev"),
        (
            operation("edit_file", path="a.md", edits=[{"startLine": 1, "newText": "x"}], rev=rev_of(b"a")),
            "shifted",
        ),
        (operation("edit_file", path="b.md", edits=replacing("b", "x"), dryRun=True), "whole batch"),
        (operation("read_text_file", path="a.md"), "cannot be part of a batch"),
        (operation("batch_write", operations=[]), "cannot be part of a batch"),
    ],
)
async def test_a_batch_with_one_bad_operation_does_nothing(assistant, root, last, words):
    before = create_tree(root, {".vault-policy": REV_ZONE, "a.md": "a", "b.md": "b"})
    first = operation(
        "write_file",
        path="a.md",
        content="new\na",
        rev=rev_in(await assistant.call("read_text_file", path="a.md")),
    )

    refusal = await assistant.refused("batch_write", operations=[first, last])

    assert "Operation 2" in refusal
    assert words in refusal
    assert read_tree(root) == before


async def test_a_dry_run_of_a_batch_gives_warnings_and_repaired_links_but_no_new_rev(assistant, root):
    create_tree(root, {"a.md": "a", "b.md": "b", "index.md": "[a](a.md)"})
    operations = [
        operation("move_file", source="a.md", destination="c.md"),
        operation("move_file", source="b.md", destination="d"),
    ]

    answer = await assistant.call("batch_write", operations=operations, dryRun=True)

    assert answer.splitlines()[1:4] == [
        f"1. Moved {root}/a.md to {root}/c.md · repaired 1 link(s) in 1 note(s)",
        f"2. Moved {root}/b.md to {root}/d",
        "⚠ Without .md it is no longer a note. Move it again if that was not meant.",
    ]


async def test_a_name_that_differs_from_another_only_in_case_is_pointed_out(assistant, root):
    create_tree(root, {"Notes/Shopping list.md": "milk", "Diary/.vault-policy": '{"private": true}'})

    in_a_twin = await assistant.call("write_file", path="notes/a.md", content="a")
    beside_a_twin = await assistant.call("append_file", path="Notes/shopping list.md", content="eggs")
    beside_a_private_one = await assistant.call("write_file", path="diary/a.md", content="a")
    respelled = await assistant.call("move_file", source="notes/a.md", destination="notes/A.md")

    assert f"⚠ {root}/Notes exists too" in in_a_twin
    assert f"⚠ {root}/Notes/Shopping list.md exists too" in beside_a_twin
    assert "⚠" not in beside_a_private_one + respelled


async def test_text_is_refused_under_a_binary_name(assistant, root):
    pdf = base64.b64encode(b"%PDF-1.4\n\xe2\xe3").decode()
    for tool, path, content in [
        ("write_file", "a.pdf", pdf),
        ("write_file", "letter.DOCX", "Dear Sir"),
        ("write_file", "photo.jpg", ""),
        ("append_file", "sums.xlsx", "1,2"),
    ]:
        assert "base64" in await assistant.refused(tool, path=path, content=content)
    await assistant.refused("write_file", path="a.docx", content="RGVhciBTaXI=", encoding="base64")

    assert read_tree(root) == {}
    for name in ("graph.dot", "logo.svg", "letter.rtf", "server.key"):
        await assistant.call("write_file", path=name, content="text")


async def test_base64_makes_a_new_binary_file(assistant, root):
    data = b"\x89PNG\r\n" + bytes(range(256))
    plain = base64.b64encode(data).decode()
    spellings = [
        plain,
        f"data:image/png;base64,{plain}",
        base64.encodebytes(data).decode(),
        base64.urlsafe_b64encode(data).decode().rstrip("="),
    ]

    for n, content in enumerate(spellings):
        answer = await assistant.call("write_file", path=f"{n}.png", content=content, encoding="base64")
        assert "262 bytes" in answer
    for path, content in [("0.png", "AAAA"), ("b.png", "not base64!"), ("b.png", "ü"), ("b.png", "AAAAA")]:
        await assistant.refused("write_file", path=path, content=content, encoding="base64")

    assert read_tree(root) == {f"{n}.png": data for n in range(4)}
