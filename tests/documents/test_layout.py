from everkeep.documents.layout import Word, lines_of


def test_words_in_any_order_make_rows():
    words = [Word("9.50", 200, 21, 230, 31), Word("due", 35, 20, 55, 30), Word("Total", 0, 19, 30, 30)]

    assert lines_of([*words, Word("Shop", 0, 0, 30, 10)]) == ["Shop", "Total due | 9.50"]
