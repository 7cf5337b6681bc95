"""1.0.0 was killed in the middle of a change, and the next release is the first to see it."""

import hashlib
import json
import tarfile
import time
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from tests.support import Home, create_tree, read_tree
from tests.upgrade.support import OLD_VAULT

ARCHIVE = Path(__file__).parent / "1.0.0.tar.gz"
KEY = "0123456789abcdef"


def digest(data):
    return hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize("is_batch", [True, False], ids=["half a batch", "a whole write"])
def test_it_is_rolled_back_or_recorded(tmp_path, is_batch):
    with tarfile.open(ARCHIVE) as tar:
        tar.extractall(tmp_path, filter="data")
    home = Home(tmp_path, tmp_path / "vault")
    tree = read_tree(home.root)
    steps = [["write", "house/boiler.md", None, digest(tree["house/boiler.md"]), digest(b"new")]]
    create_tree(home.root, {"house/boiler.md": "new"})
    if is_batch:
        steps.append(["write", "house/late.md", None, None, digest(b"late")])
        create_tree(home.root, {f"house/.everkeep-{KEY}-1": "late"})
    intent = [time.time(), "killed", "batch_write", steps, dict.fromkeys(range(len(steps)), "house"), [], KEY]
    (stored,) = tmp_path.glob("state/vaults/*/history.db")
    with closing(apsw.Connection(str(stored))) as db:
        db.execute("INSERT INTO intent VALUES (1, ?)", (json.dumps(intent),))
        number = db.execute("SELECT max(number) + 1 FROM changes").get

    home.run("vault", "moved-from", OLD_VAULT)

    assert ("killed" in home.run("history", "house/boiler.md").stdout) != is_batch
    if not is_batch:
        home.run("undo", number)
    assert read_tree(home.root) == tree
