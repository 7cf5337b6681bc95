"""Who issued a paper: the party that it names as the seller, or the name in its letterhead."""

import re
from collections.abc import Iterator
from itertools import pairwise

from everkeep.text.papers.models import Detected
from everkeep.text.papers.paper import NO_LINE, Paper, PaperLine, has_cents
from everkeep.text.papers.vocabulary import Meaning, phrases_of, words_of

_PARTS = re.compile(r"\||\s[-–*/]\s|[·•●]|,\s(?![A-Za-z.]{2,5}\s*(?:\||$))|\s\((?=[^)]*\d)")
_NAME = re.compile(r"(?=.*[^\W\d])\w[\w .,&'’+()«»\"/-]{1,90}")
_SHOP = re.compile(r"[A-ZÀ-Ž][A-Za-zÀ-ž .&'’-]{3,45}|[А-Я][А-я .«»\"-]{3,45}")
_NAME_LABEL = re.compile(r"^\W*(?:name|nom|naam|nombre)\W*:\W*", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\W\d]{3}\.?,? \d|\d, ?[^\W\d]{3}|\d [^\W\d]{3}")
_WEBSITE = re.compile(r"(?:www\.|https?://(?!www))([a-z\d-]{2,40})\.", re.IGNORECASE)
_STAFF_NUMBER = re.compile(r"\w*\d{3}")
_ATTENTION = re.compile(r"attn\b|f\.?a\.?o\b|z\. ?hd?\b|zu händen|t\.a\.v\b|à l.attention", re.IGNORECASE)
_TIME = re.compile(r"\d:[0-5]\d")
_NO_NAME = (
    Meaning.BILL | Meaning.CREDIT_NOTE | Meaning.NO_BILL | Meaning.BUYER | Meaning.SELLER | Meaning.ISSUED
)
_LETTERHEAD_LINES = 14
_FOOTER_LINES = 6
_ADDRESS_LINES = 3
_NAME_WORDS = 7


def find_issuer(paper: Paper, *, is_sale: bool) -> Detected[str] | None:
    """The first name on a paper may as well be the recipient's, so each rule asks for more than its place."""
    return next(_candidates(paper, is_sale), None)


def _candidates(paper: Paper, is_sale: bool) -> Iterator[Detected[str]]:
    """The surest first."""
    head = paper.lines[:_LETTERHEAD_LINES]
    if is_sale:
        yield from _labelled(paper.lines)
        if websites := {"".join(words_of(name)) for name in _WEBSITE.findall(paper.text)}:
            yield from (name for name in _names(head) if "".join(words_of(name.value)) in websites)
    else:
        # In a letter of one's own, the organisation below the first address is the recipient.
        head = head[: next((at + 1 for at, line in enumerate(head) if _ADDRESS.search(line.text)), None)]
    yield from (name for name in _names(head) if _is_organisation(name.value))
    if is_sale:
        yield from _over_the_title(paper.lines)
        yield from _shop(paper)
        yield from _in_the_footer(paper.lines[-_FOOTER_LINES:])


def _in_the_footer(lines: list[PaperLine]) -> Iterator[Detected[str]]:
    for name in _names([line for line in lines if Meaning.BANK not in line.meaning(line.text)]):
        if name.quote.startswith(name.value) and _is_organisation(name.value):
            yield name


def _labelled(lines: list[PaperLine]) -> Iterator[Detected[str]]:
    for line, below in pairwise([*lines, NO_LINE]):
        label, _, rest = line.text.partition(":")
        if label.count(" ") < _ADDRESS_LINES and phrases_of(label, line.is_ocr) == (Meaning.SELLER,):
            source, text = (line, rest) if rest.strip("| ") else (below, below.text)
            name = _NAME_LABEL.sub("", text.strip("| ")).partition("|")[0].strip()
            if _NAME.fullmatch(name) and not _STAFF_NUMBER.match(name):
                yield source.detected(name)


def _names(lines: list[PaperLine]) -> Iterator[Detected[str]]:
    """The short pieces of text outside the recipient's address."""
    address_end = 0
    for line, below in pairwise([*lines, NO_LINE]):
        for part in () if has_cents(line.text) or _ATTENTION.match(below.text) else _PARTS.split(line.text):
            name = part.strip(" ,")
            if name.count(" ") >= _NAME_WORDS or not (phrases := phrases_of(name)):
                continue
            if Meaning.BUYER in phrases[0] and (len(phrases) == 1 or not _is_organisation(name)):
                address_end = line.number + _ADDRESS_LINES
            elif line.number > address_end and _NAME.fullmatch(name) and not line.meaning(name) & _NO_NAME:
                yield line.detected(name)


def _is_organisation(name: str) -> bool:
    """Short legal forms are also words: "as", "se", "ab"."""
    phrases, words = phrases_of(name), name.split()
    if len(phrases) == 1 or name.islower():
        return False
    if Meaning.LEGAL_FORM in phrases[-1]:
        return len(words[-1]) > len("as") or not words[-1].islower()
    if Meaning.LEGAL_FORM in phrases[0]:
        return words[0].isupper() and (not words[0].isascii() or words[0] in ("SARL", "SAS", "SIA", "UAB"))
    return Meaning.INSTITUTION in phrases[0] | phrases[-1] and words[0].istitle() and words[-1].istitle()


def _over_the_title(lines: list[PaperLine]) -> Iterator[Detected[str]]:
    """A name that has no address beneath it is not the recipient's."""
    for name in _names(lines[:1]):
        is_titled = any(Meaning.BILL in line.meaning(line.text) for line in lines[:2])
        if is_titled and _SHOP.fullmatch(name.value) and Meaning.UNKNOWN in lines[0].meaning(name.value):
            yield name


def _shop(paper: Paper) -> Iterator[Detected[str]]:
    """A receipt tells the time of day and has no recipient. It opens with a name and an address."""
    if not _TIME.search(paper.text) or any("@" in line.text for line in paper.lines[:2]):
        return
    for line, below in pairwise(paper.lines[: _ADDRESS_LINES + 1]):
        if _ADDRESS.search(line.text):
            return
        if _SHOP.fullmatch(name := line.text.strip("*-=# ")) and not line.meaning(name) & _NO_NAME:
            if _ADDRESS.search(below.text) or len(name.split()) > 1:
                yield line.detected(name)
            return
