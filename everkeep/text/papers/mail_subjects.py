"""What a mail's subject tells: that it is a reply, is forwarded, or brings a bill."""

import re

from everkeep.text.papers.paper import PaperKind
from everkeep.text.papers.vocabulary import Meaning, meaning_of

_FORWARD = re.compile(r"\s*(?:fwd?|wg|tr|rv|enc|doorst|пересл)\.? ?:\s*", re.IGNORECASE)
_REPLY = re.compile(r"\s*(?:re|aw|antw|sv|odp|rif|ответ)(?:\[\d+\])? ?:", re.IGNORECASE)
_YOUR = re.compile(
    r"\b(?:your|new|ihre?|deine?|neuer?|votre|ta|nouvelle|uw|je|jouw|nieuwe|su|tu|nueva|tua|sua|nuova|din|ditt"
    r"|twoja|nowa|vaše|ваша?|новый)\b",
    re.IGNORECASE,
)
_ABOUT = re.compile(r"\b(?:about|regarding|on|of|with|zu[mr]?|sur|over|sobre|sul\w*)\b", re.IGNORECASE)
_WORDS_BEFORE_YOUR = 3


def is_forward(subject: str) -> bool:
    return bool(_FORWARD.match(subject))


def is_reply(subject: str) -> bool:
    """It quotes the bill, which would then count twice."""
    return bool(_REPLY.match(without_prefixes(subject)))


def without_prefixes(subject: str) -> str:
    while found := _FORWARD.match(subject):
        subject = subject[found.end() :]
    return subject


def kind_by_subject(subject: str) -> PaperKind | None:
    """For sentences such as "Your January bill is ready" or "Save on your bill". None for a plain title."""
    your, words = _YOUR.search(subject), subject.split()
    bill = next((at for at, word in enumerate(words) if Meaning.BILL in meaning_of(word)), None)
    if not your or bill is None or len(subject[: your.start()].split()) > _WORDS_BEFORE_YOUR:
        return None
    meaning = meaning_of(subject)
    if meaning & (Meaning.ASKS_AGAIN | Meaning.CARRIED | Meaning.DUE):
        return PaperKind.REMINDER
    if _ABOUT.search(" ".join(words[:bill])):
        return PaperKind.OTHER
    return None if meaning & (Meaning.NO_BILL | Meaning.CREDIT_NOTE | Meaning.PAID) else PaperKind.BILL
