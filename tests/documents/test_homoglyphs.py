import pytest

from everkeep.documents.images.homoglyphs import repair_homoglyphs


@pytest.mark.parametrize(
    ("recognised", "meant"),
    [
        ("Оплата He поступила", "Оплата Не поступила"),
        ("Kak оплатить счёт", "Как оплатить счёт"),
        ("Договор c банком (oka) нет", "Договор с банком (ока) нет"),
    ],
)
def test_a_short_latin_lookalike_among_cyrillic_words_becomes_cyrillic(recognised, meant):
    assert repair_homoglyphs(recognised.split()) == meant.split()


@pytest.mark.parametrize(
    "line",
    [
        "Принтер HP куплен",
        "Телефон Pro Max куплен",
        "Магазин Coop закрыт",
        "He said so",
        "Max",
        "3 x 4 метра",
    ],
)
def test_real_latin_words_stay(line):
    assert repair_homoglyphs(line.split()) == line.split()
