import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.text.markdown.link_targets import (
    LinkEnds,
    UnlinkableError,
    name_key,
    name_keys,
    resolve,
    rewrite_link,
)
from everkeep.text.markdown.links import find_links
from everkeep.text.splicing import apply_splices

VAULT = [
    "Home.md",
    "a/Home.md",
    "a/n.md",
    "a/Roof.md",
    "b/c/Roof.md",
    "b/Ku\u0308che.md",
    "b/v1.2.md",
    "b/plan.pdf",
]


def among(paths):
    return lambda key: [path for path in paths if name_key(path) == key]


def after_move(text, moved, destination, source="a/n.md"):
    """The note at `source`, once `moved` has become `destination`."""
    paths = {path: destination if path == moved else path for path in VAULT}
    [link] = find_links(text)
    target = resolve(link, source, among(VAULT))
    splice = rewrite_link(
        link, LinkEnds(source, target), LinkEnds(paths[source], paths[target]), among(paths.values())
    )
    return apply_splices(text, [splice] if splice else [])


@pytest.mark.parametrize(
    ("written", "source", "path"),
    [
        ("[[roof]]", "a/n.md", "a/Roof.md"),
        ("[[Roof]]", "b/n.md", "b/c/Roof.md"),
        ("[[Roof]]", "n.md", "a/Roof.md"),
        ("[[c/Roof]]", "a/n.md", "b/c/Roof.md"),
        ("[[Home]]", "a/n.md", "Home.md"),
        ("[x](Home.md)", "a/n.md", "a/Home.md"),
        ("[x](/Home.md)", "a/n.md", "Home.md"),
        ("[[../b/Küche]]", "a/n.md", "b/Ku\u0308che.md"),
        ("[[v1.2]]", "a/n.md", "b/v1.2.md"),
        ("[[plan.pdf#page=3]]", "a/n.md", "b/plan.pdf"),
        ("[[#Top]]", "a/n.md", "a/n.md"),
        ("[[plan]]", "a/n.md", None),
        ("[[x/Roof]]", "a/n.md", None),
        ("[x](../../Home.md)", "a/n.md", None),
    ],
)
def test_a_link_resolves_as_in_obsidian(written, source, path):
    [link] = find_links(written)

    assert resolve(link, source, among(VAULT)) == path
    assert path in (None, source) or name_key(path) in name_keys(link)


@pytest.mark.parametrize(
    ("before", "moved", "destination", "after"),
    [
        ("![[Roof#Tiles|top]]", "a/Roof.md", "a/Attic.md", "![[Attic#Tiles|top]]"),
        (r"[[Roof.md\|top]]", "a/Roof.md", "a/Attic.md", r"[[Attic.md\|top]]"),
        ("[[küche]]", "b/Ku\u0308che.md", "z/Ku\u0308che.md", "[[küche]]"),
        ("[[Roof]]", "a/Roof.md", "a/ROOF.md", "[[ROOF]]"),
        ("[[Roof]]", "a/Roof.md", "z/Home.md", "[[z/Home]]"),
        ("[[Roof]]", "a/Roof.md", "a/Roof.txt", "[[Roof.txt]]"),
        ("[[Roof]]", "a/n.md", "b/n.md", "[[a/Roof]]"),
        ("[[a/Roof]]", "a/Roof.md", "x/y/Roof.md", "[[x/y/Roof]]"),
        ("[[./Roof]]", "a/Roof.md", "z/Roof.md", "[[../z/Roof]]"),
        ("[x](Roof.md#a%20b 'T')", "a/Roof.md", "a/z/Tür (1).md", "[x](z/Tür%20%281%29.md#a%20b 'T')"),
        ("[x](<Roof.md>)", "a/Roof.md", "a/my #1.md", "[x](<my %231.md>)"),
        ("[x](../b/K%C3%BCche.md)", "b/Ku\u0308che.md", "b/Tür.md", "[x](../b/T%C3%BCr.md)"),
        ("[x](../b/plan.pdf)", "a/n.md", "n.md", "[x](b/plan.pdf)"),
        ("[x](b/plan.pdf)", "b/plan.pdf", "z/plan.pdf", "[x](z/plan.pdf)"),
        ("[x]: /a/Roof.md", "a/Roof.md", "Attic.md", "[x]: /Attic.md"),
        ("---\nk: '[[Roof]]'\n---\n", "a/Roof.md", "Ann's.md", "---\nk: '[[Ann''s]]'\n---\n"),
    ],
)
def test_a_link_follows_a_move_in_its_own_style(before, moved, destination, after):
    assert after_move(before, moved, destination) == after


def test_a_name_that_no_wiki_link_can_hold_is_refused():
    with pytest.raises(UnlinkableError, match="C# notes"):
        after_move("[[Roof]]", "a/Roof.md", "C# notes.md")


LINKS = ["[[Roof|x]]", "[[a/Roof]]", "[x](Roof.md)", "[x](<./Roof.md>)"]
FRAMES = [
    "{}",
    '---\nk: "{}"\n---\n',
    "---\nk: '{}'\n---\n",
    "---\nk: see {}\n---\n",
    "---\nk: [[Roof]]\n---\n",
]


@given(
    st.sampled_from(FRAMES),
    st.sampled_from(LINKS),
    st.sampled_from(["", "a/", "z z/"]),
    st.text("aü %#()[]<>|'\"\\:,&?!{`.-", min_size=1, max_size=4),
)
def test_a_respelled_link_finds_its_target_again(frame, written, folder, name):
    destination = f"{folder}{name}.md"
    try:
        edited = after_move(frame.format(written), "a/Roof.md", destination)
    except UnlinkableError:
        assert "[[" in frame + written
        return
    [link] = find_links(edited)
    assert resolve(link, "a/n.md", among([destination])) == destination
