from dataclasses import replace

import pytest

from everkeep.access.rights import Rights
from everkeep.cli.services import Services
from everkeep.supervisor.relocation import follow_moved_vault, former_vaults
from everkeep.vault.relocation import RelocationError
from tests.support import Assistant, change_in


@pytest.fixture
async def moved(settings, root):
    """The settings after a move, a client's token and a change from before it."""
    settings.state_dir.mkdir()
    assert follow_moved_vault(settings) is None
    with Services(settings) as services:
        token = services.clients.add("Phone", Rights())
        change = change_in(await Assistant.of(services).call("write_file", path="a.md", content="Hi"))
    return replace(settings, vault=root.rename(root.with_name("new"))), token, change


async def test_history_and_clients_follow_once_the_owner_names_the_old_path(moved, root):
    settings, token, change = moved
    assert f'set "moved_from" to {root}' in follow_moved_vault(settings)
    with Services(settings) as services:
        assert services.clients.find(token) is None
    assert former_vaults(settings) == [root]

    assert "now has the history" in follow_moved_vault(replace(settings, moved_from=root))
    assert follow_moved_vault(replace(settings, moved_from=root)) is None

    with Services(settings) as services:
        assert services.clients.find(token).name == "Phone"
        await Assistant.of(services).call("restore", change=change)
    assert not (settings.vault / "a.md").exists()
    assert former_vaults(settings) == []


async def test_a_mistyped_path_is_named_and_can_be_corrected(moved, root):
    settings, typo = moved[0], root.with_name("typo")

    with pytest.raises(RelocationError, match=f"It knows: {root}"):
        follow_moved_vault(replace(settings, moved_from=typo))
    with pytest.raises(RelocationError, match="vault_path"):
        follow_moved_vault(replace(settings, vault=typo, moved_from=root))

    assert "now has the history" in follow_moved_vault(replace(settings, moved_from=root))
