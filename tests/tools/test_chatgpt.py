import json

import pytest

from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from tests.support import Assistant, create_tree, text_of


@pytest.fixture
def chatgpt(services):
    return Assistant.of(services, Actor("chatgpt", folder=VaultPath.of("open"), profile="chatgpt"))


async def structured(chatgpt, tool, **arguments):
    result = await chatgpt.result(tool, **arguments)
    assert json.loads(text_of(result)) == result.structured_content
    return result.structured_content


async def test_a_result_can_be_fetched_by_its_id(root, chatgpt):
    create_tree(root, {"open/my gym.md": "# Gym\nCancel by May.\n", "closed.md": "Cancel it all."})

    [result] = (await structured(chatgpt, "search", query="cancel"))["results"]
    fetched = await structured(chatgpt, "fetch", id=result["id"])

    assert (result["title"], result["url"]) == ("Gym", (root / "open/my gym.md").as_uri())
    assert [fetched[key] for key in ("id", "title", "url")] == [result[key] for key in ("id", "title", "url")]
    assert fetched["text"] == "# Gym\nCancel by May.\n"
    await chatgpt.refused("fetch", id=str(root / "closed.md"))


@pytest.mark.settings(max_result_chars=4000)
async def test_a_long_file_comes_in_parts_and_a_result_leads_to_the_right_one(root, chatgpt):
    text = "filler line\n" * 700 + "The walrus.\n" + "filler line\n" * 100
    create_tree(root, {"open/long.md": text})

    parts = [await structured(chatgpt, "fetch", id="open/long.md")]
    while following := parts[-1]["metadata"].get("next"):
        parts.append(await structured(chatgpt, "fetch", id=following))
    [result] = (await structured(chatgpt, "search", query="walrus"))["results"]

    assert len(parts) > 2
    assert "".join(part["text"] for part in parts) == text
    assert "The walrus." in (await structured(chatgpt, "fetch", id=result["id"]))["text"]


@pytest.mark.settings(max_result_chars=4000)
async def test_a_part_full_of_quotes_is_still_whole_json(root, chatgpt):
    text = '"1","2"\n' * 1000
    create_tree(root, {"open/table.csv": text})

    parts = [await structured(chatgpt, "fetch", id="open/table.csv")]
    while following := parts[-1]["metadata"].get("next"):
        parts.append(await structured(chatgpt, "fetch", id=following))

    assert "".join(part["text"] for part in parts) == text
    assert "search again" in await chatgpt.refused("fetch", id="open/table.csv#char=9000")


async def test_other_profiles_have_neither_tool(assistant):
    assert "no tool" in await assistant.refused("search", query="a")
    assert "no tool" in await assistant.refused("fetch", id="a")
