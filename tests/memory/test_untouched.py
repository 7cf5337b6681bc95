from tests.support import create_tree, read_tree

OBSIDIAN = {
    ".obsidian/app.json": '{"alwaysUpdateLinks": true}',
    "2027-01-01.md": "---\r\ntags: [daily]\r\n# mine\r\nstart: 12:30\r\n---\r\n- [ ] Read [[Meter]]\r\n",
    "Meter.md": "\ufeff---\nmeter: 00123\nheated: no   # cold\nratio: 1e3\nnone: ~\n---\n#house ![[p.png]]",
    "Templates/Day.md": "---\ndate: {{date}}\n---\n%% a comment %%\n> [!note] Callout\n",
    "Broken.md": "---\ntitle: [open\n---\n[[Nowhere]]\n",
    "Wide.md": "---\ntitle: Größe\n---\n[[Meter]]\n".encode("utf-16"),
    "Latin.md": "Schöne Grüße aus München, [[Meter]]\r\n".encode("cp1252"),
    "Mac.md": "---\rtitle: Old\r---\rText\r",
    "Board.canvas": '{"nodes": []}',
}


async def test_an_obsidian_vault_is_byte_identical_after_indexing_and_reading(assistant, services, root):
    before = create_tree(root, OBSIDIAN)
    times = {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*"))}

    services.index.update()
    await assistant.call("get_brief")
    await assistant.call("get_brief", tidy=True)
    found = await assistant.call("search_vault", where=["meter=00123"], tags=["house"])
    info = {name: await assistant.call("get_file_info", path=name) for name in OBSIDIAN}

    assert "Meter.md" in found
    assert all(name in info["Meter.md"] for name in ("Wide.md", "Latin.md", "2027-01-01.md"))
    assert read_tree(root) == before
    assert {path: path.stat().st_mtime_ns for path in (root, *root.rglob("*"))} == times
