import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.text.lines import count_lines, line_end_of, split_lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", []),
        ("\n", ["\n"]),
        ("a\nb\nc\n", ["a\n", "b\n", "c\n"]),
        ("a\r\nb", ["a\r\n", "b"]),
        ("a\fb\rc\u2028d\x1c", ["a\fb\rc\u2028d\x1c"]),
    ],
)
def test_only_a_line_feed_ends_a_line(text, lines):
    assert split_lines(text) == lines


@given(st.text("a\r\n\f"))
def test_lines_add_up_to_the_text(text):
    assert "".join(split_lines(text)) == text
    assert count_lines(text) == len(split_lines(text))


@pytest.mark.parametrize(
    ("text", "end"), [("", "\n"), ("a\r\n", "\r\n"), ("a\nb\r\nc\r\n", "\r\n"), ("a\r\nb\nc\n", "\n")]
)
def test_the_line_end_is_that_of_most_lines(text, end):
    assert line_end_of(text) == end
