"""Private folders, case by case. tests/server/test_no_leaks.py goes through every tool and route."""

import json
import os
import shutil
import time
from dataclasses import replace

import pytest

from everkeep.errors import EverkeepError
from everkeep.policy.marker import is_private, parse_marker
from everkeep.vault.markers import set_policy
from everkeep.vault.paths import ROOT, VaultPath
from everkeep.vault.visibility import Visibility
from tests.support import ASSISTANT, Assistant, create_tree, read_tree

PRIVATE = '{"private": true}'
MARKER = "home/diary/.vault-policy"
DIARY = VaultPath.of("home/diary")
DISCARDED = ".vault-trash/home/diary/april__trash-20260102T030405Z.md"


@pytest.fixture(autouse=True)
def files(root):
    create_tree(
        root,
        {
            ".vault-policy": '{"trash": ".vault-trash"}',
            "home/list.md": "harbour [[may]]\n",
            "home/diary/may.md": "harbour zebrafinch [[list]]\n",
            MARKER: PRIVATE,
            DISCARDED: "harbour zebrafinch\n",
        },
    )


async def sees_diary(assistant):
    found = "zebrafinch" in await assistant.call("grep_files", path=".", pattern="harbour")
    assert found == ("zebrafinch" in await assistant.call("search_vault", query="harbour"))
    return found


async def sees(assistant, path):
    return not (await assistant.result("read_text_file", path=path)).is_error


@pytest.mark.parametrize(
    ("text", "hides"),
    [
        *(
            (f'{{"{name}": true}}', True)
            for name in ("private", "privat", "Private", "pirvate", "is_private")
        ),
        *((f'{{"private": {value}}}', True) for value in ('"yes"', '"false"', "1", "0", "null", "[]")),
        *((text, True) for text in ('{"private": true,}', '{"private": tr', "private: true", '"private"')),
        ('{"private": true, "private": false}', True),
        ('{"private": true, "overwrite": "always"}', True),
        ('{"private": false}', False),
        ('{"private": false, "overwrite": "always"}', False),
        ('{"_": "private papers", "readonyl": true}', False),
        ('{"readonly": true, "overwrite": "rev", "trash": null, "retention_days": 3,}', False),
        ("", False),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_marker_hides_if_it_may_mean_private(text, encoding, hides):
    assert is_private(parse_marker(text.encode(encoding))) == hides


@pytest.mark.parametrize("is_watched", [True, False])
async def test_a_marker_set_from_outside_holds_from_the_next_call(services, assistant, root, is_watched):
    if not is_watched:
        services.watcher.close()

    for text in ("{}", PRIVATE, '{"private": false}', '{"privat": true}', "{}"):
        (root / MARKER).write_text(text)
        is_public = "true" not in text

        assert await sees_diary(assistant) == is_public
        assert await sees(assistant, "home/diary/may.md") == is_public
        assert await sees(assistant, DISCARDED) == is_public


async def test_the_command_line_sets_it_for_a_running_server(assistant, home, root):
    home.run("policy", "set", "home/diary", "--no-private")
    assert not (root / MARKER).exists()
    assert await sees_diary(assistant)

    shown = home.run("policy", "set", "home/diary", "--private").stdout

    assert "Policy: private, " in shown
    assert json.loads((root / MARKER).read_text()) == {"private": True}
    assert not await sees_diary(assistant)
    assert "was not found" in home.run("read", "home/diary/may.md", check=False).stderr
    assert "diary" in home.run("history").stdout


@pytest.mark.parametrize("name", ["home/diary", "home/journal"])
@pytest.mark.parametrize("garbage", [b"", b"\0" * 20, b"\xff\xfe\xfd", None])
async def test_a_marker_that_no_longer_reads_still_hides(assistant, vault, root, name, garbage):
    assert not await sees_diary(assistant)

    (root / MARKER).unlink()
    (root / MARKER).mkdir() if garbage is None else (root / MARKER).write_bytes(garbage)
    (root / "home/diary").rename(root / name)

    assert not await sees_diary(assistant)
    assert not await sees(assistant, f"{name}/may.md")
    assert vault.policy(VaultPath.of(name)).private


async def test_a_damaged_marker_that_never_was_private_only_locks(assistant, root):
    create_tree(root, {"wiki/.vault-policy": "{", "wiki/a.md": "text"})

    assert "BROKEN MARKER" in await assistant.call("list_directory", path="wiki")
    assert await sees(assistant, "wiki/a.md")


@pytest.mark.parametrize("marker", [PRIVATE, '{"private": "yes"}'])
def test_setting_another_field_keeps_it_private(vault, root, marker):
    (root / MARKER).write_text(marker)

    set_policy(vault, DIARY, {"overwrite": "rev"})

    assert json.loads((root / MARKER).read_text()).items() >= {"private": True, "overwrite": "rev"}.items()


async def test_a_subfolder_cannot_be_public(assistant, vault, root):
    create_tree(root, {"home/diary/sub/.vault-policy": '{"private": false}', "home/diary/sub/a.md": "text"})

    assert not await sees(assistant, "home/diary/sub/a.md")
    assert vault.policy(DIARY / "sub").private
    with pytest.raises(EverkeepError, match="lies in the private folder"):
        set_policy(vault, DIARY / "sub", {"private": False})


async def test_making_it_public_gives_back_the_trash_too(assistant, vault):
    set_policy(vault, DIARY, {"private": False})

    assert await sees_diary(assistant)
    assert await sees(assistant, DISCARDED)


@pytest.mark.parametrize(
    "tool", ["list_directory", "list_directory_with_sizes", "directory_tree", "get_file_info"]
)
async def test_listings_are_those_of_a_vault_without_it(assistant, root, tool):
    async def answers():
        texts = [await assistant.call(tool, path=path) for path in ("home", ".vault-trash/home")]
        return [line for text in texts for line in text.splitlines() if '": "20' not in line]

    with_it = await answers()
    shutil.rmtree(root / "home/diary")
    shutil.rmtree(root / ".vault-trash/home/diary")

    assert with_it == await answers()


async def test_errors_are_those_of_a_vault_without_it(assistant, root):
    create_tree(
        root, {"home/bu\u0308ro/.vault-policy": PRIVATE, "home/bu\u0308ro/a.md": "", "home/dairy/": None}
    )
    (root / "home/diary/out.md").symlink_to("../list.md")
    paths = [
        *("diary", "diary/may.md", "diary/mai.md", "diary/may.md/x", "diary/out.md", "diary/.vault-policy"),
        *("Diary/may.md", "diarry", "diary/../diary/./may.md", "b\xfcro/a.md", "buro"),
    ]

    async def errors():
        return [await assistant.refused("read_text_file", path=f"home/{path}") for path in paths]

    with_it = await errors()
    shutil.rmtree(root / "home/diary")
    shutil.rmtree(root / "home/bu\u0308ro")

    assert with_it == await errors()


@pytest.mark.parametrize("path", [".", "home"])
async def test_ranking_and_coverage_are_those_of_a_vault_without_it(services, assistant, root, path):
    create_tree(root, {"home/a.md": "apple apple pear", "home/b.md": "apple pear pear"})
    create_tree(root, {f"home/diary/{n}.md": "# Part\n" + "pear " * 500 for n in range(30)})
    create_tree(root, {"home/diary/bad.pdf": b"%PDF-1.4 broken", "home/diary/a.sync-conflict-1.md": "---\n["})

    async def answers():
        services.index.update()
        return [
            *[await assistant.call("search_vault", path=path, query=q) for q in ("apple pear", "absent")],
            await assistant.call("search_vault", path=path),
            (await assistant.call("grep_files", path=path, pattern="absent")).rpartition(",")[0],
            await assistant.call("get_brief", path=path, tidy=True),
        ]

    with_it = await answers()
    shutil.rmtree(root / "home/diary")

    assert with_it == await answers()


async def test_a_symlink_does_not_lead_in(assistant, root):
    (root / "door").symlink_to("home/diary")
    (root / "page.md").symlink_to("door/may.md")

    for path in ("door", "door/may.md", "door/missing.md", "page.md"):
        for tool, more in (("read_text_file", {}), ("write_file", {"content": "x"}), ("trash_file", {})):
            refusal = await assistant.refused(tool, path=path, **more)
            assert "leads outside" in refusal
            assert "diary" not in refusal


async def test_a_write_is_refused_alike_whatever_is_there(assistant, root):
    before = read_tree(root)

    for tool, argument, more in [
        ("write_file", "path", {"content": "x"}),
        ("write_file", "path", {"content": "x", "rev": "00000000"}),
        ("append_file", "path", {"content": "x"}),
        ("write_note", "path", {"content": "x"}),
        ("edit_file", "path", {"edits": [{"oldText": "harbour", "newText": "x"}]}),
        ("create_directory", "path", {}),
        ("trash_file", "path", {}),
        ("move_file", "destination", {"source": "home/list.md"}),
        ("copy_file", "destination", {"source": "home/list.md"}),
        ("copy_file", "source", {"destination": "copy.md"}),
    ]:
        there, missing = [
            await assistant.refused(tool, **{argument: f"home/diary/{name}.md"}, **more)
            for name in ("may", "june")
        ]
        assert there == missing.replace("june", "may")
    assert read_tree(root) == before


async def test_its_parent_can_be_neither_moved_nor_discarded(assistant, root):
    (root / "home/list.md").unlink()
    before = read_tree(root)

    refusals = [
        await assistant.refused("move_file", source="home", destination="away"),
        await assistant.refused("copy_file", source="home", destination="away"),
        await assistant.refused("trash_file", path="home"),
        await assistant.refused("move_file", source=".vault-trash/home", destination="away"),
    ]

    assert "diary" not in "".join(refusals)
    assert read_tree(root) == before


async def test_links_neither_lead_in_nor_come_out_nor_are_repaired(assistant, root):
    info = await assistant.call("get_file_info", path="home/list.md")
    moved = await assistant.call("move_file", source="home/list.md", destination="home/chores.md")

    assert "diary" not in info + moved
    assert "repaired" not in moved
    assert (root / "home/diary/may.md").read_text() == "harbour zebrafinch [[list]]\n"


@pytest.mark.parametrize("folder", ["home/diary", ""])
async def test_a_client_whose_own_folder_is_private_finds_nothing(services, root, folder):
    (root / folder / ".vault-policy").write_text(PRIVATE)
    bound = Assistant.of(services, replace(ASSISTANT, folder=VaultPath.of(folder)))

    for tool in ("list_directory", "get_brief", "search_vault", "directory_tree"):
        assert "was not found. Check" in await bound.refused(tool, path=".")
    assert "was not found. Check" in await bound.refused("read_text_file", path="home/diary/mai.md")
    assert "cannot write" in await bound.refused("write_file", path="home/diary/new.md", content="x")


async def test_the_owner_can_let_one_client_in(services, assistant):
    trusted = Assistant.of(services, replace(ASSISTANT, see_private=True))

    await trusted.call("append_file", path="home/diary/may.md", content="more")

    assert await sees_diary(trusted)
    assert not await sees_diary(assistant)
    assert "protected" in await trusted.refused("write_file", path=MARKER, content="{}")


@pytest.mark.parametrize("is_renamed", [True, False])
async def test_what_it_left_in_the_trash_stays_hidden_when_its_name_is_used_again(
    assistant, root, is_renamed
):
    assert not await sees_diary(assistant)
    (root / "home/diary").rename(root / "journal") if is_renamed else shutil.rmtree(root / "home/diary")
    assert not await sees_diary(assistant)
    assert not await sees(assistant, DISCARDED)

    await assistant.call("write_file", path="home/diary/new.md", content="harbour master")
    assert "master" in await assistant.call("search_vault", query="harbour")
    time.sleep(1)  # Trash names tell whole seconds.
    await assistant.call("trash_file", path="home/diary/new.md")

    in_trash = await assistant.call("grep_files", path=".vault-trash", pattern="harbour")
    assert "master" in in_trash
    assert "april" not in in_trash


async def test_a_trash_that_is_no_longer_named_keeps_hiding_its_part(assistant, root):
    (root / ".vault-trash").rename(root / "Bin")
    (root / ".vault-policy").write_text('{"trash": "Bin"}')
    assert not await sees_diary(assistant)

    (root / ".vault-policy").write_text("{")

    assert not await sees_diary(assistant)
    assert not await sees(assistant, DISCARDED.replace(".vault-trash", "Bin"))


async def test_it_holds_when_the_record_cannot_be_saved(assistant, vault):
    os.mkdir(vault.state / "private.lock")

    assert not await sees_diary(assistant)
    assert not (vault.state / "private.json").exists()


async def test_it_holds_when_the_record_is_deleted(assistant, vault):
    assert not await sees_diary(assistant)

    (vault.state / "private.json").unlink()

    assert not await sees_diary(assistant)


async def test_more_private_folders_than_sqlite_can_chain(services, assistant, root):
    os.mkdir(services.vault.state / "private.lock")  # Saving each would make this slow.
    create_tree(root, {f"many/{n}/.vault-policy": PRIVATE for n in range(1100)})

    assert not await sees_diary(assistant)
    assert [zone.path.name for zone in services.vault.for_actor(ASSISTANT).zones(ROOT)] == [
        "",
        "home",
        "many",
    ]


@pytest.mark.parametrize("folder", ["", "home"])
@pytest.mark.parametrize("was_met", [True, False])
def test_paths_judged_by_their_folder_are_judged_as_one_by_one(vault, root, folder, was_met):
    marked = ["work/cafe\u0301", "work/plans", "pe\u0301re/will", "gone/letters"]
    create_tree(root, {f"{each}/.vault-policy": PRIVATE for each in marked} | {"work/open.md": ""})
    (root / "link").symlink_to("home/diary")
    list(vault.scan(ROOT if was_met else VaultPath.of("gone")))
    shutil.rmtree(root / "gone")
    client = vault.for_actor(replace(ASSISTANT, folder=VaultPath.of(folder)))
    places = [*marked, "work/caf\xe9", "p\xe9re/will", "home/diary", "home/list.md", "work/open.md", "link"]
    places += ["", "gone", "nowhere/\xe9", ".vault-trash", ".vault-trash/home/diary", DISCARDED]
    paths = [*places, *(f"{place}/may.md".lstrip("/") for place in places)]

    quickly = {path: Visibility(client).may_see(path) for path in paths}

    assert quickly == {path: client.may_see(VaultPath.of(path)) for path in paths}
    assert quickly["home/list.md"]
    assert not any(quickly[path] for path in ("home/diary", "work/caf\xe9", "gone/letters", DISCARDED))


async def test_folders_whose_markers_are_one_file_become_private_together(assistant, root):
    create_tree(root, {MARKER: "{}", "work/": None})
    assert await sees_diary(assistant)
    os.link(root / MARKER, root / "work/.vault-policy")
    assert await sees_diary(assistant)

    (root / "work/.vault-policy").write_text(PRIVATE)

    assert not await sees_diary(assistant)


def test_the_history_goes_on_when_its_former_place_cannot_be_entered(home, root):
    home.obey_permissions()
    create_tree(root, {"home/letters/a.md": "zebrafinch"})
    home.run("history")
    (root / "home/letters").rename(root / "letters")
    home.run("history")
    create_tree(root, {"letters/.vault-policy": PRIVATE, "new.md": ""})
    (root / "home").chmod(0o600)

    listed = home.run("call", "get_history", "{}").stdout

    assert "new.md" in listed
    assert "letters" not in listed
