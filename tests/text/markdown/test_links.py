import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.text.markdown.links import find_links


@pytest.mark.parametrize(
    ("written", "target", "fragment", "alias"),
    [
        ("[[Roof]]", "Roof", "", ""),
        ("[[ house/Roof #Tiles | the `roof` ]]", "house/Roof", "Tiles", "the `roof`"),
        ("[[Roof#^a1]]", "Roof", "^a1", ""),
        ("[[#Tiles]]", "", "Tiles", ""),
        ("![[plan.png|300]]", "plan.png", "", "300"),
        (r"[[Roof\|in a table]]", "Roof", "", "in a table"),
        ("[a [b]](K%C3%BCche%20neu.md#Der%20Herd)", "Küche neu.md", "Der Herd", "a [b]"),
        ('![x](<my plan.png> "Title")', "my plan.png", "", "x"),
        ("[x](scan(1).pdf)", "scan(1).pdf", "", "x"),
        (r"[x](a\(b.md)", "a(b.md", "", "x"),
        ("[x](www.md)", "www.md", "", "x"),
        ("[lease]: ../lease.pdf 'Title'", "../lease.pdf", "", "lease"),
    ],
)
def test_a_link_is_found_with_its_place(written, target, fragment, alias):
    text = f"👍\r\n\r\n{written}\r\n"

    [link] = find_links(text)

    assert (link.target, link.fragment, link.alias, link.line) == (target, fragment, alias, 3)
    assert text[link.start : link.end] == written
    assert link.is_embed == written.startswith("!")


@pytest.mark.parametrize(
    "text",
    [
        "`[[a]]` and ``x ` [b](b.md)``",
        "```\n[[a]]\n```",
        "> [!note]\n> ~~~\n> [[a]]\n> ~~~",
        "- item\n\t```\n\t[[a]]\n\t```",
        "words\n\n    [[a]]",
        "<pre>\n[[a]]\n</pre>",
        r"\[[a]] \[b](b.md)",
        "[a](https://example.org/a.md) [b](mailto:a@example.org) [[1]](https://example.org)",
        "[^1]: footnote",
        "[Ann]: said so",
        "[[]] [a]() [[a\nb]]",
        "---\n# [[a]]\nb: c # [[d]]\n---",
        "---\nbroken: a: [[b]]\n---",
    ],
)
def test_code_and_lookalikes_are_no_links(text):
    assert find_links(text) == []


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("- a\n\t- [[a]]\n\n\t\t[[b]]", ["a", "b"]),
        ("a ` b\n\n[[a]] ` c", ["a"]),
        ("[![x](a.png)](b.md)", ["b.md", "a.png"]),
        ("| ` | x |\n|---|---|\n| [[a]] | ` |", ["a"]),
    ],
)
def test_links_that_only_look_like_code_are_found(text, targets):
    assert [link.target for link in find_links(text)] == targets


def test_a_property_is_the_relation_of_its_links():
    text = """---\nevidence: "[[lease.pdf#page=3]]"\nsee:\n  - '[[Ann''s]]'\n  - [[Bare]]\n---\n[[Body]]"""
    assert [(link.relation, link.target, link.line) for link in find_links(text)] == [
        ("evidence", "lease.pdf", 2),
        ("see", "Ann's", 4),
        ("see", "Bare", 5),
        (None, "Body", 7),
    ]


PIECES = [
    "[[",
    "]]",
    "[",
    "](",
    ")",
    "]: ",
    "a",
    "|",
    "#",
    "`",
    "\\",
    "<",
    ">",
    "!",
    " ",
    "\n",
    "%",
    "[[a]]",
    "[a](b)",
]


@given(
    st.sampled_from(["{}", "---\nk: '{}'\n---\n"]),
    st.lists(st.sampled_from(PIECES), max_size=20).map("".join),
)
def test_offsets_are_exact_in_any_text(frame, content):
    text = frame.format(content)
    for link in find_links(text):
        assert text.startswith(link.spelling, link.target_start)
        assert link.start < link.target_start <= link.end - len(link.spelling)
        assert link.line == text.count("\n", 0, link.start) + 1
