"""What a broken marker, and its repair, do to a trash."""

import pytest

from everkeep.vault.markers import set_policy
from everkeep.vault.paths import ROOT
from everkeep.vault.purge import purge
from tests.support import create_tree


@pytest.mark.parametrize(
    "marker", ['{"trash": "Bin", "overwrite": "rev",}', '{"trash": "Bin", "readonly": 1}', "{“trash”: “Bin”}"]
)
async def test_its_trash_stays_out_of_searches(assistant, root, marker):
    create_tree(root, {".vault-policy": marker, "Bin/a__trash-20200101T000000Z.md": "rent", "b.md": "rent"})

    assert "in 1 file(s)" in await assistant.call("grep_files", path=".", pattern="rent")


def test_its_repair_purges_nothing_below(vault, root):
    discarded = f".vault-trash/sub/a__trash-{vault.clock().year - 2}0101T000000Z.md"
    broken = '{"trash": ".vault-trash", "retention_days": 3000,}'
    below = '{"retention_enabled": true}'
    create_tree(root, {".vault-policy": broken, "sub/.vault-policy": below, discarded: "rent"})

    set_policy(vault, ROOT, {"readonly": False})

    assert purge(vault) == []
