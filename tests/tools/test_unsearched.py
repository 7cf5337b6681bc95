import json

import pytest

from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from tests.documents.builders import zipped
from tests.support import Assistant, create_tree, rev_in

FILM = b"\0\0\0\x18ftypmp42" + bytes(64)
FILES = {
    "home/a.md": "roof",
    "home/film.mp4": FILM,
    "home/bad.pdf": b"%PDF-1.4 cut off",
    "home/chat.zip": zipped({"_chat.txt": "the roof leaks", "voice.opus": FILM}),
    "work/old.7z": b"7z\xbc\xaf\x27\x1c" + bytes(64),
}


async def test_searches_count_what_they_miss_and_search_files_names_it(services, root):
    create_tree(root, FILES)
    services.index.update()
    assistant = Assistant.of(services, Actor("helper", folder=VaultPath.of("home")))
    gaps = "1 unreadable, 1 only partly readable, 1 in a format without a reader"

    found = await assistant.call("search_vault", query="roof")
    grepped = await assistant.call("grep_files", path=".", pattern="roof")
    named = await assistant.call("search_files", path=".", pattern="*", unsearched=True)

    assert "(attachment _chat.txt): the roof leaks" in found
    assert found.endswith(f"⚠ Not searched: {gaps}.")
    assert grepped.endswith(gaps)
    bad, chat, film = named.split("\n")
    assert "bad.pdf · The document is damaged" in bad
    assert "chat.zip · The attachment voice.opus" in chat
    assert film.endswith("film.mp4 · Everkeep has no reader for its format.")
    assert await assistant.call("search_files", path=".", pattern="*.mp4", unsearched=True) == film


@pytest.mark.parametrize("is_indexed", [True, False])
async def test_what_is_missed_in_a_private_folder_is_neither_named_nor_counted(
    services, assistant, root, is_indexed
):
    create_tree(root, FILES | {"home/.vault-policy": '{"private": true}'})
    if is_indexed:
        services.index.update()

    named = await assistant.call("search_files", path=".", pattern="*", unsearched=True)
    found = await assistant.call("search_vault", query="roof")
    grepped = await assistant.call("grep_files", path=".", pattern="roof")

    [only] = named.split("\n")
    assert "old.7z" in only
    assert found.endswith("Not searched: 1 in a format without a reader.")
    assert grepped.endswith("ms · 1 in a format without a reader")


def test_the_index_command_counts_them_and_names_them_on_request(home, root):
    create_tree(root, {"film.mp4": FILM})

    assert "without a reader: 1 file(s). --unsearched names them." in home.run("index").stdout
    assert home.run("index", "--unsearched").stdout.endswith("film.mp4\n")


async def test_json_is_searched_decoded_and_stays_raw_for_reading_grep_and_edits(assistant, services, root):
    source = json.dumps({"text": "eggs\nKüche"})
    create_tree(root, {"keep.json": source})
    services.index.update()

    assert "L2: Küche" in await assistant.call("search_vault", query="Küche")
    assert source in await assistant.call("read_text_file", path="keep.json")
    rev = rev_in(await assistant.call("grep_files", path=".", pattern="u00fc"))
    await assistant.call(
        "edit_file", path="keep.json", edits=[{"oldText": "eggs", "newText": "jam"}], rev=rev
    )
    assert (root / "keep.json").read_text() == source.replace("eggs", "jam")
