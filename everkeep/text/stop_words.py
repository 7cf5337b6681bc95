"""Stop words: the words of a question that say nothing about its subject."""

import re
import tomllib
from functools import cache
from pathlib import Path

from everkeep.text.tokenizer import WORD, normalize_for_search

_QUESTION_FRAMES = re.compile(
    r"(?i)\b(?:how (?:many|much)|wie ?viele?n?|ne (?:kadar|zaman)|bao nhiêu|gì|nào|\w{1,8}n['’]t)\b|"
    "为什么|為什麼|[是为]?什么(?:时候)?|什麼|哪[一个些里种位]?|[谁誰]|多少|如何|怎[么麼样]|吗"
    "|[でま]すか|どこ|なぜ|อะไร|ใคร|ที่ไหน|เมื่อไ(?:หร่|ร)|เมื่อใด|อย่างไร|ทำไม|เท่าไ(?:หร่|ร)"
)
# English endings, and those that Turkish gives to names and numbers.
_AFTER_APOSTROPHE = re.compile(r"(?<=\w)['’](?:s|d|m|ll|re|ve|[dt][ae]n?|n?[ıiuü]n|y?[ıiuüae])\b")
_BEFORE_A_NOUN = re.compile(r"(?i)(?:\b(?:a|her|his|last|my|our|the|their)|['’]s) +$")
_ALSO_NOUNS = ("will", "can")
_KEYWORDS = 3


def content_words(question: str) -> list[str]:
    """Its words without the stop words of the language that has most here, unless nothing would remain.

    Using one list keeps the English "war" and "son".
    """
    # Spaces of the same length keep each word where it stands in the question.
    bare = _AFTER_APOSTROPHE.sub(_blank, _QUESTION_FRAMES.sub(_blank, question))
    words = list(WORD.finditer(bare))
    folded = [normalize_for_search(word[0]) for word in words]
    languages = list(stop_words_by_language().values())
    counts = [sum(map(language.__contains__, folded)) for language in languages]
    # English starts one ahead, since one stop word of another language is no sign of it: "war diary".
    counts[0] += 1
    stop_words = languages[counts.index(max(counts))]
    heeds_capitals = len(words) <= _KEYWORDS or any(word[0][0].islower() for word in words)
    kept = [
        word[0]
        for word, plain in zip(words, folded, strict=True)
        if plain not in stop_words
        or (heeds_capitals and _is_name(word[0], question[: word.start()]))
        or (plain in _ALSO_NOUNS and (word is words[-1] or _BEFORE_A_NOUN.search(question, 0, word.start())))
    ]
    return kept or WORD.findall(question)


@cache
def stop_words_by_language() -> dict[str, frozenset[str]]:
    """Of the languages in Latin script, English first. Each list also holds those of other scripts."""
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    shared = " ".join((lists["unmistakable"], *lists["other_scripts"].values()))
    return {
        name: frozenset(normalize_for_search(f"{own} {shared}").split())
        for name, own in lists["latin"].items()
    }


def _is_name(word: str, before: str) -> bool:
    """Such as IT, WHO, Will, or the A of "plan A"."""
    if len(word) > 1 and word.isupper():
        return True
    return word[0].isupper() and word != "I" and before.rstrip()[-1:].isalnum()


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
