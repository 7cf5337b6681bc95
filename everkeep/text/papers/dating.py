"""The dates on a paper, and which of them is its own."""

import re
from collections import Counter
from datetime import date
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from everkeep.text.papers.models import Detected
from everkeep.text.papers.paper import NO_LINE, Paper, PaperKind, PaperLine, has_cents, is_misread
from everkeep.text.papers.vocabulary import Meaning, phrases_of, words_of
from everkeep.text.values.date_spellings import weekdays
from everkeep.text.values.dates import DateStyle, FoundDate, find_dates, settle_dates
from everkeep.text.values.locales import Locale

_MAY_BE_DATED = re.compile(r"\d\d\d\d|\d ?[-./] ?\w{1,9} ?[-./] ?\d|\d ?\w{3,9},? '?\d\d|年")
_TIME = re.compile(r"(?<![\d:])[012]?\d ?: ?[0-5]\d|(?<=\d{4})\d\d:\d\d")
_PERIOD = re.compile(r"[\d: ]{0,9}(?:[-–—~]|to|bis|au|al?|tot|t/m|till?|do|по) ?(?:zum )?", re.IGNORECASE)
_PLACE = re.compile(
    r"(?:Fait à |[AÀ] |Ve? )?[^\W\d_a-z][^\d,:|]{1,30}(?:, ?(?:\w{1,4}\.? )?| (?:le|den|dne|dnia) )"
)
_PREPOSITION = re.compile(r"(?:bis )?zum|bis|vom|am|of|on|by|before|until|du|le|van|op|voor|del|il")
_NORTH_AMERICAN_PHONE = re.compile(r"(?<![\w-])(?:\([2-9]\d\d\) ?|[2-9]\d\d-)[2-9]\d\d-\d{4}(?![\w-])")
_DIGIT = re.compile(r"\d")
_HEADINGS = Meaning.DATE | Meaning.ISSUED | Meaning.DUE | Meaning.OTHER_DATE
_TITLES = Meaning.BILL | Meaning.CREDIT_NOTE | Meaning.NO_BILL
_LETTERHEAD = Meaning.INSTITUTION | Meaning.LEGAL_FORM | Meaning.NO_BILL
_LETTERHEAD_LINES = 30
_TITLE_WORDS = 7


class _DateRank(IntEnum):
    """How plainly the paper says that a date is its own."""

    NONE = 0
    AMONG_WORDS = 1
    UNLABELLED = 2
    DATE = 3
    ISSUED = 4


class Mention(NamedTuple):
    line: PaperLine
    found: Detected[date]
    before: str
    """The words that lead up to it, or its column's heading."""
    after: str
    """The rest of its cell."""
    is_in_period: bool


def mentions_in(paper: Paper) -> list[Mention]:
    dated = [
        (above, line) for above, line in pairwise([NO_LINE, *paper.lines]) if _MAY_BE_DATED.search(line.text)
    ]
    style = settle_dates([], paper.locale)
    spellings = [
        line.text[each.start : each.end] for _, line in dated for each in find_dates(line.text, style)
    ]
    if not spellings:
        return []
    style = _settle(spellings, paper)
    mentions = []
    for above, line in dated:
        dates = list(find_dates(line.text, style))
        periods = [
            pair
            for pair in pairwise(dates)
            if _PERIOD.fullmatch(line.text[pair[0].end : pair[1].start].lstrip())
        ]
        start = 0
        for each in dates:
            found = line.detected(each.day, is_assumed=each.is_ambiguous and style.is_assumed)
            before, after = _label(above, line, start, each), line.text[each.end :].partition("|")[0]
            mentions.append(Mention(line, found, before, after, any(each in pair for pair in periods)))
            start = each.end
    return mentions


def find_date(paper: Paper, mentions: list[Mention], *, is_sale: bool) -> Detected[date] | None:
    """The best labelled one. Among equals, the most repeated; if that ties, only a label can decide."""
    ranks = [(_rank(mention, paper, is_sale), mention) for mention in mentions]
    best = max((rank for rank, _ in ranks), default=_DateRank.NONE)
    if not best:
        return None
    leaders = [mention for rank, mention in ranks if rank == best]
    counts = Counter(mention.found.value for rank, mention in ranks if rank)
    if best < _DateRank.ISSUED and is_sale:
        leaders.sort(key=lambda mention: -counts[mention.found.value])
    first = leaders[0].found
    rivals = {mention.found.value for mention in leaders} - {first.value}
    last = leaders[-1].found
    is_tied = rivals == {last.value} and counts[last.value] == counts[first.value]
    if is_tied and paper.is_scan and is_misread(first.value, last.value):
        return last
    if best >= _DateRank.DATE:
        return first if len(rivals) <= 1 else None
    return first if all(counts[rival] < counts[first.value] for rival in rivals) else None


def find_issue_date(mentions: list[Mention]) -> Detected[date] | None:
    """One that is labelled as the day of issue."""
    return next((each.found for each in mentions if Meaning.ISSUED in each.line.meaning(each.before)), None)


def _settle(spellings: list[str], paper: Paper) -> DateStyle:
    """Canadians write both orders, and share their telephone numbers' form with the US."""
    style = settle_dates(spellings, paper.locale)
    if style.is_assumed and paper.origin:
        return settle_dates(spellings, paper.origin)._replace(is_assumed=paper.origin.country == "CA")
    if style.is_assumed and paper.locale.country != "CA" and _NORTH_AMERICAN_PHONE.search(paper.text):
        return settle_dates(spellings, Locale("en", "US"))
    return style


def _label(above: PaperLine, line: PaperLine, start: int, found: FoundDate) -> str:
    *left, own = line.text[start : found.start].split("|")
    if not (start or left) and _is_wrapped(above, own):
        return f"{above.cells[-1]} {own}"
    if words_of(own):
        return own
    column, beside = line.text.count("|", 0, found.start), [cell for cell in left if cell.strip(" :")]
    if len(above.cells) == len(line.cells) or (not beside and column < len(above.cells)):
        heading = above.cells[column]
        meaning = above.meaning(heading)
        is_title = len(above.cells) == 1 and Meaning.UNKNOWN in meaning
        if meaning & _HEADINGS and len(heading.split()) <= 4 and not (is_title or _DIGIT.search(heading)):
            return heading
    return beside[-1] if beside and not _DIGIT.search(beside[-1]) else ""


def _is_wrapped(above: PaperLine, own: str) -> bool:
    """Whether the sentence began on the line above: "... zahlbar bis", or "Invoice 17" and then "of"."""
    return bool(_PREPOSITION.fullmatch(own.strip() or "".join(above.text.split()[-1:])))


def _rank(mention: Mention, paper: Paper, is_sale: bool) -> _DateRank:
    line = mention.line
    label, words = line.meaning(mention.before), len(set(words_of(mention.before)) - weekdays())
    if mention.is_in_period or Meaning.OTHER_DATE in label or _PERIOD.fullmatch(mention.after.strip()):
        return _DateRank.NONE
    # Where columns have run together, the label is the last phrase.
    phrases = [each for each in phrases_of(mention.before, line.is_ocr) if each != Meaning.LINK]
    last = phrases[-1] if phrases else label
    if Meaning.ISSUED in last and words <= _TITLE_WORDS:
        # A reminder gives the date of its bill, and so do the rows of a statement.
        is_of_a_bill = paper.kind is PaperKind.REMINDER or (has_cents(line.text) and not is_sale)
        return _DateRank.AMONG_WORDS if is_of_a_bill else _DateRank.ISSUED
    if label & (Meaning.DUE | Meaning.COLLECTED):
        return _DateRank.NONE
    if paper.is_bill and label & _TITLES and words <= _TITLE_WORDS and not _is_in_sentence(mention):
        return _DateRank.ISSUED if Meaning.DATE in label else _DateRank.DATE
    if Meaning.DATE in last and not has_cents(line.text) and (words <= 3 or ":" in mention.before[-3:]):
        # "Training date" is that of something else.
        if Meaning.UNKNOWN in label and words <= 2:
            return _DateRank.AMONG_WORDS if is_sale else _DateRank.NONE
        return _DateRank.DATE
    return _rank_by_place(mention, paper, is_sale, words)


def _rank_by_place(mention: Mention, paper: Paper, is_sale: bool, words: int) -> _DateRank:
    line = mention.line
    is_apart = not (_is_in_sentence(mention) or has_cents(line.text))
    ends_its_cell = is_apart and len(words_of(mention.after)) <= 1
    if ends_its_cell and words and _PLACE.fullmatch(mention.before.lstrip()):
        return _DateRank.DATE
    if is_sale:
        if (ends_its_cell and not words) or (is_apart and _TIME.search(line.text)):
            return _DateRank.UNLABELLED
        return _DateRank.AMONG_WORDS if words <= 3 else _DateRank.NONE
    # A date that opens a row is that of an entry in a list.
    is_in_letterhead = line.number < paper.lines[0].number + _LETTERHEAD_LINES
    is_beside_name = "|" in line.text and line.meaning(mention.before) & _LETTERHEAD
    is_dateline = ends_its_cell and (is_beside_name or not words) and _MAY_BE_DATED.search(line.cells[-1])
    return _DateRank.UNLABELLED if is_dateline and is_in_letterhead else _DateRank.NONE


def _is_in_sentence(mention: Mention) -> bool:
    return len(words_of(mention.after)) > 3 and not _TIME.search(mention.after[:12])
