import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.errors import EverkeepError
from everkeep.text.markdown.appending import append_text
from everkeep.text.markdown.outline import SectionError, find_section, outline

NOTE = """\
---
# a comment
---
# House
## Roof ##
```sh
# not a heading
```
### Notes
tiles

Küche
-----
### Notes
<!--
# hidden
-->
> # quoted
# ✅ **C#** > Java:
"""


def test_headings_follow_commonmark():
    assert [(s.level, s.title, s.line, s.end_line) for s in outline(NOTE)] == [
        (1, "House", 4, 18),
        (2, "Roof", 5, 11),
        (3, "Notes", 9, 11),
        (2, "Küche", 12, 18),
        (3, "Notes", 14, 18),
        (1, "✅ **C#** > Java:", 19, 19),
    ]


def test_a_section_knows_its_text():
    section = find_section(NOTE, "Roof > Notes")
    assert (NOTE[section.start : section.end], section.size) == ("### Notes\ntiles\n\n", 17)


@pytest.mark.parametrize(
    ("heading", "line"),
    [
        ("roof", 5),
        (" ## Roof", 5),
        ("KU\u0308CHE", 12),
        ("## Küche > ### Notes", 14),
        ("House > Roof > Notes", 9),
        ("House > Küche > Notes (line 14)", 14),
        ("✅ **C#** > Java:", 19),
        ("c# > java", 19),
    ],
)
def test_a_section_is_found_as_people_name_it(heading, line):
    assert find_section(NOTE, heading).line == line


def test_marks_tell_equal_titles_apart():
    assert find_section("# Log\n## Log\n", "## Log").line == 2


@pytest.mark.parametrize(
    ("text", "heading", "answer"),
    [
        (NOTE, "Notes", r"these:\nHouse > Roof > Notes \(line 9\)\nHouse > Küche > Notes \(line 14\)$"),
        (NOTE, "Cellar", r"no heading 'Cellar'.*\nHouse \(line 4\)\nHouse > Roof"),
        ("words\n", "Cellar", "has no headings"),
        ("# a\n" * 100, "b", "and 40 more$"),
    ],
)
def test_a_missing_or_ambiguous_heading_is_answered_with_those_there_are(text, heading, answer):
    with pytest.raises(SectionError, match=answer):
        find_section(text, heading)


@pytest.mark.parametrize(
    ("text", "addition", "section", "result"),
    [
        ("", "a", None, "a\n"),
        ("a", "b", None, "a\nb\n"),
        ("a\r\n", "b\nc\n", None, "a\r\nb\r\nc\r\n"),
        ("a\n\n", "b", None, "a\n\nb\n"),
        ("- a\n\n", "- b", None, "- a\n- b\n\n"),
        ("- a\n", "words", None, "- a\n\nwords\n"),
        ("- a\n", "  more of a", None, "- a\n  more of a\n"),
        ("a\n", "---", None, "a\n\n---\n"),
        ("a\n", "## B", None, "a\n\n## B\n"),
        ("| a |\n|---|\n", "| b |", None, "| a |\n|---|\n| b |\n"),
        ("| a |\n|---|\n", "words", None, "| a |\n|---|\n\nwords\n"),
        ("# A\n- a\n\n# B\n", "- b", "a", "# A\n- a\n- b\n\n# B\n"),
        ("# A\n```\n# x\n```\n# B\n", "b", "A", "# A\n```\n# x\n```\nb\n# B\n"),
        ("# A\n\n## Sub\ns\n", "a", "A", "# A\na\n\n## Sub\ns\n"),
        ("# A\n## Sub\ns\n# B\n", "## New", "A", "# A\n## Sub\ns\n\n## New\n# B\n"),
        ("# A\nB\n===\n", "a", "A", "# A\na\n\nB\n===\n"),
        ("# A", "a", "A", "# A\na\n"),
    ],
)
def test_appending_adds_whole_lines(text, addition, section, result):
    assert append_text(text, addition, section) == result


def test_a_log_gets_no_blank_lines():
    assert append_text("- a", "# b", markdown=False) == "- a\n# b\n"


def test_an_unclosed_fence_may_not_swallow_the_sections_below():
    with pytest.raises(EverkeepError, match="swallow the heading"):
        append_text("# A\n# B\n", "```\ncode", "A")


LINES = st.lists(
    st.sampled_from(["a", "", "- b", "> c", "## D", "E\n---", "```\n# f\n```", "<div>\n"]), max_size=6
)


@given(LINES, LINES, st.sampled_from(["new", "- new", "> new", "<div>new", "***"]))
def test_appending_keeps_every_line_and_heading(own, rest, addition):
    text = "\n".join(["# Top", *own, "# Next", *rest])

    edited = append_text(text, addition, "Top")

    assert [s.path for s in outline(edited)] == [s.path for s in outline(text)]
    assert [line for line in edited.split("\n") if line not in ("", addition)] == list(
        filter(None, text.split("\n"))
    )
    assert edited.index(addition) < edited.index("# Next")


@pytest.mark.parametrize(
    ("text", "addition", "expected"),
    [
        ("# A\n- a\n\n---\n\n# B\n", "- b", "# A\n- a\n- b\n\n---\n\n# B\n"),
        ("# A\n<div>\n\n# B\n", "- b", "# A\n<div>\n\n- b\n\n# B\n"),
        ("# A\n---\n# B\n", "Words", "# A\nWords\n\n---\n# B\n"),
        ("# A\na\n\n---\n", "b", "# A\na\n\n---\nb\n"),
        (
            "# A\n- a\n\n%% kanban:settings\n```\n```\n%%",
            "- b",
            "# A\n- a\n- b\n\n%% kanban:settings\n```\n```\n%%",
        ),
    ],
)
def test_an_addition_goes_above_what_closes_its_section(text, addition, expected):
    assert append_text(text, addition, "A") == expected
