import random

import apsw
import pytest

from everkeep.sql.case_folding import fold_case, with_globs


def test_a_glob_matches_the_rows_that_its_like_does():
    chance, connection = random.Random(1), apsw.Connection("")
    fold_case(connection, "LIKE ?")
    connection.execute("CREATE TABLE data (a)")
    signs = "aAüÜжЖσςΣßẞiIİı*?[]^-1"
    texts = ["".join(chance.choices(signs, k=chance.randrange(4))) for _ in range(1000)]
    connection.executemany("INSERT INTO data VALUES (?)", [(None,), (1,), *zip(texts)])
    for _ in range(150):
        pattern = "".join(
            chance.sample([chance.choice("üЖςßiİı"), *chance.choices(signs + "%%%%%___", k=2)], 3)
        )
        sql = f"SELECT a LIKE '{pattern}', a NOT LIKE '{pattern}' FROM data"

        assert "LIKE" not in with_globs(sql)
        assert list(connection.execute(with_globs(sql))) == list(connection.execute(sql)), pattern


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT a LIKE 'ü' || '%'",
        "SELECT a LIKE 'ü!%' ESCAPE '!'",
        "SELECT a LIKE 'ü''s'",
        "SELECT a LIKE 'ü' /* and */ || '%'",
        "SELECT 'I like ''ü'' a lot'",
        "SELECT 1 AS \"like 'ü' a\"",
    ],
)
def test_anything_but_a_whole_pattern_stays_as_typed(sql):
    assert with_globs(sql) == sql
