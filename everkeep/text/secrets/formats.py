"""Secrets that their form gives away: API keys, private key blocks and passwords in URLs."""

import re
from collections.abc import Iterator

from everkeep.text.secrets.word_finder import WordFinder

Span = tuple[int, int]

_MIN_KEY_CHARS = 16
_KEY_PREFIXES = WordFinder(
    [
        *("sk-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"),  # OpenAI, Anthropic, Stripe
        *(f"gh{kind}_" for kind in "pousr"),
        *("github_pat_", "glpat-", "npm_", "pypi-AgE", "hf_", "dckr_pat_"),
        *(f"xox{kind}-" for kind in "abeprs"),  # Slack
        *("xapp-", "tskey-", "dop_v1_", "shpat_", "gsk_", "SG."),  # Tailscale, DigitalOcean and others
        *("AKIA", "ASIA", "AIza", "GOCSPX-", "ya29."),  # Amazon, Google
        *("AGE-SECRET-KEY-", "eyJ"),  # The last is a JSON Web Token, as Home Assistant's are.
    ]
)
_KEY_BODY = re.compile(r"[\w-]*+(?:\.[\w-]{8,}+)*+", re.ASCII)
_WRAPPED = re.compile(r"[ \t]{0,8}\r?\n[ \t>]{0,40}+([\w-]++(?:\.[\w-]{8,}+)*+)(?![:=/])", re.ASCII)
_RANDOM = re.compile(r"\d[A-Za-z]|[A-Za-z]\d|[a-z][A-Z]{2}")
_IN_ADDRESS = (
    re.compile(r"://[^\s/:@]{0,100}+:([^\s/]{1,200})@"),
    re.compile(r":(?<=\d{8}:)(AA[\w-]{30,}+)"),  # A Telegram bot's token.
    re.compile(r"hooks\.slack\.com/services/([\w/]{20,}+)"),
    re.compile(r"/api/webhooks?/([\w/-]{20,}+)"),
    re.compile(r"Authorization\W{1,4}Basic ([\w+/=]{8,}+)"),
)
_BLOCK_START = re.compile(r"BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-*+|Private-Lines: \d++")
_BLOCK_GAP = re.compile(r"(?:[\s>\"']|\\[nr])*+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+)?")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]++")
_BLOCK_END = re.compile(r"(?:[\s>\"']|\\[nr]|=\S{4}){0,40}+-+ ?END")


def formatted_secrets(text: str) -> Iterator[Span]:
    """In no order. None crosses the end of a line."""
    yield from _keys(text)
    yield from _private_keys(text)
    for pattern in _IN_ADDRESS:
        yield from (found.span(1) for found in pattern.finditer(text))


def _keys(text: str) -> Iterator[Span]:
    at = 0
    for start, prefix in _KEY_PREFIXES.find(text):
        is_start = start >= at and not text[start - 1 : start].isalnum()
        if not (is_start and (body := _KEY_BODY.match(text, start + len(prefix)))):
            continue
        spans, length, at = [(start, body.end())], len(body[0]), body.end()
        # A page or an editor may have wrapped the key.
        while (rest := _WRAPPED.match(text, at)) and _RANDOM.search(rest[1]):
            spans.append(rest.span(1))
            length, at = length + len(rest[1]), rest.end()
        is_words = len(spans) == 1 and body[0].islower() and not any(map(str.isdigit, body[0]))
        if length >= _MIN_KEY_CHARS and not is_words:
            yield from spans


def _private_keys(text: str) -> Iterator[Span]:
    """Each line of base64 after the opening, even if the block's end is missing."""
    # Prose is searched for these ten times as fast as for the pattern.
    if "PRIVATE KEY" not in text and "Private-Lines" not in text:
        return
    at = 0
    while opening := _BLOCK_START.search(text, at):
        at = opening.end()
        while True:
            while (gap := _BLOCK_GAP.match(text, at)) and gap[0]:
                at = gap.end()
            run = _BASE64.match(text, at)
            if not run or (len(run[0]) < _MIN_KEY_CHARS and not _ends_block(text, run)):
                break
            yield run.span()
            at = run.end()


def _ends_block(text: str, run: re.Match[str]) -> bool:
    return run[0].endswith("=") or bool(_BLOCK_END.match(text, run.end()))
