"""The small words of a question, which say nothing about its subject."""

import re

from everkeep.search.ranking.analyser import WORD, fold

_LATIN = (
    """a about am an and any are as at be been being but by can could d did do does for from had has have he
    her hers him his how i if in into is it its ll m me my of on or our re s shall she should so some t than
    that the their them then there these they this those to us ve was we were what when where which who whom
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
)
_OTHER_SCRIPTS = (
    """а был была были было в во где для до его ее за и из или их к как какая какие каким какого какое какой
    каком какую когда кого кто ли мне мой мы на не о об он она они от по почему с сколько со такое у чего
    чем что это я""",
    "أي أين إلى التي الذي عن على في كان كانت كم كيف لماذا ما ماذا متى من هل هو هي",
    "और कब कहाँ का कि कितना कितने किस किसने की के को कैसे कौन क्या क्यों था थी थे ने पर में से है हैं",
)
_LANGUAGES = [frozenset(fold(" ".join((words, *_OTHER_SCRIPTS))).split()) for words in _LATIN]
_UNSPACED_QUESTION_WORDS = re.compile(
    "为什么|為什麼|[是为]?什么(?:时候)?|什麼|哪[一个些里种位]?|[谁誰]|多少|如何|怎[么麼样]|吗"
    "|[でま]すか|どこ|なぜ|อะไร|ใคร|ที่ไหน|เมื่อไ(?:หร่|ร)|เมื่อใด|อย่างไร|ทำไม|เท่าไ(?:หร่|ร)"
)


def telling_words(question: str) -> list[str]:
    """Its words without the small ones of the language that has most here, unless nothing would remain.

    Using one list keeps the English "war" and "son". Capitals among lower-case words keep "IT" and "WHO".
    """
    words = WORD.findall(_UNSPACED_QUESTION_WORDS.sub(" ", question))
    folded = [fold(word) for word in words]
    english = _LANGUAGES[0]
    # One small word of another language is no sign of it: "war diary", "my son".
    small = max(_LANGUAGES, key=lambda known: sum(word in known for word in folded) + (known is english))
    is_shouted = all(word == word.upper() for word in words)
    kept = [
        word
        for word, plain in zip(words, folded, strict=True)
        if plain not in small or (len(word) > 1 and word.isupper() and not is_shouted)
    ]
    return kept or WORD.findall(question)
