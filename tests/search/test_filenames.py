"""Asking the index for likely names finds the same as trying the pattern on every path."""

import random

from everkeep.search.filenames import PathFilter, find_names
from everkeep.search.globs import name_or_glob
from everkeep.vault.paths import ROOT
from tests.support import create_tree

PIECES = ["a", "B", "tax", "ß", "SS", "ü", "u\u0308", "İ", "税", "🙂", *"[]*?\\-!^{},' (", "[x]", ".md"]
SYNTAX = ["*", "*", "?", "**/", "/", "[a-t]", "[!a]", "[]]", "[[:alpha:]]", "{a,tax}", "\\", "\\a", "\0"]


def random_pattern(rng, path):
    start = rng.choice([0, path.rfind("/") + 1, rng.randrange(len(path))])
    stretch = path[start : rng.choice([None, start + rng.randrange(1, 5)])]
    return "".join(rng.choice(SYNTAX) if rng.random() < 0.15 else char for char in stretch)


def test_names_are_found_as_a_full_scan_finds_them(services, vault, root):
    rng = random.Random(7)
    names = ["".join(rng.choices(PIECES, k=rng.randrange(1, 5))) + "e" for _ in range(60)]
    create_tree(root, {f"{rng.choice(names[:5])}d/{name}": "text" for name in names})
    services.index.update()
    with_matches = 0

    with services.index.reading(vault) as view:
        (paths,) = view.paths()
        patterns = [random_pattern(rng, rng.choice(paths)) for _ in range(400)]
        for pattern in (*patterns, "*" * 300 + "e", "{1..30}*", "x" * 60_000):
            wanted = PathFilter(ROOT, name_or_glob(pattern), ()).choose(paths)

            assert list(map(str, find_names(view, pattern, ()))) == wanted, pattern
            with_matches += bool(wanted)

    assert with_matches > 150
