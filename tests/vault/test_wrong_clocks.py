"""The history and the trash, on a machine whose date is wrong for a while."""

import pytest

from everkeep.vault.purge import purge
from tests.clocks import Clocks
from tests.support import create_tree

PURGING = '{"trash": "Bin", "retention_enabled": true, "retention_days": 30}'


@pytest.mark.parametrize(("before", "after"), [(0, 365), (-120, 120)], ids=["ahead", "behind"])
async def test_nothing_expires_until_its_time_has_passed(assistant, services, vault, root, before, after):
    def clean_up():
        services.history.maintainer.expire()
        return purge(vault)

    create_tree(root, {".vault-policy": PURGING, "a.md": "a", "b.md": "old"})
    clocks = Clocks(vault.timekeeper)
    clocks.wait(days=200)
    clocks.jump(days=before)
    await assistant.call("write_file", path="b.md", content="new")
    await assistant.call("trash_file", path="a.md")

    clocks.jump(days=after)
    assert clean_up() == []
    clocks.jump(days=-before - after)
    clocks.wait(days=29)
    assert clean_up() == []
    clocks.wait(days=2)
    assert len(clean_up()) == 1
    await assistant.call("restore", change=1, dryRun=True)
    clocks.wait(days=60)
    clean_up()
    assert "expired" in await assistant.refused("restore", change=1)


async def test_a_change_dated_in_the_future_does_not_hold_up_expiry(assistant, services, vault):
    clocks = Clocks(vault.timekeeper)
    for name, days in (("a.md", 3650), ("b.md", -3650)):
        clocks.jump(days=days)
        await assistant.call("write_file", path=name, content="")
    clocks.wait(days=91)

    services.history.maintainer.expire()

    for change in (1, 2):
        assert "expired" in await assistant.refused("restore", change=change)
