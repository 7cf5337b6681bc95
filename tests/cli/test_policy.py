"""`policy set` and `policy clear` lose nothing that the owner did not give up."""

from tests.support import create_tree, read_tree

OLD = "old__trash-20200101T000000Z.md"


def test_a_repair_unlocks_and_purges_nothing_unasked(home, root):
    purging = '{"trash": ".vault-trash", "retention_enabled": true}'
    create_tree(root, {".vault-policy": purging, "wiki/.vault-policy": "{oops", f"wiki/Bin/{OLD}": ""})

    output = home.run("policy", "set", "wiki", "--private").stdout

    assert "private, read-only, trash=Bin, no auto-purge" in output


def test_a_trash_neither_hides_a_folder_nor_lets_its_files_out_unasked(home, root):
    before = create_tree(root, {".vault-policy": '{"trash": "Bin"}', f"Bin/{OLD}": "", "wiki/a.md": ""})

    assert "is no trash" in home.run("policy", "set", ".", "--trash", "wiki", check=False).stderr
    assert "--release-trash" in home.run("policy", "set", ".", "--no-trash", check=False).stderr
    assert "--release-trash" in home.run("policy", "clear", ".", check=False).stderr
    assert read_tree(root) == before
    assert "no trash" in home.run("policy", "set", ".", "--no-trash", "--release-trash").stdout


def test_clearing_leaves_a_folder_private(home, root):
    create_tree(root, {"diary/.vault-policy": '{"private": true, "readonly": true}'})

    output = home.run("policy", "clear", "diary").stdout

    assert "stays private" in output
    assert "Policy: private, overwrite=free" in output
