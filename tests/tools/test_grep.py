import asyncio
import hashlib
import re
import time
import unicodedata

import docx
import openpyxl
import pytest

from everkeep.errors import EverkeepError
from everkeep.search.grep import Grep, GrepQuery
from everkeep.text.patterns.matcher import Matcher
from everkeep.vault.actors import Actor
from everkeep.vault.paths import ROOT, VaultPath
from tests.support import REV_ZONE, Assistant, create_tree

JOBS = "# Jobs\n- [ ] Pay the roofer within 30 days\n- [x] Sweep\n"


@pytest.fixture(params=["before indexing", "indexed"])
def fill(request, root, services):
    """Every answer is the same with and without the index."""

    def fill(files):
        create_tree(root, files)
        if request.param == "indexed":
            services.index.update()
            assert services.index.status().pending == 0

    return fill


@pytest.fixture
def grep(assistant, root):
    async def grep(pattern, path=".", **options):
        answer = await assistant.call("grep_files", path=path, pattern=pattern, **options)
        return re.sub(r", [\d.]+ K?B, \d+ ms", "", answer.replace(str(root), "/vault"))

    return grep


def files_in(answer):
    return re.findall(r"(?m)^/vault/(.*?) · ", answer)


def lines_in(answer):
    return [line for line in answer.split("\n") if line.startswith("  ")]


async def test_answer_has_revs_places_and_a_footer(fill, grep, root):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    book.active.append(["payable within 30 days"])
    book.save(root / "offer.xlsx")
    fill({"house/jobs.md": JOBS, "other.md": "nothing", "film.bin": bytes(range(256))})

    assert await grep(r"within \d+ days") == (
        f"/vault/house/jobs.md · rev {hashlib.sha256(JOBS.encode()).hexdigest()[:8]} · 3 lines\n"
        "  2: - [ ] Pay the roofer within 30 days\n\n"
        "/vault/offer.xlsx · Excel workbook (.xlsx) · 1 lines\n"
        "  L1 (sheet Data): [1] payable within 30 days\n\n"
        "— 2 match(es) in 2 file(s) · scanned 3/3 files · 1 in a format without a reader"
    )
    assert files_in(await grep("within", documents=False)) == ["house/jobs.md"]


async def test_notes_are_found_however_they_were_saved(fill, grep):
    text = "Angebot für die Wärmepumpe\nGrüße aus Köln, schöne Tage\n"
    saved = {
        "bom.md": text.encode("utf-8-sig"),
        "classic.md": text.replace("\n", "\r"),
        "crlf.md": text.replace("\n", "\r\n"),
        "damaged.md": text.encode() + "\ufffd\n".encode(),
        "latin.md": text.encode("cp1252"),
        "mac.md": unicodedata.normalize("NFD", text),
        "wide.md": text.encode("utf-16"),
    }
    fill(saved)

    assert files_in(await grep("^angebot FÜR die wärmepumpe$", ignore_case=True)) == list(saved)
    assert files_in(await grep("fu\u0308r [d\u0307]ie \\w\u0301?a\u0308rme")) == list(saved)


async def test_html_is_searched_as_source_and_mail_as_text(fill, grep):
    mail = "Subject: Roof\nContent-Transfer-Encoding: base64\n\nUGF5IHRoZSByb29mZXI=\n"
    fill({"page.html": '<p class="roofer">Hello</p>', "mail.eml": mail})

    answer = await grep("roofer")

    assert files_in(answer) == ["mail.eml", "page.html"]
    assert '  1: <p class="roofer">Hello</p>' in answer


async def test_context_is_shown_once_and_gaps_are_marked(fill, grep):
    fill({"a.md": "a\nhit\nhit\nb\nc\nd\nhit\n"})

    answer = await grep("hit", context=1)

    assert lines_in(answer) == ["  1- a", "  2: hit", "  3: hit", "  4- b", "  --", "  6- d", "  7: hit"]
    assert "3 match(es) in 1 file(s)" in answer


async def test_long_line_is_cut_around_its_match(fill, grep):
    fill({"a.md": "x" * 500 + "needle" + "y" * 500})

    assert lines_in(await grep("needle", max_line_length=20)) == ["  1: …xxxxxneedleyyyyyyyyy…"]


async def test_answer_is_called_truncated_only_if_more_lines_match(fill, grep):
    fill({"a.md": "hit\nhit\n", "b.md": "hit\n", "c.md": "miss\n"})

    assert "TRUNCATED" not in await grep("hit", max_results=3)
    cut = await grep("hit", max_results=2)
    assert files_in(cut) == ["a.md"]
    assert cut.splitlines()[-1].startswith("⚠ TRUNCATED")


@pytest.mark.settings(max_result_chars=2000)
async def test_footer_survives_an_answer_that_is_too_long(fill, grep):
    fill({"a.md": ("hit " * 30 + "\n") * 100})

    answer = await grep("hit")

    assert f"— {len(lines_in(answer))} match(es) in 1 file(s)" in answer
    assert answer.splitlines()[-1].startswith("⚠ TRUNCATED: no more fits")


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({"include": "*.md"}, ["a.md", "old/c.MD"]),
        ({"include": "*.txt, old/*"}, ["b.txt", "old/c.MD"]),
        ({"include": "*.{md,txt}", "exclude": "old,b*"}, ["a.md"]),
        ({"exclude": "**/old/**"}, ["a.md", "b.txt"]),
    ],
)
async def test_globs_choose_the_files(fill, grep, options, wanted):
    fill({"a.md": "hit", "b.txt": "hit", "old/c.MD": "hit"})

    answer = await grep("hit", **options)

    assert files_in(answer) == wanted
    assert f"scanned {len(wanted)}/{len(wanted)} files" in answer


async def test_globs_may_be_absolute(fill, grep, assistant, root):
    fill({"a.md": "hit", "old/a.md": "hit", "old/b.md": "hit"})

    assert files_in(await grep("hit", include=f"{root}/old/*.md", exclude=f"{root}/old/b.md")) == ["old/a.md"]
    assert await assistant.call("search_files", path=".", pattern=f"{root}/*.md") == f"{root}/a.md"


@pytest.mark.parametrize(
    ("pattern", "options", "cause"),
    [("hit", {"include": ".md"}, "leave no file"), (r"hit\|miss", {}, "write | for either")],
)
async def test_empty_answer_names_its_likely_cause(fill, grep, pattern, options, cause):
    fill({"a.md": "hit"})

    assert cause in await grep(pattern, **options)


async def test_hidden_folders_and_trashes_are_searched_only_when_named(fill, grep):
    hidden = [".git/a.md", "node_modules/a.md", "bin/a.md"]
    fill({".vault-policy": '{"trash": "bin"}', "a.md": "hit", **dict.fromkeys(hidden, "hit")})

    assert files_in(await grep("hit|trash")) == ["a.md"]
    for path in hidden:
        assert files_in(await grep("hit", path)) == files_in(await grep("hit", path[:-5])) == [path]


async def test_unreadable_files_are_counted_and_explained_when_named(fill, grep, assistant):
    fill({"a.md": "hit", "broken.docx": b"PK\x03\x04\0\0 cut off"})

    assert (await grep("hit")).endswith("scanned 1/2 files · 1 unreadable")
    assert (await grep("hit", documents=False)).endswith("scanned 1/1 files")
    assert "Cannot read" in await assistant.refused("grep_files", path="broken.docx", pattern="hit")


async def test_new_document_is_extracted_on_demand(fill, grep, root):
    fill({"a.md": "nothing"})
    letter = docx.Document()
    letter.add_paragraph("Notice period: three months")
    letter.save(root / "lease.docx")

    assert lines_in(await grep("Notice")) == ["  L1: Notice period: three months"]


async def test_bound_client_learns_nothing_beyond_its_folder(fill, services):
    secrets = {"kids-secret/a.md": "hit", "secret.docx": b"PK\x03\x04\0"}
    fill({".vault-policy": REV_ZONE, "kids/a.md": "hit", **secrets})
    child = Assistant.of(services, Actor("child", folder=VaultPath.of("kids")))

    answer = await child.call("grep_files", path=".", pattern="hit")

    assert "1 match(es) in 1 file(s) · scanned 1/1 files" in answer
    assert "unreadable" not in answer
    assert "secret" not in await child.call("search_files", path=".", pattern="*")
    for tool in ("grep_files", "search_files"):
        await child.refused(tool, path=str(services.vault.root), pattern="a")


async def test_invalid_pattern_is_explained(assistant):
    assert "missing )" in await assistant.refused("grep_files", path=".", pattern="(open")


async def test_runaway_pattern_ends_in_an_error_while_other_calls_go_on(root, services, vault, grep):
    create_tree(root, {"a.md": "a" * 80 + "!"})
    request = GrepQuery(matcher=Matcher("(a|aa)+(?=b)"), seconds=1.5)

    def run_away(view):
        return list(Grep(services.index, vault, view, request).hits())

    await grep("!")
    runaway = asyncio.create_task(asyncio.to_thread(services.index.query, vault, ROOT, run_away, wait=0))
    answered = 0
    while not runaway.done():
        answered += files_in(await grep("!")) == ["a.md"]

    assert answered > 3
    with pytest.raises(EverkeepError, match="nested repeats"):
        await runaway


async def test_repeated_group_on_a_huge_line_cannot_use_up_the_memory(root, grep, assistant):
    create_tree(root, {"picture.md": "version 1.2.3\n" + "ab" * 4_000_000 + "\n"})

    assert lines_in(await grep(r"version \d(\.\d)+")) == ["  1: version 1.2.3"]
    assert "too much memory" in await assistant.refused("grep_files", path=".", pattern="^(a|b)*$")


def test_slow_search_keeps_its_matches(root, services, vault):
    create_tree(root, {"a.md": "hit", "b.md": "hit"})
    services.index.update()

    with services.index.reading(vault, wait=0) as view:
        search = Grep(services.index, vault, view, GrepQuery(matcher=Matcher("hit"), seconds=0.5))
        found = [time.sleep(0.5) or str(hits.path) for hits in search.hits()]

        assert found == ["a.md"]
        assert search.stats().ran_out_of_time


NAMES = ["[draft] plan.md", "App.py", "Küche/", "Küche/Alt.PY", "Küche/deep/", "Küche/deep/about.md"]


@pytest.mark.parametrize(
    ("pattern", "options", "wanted"),
    [
        ("*.py", {}, ["App.py", "Küche/Alt.PY"]),
        ("**/a*", {}, ["App.py", "Küche/Alt.PY", "Küche/deep/about.md"]),
        ("BOU", {}, ["Küche/deep/about.md"]),
        ("ku\u0308che", {}, ["Küche"]),
        ("[draft] p", {}, ["[draft] plan.md"]),
        ("deep/ab", {}, ["Küche/deep/about.md"]),
        ("[a-b]??.{py,md}", {}, ["App.py", "Küche/Alt.PY"]),
        ("küche/*", {}, ["Küche/Alt.PY", "Küche/deep"]),
        ("deep/*", {"path": "Küche"}, ["Küche/deep/about.md"]),
        ("a*", {"excludePatterns": ["deep", "app.*"]}, ["Küche/Alt.PY"]),
    ],
)
async def test_files_are_found_by_name(fill, assistant, root, pattern, options, wanted):
    fill({**dict.fromkeys(NAMES, "x"), ".git/app.py": "x"})

    answer = await assistant.call("search_files", **{"path": ".", "pattern": pattern, **options})

    assert answer.splitlines() == [f"{root}/{path}" for path in wanted]


async def test_glob_with_many_stars_does_not_run_away(fill, assistant):
    fill({"a" * 200: "x"})

    assert "No matches" in await assistant.call("search_files", path=".", pattern="*a" * 40 + "*b")


@pytest.mark.settings(max_result_chars=1000)
async def test_long_list_of_names_says_that_it_is_cut(fill, assistant):
    fill({f"{number}.md": "x" for number in range(50)})

    assert "⚠ TRUNCATED: more names" in await assistant.call("search_files", path=".", pattern="md")
