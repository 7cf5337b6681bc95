"""The secrets in a typed list of accounts, as below "Passwords"."""

import re
from collections.abc import Iterator

from everkeep.text.lines import start_of_line
from everkeep.text.secrets.candidates import (
    PHRASE_WORDS,
    is_value,
    looks_like_mail_address,
    looks_like_name,
    looks_random,
)
from everkeep.text.secrets.formats import Span
from everkeep.text.secrets.labels import Kind, Label, labels_in
from everkeep.text.secrets.tables import table_secrets
from everkeep.text.secrets.values import LINE_END, opens_line
from everkeep.text.values.dates import read_date
from everkeep.text.values.locales import Locale

_LINE = re.compile(r"^[^\S\n]*+\S.*+", re.MULTILINE)
_ITEM = re.compile(r"[^\n]{1,60}?(?::| [-–—=→])[*_]{0,2}[ \t]+(\S[^\r\n]*+)")
_BARE_ITEM = re.compile(r"[ \t]{0,40}+(?:[-*] )?(\S++)\s*+")
_CODES = re.compile(r"(?:\s*+(?:\d\d?[.)] |[-*] )?\d{4} ?\d{4,8}+){1,4}+\s*+")
"""As in "1. 1234 5678"."""
_HEADING = re.compile(r"#++(?= )")
_SHORT_LINE = re.compile(rf"^(?!#++ )(?:[ \t]*+\S++){{1,{PHRASE_WORDS}}}+[ \t\r]*+$", re.MULTILINE)
_WORD = re.compile(r"(?<!\S)\S++(?<!:)")
_NAME = re.compile(r"[-*# \t]*+[^\W\d_]\S*+(?: \S++){0,2}(?<![.,])\s*+")
_BELOW_NAME = re.compile(
    r"^[^\n:#]{1,40}+:[*_ \t\r]*+\n[ \t]*+([^\s:#]++)[ \t\r]*+(?=\n?\Z|\n[ \t\r]*+\n|\n[^\n:]{1,40}+:\s)",
    re.MULTILINE,
)
"""One word below "Netflix:", and no more."""
_MAX_NAMES_IN_A_ROW = 4
_CHARS_OF_A_PASSWORD = 6


def listed_secrets(text: str, label: Label) -> tuple[list[Span], int]:
    """Those that the label heads, up to the next heading of its level or to prose; and where they end."""
    ending = LINE_END.match(text, label.end + text.startswith(":", label.end))
    if not (label.kind is Kind.PLURAL and ending and opens_line(text, label)):
        return [], label.end
    heading = _HEADING.match(text, start_of_line(text, label.start))
    spans: list[Span] = []
    end, names = ending.end(), 0
    for line in _LINE.finditer(text, ending.end()):
        if _ends_list(line, heading) or (found := _secrets_in(line, follows_name=bool(names))) is None:
            break
        names = 0 if found else names + 1
        if names > _MAX_NAMES_IN_A_ROW:
            break
        spans += found
        end = line.end()
    return [*spans, *_below_names(text, ending.end(), end)], end


def unlabelled_secrets(text: str, start: int, kind: Kind) -> Iterator[Span]:
    """In a file that is such a list: the random words on short lines, and the word below a site's name."""
    for line in _SHORT_LINE.finditer(text, start):
        yield from _random_words(line, kind)
    if kind is Kind.PLURAL:
        yield from _below_names(text, start, len(text))


def _ends_list(line: re.Match[str], own_heading: re.Match[str] | None) -> bool:
    """A table or another plural starts anew, and so does "Shopping:" above "Milk: two"."""
    if heading := _HEADING.match(line[0]):
        return not own_heading or len(heading[0]) <= len(own_heading[0])
    text, is_group = line.string, line[0].rstrip().endswith(":")
    if is_group and text.startswith("\n\n", line.start() - 2) and not _BELOW_NAME.match(text, line.start()):
        return True
    kinds = {label.kind for label in labels_in(line[0])}
    return Kind.PLURAL in kinds or bool(kinds and table_secrets(text, line.start())[0])


def _secrets_in(line: re.Match[str], *, follows_name: bool) -> list[Span] | None:
    """Of "Netflix: x", "Netflix x", a bare password or a bare name. None if the line is none of these."""
    if item := _ITEM.match(line.string, *line.span()):
        tokens = item[1].split()
        if len(tokens) > PHRASE_WORDS:
            return None
        is_secret = len(tokens) == 1 or any(map(looks_random, tokens))
        return [(item.start(1), item.start(1) + len(item[1].rstrip()))] if is_secret else []
    if _CODES.fullmatch(line[0]):
        return list(_random_words(line, Kind.PIN))
    bare = _BARE_ITEM.fullmatch(line[0])
    if not (_NAME.fullmatch(line[0]) or (bare and looks_random(bare[1]))):
        return None
    words = _random_words(line, Kind.PASSWORD)
    if bare and not follows_name:
        return list(words)
    return [(start, end) for start, end in words if end - start >= _CHARS_OF_A_PASSWORD]


def _random_words(line: re.Match[str], kind: Kind) -> Iterator[Span]:
    for word in _WORD.finditer(line.string, *line.span()):
        if looks_random(word[0]) and is_value(word[0], kind) and not _is_harmless(word, line):
            yield word.span()


def _is_harmless(word: re.Match[str], line: re.Match[str]) -> bool:
    """A mail address, a date in digits, or a name such as "PayPal" that the rest of its entry follows."""
    text, start = line.string, line.start()
    if looks_like_name(word[0]):
        opens_paragraph = not start or text.endswith(("\n\n", "\n\r\n"), 0, start)
        lead = text[start : word.start()]
        reach = line.end() + len("\n.") if opens_paragraph and not lead else line.end()
        return lead in ("", "- ", "* ") and bool(text[word.end() : reach].strip())
    if any(map(str.isalpha, word[0])):
        return looks_like_mail_address(word[0])
    return bool(read_date(word[0], Locale()))


def _below_names(text: str, start: int, end: int) -> Iterator[Span]:
    found = (_BELOW_NAME.match(text, line.start()) for line in _LINE.finditer(text, start, end))
    return (each.span(1) for each in found if each and is_value(each[1], Kind.PASSWORD))
