import random

import pytest

from everkeep.documents.layout import EarlierTables, lines_of
from everkeep.documents.layout.words import NO_BORDERS, Word
from everkeep.text.table_rows import CELL_MARK


def scattered_words(chance):
    """Some on a grid, some anywhere, and some without any width or height."""
    for number in range(chance.randint(0, 60)):
        left, top = chance.randrange(6) * 90 + chance.choice((0, 0, 31.5)), chance.randrange(14) * 12
        top += chance.choice((0, 0, 0, chance.uniform(-9, 9)))
        width, height = chance.choice((0, 25, 25, 60, 200)), chance.choice((0, 4, 10, 10, 10, 10, 30))
        borders = chance.choice((NO_BORDERS, NO_BORDERS, (left - 2, left + 88)))
        text = chance.choice(("word{}", "{}.50", "End{}.", "{})")).format(number)
        yield Word(text, left, top, left + width, top + height, borders)


def test_each_word_of_any_page_is_read_once():
    chance, earlier = random.Random(1), EarlierTables()
    for _ in range(400):
        words = list(scattered_words(chance))

        read = " ".join(lines_of(words, earlier)).replace(CELL_MARK, " ").split()

        assert sorted(read) == sorted(word.text for word in words)


def test_the_labels_of_a_diagonal_make_no_table_with_a_column_for_each():
    words = [
        Word(text, 70 * step + 35 * at, 12 * step, 70 * step + 35 * at + 20, 12 * step + 10)
        for step in range(300)
        for at, text in enumerate(("word", "12.50"))
    ]

    lines = lines_of(words)

    assert " ".join(lines).count("12.50") == 300
    assert max(line.count(CELL_MARK) for line in lines) < 70


def scanned(rows, scale=1, shift=0):
    """Two columns are set to the left, and the amounts to the right."""
    for at, row in enumerate(rows):
        for x, cell in zip((80, 240, 720, 860, 1000), row, strict=True):
            left, top = shift + (x if x < 500 else x - 12 * len(cell)), 200 + 45 * at
            if cell:
                yield Word(cell, *(scale * each for each in (left, top, left + 12 * len(cell), top + 22)))


STATEMENT = [
    ("Date", "Details", "Paid in", "Paid out", "Balance"),
    ("12 March", "Salary", "2100.00", "", "2500.00"),
    ("13 March", "Rent", "", "850.00", "1650.00"),
]
DEBITS = [("14 March", "Water", "", "61.20", "1588.80"), ("15 March", "Food", "", "104.75", "1484.05")]


def cells_after_the_statement(words, *, is_scan=True):
    lines_of(scanned(STATEMENT), earlier := EarlierTables())
    lines = lines_of(words, EarlierTables.load(earlier.dump()) if is_scan else earlier)
    return [tuple(map(str.strip, line.split(CELL_MARK))) for line in lines]


@pytest.mark.parametrize("scale", [0.5, 0.82, 0.95, 0.99, 1, 1.02, 1.05, 1.22, 2])
@pytest.mark.parametrize("shift", [-140, -20, 0, 70, 160, 500])
def test_an_empty_column_keeps_its_place_however_the_next_sheet_was_scanned(scale, shift):
    assert cells_after_the_statement(scanned(DEBITS, scale, shift)) == DEBITS


@pytest.mark.parametrize("scale", [0.8, 0.97, 1])
@pytest.mark.parametrize("shift", [-140, -20, 70])
def test_an_empty_column_keeps_its_place_on_a_page_that_was_printed_another_way(scale, shift):
    assert cells_after_the_statement(scanned(DEBITS, scale, shift), is_scan=False) == DEBITS


def test_amounts_that_fit_no_earlier_columns_are_given_to_none():
    words = [
        word._replace(left=word.left - 300, right=word.right - 300) if word.right == 860 else word
        for word in scanned(DEBITS)
    ]

    assert cells_after_the_statement([word for word in words if word.right != 1000]) == [
        ("14 March; Water; 61.20",),
        ("15 March; Food; 104.75",),
    ]


def test_rough_boxes_never_move_an_amount_to_another_column():
    chance = random.Random(3)
    for _ in range(200):
        words = [
            word._replace(left=word.left + chance.gauss(0, 3), right=word.right + chance.gauss(0, 3))
            for word in scanned(DEBITS, chance.uniform(0.7, 1.5), chance.uniform(-200, 200))
        ]

        assert cells_after_the_statement(words) in (
            DEBITS,
            [("; ".join(filter(None, row)),) for row in DEBITS],
        )


def test_a_scanned_table_with_its_own_heading_keeps_its_own_columns():
    other = [("Day", "Fee", "", "Rate", "Sum"), ("14 March", "Card", "", "1.20", "2.40")]

    assert cells_after_the_statement(scanned(other, 1.1, 90)) == [tuple(filter(None, row)) for row in other]
