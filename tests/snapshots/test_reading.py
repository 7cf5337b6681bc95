"""Reading and listing notes."""

from tests.snapshots.scenarios import STALE, Outside, Scenario, each, no, ok, rev

READ, BOILER = "read_text_file", "home/boiler.md"
ODD = ("windows.txt", "utf16.txt", "latin.txt", "empty.md", "bad-yaml.md", "inside.md")
BAD_PATHS = (
    "",
    "home",
    "home/boilr.md",
    "Home/Boiler.md",
    "none/a.md",
    f"{BOILER}/a",
    "../beside.md",
    "odd/outside.md",
    "odd/loop.md",
    "odd/blob.bin",
    "a\0b",
    "n" * 300,
    "~/a.md",
    "home\\boiler.md",
    "/elsewhere/a.md",
)
SCENARIOS = {
    "notes": Scenario(
        [
            ok(READ, BOILER),
            ok("read_file", f"<vault>/{BOILER}", head=2),
            ok(READ, BOILER, tail=2),
            ok(READ, BOILER, offset=7, limit="3"),
            ok(READ, BOILER, outline=True),
            ok(READ, BOILER, section="Service"),
            ok(READ, "odd/windows.txt", outline=True),
            *(ok(READ, f"odd/{name}") for name in ODD),
            ok("read_multiple_files", paths=["wiki/page.md", "missing.md", "odd/blob.bin", "home"]),
            no(READ, BOILER, head=1, tail=1),
            no(READ, BOILER, offset=99),
            no(READ, BOILER, section="Servise"),
            no(READ, "home/garden.md", section="Beds"),
            no(READ, "odd/windows.txt", section="One"),
            no(READ, BOILER, change=9),
            no("read_file", "missing.md"),
            no("read_multiple_files", paths=[]),
        ]
    ),
    "paths": Scenario([no(READ, path) for path in BAD_PATHS]),
    "arguments": Scenario(
        [
            no(READ),
            no(READ, 5),
            no(READ, BOILER, heed=1),
            no(READ, BOILER, colour="red"),
            no(READ, BOILER, head=-1),
            no(READ, BOILER, head="many"),
            no(READ, BOILER, outline="perhaps"),
            no("list_directory_with_sizes", ".", sortBy="age"),
            no("list_allowed_directories", "."),
            no("read_everything"),
            no("search", query="boiler"),
        ]
    ),
    "long answers": Scenario(
        [
            ok(READ, "odd/long.txt"),
            ok(READ, "odd/long.txt", tail=200),
            ok(READ, "odd/wide.txt"),
            ok(READ, "odd/wide.txt", offset=1, column=4500),
            ok("read_multiple_files", paths=["odd/long.txt", BOILER]),
            ok("grep_files", "odd", pattern="Entry"),
            no("write_file", "odd/long.txt", content="Short.", rev=STALE),
            Outside({"odd/.vault-policy": '{"overwrite": "rev"}'}),
            no("write_file", "odd/long.txt", content="Short.", rev=rev("odd/long.txt")),
        ],
        settings={"max_result_chars": 1000},
    ),
    "large files": Scenario(
        [
            no(READ, "odd/long.txt", head=1),
            ok("grep_files", "odd", pattern="Entry 7 "),
            no("append_file", "odd/long.txt", content="More."),
            no("write_file", "new.txt", content="x" * 2000),
        ],
        settings={"max_text_bytes": 1000},
    ),
    "listings": Scenario(
        [
            *(
                ok("list_directory", path)
                for path in (
                    ".",
                    "wiki",
                    "wiki/empty",
                    "wiki/.vault-trash",
                    "contracts",
                    "diary",
                    "broken",
                    "odd",
                )
            ),
            ok("list_directory", "home", offset=2),
            ok("list_directory_with_sizes", "odd"),
            ok("list_directory_with_sizes", "home", sortBy="size"),
            ok("directory_tree", "."),
            ok("directory_tree", ".", depth=1),
            ok("directory_tree", "wiki", excludePatterns=["sub"]),
            ok("list_allowed_directories"),
            no("list_directory", BOILER),
            no("list_directory", "hom"),
            no("list_directory", ".."),
            no("list_directory_with_sizes", "missing"),
            no("directory_tree", BOILER),
            no("directory_tree", ".", depth=0),
        ]
    ),
    "information": Scenario(
        [
            *(
                ok("get_file_info", path)
                for path in (BOILER, "home/map.canvas", "odd/bad-yaml.md", "odd/blob.bin", "odd/utf16.txt")
            ),
            no("get_file_info", "missing.md"),
        ]
    ),
}


@each(SCENARIOS)
def test_answers(transcript, snapshot):
    assert transcript == snapshot
