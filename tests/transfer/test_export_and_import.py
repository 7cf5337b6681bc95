import io
import json
import os
import zipfile

import pytest

from everkeep.errors import EverkeepError
from everkeep.text.markdown.frontmatter import read_front_matter
from everkeep.transfer.importer import import_file
from everkeep.vault.paths import VaultPath
from tests.support import ASSISTANT, REV_ZONE, create_tree, read_tree

NOTES = {"a.md": b"---\r\ntitle: K\xc3\xbcche\r\n---\r\n![[pic.png]]", "media/pic.png": bytes(range(256))}


@pytest.fixture
def bring_in(vault, settings, root, tmp_path):
    """Imports twice, and gives the first result once it is clear that the second added nothing."""

    def bring_in(content):
        file = tmp_path / "export"
        if isinstance(content, dict | list):
            file.write_text(json.dumps(content), encoding="utf-8-sig")
        elif content is not None:
            file.write_bytes(content)
        first = import_file(vault.for_actor(ASSISTANT), settings, file, VaultPath.of("in"))
        tree = read_tree(root)
        assert import_file(vault.for_actor(ASSISTANT), settings, file, VaultPath.of("in")).added == 0
        assert read_tree(root) == tree
        return first

    return bring_in


def zipped(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)


def test_an_export_has_all_but_the_trash_and_imports_again(home, root, tmp_path):
    create_tree(
        root / "wiki", {**NOTES, ".vault-policy": REV_ZONE, ".vault-trash/old.md": "", "empty/": None}
    )
    (root / "wiki/out").symlink_to(tmp_path)
    os.utime(root / "wiki/a.md", (0, 0))

    done = home.run("export", tmp_path / "wiki.zip", "--path", "wiki")

    with zipfile.ZipFile(tmp_path / "wiki.zip") as archive:
        assert sorted(archive.namelist()) == [".vault-policy", "a.md", "empty/", "media/", "media/pic.png"]
    assert "wiki/out is a symlink" in done.stderr
    assert "File exists" in home.run("export", tmp_path / "wiki.zip", check=False).stderr
    assert "Added 2 file(s)" in home.run("import", tmp_path / "wiki.zip").stdout
    assert read_tree(root / "imported") == {**NOTES, "media/": None}


def test_entries_that_look_like_paths_go_nowhere_and_nothing_is_overwritten(bring_in, root, tmp_path):
    create_tree(root, {"in/mine.md": "mine"})
    odd = ["../up.md", "/abs.md", "C:\\x.md", ".git/hooks/x", ".vault-policy", "mine.md", "mine.md/x.md"]
    zipped(tmp_path / "export", dict.fromkeys([*odd, "dir\\Re: plan.md"], "theirs"))

    imported = bring_in(None)

    assert len(imported.skipped) == len(odd)
    assert read_tree(root) == {
        "in/": None,
        "in/mine.md": b"mine",
        "in/dir/": None,
        "in/dir/Re- plan.md": b"theirs",
    }


def test_an_archive_that_unpacks_to_far_more_is_refused(bring_in, root, tmp_path):
    zipped(tmp_path / "export", {"zeros.md": bytes(70_000_000)})

    with pytest.raises(EverkeepError, match="unpacks to"):
        bring_in(None)
    assert read_tree(root) == {}


def part(members):
    zipped(packed := io.BytesIO(), members)
    return packed.getvalue()


def test_notions_parts_are_unpacked_and_a_damaged_one_is_named(bring_in, root, tmp_path):
    parts = {
        "ExportBlock-1f-Part-1.zip": part({"Garden.md": "Quince", "own.zip": (own := part({"a.md": "a"}))}),
        "ExportBlock-1f-Part-2.zip": part({"Cut.md": "x"})[:30],
        "ExportBlock-1f-Part-3.zip": part({"Roof.md": "Slate"}),
    }
    zipped(tmp_path / "export", parts)

    (skipped,) = bring_in(None).skipped

    assert "Part-2.zip" in repr(skipped)
    assert read_tree(root / "in") == {"Garden.md": b"Quince", "own.zip": own, "Roof.md": b"Slate"}


def test_another_zip_in_a_zip_stays_a_file(bring_in, root, tmp_path):
    zipped(tmp_path / "export", {"backup.zip": (backup := part({"a.md": "a"}))})

    bring_in(None)

    assert read_tree(root / "in") == {"backup.zip": backup}


def test_a_bomb_in_a_part_is_refused_before_anything_is_written(bring_in, root, tmp_path):
    parts = {
        "Export-1-Part-1.zip": part({"a.md": "a"}),
        "Export-1-Part-2.zip": part({"z": bytes(70_000_000)}),
    }
    zipped(tmp_path / "export", parts)

    with pytest.raises(EverkeepError, match="unpacks to"):
        bring_in(None)
    assert read_tree(root) == {}


def test_links(bring_in, root):
    titled = {
        "url": "https://a.test/x",
        "title": "../../Heat: pumps",
        "tags": ["house"],
        "createdAt": 1798761600000,
    }

    imported = bring_in([titled, "https://b.test/", {"url": "javascript:x"}, 7])

    assert (imported.added, len(imported.skipped)) == (2, 2)
    assert read_front_matter(next((root / "in").glob("Heat pumps *.md")).read_text()).properties == {
        "title": "../../Heat: pumps",
        "source": "https://a.test/x",
        "tags": ["house"],
        "created": "2027-01-01T00:00:00Z",
    }


def test_memory_keeper(bring_in, root):
    item = {
        "session_id": "s",
        "channel": "jobs",
        "category": "task",
        "priority": "high",
        "created_at": "2027-01-01 10:00:00",
    }
    items = [{**item, "key": key, "value": f"---\ncall {key}"} for key in ("roofer", "Roofer")]

    imported = bring_in({"session": {"id": "s", "name": "House"}, "contextItems": items, "fileCache": []})

    note = next((root / "in/House/jobs").glob("roofer *.md")).read_text()
    wanted = {"kind": "task", "priority": "high", "project": "House", "created": "2027-01-01T10:00:00Z"}
    assert imported.added == 2
    assert wanted.items() <= read_front_matter(note).properties.items()
    assert note.endswith("---\n---\ncall roofer\n")


async def test_private_items_of_memory_keeper_go_into_a_private_folder(bring_in, root, assistant):
    items = [{"key": "roofer", "value": "call him"}, {"key": "doctor", "value": "call her", "is_private": 1}]

    imported = bring_in({"session": {"id": "s", "name": "House"}, "contextItems": items})

    found = await assistant.call("grep_files", path=".", pattern="call")
    assert (imported.added, imported.made_private) == (2, [VaultPath.of("in/House/private")])
    assert "call her" in next((root / "in/House/private/general").glob("doctor *.md")).read_text()
    assert "call him" in found
    assert "call her" not in found


async def test_a_private_folder_in_an_archive_stays_private(bring_in, root, tmp_path, assistant):
    files = {"a.md": "open", "diary/may.md": "closed", "diary/.vault-policy": '{"private": true}'}
    zipped(tmp_path / "export", files)

    bring_in(None)

    assert (root / "in/diary/may.md").read_text() == "closed"
    assert (await assistant.call("list_directory", path="in")).splitlines()[1:] == ["[FILE] a.md"]


@pytest.mark.parametrize(
    "content", [b"", b"PK\x03\x04broken", b"7", b'"text"', {"a": 1}, {"contextItems": [{}]}]
)
def test_what_is_no_export_is_named_so(bring_in, root, content):
    with pytest.raises(EverkeepError, match="Nothing was imported"):
        bring_in(content)
    assert read_tree(root) == {}


def test_names_that_are_not_utf8_stay_apart_in_an_export(home, root, tmp_path):
    create_tree(root, {os.fsdecode(b"B\xe4r.md"): "bear", os.fsdecode(b"B\xfcr.md"): "office", "real/": None})
    (root / "door").symlink_to("real")

    done = home.run("export", tmp_path / "all.zip")

    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert (archive.read("B%E4r.md"), archive.read("B%FCr.md")) == (b"bear", b"office")
    assert done.stderr == f"Left out: {root}/door is a symlink to a folder.\n"


def test_a_links_time_may_be_a_number_in_quotes(bring_in, root):
    bring_in([{"url": "https://a.test/", "time_added": "1700000000"}])

    [note] = (root / "in").iterdir()
    assert "2023-11-14T22:13:20Z" in note.read_text()
