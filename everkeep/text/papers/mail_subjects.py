"""What a mail's subject tells: that it is a reply, is forwarded, or brings a bill."""

import re

from everkeep.text.papers.paper import PaperKind
from everkeep.text.papers.vocabulary import Meaning, PhraseTables, meaning_of
from everkeep.text.values.date_spellings import months
from everkeep.text.values.words import fold

_TAG = r"\s*(?:\[[^\]]{1,30}\]\s*)?"
"""Such as "[EXTERNAL]"."""
_FORWARD = re.compile(rf"{_TAG}(?:fwd?|wg|tr|rv|i|enc|doorst|пересл)\.? ?:\s*", re.IGNORECASE)
_REPLY = re.compile(rf"{_TAG}(?:re?|aw|antw|sv|odp|rif|ответ)(?:\[\d+\])? ?:", re.IGNORECASE)
_CLAUSE = re.compile(r"[,:!|\]] | [-–—] ")
_WORDS_ABOUT = 3
_PHRASES = PhraseTables("mail_subjects.toml")


def is_forward(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def without_prefixes(subject: str) -> str:
    while found := _FORWARD.match(subject):
        subject = subject[found.end() :]
    return subject


def charges_nothing(subject: str) -> bool:
    """A reply or the confirmation of a payment repeats its bill, which would count twice."""
    is_quote = _PHRASES.found_in(subject, "quote") and Meaning.BILL not in meaning_of(subject)
    is_settled = _PHRASES.found_in(subject, "nothing_owed") and not _is_reminder(subject)
    return is_quote or is_settled or bool(_REPLY.match(subject))


def kind_by_subject(subject: str) -> PaperKind | None:
    """For a sentence such as "Your January bill is ready". None if only a title can tell."""
    if _is_reminder(subject):
        return PaperKind.REMINDER
    meaning, words = meaning_of(subject), subject.split()
    at = next((at for at, word in enumerate(words) if Meaning.BILL in meaning_of(word)), None)
    if at is None or Meaning.NO_BILL in meaning or not meaning & (Meaning.BILL | Meaning.CREDIT_NOTE):
        return None
    before = _CLAUSE.split(" ".join(words[: at + 1]))[-1].split()[:-1]
    if _PHRASES.found_in(" ".join(before[-_WORDS_ABOUT:]), "about"):
        return PaperKind.OTHER
    is_credit = Meaning.CREDIT_NOTE in meaning_of(" ".join(words[: at + 1]))
    if not is_credit and _PHRASES.found_in(subject, "refund"):
        return PaperKind.OTHER
    if not (_PHRASES.found_in(subject, "ready") or _is_your_bill(before, words[at + 1 :])):
        return None
    return PaperKind.CREDIT_NOTE if is_credit else PaperKind.BILL


def _is_reminder(subject: str) -> bool:
    meaning = meaning_of(subject)
    falls_due = _PHRASES.found_in(subject, "falls_due") and not _PHRASES.found_in(subject, "ready")
    is_late = Meaning.ASKS_AGAIN in meaning or _PHRASES.found_in(subject, "late")
    return bool(meaning & (Meaning.BILL | Meaning.TERMS)) and (falls_due or is_late)


def _is_your_bill(before: list[str], after: list[str]) -> bool:
    """By the words around it. Not so in "Lower your bill" or "Your bill could be lower"."""
    following = "".join(after[:1])
    is_named = not following.isalpha() or fold(following) in months() or _PHRASES.found_in(following, "links")
    return is_named and _PHRASES.found_in("".join(before[:1]), "your")
