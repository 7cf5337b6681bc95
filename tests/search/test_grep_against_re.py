"""Each client's grep gives what `re` finds in the files that it may see, while they keep changing."""

import random
import re
from fnmatch import fnmatch

from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from tests.support import create_tree

SECRET = "Tr0ub4dor-3x"
LINES = [
    *(
        "Wärmepumpe serviced",
        "HEATING bill",
        "Договор аренды",
        "契約書",
        "- [ ] pay 12,50 €",
        "$ 7.00 at 9:30",
    ),
    *("due 2027-01-02", "DE89 3704 0044 0532", "a4:5e:60:c1:0b:7f", "B-AB 123", "", f"password: {SECRET}"),
]
PATTERNS = [
    *(
        "rmepum",
        "(?i)heating|АРЕНД",
        "契約",
        r"^- \[ \]",
        r"\d+[.,]\d\d ?[€$]",
        r"\$\s*\d",
        r"\d:\d\d$",
        "^$",
    ),
    *(
        r"\d{4}-\d\d-\d\d",
        r"[A-Z]{2}\d\d( ?\d{4}){3}",
        "([0-9a-f]{2}:){5}",
        r"\b[A-Z]-[A-Z]+ \d",
        "ub4dor",
        "secret",
    ),
]
FILES = [f"{folder}{number}.md" for folder in ("", "kids/", "kids/diary/") for number in range(4)]
CLIENTS = {
    Actor("partner", see_private=True): FILES,
    Actor("guest", mask_secrets=True): FILES[:8],
    Actor("child", folder=VaultPath.of("kids")): FILES[4:8],
}


def shown_by_grep(answer, root):
    shown = {}
    for path, lines in re.findall(rf"(?m)^{re.escape(str(root))}/(\S+) · .*((?:\n  .*)+)", answer):
        shown[path] = re.findall(r"  (\d+)([:-]) (.*)", lines)
    return shown


def found_by_re(lines, pattern, context):
    hits = {number for number, line in enumerate(lines, 1) if re.search(pattern, line)}
    return [
        (str(number), ":" if number in hits else "-", line)
        for number, line in enumerate(lines, 1)
        if any(abs(number - hit) <= context for hit in hits)
    ]


async def test_grep_finds_what_re_finds(services, root):
    rng, texts = random.Random(21), {}
    create_tree(root, {"kids/diary/.vault-policy": '{"private": true}'})

    for turn in range(12):
        for name in rng.sample(FILES, 3) if turn else FILES:
            texts[name], line_end = rng.choices(LINES, k=rng.randrange(9)), rng.choice(["\n", "\r\n"])
            mark = rng.choice(["", "", "\ufeff"]) if texts[name] else ""
            create_tree(root, {name: mark + "".join(line + line_end for line in texts[name])})
        if turn % 2 == 0:
            services.index.update()
        for actor, files in CLIENTS.items():
            for pattern in rng.sample(PATTERNS, 5):
                include, exclude = rng.choice(["", "", "[01].md", "1*"]), rng.choice(["", "", "0.md"])
                arguments = {"path": ".", "pattern": pattern, "context": rng.randrange(3)}
                arguments |= {"include": include, "exclude": exclude}
                answer = await services.toolbox.call(actor, "grep_files", arguments)

                visible = [
                    name for name in files if fnmatch(name[-4:], include or "*") and name[-4:] != exclude
                ]
                seen_as = "[secret]" if actor.mask_secrets else SECRET
                lines = {name: [line.replace(SECRET, seen_as) for line in texts[name]] for name in visible}
                wanted = {name: found_by_re(lines[name], pattern, arguments["context"]) for name in visible}
                assert shown_by_grep(answer.text, root) == {
                    name: found for name, found in wanted.items() if found
                }
                assert f"scanned {len(visible)}/{len(visible)} files" in answer.text


async def test_a_search_that_stops_early_counts_the_files_before_its_last(services, root):
    create_tree(root, {f"{number}.md": "rent" if number in (2, 6) else "other" for number in range(9)})
    services.index.update()
    create_tree(root, {"1.md": "changed", "5b.md": "new", "8.md": "changed"})

    arguments = {"path": ".", "pattern": "rent", "max_results": 1, "exclude": "3.md"}
    answer = await services.toolbox.call(Actor("partner"), "grep_files", arguments)

    assert "scanned 7/9 files" in answer.text


async def test_a_broken_byte_is_searched_as_the_replacement_character(services, root):
    (root / "a.md").write_bytes("Grüße für Jörg, schöne Küche\n".encode() * 20 + b"K\xfcche\n")
    services.index.update()

    for pattern in ("K\ufffdche", r"^K\Wc"):
        answer = await services.toolbox.call(
            Actor("partner"), "grep_files", {"path": ".", "pattern": pattern}
        )

        assert shown_by_grep(answer.text, root) == {"a.md": [("21", ":", "K\ufffdche")]}
