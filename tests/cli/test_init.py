from everkeep.memory.instructions import STARTER
from tests.support import Assistant, create_tree, read_tree


def test_init_adds_the_starter_to_a_folder_and_nothing_else(home, root):
    before = create_tree(root, {"a.md": "mine"})

    assert f"Wrote {root}/AGENTS.md" in home.run("init").stdout
    assert read_tree(root) == before | {"AGENTS.md": STARTER.read_bytes()}


def test_init_overwrites_nothing(home, root):
    before = create_tree(root, {"agents.md": "mine"})

    assert "Nothing was changed" in home.run("init").stdout
    assert read_tree(root) == before


async def test_a_vault_that_everkeep_creates_starts_with_instructions(home, root):
    root.rmdir()

    async with home.stdio() as client:
        brief = await Assistant.on(client).call("get_brief")

    assert set(read_tree(root)) == {".vault-policy", "AGENTS.md"}
    assert "> - Search here before" in brief
    assert "Comments such as this" not in brief
