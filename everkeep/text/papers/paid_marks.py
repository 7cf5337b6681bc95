"""The stamps and sentences on a paper that say "paid", by the words in paid_marks.toml."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from everkeep.text.papers.figures import without_currencies, without_dates
from everkeep.text.papers.paper import NO_LINE, Paper, PaperLine
from everkeep.text.papers.vocabulary import Meaning, PhraseTables, words_of

PAID_WORDS = PhraseTables("paid_marks.toml")
_COMMENT = re.compile(r"\[\w[^\]]{0,80}\] (?=\w)")
"""How a document's text introduces a comment, such as a stamp that was put on a PDF."""
_SENTENCE_END = re.compile(r"(?<=[^\W\d][.!])\s")
_STAMP = re.compile(r"(?:^|[|(*]|\d | [-–—] ) *+([^\W\d_][^\d|()*]{1,30})(?=$|[|)*])")
_NOT_FILLED_IN = re.compile(
    r"[☐□?✗✘❌%]|\[ ?\]|_{3}|…|[^\W\d] ?/ ?[^\W\d]|\. ?\. ?\.|(?::|[:|] ?[-–—/]++)[\s|]*+$"
)
_EMPTY_VALUE = re.compile(r"\W*+(?:0|no|nein|non|nee)\W*+", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:[.,']\d+|\s\d{3}\b)*")
_CARD_NUMBER = re.compile(r"(?:\bending(?: in)?|[*•xX]{4}) ?\d{4}\b")
_NUMBERED_TITLE = Meaning.BILL | Meaning.NUMBER | Meaning.FILLER
_MAX_CHARS = 90
_WORDS_OF_A_HEADING = 2
_WORDS_OF_PROSE = 5


class PaidMark(NamedTuple):
    position: int
    """Of its line, among the paper's."""
    words: frozenset[str]
    stands_out: bool
    """It is a comment, or in capitals among small letters."""
    beside: str = ""
    """Of a stamp that has landed on another line, that line's own text."""

    @property
    def is_bare(self) -> bool:
        return self.words in _marks()

    @property
    def names_bill(self) -> bool:
        return bool(self.words & PAID_WORDS["bills"])

    @property
    def is_payment(self) -> bool:
        """As "Payment received", which is also an entry in an account."""
        return bool(self.words & PAID_WORDS["payments"]) and not self.names_bill


def may_have_marks(paper: Paper) -> bool:
    return any(map(set(words_of(paper.text)).issuperset, _marks()))


def find_marks(paper: Paper, priced: set[PaperLine]) -> Iterator[PaidMark]:
    """Not an empty field, a column's heading or a part of a longer sentence. `priced` lines have amounts."""
    lines, number = [NO_LINE, *paper.lines, NO_LINE], _own_number(paper)
    for position, (above, line, below) in enumerate(zip(lines, lines[1:], lines[2:], strict=False)):
        if _NOT_FILLED_IN.search(line.text) or _EMPTY_VALUE.fullmatch(below.text):
            continue
        comment = _COMMENT.match(line.text)
        text = line.text[comment.end() :].upper() if comment else line.text
        is_among_capitals = above.text.isupper() and below.text.isupper() and not comment
        unnumbered = " ".join(word for word in text.split(" ") if not number or word.strip("#.,:") != number)
        if words := _words_of_mark(unnumbered, has_amount=line in priced):
            mark = PaidMark(position, words, text.isupper() and not is_among_capitals)
        else:
            mark = _stamp_within(position, text)
        if mark.words and not _is_foreign(mark, paper) and (comment or not _runs_on(above, mark)):
            yield mark


def _own_number(paper: Paper) -> str:
    """That in "Invoice no. 17", if a line says nothing else."""
    for line in paper.lines:
        meaning = line.meaning(line.text)
        numbers = [word.strip("#.,:") for word in line.text.split() if _NUMBER.search(word)]
        if Meaning.BILL in meaning and meaning in _NUMBERED_TITLE and len(numbers) == 1:
            return numbers[0]
    return ""


def _words_of_mark(text: str, *, has_amount: bool) -> frozenset[str]:
    """Empty if the line has none. A short cell of a wider row may be a column's heading."""
    cells = [cell for cell in text.split("|") if cell.strip()]
    pieces = [cell for cell in cells if len(cell.split()) > _WORDS_OF_A_HEADING]
    if len(cells) <= len(("Status", "Paid")) + has_amount:
        pieces.append(" ".join(cells))
    sentences = (each.strip() for piece in pieces for each in _SENTENCE_END.split(piece))
    return next(
        filter(None, (_words_if_mark(each, has_amount=has_amount) for each in sentences)), frozenset()
    )


def _stamp_within(position: int, text: str) -> PaidMark:
    """As in "Invoice 17 | PAID". In a row of capitals without a number, it is a column's heading."""
    for found in _STAMP.finditer(text):
        beside = text[: found.start(1)] + text[found.end(1) :]
        if found[1].isupper() and (not beside.isupper() or any(map(str.isdigit, beside))):
            mark = PaidMark(position, _words_if_mark(found[1], has_amount=False), True, beside)
            if mark.words:
                return mark
    return PaidMark(position, frozenset(), False)


def _words_if_mark(sentence: str, *, has_amount: bool) -> frozenset[str]:
    """One that starts with a small letter goes on from the line above."""
    if len(sentence) > _MAX_CHARS or sentence[:1].islower():
        return frozenset()
    sentence = _CARD_NUMBER.sub("", sentence)
    undated = without_dates(sentence)
    words = words_of(without_currencies(undated))
    others = set(words) - PAID_WORDS["bills"] - PAID_WORDS["payments"] - PAID_WORDS["fillers"]
    if has_amount:
        others -= PAID_WORDS["amounts"]
    if not any(others <= mark and mark.issubset(words) for mark in _marks()):
        return frozenset()
    is_dated = undated != sentence
    is_unfinished = words[-1] in PAID_WORDS["deadlines" if is_dated or has_amount else "open_ends"]
    has_other_number = len(_NUMBER.findall(undated)) > has_amount
    return frozenset(() if is_unfinished or has_other_number else words)


def _runs_on(above: PaperLine, mark: PaidMark) -> bool:
    """Whether the line above goes on into the mark, as "The goods are ours until" does."""
    end = above.cells[-1].strip()
    if not (end[-1:].isalpha() and (words := words_of(end))):
        return False
    is_prose = len(words) >= _WORDS_OF_PROSE and not any(map(str.isdigit, end))
    return words[-1] in PAID_WORDS["open_ends"] or (is_prose and (end.isupper() or not mark.stands_out))


def _is_foreign(mark: PaidMark, paper: Paper) -> bool:
    """The Portuguese for "paid" is the Spanish heading "Pago", for the ways to pay."""
    own = {each for each in _marks() if each <= mark.words}
    return own == {frozenset(["pago"])} and PAID_WORDS["portuguese"].isdisjoint(words_of(paper.text))


@cache
def _marks() -> frozenset[frozenset[str]]:
    return frozenset(frozenset(words_of(entry)) for entry in PAID_WORDS["marks"])
