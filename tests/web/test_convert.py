"""The Markdown that pages give."""

from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from everkeep.text.markdown.links import find_links
from everkeep.text.markdown.metadata import read_note
from everkeep.web.convert import page as pages

PYTHON_DOCS = Path("/usr/share/doc/python3.11/html")
PROSE = "<p>" + "The heat pump warms the house from the air outside, even in a frost. " * 8 + "</p>"


@pytest.fixture
def read(tmp_path):
    def reading(source, charset=None, media_type="text/html"):
        (tmp_path / "page").write_bytes(source.encode() if isinstance(source, str) else source)
        with open(tmp_path / "page", "rb") as file:
            return pages.read(file.fileno(), "https://a.org/docs/page.html", media_type, charset)

    return reading


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ('<h2>Use<a class="headerlink" href="#use">¶</a></h2><p>One\n  line.</p>', "## Use\n\nOne line."),
        (
            '<div class="highlight-yaml"><pre><span class="linenos">1</span>'
            "a:\n  <b>b</b>: &lt;c&gt;</pre></div>",
            "```yaml\na:\n  b: <c>\n```",
        ),
        ("<pre><code><div>a</div><div> b</div></code><button>Copy</button></pre>", "```\na\n b\n```"),
        ("<pre>a<br>```<br>b</pre>", "````\na\n```\nb\n````"),
        ("<table><tr><th>A<th>B<tr><td>1|2<td><p>x</p></table>", "| A | B |\n| --- | --- |\n| 1\\|2 | x |"),
        ("<table><tr><td><h2>Laid out</h2><td><p>Text</p></table>", "## Laid out\n\nText"),
        ("<dl><dt>Flow<dd>Water out.</dl>", "**Flow**\n\nWater out."),
        ('<dl><dt class="sig">f(<em>*a</em>)<dd><p>Calls.</p></dl>', "**`f(*a)`**\n\nCalls."),
        (
            '<div class="admonition"><p class="admonition-title">Note</p>\n<p>Mind it.</p></div>',
            "> **Note**\n>\n> Mind it.",
        ),
        (
            '<a href="../b.html#c">B</a> <a href="#here">here</a> <a href="javascript:go()">go</a>',
            "[B](https://a.org/b.html#c) here go",
        ),
        (
            '<img src="p.png" alt="Plan"><img src="data:image/png;base64,AAAA"><img src="t.gif" width="1">',
            "![Plan](https://a.org/docs/p.png)",
        ),
        ("<title>T</title><main><h1>T</h1><p>No body tag.</p></main>", "# T\n\nNo body tag."),
        ("<body><p>One</p></body></html><p>Two</p>", "One\n\nTwo"),
        (
            '<p>Was <span style="text-decoration:line-through">70</span> <del>65</del></p>',
            "Was ~~70~~ ~~65~~",
        ),
        ('<style>.due{color:red}</style><p>Out <span class="due">80.00</span></p>', "Out 80.00 [red]"),
        ('<p>950<sup><a href="#n1">1</a></sup> on the 2<sup>nd</sup></p>', "950^1 on the 2nd"),
        ("<p>2<sup><i>n</i>+1</sup>, 3<sup>1</sup>/<sub>2</sub></p>", "2^(n+1), 3 1/2"),
        ("<p>Half: <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></p>", "Half: 1/2"),
        ("<p>[<sub>[</sub>Diary]]</p>", "[\\[Diary]]"),
        (
            '<picture><source srcset="/m.webp 640w,/b,1.webp 1400w"><img alt="loaf"></picture>',
            "![loaf](https://a.org/b,1.webp)",
        ),
        ("<p>2<sup>10</sup> is a < b</p>", "2^10 is a < b"),
        ('<div role="tabpanel" hidden>On Linux</div><div hidden>Unseen</div>', "On Linux"),
        ('<p>a\x0cb &#12;c <a href="/x">d</a>\x01</p>', "ab c [d](https://a.org/x)"),
    ],
)
def test_structure_is_kept(read, source, markdown):
    assert read(source)["markdown"] == markdown + "\n"


def test_words_that_look_like_markup_stay_words(read):
    words = r"<script>go()</script> \<b> ![[diary]] [a](b.md) #urgent &amp; <% run %>"

    markdown = read("<p>" + words.replace("&", "&amp;").replace("<", "&lt;"))["markdown"]

    (inline,) = MarkdownIt().parseInline(markdown.strip())
    assert [(token.type, token.content) for token in inline.children] == [("text", words)]
    assert find_links(markdown) == []
    assert read_note(markdown).tags == ()


def test_an_article_loses_its_furniture_and_tells_of_itself(read):
    page = read(
        '<title>Heat pumps | The Paper</title><meta name="author" content="The desk">'
        '<meta property="article:published_time" content="2026-03-04T10:00:00Z"><body class="has-sidebar">'
        '<header><h1>The Paper</h1><a href="/sport">Sport</a></header>'
        '<div class="cookie-bar">Accept all</div>'
        f'<div class="with-sidebar"><h1>Heat pumps</h1>{PROSE}<aside class="footnote">A source.</aside>'
        '<div class="share">Tweet it</div></div><footer>Imprint</footer>'
    )

    assert page["title"] == "Heat pumps"
    assert page["properties"] == {"author": "The desk", "published": "2026-03-04"}
    assert page["markdown"] == f"# Heat pumps\n\n{PROSE[3:-4].strip()}\n\nA source.\n"
    assert page["links"] == ["https://a.org/sport"]


BESIDE = (
    '<p class="postTags">Filed under heat</p><div class="author-box"><p>The desk has written on houses since'
    ' the days of coal.</p></div><div><h3><a href="/boilers">Boilers</a></h3><p>Why the old boiler costs more'
    " than you think, and what to do about it.</p></div>"
)


def test_a_story_loses_what_a_blog_puts_around_it_and_keeps_its_own_links(read):
    sources = '<ul><li><a href="/study">The study</a></ul>'
    story = f'<h1>Pumps</h1><div class="entry-content">{PROSE * 2}{sources}</div>'

    markdown = read(f"<main>{story}{BESIDE}</main>")["markdown"]

    assert markdown.startswith("# Pumps\n")
    assert markdown.endswith("frost.\n\n- [The study](https://a.org/study)\n")


def test_a_manual_keeps_what_a_story_would_lose(read):
    title = '<meta property="og:type" content="article"><h1>Pumps<a class="headerlink">¶</a></h1>'

    markdown = read(f"{title}{PROSE * 2}{BESIDE}")["markdown"]

    assert all(kept in markdown for kept in ("Filed under", "days of coal", "old boiler"))


@pytest.mark.parametrize("kind", ["", '<meta property="og:type" content="article">'])
@pytest.mark.parametrize(
    "source",
    [
        f'<h1>Bread</h1><div class="steps">{PROSE * 2}</div><div><ul><li>Wanted<li>Salt<li>Yeast</ul></div>',
        f'{PROSE * 3}<section class="part part--has-ads"><p>Wanted</p></section>{PROSE}',
        f"<header><h1>Pumps</h1><p>Wanted {'as the lead. ' * 6}</p></header><div>{PROSE * 3}</div>",
    ],
    ids=["ingredients", "chapter with ads", "lead"],
)
def test_short_parts_of_the_text_are_kept(read, kind, source):
    assert "Wanted" in read(kind + source)["markdown"]


def test_a_chapter_is_kept_whatever_it_is_called(read):
    page = read(f'<main>{PROSE}<section id="cookies"><h2>Cookies</h2><p>They expire.</p></section></main>')

    assert "They expire." in page["markdown"]


def test_a_short_last_chapter_is_kept(read):
    assert (
        "Brief." in read(f"<section>{PROSE * 5}</section><section><h1>Two</h1>Brief.</section>")["markdown"]
    )


@pytest.mark.parametrize(
    ("source", "charset"),
    [
        ("<p>Счёт за газ</p>".encode("cp1251"), "windows-1251"),
        ('<meta charset="koi8-r"><p>Счёт за газ</p>'.encode("koi8-r"), None),
        ('<?xml version="1.0" encoding="utf-8"?><p>Счёт за газ</p>'.encode("utf-8-sig"), None),
        ("<p>Счёт за газ</p>".encode("utf-16"), None),
        ("<p>Счёт за газ</p><p hidden>Ч".encode()[:-1], "utf-8"),
    ],
)
def test_any_encoding_gives_the_same_text(read, source, charset):
    assert read(source, charset)["markdown"] == "Счёт за газ\n"


@pytest.mark.parametrize(
    ("source", "needs_scripts"),
    [
        ('<title>App</title><div id="root"></div><script src="a.js"></script>', True),
        ("<p>Loading…</p><noscript>Switch it on.</noscript><script>go()</script>", True),
        (f"<div id='app'></div><noscript>{PROSE}</noscript><script>go()</script>", False),
        ("<p>Short, but all there.</p><script>count()</script>", False),
        ("", False),
    ],
)
def test_an_empty_shell_is_known_to_need_scripts(read, source, needs_scripts):
    assert read(source)["needs_scripts"] is needs_scripts


def test_markdown_is_kept_without_its_own_front_matter(read):
    page = read("---\nsource: elsewhere\n---\n# Guide\n\n[Next](next.md)\n", media_type="text/markdown")

    assert (page["title"], page["markdown"]) == ("Guide", "# Guide\n\n[Next](next.md)\n")
    assert page["links"] == ["https://a.org/docs/next.md"]


@pytest.mark.skipif(not PYTHON_DOCS.is_dir(), reason="python3.11-doc is not installed")
def test_a_real_manual_page_reads_well(read):
    page = read((PYTHON_DOCS / "library/json.html").read_bytes())

    assert page["title"] == "json — JSON encoder and decoder"
    for kept in (
        "\n## Basic Usage\n",
        "| object | dict |",
        "```python3\n>>> import json\n",
        "**`json.load(fp, *,",
    ):
        assert kept in page["markdown"]
    for furniture in ("¶", "Previous topic", "Report a Bug", "Copyright"):
        assert furniture not in page["markdown"]
