"""Markdown rendered as safe HTML: nothing in a note can run, load from elsewhere or pose as a control."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from everkeep.ui.url_ids import id_of

_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,500})(?:\|([^\[\]\n]{1,500}))?\]\](?!\()")
_PICTURE = re.compile(r".*\.(avif|bmp|gif|jpe?g|png|tiff?|webp)", re.IGNORECASE)
_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
# A wide table scrolls on its own, and so must be reachable by keyboard.
_SCROLLER = '<div class="wide" tabindex="0">'


def render_note(text: str, address: str, hit: int | None = None) -> Markup:
    """`address` is the note's own page. The block that holds line `hit`, from 0, gets the id "hit"."""
    parser = _parser()
    tokens = parser.parse(text)
    for item, inline in zip(tokens, tokens[2:], strict=False):
        if item.type == "list_item_open" and inline.children:
            _draw_checkbox(item, inline.children[0])
    for token in tokens:
        _adapt_block(token)
        token.children = token.children and list(_with_our_links(token.children, address))
    if hit is not None:
        visible = (each for each in reversed(tokens) if each.type != "inline" and not each.hidden)
        if block := next((each for each in visible if each.map and each.map[0] <= hit), None):
            block.attrSet("id", "hit")
    html = parser.renderer.render(tokens, parser.options, {})
    return Markup(html.replace("<table", f"{_SCROLLER}<table").replace("</table>", "</table></div>"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    return parser


def _wiki_link(state: StateInline, silent: bool) -> bool:
    found = _WIKI_LINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        is_embed, target, alias = found.groups()
        label = Token("text", "", 0, content=alias or target)
        if is_embed and _PICTURE.fullmatch(target):
            token = state.push("image", "img", 0)
            token.attrs, token.children = {"src": target, "alt": ""}, [label]
        else:
            token = state.push("link_open", "a", 1)
            token.attrs = {"href": target}
            state.push("text", "", 0).content = label.content
            state.push("link_close", "a", -1)
        token.meta["is_wiki"] = True
    state.pos = found.end()
    return True


def _draw_checkbox(item: Token, opening: Token) -> None:
    if opening.type == "text" and (box := _BOXES.get(opening.content[:4])):
        opening.content = box + opening.content[4:]
        item.attrSet("class", "task")


def _adapt_block(token: Token) -> None:
    if token.type.startswith("heading_"):
        token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"  # The page has the only h1.
    if alignment := token.attrs.pop("style", None):
        token.attrSet("class", str(alignment).removeprefix("text-align:"))
    token.info = ""


def _with_our_links(tokens: list[Token], address: str) -> Iterator[Token]:
    for token in tokens:
        if token.type not in ("link_open", "image"):
            yield token
            continue
        target = str(token.attrs.pop("href", None) or token.attrs.pop("src", ""))
        is_wiki = token.meta.get("is_wiki")
        if is_wiki or not _ELSEWHERE.match(target):
            name = target.partition("#")[0].strip()
            if is_wiki:
                link = f"wiki/{id_of(name)}"
            else:
                link = f"link/{id_of(unquote(name, errors='surrogateescape'))}"
            if token.type == "image":
                token.attrs.update(src=f"{address}/{link}/picture", loading="lazy")
            else:
                token.attrs.update(href=f"{address}/{link}")
            yield token
        elif token.type == "image":
            yield Token("text", "", 0, content=f"[{token.content or target}]")
        else:
            if _WEB.match(target):
                token.attrs.update(href=target, target="_blank", rel="noopener noreferrer")
            yield token
