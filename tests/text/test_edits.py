import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from everkeep.text.edits import EditError, LineEdit, TextEdit, apply_edits
from everkeep.text.encoding import decode
from everkeep.text.lines import split_lines


def nfd(text):
    return unicodedata.normalize("NFD", text)


def refusal(text, *edits):
    with pytest.raises(EditError, match="nothing was written") as caught:
        apply_edits(text, edits)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("price: x\n", "x", r"$$ $' \1 \g<0>", "price: $$ $' \\1 \\g<0>\n"),
        ("a.c abc", "a.c", "x", "x abc"),
        ("a\r\nb\r\n", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\n"),
        ("a\nb\n", "a\r\nb", "x\r\ny", "x\ny\n"),
        ("a\r\nb\nc\r\nd", "a\nb\nc\nd", "a\nb\nC\nd", "a\r\nb\nC\r\nd"),
        ("a\r\nb\r\n", "\nb", "", "a\r\n"),
        (nfd("Küche alt, Tür"), "Küche alt", "Küche neu", nfd("Küche neu, Tür")),
        ("Küche alt", nfd("Küche"), "Bad", "Bad alt"),
        (nfd("계약 기간"), "기간", "x", nfd("계약 x")),
        (nfd("café cafe"), "cafe", "bar", nfd("café bar")),
    ],
)
def test_only_the_quoted_text_changes(text, old, new, result):
    assert apply_edits(text, [TextEdit(old, new)]) == result


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_a_one_word_edit_changes_only_that_word_on_disk(encoding):
    saved = "Die Küche\r\nwird am Montag\r\ngestrichen."
    note = decode(saved.encode(encoding))

    edited = note.encode(apply_edits(note.text, [TextEdit("Montag", "Freitag")]))

    assert edited == saved.replace("Montag", "Freitag").encode(encoding)


def test_decomposed_accents_are_matched_anywhere_in_a_long_file():
    text = (nfd("Tür alt\r\n") + "filler\r\n" * 3000) * 3
    assert apply_edits(text, [TextEdit("Tür alt", "Tür neu", replace_all=True)]) == text.replace("alt", "neu")


def test_each_text_edit_sees_the_one_before():
    assert apply_edits("a", [TextEdit("a", "b b"), TextEdit("b", "c", replace_all=True)]) == "c c"


def test_several_matches_are_refused_with_their_lines():
    assert "2 times, at line(s) 1, 3" in refusal("Tür\r\nx\r\n" + nfd("Tür"), TextEdit("Tür", "y"))
    assert "2 times" in refusal("aaa", TextEdit("aa", "b"))
    assert "more than 20 times" in refusal("a\n" * 5000, TextEdit("a", "b"))


def test_other_indentation_is_refused_with_the_nearest_lines():
    text = "# Jobs\n- house\n    - roof\n    - gutter\n- car\n"
    assert refusal(text, TextEdit("- roof\n- gutter", "x")).endswith("\n3|     - roof\n4|     - gutter")


@pytest.mark.parametrize("old", ["Pay the rofer", "pay the roofer", "rooofer"])
def test_a_slip_is_answered_with_the_line_that_was_meant(old):
    text = "Pay the plumber\n" * 300 + "Pay the roofer\nCall Ann\n"
    assert refusal(text, TextEdit(old, "x")).endswith("\n301| Pay the roofer")


def test_the_nearest_part_of_a_very_long_line_is_shown():
    message = refusal("x " * 50_000 + "the roofer" + " y" * 50_000, TextEdit("a roofer", ""))
    assert "the roofer" in message
    assert len(message) < 700


@pytest.mark.parametrize(
    ("text", "edits", "result"),
    [
        ("a\nb\nc\n", [(2, 2, "x")], "a\nx\nc\n"),
        ("a\nb\nc\n", [(2, 3, "")], "a\n"),
        ("a\nb\n", [(1, 1, "\n")], "\nb\n"),
        ("a\nb\nc\n", [(3, 3, "z"), (1, None, "x\ny\n")], "x\ny\na\nb\nz\n"),
        ("a\n", [(1, 1, "z"), (1, None, "x"), (1, None, "y")], "x\ny\nz\n"),
        ("a\r\nb", [(3, None, "c\nd")], "a\r\nb\r\nc\r\nd"),
        ("a\r\nb", [(2, 2, "")], "a"),
        ("a\r\nb\nc\r\n", [(2, 2, "x")], "a\r\nx\nc\r\n"),
        ("", [(1, None, "a")], "a\n"),
    ],
)
def test_line_edits_count_from_the_file_as_it_was(text, edits, result):
    assert apply_edits(text, [LineEdit(*edit) for edit in edits]) == result


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ([LineEdit(1, 2, "x"), LineEdit(2, 3, "y")], "overlaps edit 1"),
        ([LineEdit(1, 3, "x"), LineEdit(2, None, "y")], "overlaps edit 1"),
        ([LineEdit(0, 1, "x")], "has 3 line"),
        ([LineEdit(3, 4, "x")], "has 3 line"),
        ([LineEdit(5, None, "x")], "startLine 4"),
        ([LineEdit(2, 1, "x")], "before startLine"),
        ([LineEdit(1, 1, "x"), TextEdit("b", "y")], "cannot be mixed"),
        ([TextEdit("", "x")], "is empty"),
        ([TextEdit("a", "x"), TextEdit("a", "y")], "Edit 2"),
    ],
)
def test_bad_edits_are_refused(edits, reason):
    assert reason in refusal("a\nb\nc\n", *edits)


def test_replacing_all_cannot_fill_the_memory():
    assert "too large" in refusal("a" * 10_000, TextEdit("a", "b" * 100_000, replace_all=True))


PIECES = st.lists(st.sampled_from(["a", "b", "\n", "\r\n", "ü", nfd("ü"), " "]), max_size=12).map("".join)


def plain(text):
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))


@given(PIECES, PIECES, PIECES, PIECES)
def test_an_edit_is_a_plain_replacement_however_the_file_is_stored(before, old, new, after):
    edited = apply_edits(f"{before}<{old}>{after}", [TextEdit(plain(f"<{old}>"), new)])

    assert edited.startswith(before)
    assert edited.endswith(after)
    assert plain(edited) == plain(before + new + after)


@given(PIECES, st.integers(1, 4))
def test_replacing_a_line_leaves_the_others(text, number):
    lines = split_lines(text + "\n1\r\n2\n3")
    edited = split_lines(apply_edits("".join(lines), [LineEdit(number, number, "new")]))

    assert edited.pop(number - 1).rstrip() == "new"
    assert edited == lines[: number - 1] + lines[number:]
