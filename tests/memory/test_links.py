import json
import random
from dataclasses import replace

import pytest

from everkeep.memory import link_repair
from everkeep.text.markdown.link_targets import name_key, resolve
from everkeep.text.markdown.links import find_links
from everkeep.vault.files import rev_of
from everkeep.vault.paths import VaultPath
from tests.support import ASSISTANT, REV_ZONE, Assistant, change_in, create_tree, read_tree, rev_in

INBOUND = (
    '---\r\nevidence: "[[{0}#Cost]]"\r\n---\r\n[[{0}]] [[{0}|the roof]] ![[{0}#^b]] [a]({1}.md#cost)\r\n\r\n'
    "[b]: <{0}.md>\r\n\r\n`[[roof]]`\r\n```\r\n[[roof]]\r\n```\r\n"
)


def texts(root):
    return {name: data.decode() for name, data in read_tree(root).items() if data is not None}


def batch(*operations):
    return [{"tool": tool, "arguments": arguments} for tool, arguments in operations]


def moving(source, destination):
    return "move_file", {"source": source, "destination": destination}


async def test_a_rename_repairs_six_links_leaves_code_and_is_undone_at_once(assistant, root, fill):
    before = fill({".vault-policy": REV_ZONE, "roof.md": "Slate", "a.md": INBOUND.format("roof", "roof")})

    answer = await assistant.call(
        "move_file", source="roof.md", destination="new roof.md", rev=rev_of(b"Slate")
    )

    assert "repaired 6 link(s) in 1 note(s)" in answer
    assert texts(root)["a.md"] == INBOUND.format("new roof", "new%20roof")
    await assistant.call("restore", change=change_in(answer))
    assert read_tree(root) == before


@pytest.mark.parametrize(
    ("files", "move", "expected"),
    [
        pytest.param(
            {"a.md": "[b](b.md) [[b]] [gone](gone.md)", "b.md": ""},
            ("a.md", "x/a.md"),
            {"x/a.md": "[b](../b.md) [[b]] [gone](gone.md)"},
            id="links inside the note",
        ),
        pytest.param(
            {"x/a.md": "[b](b.md) [c](../c.md)", "x/b.md": "", "c.md": "[[x/a]] [x](x/) [x](x)"},
            ("x", "y/z"),
            {"y/z/a.md": "[b](b.md) [c](../../c.md)", "c.md": "[[y/z/a]] [x](y/z/) [x](y/z)"},
            id="folder",
        ),
        pytest.param(
            {"a.md": "[[plan]]", "x/plan.md": "", "b.md": ""},
            ("b.md", "plan.md"),
            {"a.md": "[[x/plan]]"},
            id="the new name would capture a link",
        ),
        pytest.param(
            {"a.md": "[[y/plan]] [[plan]]", "plan.md": "", "y/plan.md": ""},
            ("y/plan.md", "y/old.md"),
            {"a.md": "[[y/old]] [[plan]]"},
            id="a namesake keeps its links",
        ),
        pytest.param(
            {"a.md": "![](.media/p.png)", ".media/p.png": ""},
            ("a.md", "x/a.md"),
            {"x/a.md": "![](../.media/p.png)"},
            id="hidden attachment",
        ),
        pytest.param(
            {"a.md": "[[Straße]] [[STRASSE.md]]", "Straße.md": ""},
            ("Straße.md", "Weg.md"),
            {"a.md": "[[Weg]] [[Weg.md]]"},
            id="letters that fold into two",
        ),
        pytest.param(
            {"a.md": "[[ΟΔΟΣ]] [[İş]]", "οδος.md": "", "İş.md": ""},
            ("İş.md", "Work.md"),
            {"a.md": "[[ΟΔΟΣ]] [[Work]]"},
            id="dotted capital I",
        ),
    ],
)
async def test_links_keep_their_meaning(assistant, root, fill, files, move, expected):
    fill(files)

    answer = await assistant.call("move_file", source=move[0], destination=move[1])

    assert "⚠" not in answer
    assert {name: texts(root)[name] for name in expected} == expected


async def test_the_rev_in_the_answer_is_that_of_the_repaired_note(assistant, root, fill):
    fill({"a.md": "[b](b.md)", "b.md": ""})

    answer = await assistant.call("move_file", source="a.md", destination="x/a.md")

    assert rev_in(answer) == rev_of(b"[b](../b.md)")


@pytest.mark.settings(max_text_bytes=2000)
async def test_notes_that_cannot_be_repaired_are_skipped_and_named(assistant, root, fill):
    latin = "Schöne Grüße aus München, für die Bäckerei: [[roof]]".encode("cp1252")
    locked = {"raw/.vault-policy": '{"readonly": true}', "raw/a.md": "[[roof]]"}
    before = fill(
        {**locked, "latin.md": latin, "big.md": "[[roof]] " * 500, "ok.md": "[[roof]]", "roof.md": ""}
    )

    answer = await assistant.call("batch_write", operations=batch(moving("roof.md", "крыша.md")))

    assert f"⚠ Links not repaired in {root}/raw/a.md: it is in a read-only folder." in answer
    assert f"⚠ Links not repaired in {root}/latin.md: The file is not UTF-8" in answer
    assert f"⚠ Links not checked in {root}/big.md" in answer
    del before["roof.md"]
    assert read_tree(root) == before | {"ok.md": "[[крыша]]".encode(), "крыша.md": b""}


async def test_a_name_that_no_wiki_link_can_spell_is_reported(assistant, root, fill):
    fill({"a.md": "[[b]] [b](b.md)", "b.md": ""})

    answer = await assistant.call("move_file", source="b.md", destination="c#1.md")

    assert "its link in line 1 cannot spell the new name" in answer
    assert texts(root)["a.md"] == "[[b]] [b](c%231.md)"


async def test_update_links_can_be_switched_off(assistant, root, fill):
    fill({"a.md": "[[b]]", "b.md": ""})

    await assistant.call("move_file", source="b.md", destination="c.md", update_links=False)

    assert texts(root)["a.md"] == "[[b]]"


async def test_a_note_comes_out_of_the_trash_as_it_went_in(assistant, root, fill):
    fill(
        {".vault-policy": '{"trash": ".vault-trash"}', "x/a.md": "[b](b.md) [[a]]", "b.md": "", "x/b.md": ""}
    )
    await assistant.call("trash_file", path="x/a.md")

    await assistant.call("move_file", source=str(next(root.glob(".vault-trash/x/*"))), destination="x/a.md")

    assert texts(root)["x/a.md"] == "[b](b.md) [[a]]"


async def test_nothing_beyond_the_callers_folder_is_touched_or_named(services, root, fill):
    fill({"diary.md": "[[a]]", "kid/a.md": "[d](../diary.md) [[diary]]", "kid/b.md": "[[a]]"})
    kid = Assistant.of(services, replace(ASSISTANT, folder=VaultPath.of("kid")))

    info = json.loads(await kid.call("get_file_info", path="kid/a.md"))
    answer = await kid.call("move_file", source="kid/a.md", destination="kid/x/c.md")

    assert (info["links"], info["backlinks"]) == ([], [{"path": f"{root}/kid/b.md", "line": 1}])
    assert "diary" not in answer
    assert texts(root) == {
        "diary.md": "[[a]]",
        "kid/x/c.md": "[d](../../diary.md) [[diary]]",
        "kid/b.md": "[[c]]",
    }


async def test_a_move_is_refused_while_notes_wait_that_there_is_no_time_to_read(assistant, root, monkeypatch):
    monkeypatch.setattr(link_repair, "READING_S", 0)
    before = create_tree(root, {"a.md": "[[b]]", "b.md": ""})

    answer = await assistant.refused("move_file", source="b.md", destination="c.md")

    assert "2 note(s) are still waiting to be indexed" in answer
    assert read_tree(root) == before


async def test_repair_sees_the_earlier_operations_of_a_batch(assistant, root, fill):
    fill({".vault-policy": '{"trash": "bin"}', "a.md": "[b](b.md)", "b.md": "", "old.md": "[[b]]"})

    answer = await assistant.call(
        "batch_write",
        operations=batch(
            ("trash_file", {"path": "old.md"}),
            moving("a.md", "x/a.md"),
            ("write_file", {"path": "a.md", "content": "[[b]] [[d]]"}),
            moving("a.md", "e.md"),
            moving("b.md", "c.md"),
            moving("c.md", "y/d.md"),
        ),
    )

    assert "⚠" not in answer
    assert (texts(root)["x/a.md"], texts(root)["e.md"]) == ("[b](../y/d.md)", "[[d]] [[d]]")
    assert next(root.glob("bin/*")).read_text() == "[[b]]"


def meanings(files):
    """For each note, known by its first line, the notes that its links lead to."""

    def named(key):
        return [path for path in files if name_key(path) == key]

    ids = {path: text.partition("\n")[0] for path, text in files.items()}
    return {ids[p]: [ids.get(resolve(link, p, named)) for link in find_links(t)] for p, t in files.items()}


@pytest.mark.parametrize("seed", range(8))
async def test_any_run_of_moves_keeps_every_meaning(assistant, root, fill, seed):
    dice = random.Random(seed)
    places = [f"{folder}{name}.md" for folder in ("", "x/", "y/", "x/y/") for name in "abc"]
    notes = dice.sample(places, 7)

    def link(source):
        target = dice.choice(notes)
        up = "../" * source.count("/")
        return dice.choice(
            [f"[[{target[-4]}]]", f"[[{target[:-3]}]]", f"[t]({up}{target})", f"[t](/{target})"]
        )

    fill({note: f"note {at}\n" + " ".join(link(note) for _ in range(4)) for at, note in enumerate(notes)})
    before, moves = meanings(texts(root)), []
    for _ in range(6):
        at, free = dice.randrange(7), dice.choice([place for place in places if place not in notes])
        moves.append(moving(notes[at], free))
        notes[at] = free

    await assistant.call("batch_write", operations=batch(*moves, moving("x", "z/x")))

    assert meanings(texts(root)) == before


async def test_file_info_shows_properties_and_links(assistant, root, fill):
    note = '---\nmeter: 00123\nevidence: "[[lease.txt#page=3]]"\n---\n'
    note += "# Roof\n#house ![[gone]] [x](x/) [[#Roof]]\n"
    fill({"a.md": note, "x/lease.txt": "", "b.md": "\n[[a]] `[[a]]`"})

    info = json.loads(await assistant.call("get_file_info", path="a.md"))
    lease = json.loads(await assistant.call("get_file_info", path="x/lease.txt"))

    evidence = {"line": 3, "fragment": "page=3", "relation": "evidence"}
    assert (info["title"], info["tags"], info["properties"]["meter"]) == ("Roof", ["house"], "00123")
    assert info["links"] == [{"path": f"{root}/x/lease.txt", **evidence}, {"path": f"{root}/x", "line": 6}]
    assert info["brokenLinks"] == [{"target": "gone", "line": 6, "embed": True}]
    assert info["backlinks"] == [{"path": f"{root}/b.md", "line": 2}]
    assert lease["backlinks"] == [{"path": f"{root}/a.md", **evidence}]


async def test_file_info_stays_json_however_much_a_note_holds(assistant, root):
    aliases = "".join(f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 9)}]\n" for n in range(12))
    create_tree(root, {"a.md": "[[gone]] " * 5000, "b.md": f"---\nk0: &k0 [x]\n{aliases}---\n"})

    many = json.loads(await assistant.call("get_file_info", path="a.md"))
    nested = await assistant.call("get_file_info", path="b.md")

    assert len(many["brokenLinks"]) + many["leftOut"]["brokenLinks"] == 5000
    assert json.loads(nested)["rev"]
    assert len(nested) < 5000


async def test_html_links_follow_a_move(assistant, root, fill):
    page = '<img width="9" src="{}"> <A HREF=\'{}?x=1#top\'>a</A> `<img src="pics/a b.png">`\n'
    fill({"n.md": page.format("pics/a b.png", "pics/a%20b.png"), "pics/a b.png": ""})

    await assistant.call("move_file", source="pics", destination="Ann's & mine")
    await assistant.call("move_file", source="n.md", destination="deep/n.md")

    assert texts(root)["deep/n.md"] == page.format(
        "../Ann%27s %26 mine/a b.png", "../Ann%27s%20%26%20mine/a%20b.png"
    )


@pytest.mark.parametrize("top", ["", "Obsidian/"])
async def test_a_canvas_follows_a_move_and_counts_as_a_backlink(assistant, root, fill, top):
    def canvas(file, name):
        words = f'"Dach" 👍\n\nsee [[{name}]]\n\n```\n[[roof]]\n```'
        cards = [{"type": "file", "file": file, "subpath": "#Cost"}, {"text": words}, {"file": "roof.md"}]
        return json.dumps({"nodes": cards}, indent="\t")

    fill({f"{top}maps/plan.canvas": canvas("house/roof.md", "roof"), f"{top}house/roof.md": ""})

    answer = await assistant.call("move_file", source=f"{top}house/roof.md", destination=f'{top}a/b/"top".md')
    await assistant.call("move_file", source=f"{top}maps/plan.canvas", destination=f"{top}plan.canvas")

    assert "repaired 2 link(s) in 1 note(s)" in answer
    assert texts(root)[f"{top}plan.canvas"] == canvas('a/b/"top".md', '"top"')
    facts = json.loads(await assistant.call("get_file_info", path=f'{top}a/b/"top".md'))
    assert [link["line"] for link in facts["backlinks"]] == [5, 9]


async def test_a_move_that_drops_the_extension_says_so(assistant, fill):
    fill({"roof.md": "", "costs.csv": "", "Dr. Smith": ""})

    assert "no longer a note" in await assistant.call("move_file", source="roof.md", destination="slate v1.2")
    assert "Without .csv" in await assistant.call("move_file", source="costs.csv", destination="costs")
    assert "⚠" not in await assistant.call("move_file", source="Dr. Smith", destination="doctor")
