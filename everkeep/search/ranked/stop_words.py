"""Stop words: the words of a question that say nothing about its subject."""

import re

from everkeep.text.tokenizer import WORD, normalize_for_search

_LATIN = (
    """a about am an and any are as at be been being but by can could did do does for from had has have he
    her hers him his how i if in into is it its me my of on or our shall she should so some than
    that the their them then there these they this those to us was we were what when where which who whom
    whose why will with would you your""",
    """als am an auf aus bei bin das dass dem den der des die du ein eine einem einen einer eines er es für
    gibt haben habe hat hatte ich ihr ihre im in ist kann können man mein meine meinen mich mir mit muss nach
    oder sein seine sich sie sind um und uns unser unsere vom von wann war waren warum was welche welchem
    welchen welcher welches wem wen wer werden wie wir wird wo wurde wurden zu zum zur""",
    """à au aux avec c ce ces cette combien comment d dans de des du elle en est et il ils j je l la le
    les ma mes mon nos notre nous on ont ou par peut pour pourquoi qu quand que quel quelle quelles quels
    qui quoi sa se ses son sont sur t un une vous y""",
    """a al cómo con cuál cuáles cuándo cuánto cuántos de del dónde el en era es está fue ha la las lo los
    mi mis o para por puedo qué quién se son su sus un una y""",
    """a al che chi come con cosa da dei del della di dove è gli i il in l la le mio per quale
    quando si un una""",
    """a ao as com como da das de do dos é em foi meu na no o onde os para por qual quando que quem
    se um uma""",
    """aan dat de die een en het hoe ik in is kan met mijn ons op te van voor waar wanneer was wat
    we welke wie""",
    "bir bu da de için ile kim ki mi mu ne neden o olan olarak ve veya",
    "a być co czy do i jak jest kto mój na nie o od po się są to w z za że",
    "a byl co do jak je jsou kde kdo kdy můj na o od se v ve z za že",
    """af att av de den der det du en er ett för har i jag jeg med min när och og på som till til vad var
    vem är""",
    "a al au care ce cu cum când câte câți de din este fost în la o pe sunt și un unde",
)
_OTHER_SCRIPTS = (
    """а был была были было в во где для до его ее за и из или их к как какая какие каким какого какое какой
    каком какую когда кого кто ли мне мой мы на не о об он она они от по почему с сколько со такое у чего
    чем что это я""",
    "де коли хто чи чому що як яка яке який які скільки",
    """από για είναι ένα η ήταν και με μια να ο οι ποια ποιο ποιοι ποιος ποιον ποιες πόσα πόσες πόσο πόσοι
    πότε πού πώς σε στα στη στην στο στον τα τη την της τι το τον του των""",
    "איזה איזו איך איפה את האם כמה למה מה מי מתי על של",
    "누가 누구 몇 무엇 무슨 무엇인가요 어느 어디 어디에 어떤 어떻게 언제 얼마 왜",
    "أن أو أي أين إلى التي الذي الذين تم عن على في كان كانت كم كيف لماذا ما ماذا ماهي متى مع من هل هو هي",
    "और कब कहाँ का कि कितना कितने किस किसने की के को कैसे कौन क्या क्यों था थी थे ने पर में से है हैं",
)
# These are nothing but question words in any language, so they need no other sign of theirs.
_UNMISTAKABLE = """hangi hangileridir hangisi hangisidir kaç kaçtır kimdir nasıl nedir nelerdir nerede neydi
    dlaczego gdzie jaka jaki jakie kiedy która które który hvad hvem hvilken hvor hvordan hvorfor varför vilka
    vilken kuinka miksi milloin missä mitä hány hogyan melyik miért mikor bagaimana berapa kapan siapa"""
_LANGUAGES = [
    frozenset(normalize_for_search(" ".join((words, _UNMISTAKABLE, *_OTHER_SCRIPTS))).split())
    for words in _LATIN
]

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
    counts = [sum(word in language for word in folded) for language in _LANGUAGES]
    # English starts one ahead, since one stop word of another language is no sign of it: "war diary".
    counts[0] += 1
    stop_words = _LANGUAGES[counts.index(max(counts))]
    heeds_capitals = len(words) <= _KEYWORDS or any(word[0][0].islower() for word in words)
    kept = [
        word[0]
        for word, plain in zip(words, folded, strict=True)
        if plain not in stop_words
        or (heeds_capitals and _is_name(word[0], question[: word.start()]))
        or (plain in _ALSO_NOUNS and (word is words[-1] or _BEFORE_A_NOUN.search(question, 0, word.start())))
    ]
    return kept or WORD.findall(question)


def _is_name(word: str, before: str) -> bool:
    """Such as IT, WHO, Will, or the A of "plan A"."""
    if len(word) > 1 and word.isupper():
        return True
    return word[0].isupper() and word != "I" and before.rstrip()[-1:].isalnum()


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
