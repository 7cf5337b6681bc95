import random
from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from everkeep.text.lines import split_lines
from everkeep.text.markdown.blocks import CODE_MASK, BlockKind, blocks, without_code_spans

PARSER = MarkdownIt("commonmark")
MARKS = ["", "", "", " ", "  ", "    ", "\t", "> ", "- ", "1. ", "2) ", "-   "]
CONTENT = [
    "",
    "",
    "x",
    "x y",
    "# x",
    "## x ##",
    "#x",
    "```",
    "````",
    "```x",
    "~~~",
    "---",
    "===",
    "* * *",
    "-",
    "<div>",
]
KINDS = {
    "heading_open": BlockKind.HEADING,
    "paragraph_open": BlockKind.PARAGRAPH,
    "fence": BlockKind.CODE,
    "code_block": BlockKind.CODE,
    "html_block": BlockKind.HTML,
}


def kinds_of_worded_lines(text, spans):
    lines = split_lines(text)
    return {n: kind for kind, first, last in spans for n in range(first, last) if "x" in lines[n]}


def ours(text):
    spans = ((b.kind, text.count("\n", 0, b.start), text.count("\n", 0, b.end)) for b in blocks(text))
    return kinds_of_worded_lines(text, spans)


def theirs(text):
    """None where markdown-it departs from CommonMark, which it does in two ways after four spaces."""
    spans = [(KINDS[token.type], *token.map) for token in PARSER.parse(text) if token.type in KINDS]
    lines = split_lines(text.expandtabs(4))
    cuts_paragraph = any(
        (above[0], below[0], above[2]) == (BlockKind.PARAGRAPH, BlockKind.CODE, below[1])
        and "    " in lines[below[1]]
        for above, below in pairwise(spans)
    )
    return None if cuts_paragraph or "    >" in "".join(lines) else kinds_of_worded_lines(text, spans)


def test_lines_are_told_apart_as_a_commonmark_parser_does():
    pick = random.Random(1).choice
    compared = 0
    for _ in range(3000):
        lines = [pick(MARKS) + pick(MARKS) + pick(CONTENT) for _ in range(pick(range(1, 7)))]
        text = pick(["\n", "\r\n"]).join(["", *lines, ""])
        if expected := theirs(text):
            compared += 1
            assert ours(text) == expected, text
    assert compared > 2000


@given(st.lists(st.sampled_from(["`", "``", "x", " ", "\\` ", "\\\\"]), max_size=10).map("".join))
@example(r"\\\` x`")
def test_code_spans_are_those_of_a_commonmark_parser(prose):
    outside = "".join(t.content for t in PARSER.parseInline(prose)[0].children if t.type == "text")
    masked = without_code_spans(prose)

    assert masked.count("x") == outside.count("x")
    assert all(kept in (CODE_MASK, original) for kept, original in zip(masked, prose, strict=True))
