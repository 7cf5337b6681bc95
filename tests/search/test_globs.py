import pytest

from everkeep.search.globs import BadGlobError, compile_globs, name_or_glob

PATHS = ["a.md", ".b.md", "[x] c.txt", "wiki", "wiki/a.md", "wiki/old", "wiki/old/a.pdf", "old", "old/d/e.md"]


def chosen(globs):
    return [path for path, fits in zip(PATHS, globs.matches(PATHS), strict=True) if fits]


@pytest.mark.parametrize(
    ("glob", "wanted"),
    [
        ("*.MD", ["a.md", ".b.md", "wiki/a.md", "old/d/e.md"]),
        ("[!b-z].{pdf,txt}", ["wiki/old/a.pdf"]),
        ("./?.md", ["a.md"]),
        ("old", ["wiki/old", "old"]),
        ("wiki/*", ["wiki/a.md", "wiki/old"]),
        ("wiki/**", ["wiki/a.md", "wiki/old", "wiki/old/a.pdf"]),
        ("wiki/**/a*", ["wiki/a.md", "wiki/old/a.pdf"]),
        ("{wiki/old,old/d}/*", ["wiki/old/a.pdf", "old/d/e.md"]),
        ("!a.md", []),
    ],
)
def test_a_glob_matches_a_name_at_any_depth_or_a_path_from_the_top(glob, wanted):
    assert chosen(compile_globs([glob])) == wanted


@pytest.mark.parametrize(
    ("glob", "wanted"),
    [
        ("old", ["wiki/old", "wiki/old/a.pdf", "old", "old/d/e.md"]),
        ("old/**", ["old", "old/d/e.md"]),
        ("wiki/o*/", ["wiki/old", "wiki/old/a.pdf"]),
        ("**", PATHS),
        ("/", []),
        ("", []),
    ],
)
def test_an_excluded_folder_takes_its_contents_with_it(glob, wanted):
    assert chosen(compile_globs([glob], with_contents=True)) == wanted


@pytest.mark.parametrize(
    ("pattern", "wanted"),
    [("[X]", ["[x] c.txt"]), ("ik", ["wiki"]), ("ki/o", ["wiki/old"]), ("*.pdf", ["wiki/old/a.pdf"])],
)
def test_a_name_is_found_as_typed_or_as_a_glob(pattern, wanted):
    assert chosen(name_or_glob(pattern)) == wanted


@pytest.mark.parametrize(
    ("globs", "reason"),
    [
        (["{a,b}" * 40], "more than 500 patterns"),
        (["{1..99999999}"], "more than 500 patterns"),
        (["{a," * 2000 + "}" * 2000], "more than 500 patterns"),
        (["{a,b}"] * 251, "more than 500 patterns"),
        (["**/a/" * 4], "more than 3 times"),
    ],
)
def test_globs_past_the_limits_are_refused(globs, reason):
    with pytest.raises(BadGlobError, match=reason):
        compile_globs(globs)
