"""Homoglyph repair. With both scripts allowed, Tesseract spells short Russian words in Latin letters."""

import re

_LATIN, _CYRILLIC = "ABCEHKMOPTXacekopxy", "АВСЕНКМОРТХасекорху"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_SHORT_LOOKALIKE = re.compile(rf"\W*[{_LATIN}]{{1,3}}\W*")
_CYRILLIC_LETTER = re.compile("[\u0400-\u04ff]")


def repair_homoglyphs(words: list[str]) -> list[str]:
    """A line's words, in which a short look-alike between Cyrillic words is Cyrillic too.

    Capitals such as "HP" and "OK" stay, since Russian text writes them in Latin letters.
    """
    repaired = []
    for at, word in enumerate(words):
        neighbours = words[max(at - 1, 0) : at] + words[at + 1 : at + 2]
        is_among_cyrillic = bool(neighbours) and all(map(_CYRILLIC_LETTER.search, neighbours))
        is_misread = is_among_cyrillic and _SHORT_LOOKALIKE.fullmatch(word) and not word.isupper()
        repaired.append(word.translate(_TO_CYRILLIC) if is_misread else word)
    return repaired
