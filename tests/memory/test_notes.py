import re
from dataclasses import replace

import pytest
import yaml

from everkeep.cli.services import Services
from everkeep.vault.files import rev_of
from tests.support import ASSISTANT, REV_ZONE, Assistant, change_in, create_tree, read_tree, rev_in

ODD = (
    "\ufeff---\r\n# mine\r\nmeter: 00123\r\nstart: 12:30\r\nheated: no  # cold\r\n"
    "state: open\r\n---\r\nBody\r\n"
)
STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d"


async def test_a_new_note_has_front_matter_that_yaml_reads(assistant, root):
    answer = await assistant.call(
        "write_note",
        path="house/roof",
        content="Slate.\n",
        title="Roof: the plan",
        tags=["#house", "a, b"],
        properties={"kind": "decision", "priority": 1, "code": "007", "evidence": "[[lease.pdf#page=3]]"},
    )

    _, front, body = (root / "house/roof.md").read_text().split("---\n")
    read = yaml.safe_load(front)
    assert answer.startswith(f"Created {root}/house/roof.md · rev ")
    assert read.pop("created") == read.pop("updated")
    assert body == "Slate.\n"
    assert read == {
        "title": "Roof: the plan",
        "tags": ["house", "a", "b"],
        "kind": "decision",
        "priority": 1,
        "code": "007",
        "evidence": "[[lease.pdf#page=3]]",
    }


async def test_without_content_only_the_given_keys_change(assistant, root):
    create_tree(root, {"a.md": ODD})

    await assistant.call("write_note", path="a.md", properties={"state": "done", "start": None})

    assert read_tree(root)["a.md"].decode() == ODD.replace("open", "done").replace("start: 12:30\r\n", "")


async def test_new_content_keeps_the_keys_and_line_ends(assistant, root):
    create_tree(root, {"a.md": ODD})

    await assistant.call("write_note", path="a.md", content="One\nTwo\n", rev=rev_of(ODD.encode()))

    text = re.sub(STAMP, "NOW", read_tree(root)["a.md"].decode())
    assert text == ODD.replace("---\r\nBody", "updated: NOW\r\n---\r\nOne\r\nTwo")


async def test_front_matter_in_the_content_is_merged_and_created_is_kept(assistant, root):
    create_tree(
        root, {"a.md": "---\ncreated: 2020-01-01\nupdated: 2020-01-02\nn: 1\nkept: 00123\n---\nOld\n"}
    )

    content = "---\ncreated: 2030-01-01\nn: 2\nlist:\n  - 1\n---\nNew\n"
    await assistant.call("write_note", path="a.md", content=content, rev=rev_of(read_tree(root)["a.md"]))

    text = (root / "a.md").read_text()
    expected = r"---\ncreated: 2020-01-01\nupdated: [\d-]{10}\nn: 2\nkept: 00123\nlist:\n  - 1\n---\nNew\n"
    assert re.fullmatch(expected, text)
    assert "2020-01-02" not in text


@pytest.mark.parametrize(
    ("old", "form"),
    [("2020-01-02", r"[\d-]{10}"), ("2020-01-02T03:04:05", STAMP), ("1600000000000", r"\d{13}")],
)
async def test_updated_is_renewed_in_the_form_that_it_has(assistant, root, old, form):
    create_tree(root, {"a.md": f"---\nupdated: {old}\n---\n"})

    await assistant.call("write_note", path="a.md", title="A")

    assert re.fullmatch(f"---\nupdated: (?!{old}){form}\ntitle: A\n---\n", (root / "a.md").read_text())


async def test_writing_the_same_again_changes_nothing(assistant, root):
    before = create_tree(root, {"a.md": "---\ntitle: A\nupdated: 2020-01-02\n---\nBody\n"})

    answer = await assistant.call("write_note", path="a.md", title="A", content="Body\n")

    assert "nothing changed" in answer
    assert read_tree(root) == before


@pytest.mark.parametrize("content", [None, "New\n"])
@pytest.mark.parametrize(
    "text",
    [
        "---\ntitle: [open\n---\nBody\n",
        "---\ntitle: A\nBody\n",
        "---\n# mine\ndue date: soon\nBody\n",
        "\n---\ntitle: A\n---\n",
        "---\rtitle: A\r---\rBody\n",
        "+++\ntitle = 'A'\n+++\n",
    ],
)
async def test_unreadable_front_matter_is_reported_and_left_alone(assistant, root, text, content):
    before = create_tree(root, {"a.md": text})

    answer = await assistant.refused("write_note", path="a.md", title="B", content=content)

    assert f"{root}/a.md: The front matter" in answer
    assert read_tree(root) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "a.json", "content": "{}"}, "is not Markdown"),
        ({"path": "a.md", "content": "---\na: [\n---\n"}, "The content opens with front matter"),
        ({"path": ".", "content": "x"}, "is a folder"),
    ],
)
async def test_what_is_no_note_is_refused(assistant, root, arguments, cause):
    assert cause in await assistant.refused("write_note", **arguments)
    assert read_tree(root) == {}


@pytest.mark.parametrize(
    ("name", "old", "section", "new"),
    [
        ("a.md", None, None, "- x\n"),
        ("a.md", None, "Log", "## Log\n- x\n"),
        ("a.md", "- a", None, "- a\n- x\n"),
        ("a.log", "a\r\n", None, "a\r\n- x\r\n"),
        ("a.md", "# A\n- a\n\n# B\n", "a", "# A\n- a\n- x\n\n# B\n"),
        ("a.md", "# A\n```\n# B\n```\n# B\n", "B", "# A\n```\n# B\n```\n# B\n- x\n"),
    ],
)
async def test_append(assistant, root, name, old, section, new):
    create_tree(root, {name: old} if old else {})

    await assistant.call("append_file", path=name, content="- x", section=section)

    assert read_tree(root) == {name: new.encode()}


@pytest.mark.parametrize("section", ["Missing", "Notes"])
async def test_a_missing_or_ambiguous_heading_is_answered_with_the_headings(assistant, root, section):
    before = create_tree(root, {"a.md": "# A\n## Notes\n# B\n## Notes\n"})

    answer = await assistant.refused("append_file", path="a.md", content="x", section=section)

    assert "A > Notes (line 2)" in answer
    assert "B > Notes (line 4)" in answer
    assert read_tree(root) == before


async def test_under_rev_only_a_script_appends_without_one(services, assistant, root):
    create_tree(root, {".vault-policy": REV_ZONE, "a.md": "a\n"})
    script = Assistant.of(services, replace(ASSISTANT, is_script=True))

    refusal = await assistant.refused("append_file", path="a.md", content="b")
    await assistant.call("append_file", path="a.md", content="b", rev=rev_in(refusal))
    await script.call("append_file", path="a.md", content="c")
    await script.refused("append_file", path="a.md", content="d", rev=rev_in(refusal))

    assert (root / "a.md").read_text() == "a\nb\nc\n"


async def test_a_request_is_answered_once_for_each_path_even_after_a_restart(settings, assistant, root):
    first = await assistant.call("append_file", path="a.log", content="x", request_id="1")

    with Services(settings) as restarted:
        again = Assistant.of(restarted)
        repeat = await again.call("append_file", path=f"{root}/a.log", content="x", request_id="1")
        await again.call("append_file", path="b.log", content="x", request_id="1")

    assert (rev_in(repeat), change_in(repeat)) == (rev_in(first), change_in(first))
    assert read_tree(root) == {"a.log": b"x\n", "b.log": b"x\n"}


async def test_each_request_of_a_batch_is_answered_once(assistant, root):
    operations = [
        {"tool": "append_file", "arguments": {"path": "a.log", "content": word, "request_id": word}}
        for word in ("a", "b", "a")
    ]

    await assistant.call("batch_write", operations=operations)
    await assistant.call("batch_write", operations=operations)
    await assistant.call("append_file", **operations[1]["arguments"])

    assert (root / "a.log").read_text() == "a\nb\n"


async def test_a_note_with_carriage_returns_alone_has_lines_and_keeps_its_line_ends(assistant, root):
    create_tree(root, {"a.md": "---\rtitle: A\r---\r# One\r- a\r# Two\rb\r"})

    await assistant.call("write_note", path="a.md", properties={"state": "done"})
    await assistant.call("append_file", path="a.md", section="One", content="- c\r\n- d")
    await assistant.call("edit_file", path="a.md", edits=[{"oldText": "Two\nb", "newText": "Two\ne"}])

    assert "# Two · lines 9-10" in await assistant.call("read_text_file", path="a.md", outline=True)
    assert read_tree(root) == {"a.md": b"---\rtitle: A\rstate: done\r---\r# One\r- a\r- c\r- d\r# Two\re\r"}


@pytest.mark.parametrize(
    ("old", "row", "line"),
    [
        ("Konto;Giro\r\n\r\nTag;Text;Betrag\r\n13.01.2026;Tee;-2,00\r\n", "2026-01-16,Tea,-2.00", 5),
        ("Tag;Text;Betrag", "2026-01-16,Tea,-2.00", 2),
        ("day,what,cost\n2026-01-13,tea,2\n", "2026-01-14,jam,3\n2026-01-15,salt, fine,1", 4),
        ("day,what,cost\n2026-01-13,tea,2\n", "2026-01-14,3", 3),
        ("day,what,cost\n2026-01-13,tea,2\n", '2026-01-15,"salt,\nfine",1', None),
        ("Konto;Giro\nVon;Mai\nTag;Text;Betrag\n", "13.01.2026;Tee;-2,00", None),
        ("day\twhat\tnote\n2026-01-13\ttea\t\n", "2026-01-14\tjam\t", None),
        ("", "day,cost\n2026-01-13,2", None),
    ],
)
async def test_a_row_that_does_not_fit_its_csv_is_pointed_out(assistant, root, old, row, line):
    create_tree(root, {"a.csv": old})

    answer = await assistant.call("append_file", path="a.csv", content=row)

    assert f"⚠ Line {line} does not have the columns" in answer if line else "⚠" not in answer


async def test_appending_by_a_notes_bare_name_makes_no_twin(assistant, root):
    create_tree(root, {"about-me.md": "Mira\n"})

    await assistant.call("append_file", path="about-me", content="Bonn")
    await assistant.call("append_file", path="shopping", content="Milk")

    assert read_tree(root) == {"about-me.md": b"Mira\nBonn\n", "shopping": b"Milk\n"}


async def test_a_missing_section_is_answered_with_the_way_to_start_it(assistant, root):
    create_tree(root, {"a.md": "# One\n"})

    answer = await assistant.refused("append_file", path="a.md", section="Two", content="x")

    assert answer.endswith(
        "One (line 1)\nTo start a section, leave out section and open content with its heading."
    )


async def test_an_empty_content_does_not_erase_the_body(assistant, root):
    before = create_tree(root, {"a.md": "---\nstate: open\n---\nMy diary\n"})

    answer = await assistant.refused("write_note", path="a.md", content="", properties={"state": "done"})

    assert "would erase" in answer
    assert read_tree(root) == before


@pytest.mark.parametrize("actor", [ASSISTANT, replace(ASSISTANT, is_script=True)], ids=["chat", "script"])
async def test_a_body_that_was_not_read_is_shown_and_not_replaced(services, root, actor):
    client = Assistant.of(services, actor)
    before = create_tree(root, {"child.md": "Allergic to peanuts.\n"})
    write = {"path": "child", "content": "Shoe size 33"}
    closing = {"tool": "write_note", "arguments": {"path": "child", "properties": {"age": 7}}}

    refusal = await client.refused("write_note", **write)
    await client.refused("batch_write", operations=[closing, {"tool": "write_note", "arguments": write}])

    assert "Allergic to peanuts." in refusal
    assert read_tree(root) == before
    assert "Updated" in await client.call("write_note", **write, rev=re.search(r"rev (\w{8}):", refusal)[1])


async def test_no_rev_is_needed_where_no_body_is_lost(assistant, root):
    create_tree(root, {"empty.md": "---\nkind: task\n---\n"})
    twice = [{"tool": "write_note", "arguments": {"path": "new", "content": text}} for text in "ab"]

    await assistant.call("write_note", path="empty", content="Buy nails.")
    await assistant.call("batch_write", operations=twice)

    assert "nothing changed" in await assistant.call("write_note", path="empty", content="Buy nails.")


@pytest.mark.settings(max_result_chars=2000)
async def test_a_body_longer_than_one_answer_is_replaced_only_by_a_script(services, assistant, root):
    create_tree(root, {"log.md": "A line.\n" * 500})
    write = {"path": "log.md", "content": "Short.", "rev": rev_of(read_tree(root)["log.md"])}

    assert "edit_file" in await assistant.refused("write_note", **write)
    await Assistant.of(services, replace(ASSISTANT, is_script=True)).call("write_note", **write)


@pytest.mark.parametrize("is_indexed", [True, False])
async def test_a_note_that_says_the_same_is_named(services, assistant, root, is_indexed):
    create_tree(
        root,
        {
            "child.md": "# Mia\n\nShoe size 33. Swims on Mondays. Mia has a peanut allergy.\n",
            "key.md": "The spare key is with the neighbour.",
            "ключ.md": "Запасной ключ лежит у соседки.",
            "钥匙.md": "备用钥匙在邻居家。",
            "diary/.vault-policy": '{"private": true}',
            "diary/a.md": "The boiler is serviced every October.",
        },
    )
    facts = {
        "Mia is allergic to peanuts.": ["child"],
        "Our neighbour has the spare key now.": ["key"],
        "Запасные ключи у соседки": ["ключ"],
        "备用钥匙放在邻居家": ["钥匙"],
        "Mia likes the red bicycle.": [],
        "The car key needs a new battery.": [],
        "The boiler is serviced every October.": [],
    }
    if is_indexed:
        services.index.update()

    for number, (fact, expected) in enumerate(facts.items()):
        answer = await assistant.call("write_note", path=f"new/{number}", content=fact)
        assert re.findall(r"A similar note exists: \S*/(\w+)\.md", answer) == expected, fact


async def test_a_sidecars_own_words_are_not_replaced_unread(assistant, root):
    create_tree(root, {"bill.pdf": b"%PDF-1.4"})
    await assistant.call("write_note", path="bill.pdf", tags=["gas"])
    await assistant.call("write_note", path="bill.pdf", content="Paid in cash.")

    assert "Paid in cash." in await assistant.refused("write_note", path="bill.pdf", content="Disputed.")
