import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from everkeep.errors import EverkeepError
from everkeep.text.markdown.frontmatter import FrontMatterError, read_front_matter, set_properties


def note(front):
    return f"---\n{front}---\nBody\n"


def test_scalars_are_read_as_written():
    front = read_front_matter(
        note("meter: 00123\nstart: 12:30\nheated: no # cold\nup: [[A b]]\nd: {{date}}\ne:\n")
    )
    assert front.properties == {
        "meter": "00123", "start": "12:30", "heated": "no", "up": "[[A b]]", "d": "{{date}}", "e": "",
    }  # fmt: skip


@pytest.mark.parametrize(
    "block", ["\ufeff---\na: b\n---\n", "---\r\na: b\r\n---\r\n", "---\na: b\n...\n", "--- \na: b\n--- \n"]
)
def test_blocks_as_people_save_them_are_read_and_changed(block):
    front = read_front_matter(block + "Body")

    assert (front.properties, front.end) == ({"a": "b"}, len(block))
    assert set_properties(block + "Body", {"a": "c"}) == block.replace("b", "c") + "Body"


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(15))
ALIAS_CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(400))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (note("a: b\ntitle: Re: roof\n"), "line 3"),
        (note("a: 1\na: 2\n"), "stands twice"),
        (note("just words\n"), "key: value"),
        (note("a: \x01\n"), "control character"),
        (note("a: &a [*a]\n"), "no anchor"),
        pytest.param(note(LAUGHS), "aliases", id="laughs"),
        pytest.param(note(ALIAS_CHAIN), "aliases", id="chain"),
        pytest.param(note("a: " + "[" * 100_000 + "\n"), "nest", id="deep"),
        pytest.param(note("a: " + "x" * 600_000 + "\n"), "characters long", id="long"),
        ("---\ntitle: a\n\nBody\n", "end with"),
        ("\n---\ntitle: a\n---\n", "line 1"),
    ],
)
def test_what_does_not_parse_is_reported_and_never_rewritten(text, problem):
    assert problem in str(read_front_matter(text).problem)
    with pytest.raises(FrontMatterError, match=problem):
        set_properties(text, {"new": "x"})


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("meter: 00123\n# note\nb: x  # why\n", {"b": "y"}, "meter: 00123\n# note\nb: y  # why\n"),
        ("ü: 👍\nb: x\n", {"b": 2, "c": True}, "ü: 👍\nb: 2\nc: true\n"),
        ("a:   '1'\nb: 00123\nc: [ x,y ]\n", {"a": "1", "b": "00123", "c": ["x", "y"]}, None),
        ("a: '1'\n", {"a": 1}, "a: 1\n"),
        ("a: x\n", {"absent": None}, None),
        ("a:\n  - x\n# about b\nb: y\n", {"a": None}, "# about b\nb: y\n"),
        ("a: |\n  one\n  # two\n\nb: y\n", {"a": "x"}, "a: x\n\nb: y\n"),
        ("a: # why\nb: y\n", {"a": "x"}, "a: x # why\nb: y\n"),
        ("Tags: ['a', 2024] # why\n", {"tags": ["a", "2024", "b, c"]}, "Tags: ['a', 2024, \"b, c\"] # why\n"),
        ("t:\n- a # one\n# two\n- b\n", {"t": ["a", "c"]}, "t:\n- a # one\n- c\n# two\n"),
        ("t: a # why\n", {"t": ["a", "b"]}, "t: # why\n  - a\n  - b\n"),
        ("t:\n  # why\n  - a\n", {"t": []}, "t: []\n  # why\n"),
        ("t:\n  - a\n  -\n", {"t": ["a", "b"]}, "t:\n  - a\n  - b\n"),
        ("  a: x\n", {"b": {"c": [1]}}, "  a: x\n  b: {c: [1]}\n"),
        ("# only a comment\n", {"a": "x"}, "# only a comment\na: x\n"),
    ],
)
def test_only_the_given_keys_change(before, changes, after):
    assert set_properties(note(before), changes) == note(after or before)


def test_a_block_is_made_only_when_there_is_something_to_put_in_it():
    assert set_properties("Body\r\n", {"a": "x"}) == "---\r\na: x\r\n---\r\nBody\r\n"
    assert set_properties("Body\n", {"a": None}) == "Body\n"


def test_a_note_that_opens_with_a_rule_gets_a_block_above_it():
    assert set_properties("---\nBody\n", {"a": "x"}) == "---\na: x\n---\n---\nBody\n"


@pytest.mark.parametrize(
    "value", ["00123", "12:30", "no", "1e3", "0o17", "[[a]]", "a: b", "#a", "", " a", "null"]
)
def test_text_that_would_read_as_something_else_is_quoted(value):
    assert set_properties("", {"k": value}) == f'---\nk: "{value}"\n---\n'


@pytest.mark.parametrize(
    "value", ["Küche 👍", "2027-01-02", "2027-01-02T03:04", "https://a.b/c#d", "Ann's", "1.2.3"]
)
def test_other_text_is_not(value):
    assert set_properties("", {"k": value}) == f"---\nk: {value}\n---\n"


def test_a_change_that_would_reach_another_key_is_refused():
    with pytest.raises(FrontMatterError, match="anchors"):
        set_properties(note("a: &x 1\nb: *x\n"), {"a": 2})


def test_values_that_cannot_be_stored_are_refused():
    deep = []
    for _ in range(2000):
        deep = [deep]
    for value in (deep, "\ud800"):
        with pytest.raises(EverkeepError, match=r"nested|surrogate"):
            set_properties("", {"k": value})


WORDS = st.text(st.characters(codec="utf-8"), max_size=8) | st.text("a1:#-'\"[]{}, \n.eE+_", max_size=6)
VALUES = st.recursive(
    WORDS | st.integers() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)
ENTRIES = [
    " 00123\n",
    " 12:30 # noon\n",
    "\n",
    " 'it''s'\n",
    " [a, 'b']\n",
    "\n  - a\n  - b # c\n",
    "\n- ü👍\n",
    " |\n  one\n  two\n",
    " >-\n  one\n",
    " one\n  two\n",
    "\n  x: 1\n  y: [2]\n",
    " [[Home]]\n",
    " [a,\n  b]\n",
    "\n  - a: 1\n    b: 2\n",
    " !!str 5\n",
]


@given(
    st.lists(st.sampled_from(ENTRIES), min_size=3, max_size=3),
    st.none() | VALUES,
    st.sampled_from(["\n", "\r\n"]),
)
def test_changing_one_key_changes_only_its_lines(entries, value, line_end):
    above = f"---\na:{entries[0]}# comment\n".replace("\n", line_end)
    own = f"k:{entries[1]}".replace("\n", line_end)
    below = f"\n# comment\nz:{entries[2]}---\nBody".replace("\n", line_end)

    edited = set_properties(above + own + below, {"k": value})

    assert edited.startswith(above)
    assert edited.endswith(below)
    assert ("k" in read_front_matter(edited).properties) == (value is not None)


@given(WORDS, VALUES)
@example("k", 1e-05)
def test_a_yaml_parser_reads_back_what_was_set(key, value):
    assert yaml.safe_load(set_properties("", {key: value}).removesuffix("---\n")) == {key: value}


@given(st.text("ak:-[]{}&*!|>?'\"# \n\n\t\r\x85\ufeff", max_size=25))
def test_any_block_is_changed_rightly_or_refused(front):
    text = note(front + "\n")
    others = read_front_matter(text).properties
    try:
        edited = set_properties(text, {"k": ["x"]})
    except FrontMatterError:
        return
    assert read_front_matter(edited).properties == others | {"k": ["x"]}
    assert edited.endswith("---\nBody\n")
