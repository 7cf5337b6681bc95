import json
import os
import time

import pytest

from everkeep.cli.services import Services
from everkeep.history.forget import forget
from everkeep.settings import Settings
from everkeep.sql.cache import TableCache
from everkeep.vault.actors import Actor
from everkeep.vault.paths import VaultPath
from tests.documents.builders import simple_docx, simple_xlsx
from tests.sql.test_sqlite_tools import make_database
from tests.support import Assistant, create_tree, read_tree


def bill(day, total, currency, issuer):
    return f"---\ndate: {day}\ntotal: {total}\ncurrency: {currency}\nissuer: {issuer}\ntags: [bill]\n---\n"


POWER = "SELECT sum(total) FROM files WHERE issuer LIKE '%süd' AND date LIKE '2026%'"
HEADER = "Konto;Giro\n\nTag;Empfänger;Betrag\n"
VAULT = {
    "bank/01.csv": HEADER + "30.01.2026;BÄCKER;-0,10\n31.01.2026;BÄCKER;-0,20\n31.01.2026;BÄCKER;-0,20\n",
    "bank/02.CSV": HEADER
    + "31.01.2026;BÄCKER;-0,20\n01.02.2026;Lohn;100.000,50\n02.02.2026;Miete;-100.000\n",
    "bank/._02.csv": b"\0\5\26\7",
    "bank/letter.md": "Dear customer",
    "bank/2025/12.csv": "Tag;Empfänger;Umsatz\n24.12.2025;Baum;-30\n",
    "bank/secret/.vault-policy": '{"private": true}',
    "bank/secret/03.csv": HEADER + "01.03.2026;Ring;-900,00\n",
    "cards/a.csv": "day,paid,in\n2026-01-01,1.5,EUR\n",
    "cards/b.csv": "day,paid,in\n2026-01-01,2,USD\n",
    "cards/broken.csv": 'day,paid,in\n2026-01-01,"3,USD\n2026-01-02,4,USD\n',
    "costs [old].csv": "what,cost,use,at\ntea,1.5,2 kg,2026-01-31 10:00\njam,ask,1 kg,\nsalt,2.5,,\n",
    "us/1.csv": "day,n\n01/31/2026,1\n",
    "us/2.csv": "day,n\n02/03/2026,1\n",
    "tr.csv": "who,n\nMİGROS ÇARŞI,1\nMigros Çarşı,2\nBim,4\n",
    "meter.csv": "at,kwh\n2026-03-01T00:30+01:00,1\n2026-03-31 23:30:00-0530,2\n2026-04-01T00:10:00.5Z,4\n",
    "trips/1.csv": "at,km\n2026-03-01 09:00,1\n",
    "trips/2.csv": "at,km\n2026-03-01 09:00,1\n2026-03-02 09:00+01:00,2\n",
    "lab.csv": "dose\n0.000000002\n",
    "sites.csv": "site,password\nbank,Tr0ub4dor-3x\n",
    "budget.xlsx": simple_xlsx(
        Income=[["what", "n"], ["pay", 9]], Costs=[["what", "n"], ["rent", 5], ["Sum", 5]]
    ),
    "bills/jan.docx": simple_docx("Letter"),
    "bills/jan.docx.md": bill("2026-01-15", "80.1", "EUR", "Stadtwerke Süd"),
    "bills/feb.md": bill("03/02/2026", "70.2", "EUR", "STADTWERKE SÜD"),
    "bills/mar.docx": simple_docx("Another letter"),
    "bills/mar.docx.md": "---\ndate: 2026-03-15\nissuer: Stadtwerke Süd\n---\n",
    "bills/hotel.md": bill("2025-05-01", "200", "GBP", "Inn"),
    "bills/hotel again.md": bill("2025-05-01", "200", "GBP", "Inn"),
    "bills/torn.pdf": b"%PDF-1.4\n1 0 obj",
    "mac/Mu\u0308ller.csv": "who,n\nMU\u0308LLER,1\nMiller,2\n",
    "long.csv": "n,text\n" + "1,some words\n" * 5000,
}


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    create_tree(folder / "vault", VAULT)
    make_database(folder / "vault/a.db")
    with Services(Settings(vault=folder / "vault", state_dir=folder / "state")) as wired:
        wired.index.update()
        yield wired


async def ask(assistant, path, sql):
    answer = json.loads(await assistant.call("sqlite_query", path=path, sql=sql))
    return answer["rows"], " ".join(answer.get("notes", []))


async def test_a_time_with_an_offset_stays_in_its_own_month(assistant):
    months, notes = await ask(
        assistant, "meter.csv", "SELECT strftime('%m', at), sum(kwh) FROM data GROUP BY 1"
    )
    in_utc, _ = await ask(assistant, "meter.csv", "SELECT datetime(at || at_offset) FROM data")

    assert months == [["03", 3], ["04", 4]]
    assert in_utc == [["2026-02-28 23:30:00"], ["2026-04-01 05:00:00"], ["2026-04-01 00:10:00"]]
    assert "'localtime'" in notes


async def test_the_schema_shows_types_samples_and_notes(assistant, vault):
    before = read_tree(vault.root)

    schema = json.loads(await assistant.call("sqlite_schema", path="bank/01.csv", counts=True))

    (table,) = schema["objects"]
    assert (
        table["sql"]
        == 'CREATE TABLE "data" ("Tag" TEXT /* date */, "Empfänger" TEXT, "Betrag" REAL, "_line" INTEGER)'
    )
    assert table["sample"][0] == ["2026-01-30", "BÄCKER", -0.1, 4]
    assert schema["counts"] == {"data": 3}
    assert schema["notes"] == ["1 title row(s) above the table skipped (line 1)."]
    assert read_tree(vault.root) == before


@pytest.mark.parametrize(
    ("path", "sql", "rows", "note"),
    [
        ("bank/01.csv", "SELECT sum(Betrag) FROM data WHERE _line < 6", [[-0.3]], "title row"),
        ("bank/01.csv", "SELECT count(*) FROM data WHERE Empfänger LIKE '%bäck_r'", [[3]], "title row"),
        ("bank/01.csv", "SELECT count(*) FROM data WHERE Tag >= '2027'", [[0]], "title row"),
        ("bank/*.csv", "SELECT sum(Betrag), count(*) FROM data", [[-0.2, 6]], "1 row(s) are repeated"),
        (
            "bank/*.csv",
            "SELECT sum(Betrag) FROM data WHERE NOT _repeated",
            [[0]],
            "Likewise in 1 more file(s)",
        ),
        (
            "bank/*",
            "SELECT DISTINCT _file FROM data",
            [["bank/01.csv"], ["bank/02.CSV"]],
            "no tables (bank/letter.md)",
        ),
        ("bank/**/*.csv", "SELECT count(Betrag), count(*) FROM data", [[6, 7]], "not in 1 file(s)"),
        ("cards/*.csv", "SELECT sum(paid) FROM data", [[3.5]], 'Mixed currencies in "in" (EUR, USD)'),
        ("cards/*.csv", "SELECT count(*) FROM data", [[2]], "cards/broken.csv is missing from the table"),
        ("costs [old].csv", "SELECT sum(cost) FROM data", [[4]], "1 unreadable cell(s) are null"),
        ("costs [old].csv", "SELECT cost_text FROM data WHERE what = 'jam'", [["ask"]], ""),
        ("costs [old].csv", "SELECT sum(use) FROM data", [[3]], '"use" is text'),
        ("costs [old].csv", "SELECT count(*) FROM data WHERE at <= '2026-01-31'", [[0]], "has times of day"),
        ("costs [old].csv", "SELECT count(*) FROM data WHERE substr(at, 1, 10) <= '2026-01-31'", [[1]], ""),
        ("costs [old].csv", "SELECT count(*) FROM data WHERE at > '2026-01-31T09:00'", [[0]], "12:00:00"),
        (
            "costs [old].csv",
            "SELECT count(*) FROM data WHERE at BETWEEN '2026-01-01' AND '2026-01-31' AND at > date(0)",
            [[0]],
            "has times of day",
        ),
        ("bank/2025", "SELECT count(modified) FROM files WHERE due = '2026-01-31'", [[0]], ""),
        ("trips/*.csv", "SELECT sum(km) FROM data WHERE NOT _repeated", [[3]], "repeat"),
        ("meter.csv", "SELECT sum(kwh) FROM data WHERE at >= '2026-03-01 00:30:00+01:00'", [[6]], "12:00:00"),
        (
            "meter.csv",
            "SELECT sum(kwh) FROM data WHERE coalesce(datetime(at || at_offset), at) <= '2026-04-01'",
            [[1]],
            "has times of day",
        ),
        ("tr.csv", "SELECT sum(n) FROM data WHERE who LIKE '%migros%'", [[3]], ""),
        ("tr.csv", "SELECT sum(n) FROM data WHERE lower(who) LIKE '%migros çarşı' ESCAPE '!'", [[3]], ""),
        ("t*.csv", "SELECT sum(n), min(_file) FROM data WHERE who LIKE 'migros%'", [[3, "tr.csv"]], ""),
        ("us/*.csv", "SELECT max(day) FROM data", [["2026-02-03"]], "as in the other files"),
        ("bank/01.csv", "SELECT count(*) FROM data WHERE Empfänger LIKE '%' || 'ä%'", [[3]], "title row"),
        (
            "bank/01.csv",
            "SELECT count(*) FROM data WHERE Empfänger = 'bäcker' COLLATE NOCASE",
            [[3]],
            "title",
        ),
        ("lab.csv", "SELECT sum(dose) FROM data", [[2e-9]], ""),
        ("budget.xlsx", "SELECT sum(n) FROM income", [[9]], ""),
        (
            "budget.xlsx",
            "SELECT count(*) FROM costs",
            [[1]],
            "Costs: 1 total or balance row(s) skipped (line 3)",
        ),
        (
            "bills",
            POWER,
            [[150.3]],
            "1 paper(s) have no total, so sums and filters miss them (bills/mar.docx)",
        ),
        ("bills", POWER, [[150.3]], "Guessed by the locale (bills/feb.md)"),
        ("bills", "SELECT count(*) FROM files WHERE date >= 2026", [[3]], "have no date"),
        ("bills", "SELECT sum(total) FROM files", [[550.3]], "mixed currencies (EUR, GBP)"),
        ("bills", "SELECT sum(total) FROM files WHERE issuer = 'Inn'", [[400]], "may be copies"),
        ("bills", "SELECT count(*) FROM files, json_each(tags) WHERE value = 'bill'", [[4]], "1 unreadable"),
        ("bank/2025", "SELECT path, size FROM files", [["bank/2025/12.csv", 42]], ""),
        ("a.db", 'SELECT "kw" FROM meters LIMIT 1', [["kw"]], "took it for a string"),
    ],
)
async def test_an_answer_is_exact_and_tells_what_concerns_it(assistant, path, sql, rows, note):
    found, notes = await ask(assistant, path, sql)

    assert found == rows
    assert note in notes if note else not notes


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ("day = '01/31/2026'", "comparing it with '01/31/2026'"),
        ("\"DAY\" BETWEEN '2025-12' AND '2026-01'", "comparing it with '2026-01'"),
        ("data.day <= 2026", "comparing it with 2026"),
        ("day LIKE '%.2026'", "comparing it with '%.2026'"),
        ("day IN ('31.01.2026')", "comparing it with '31.01.2026'"),
        ("day < 2026-12-31", "comparing it with 2026-12-31"),
        ("day BETWEEN '2026-01-31 00:00:00' AND '2026-01-31 23:59:59'", "with '2026-01-31 00:00:00'"),
        ("day <= '2026-01-31 23:59:59' AND day = '2026' || '-01-31'", ""),
        ("strftime('%Y', day) = 2026", "strftime() gives text"),
        ("substr(day, 6, 2) IN (1, 2)", "substr() gives text"),
        ("day >= 2026 AND day < '2026-02' AND day BETWEEN '2026-01' AND '2026-01-31'", ""),
        ("day LIKE '2026-%' AND day > '' AND strftime('%Y', day) = '2026'", ""),
        ("CAST(strftime('%m', day) AS INT) = 1 AND strftime('%s', 'now') - strftime('%s', day) > 0", ""),
    ],
)
async def test_a_comparison_that_cannot_mean_what_it_says_is_pointed_out(assistant, condition, warning):
    rows, notes = await ask(assistant, "us/1.csv", f"SELECT count(*) FROM data WHERE {condition}")

    assert (rows == [[0]] and warning in notes) if warning else (rows, notes) == ([[1]], "")


@pytest.mark.parametrize(
    ("path", "sql", "reason"),
    [
        ("bank/01.csv", 'SELECT sum("Amount") FROM data', '"data"("Tag", "Empfänger", "Betrag", "_line")'),
        ("bank/01.csv", "DELETE FROM data", "not allowed"),
        ("bank/01.csv", "ATTACH 'x.db' AS x", "not allowed"),
        ("bank/*.ofx", "SELECT 1", "No table file matches"),
        ("bank/secret/*.csv", "SELECT 1", "was not found"),
        ("bank/letter.md", "SELECT 1", "not an SQLite database or a table file"),
        ("cards/broken.csv", "SELECT 1", "line 2 is not closed"),
    ],
)
async def test_a_refusal_names_its_cause(assistant, path, sql, reason):
    assert reason in await assistant.refused("sqlite_query", path=path, sql=sql)


async def test_each_client_gets_only_what_it_may_see_from_the_shared_cache(services):
    trusted = Assistant.of(services, Actor("trusted", see_private=True))
    walled = Assistant.of(services, Actor("walled", folder=VaultPath.of("cards")))
    masked = Assistant.of(services, Actor("masked", mask_secrets=True))
    ring, guess = "SELECT count(*) FROM data WHERE Betrag = -900", "SELECT password FROM data"

    assert (await ask(trusted, "bank/**/*.csv", ring))[0] == [[1]]
    assert (await ask(masked, "bank/**/*.csv", ring))[0] == [[0]]
    hidden = "SELECT count(*) FROM files WHERE path LIKE '%secret%'"
    assert [(await ask(each, "bank", hidden))[0] for each in (trusted, masked)] == [[[1]], [[0]]]
    assert (await ask(walled, ".", "SELECT count(*) FROM files"))[0] == [[3]]
    assert (await ask(trusted, "sites.csv", guess))[0] == [["Tr0ub4dor-3x"]]
    assert (await ask(masked, "sites.csv", guess))[0] == [["[secret]"]]
    assert (await ask(walled, "cards/**/*.csv", "SELECT count(*) FROM data"))[0] == [[2]]
    for path in ("bank/01.csv", "bank/*.csv", "**/*.csv"):
        assert "outside" in await walled.refused("sqlite_query", path=path, sql=ring)


async def test_an_edit_shows_at_once_and_a_forgotten_file_leaves_no_rows(assistant, services):
    file, sql = services.vault.root / "diary.csv", "SELECT what FROM data"
    file.write_text("what,n\nzebra,1\n")
    before = file.stat()
    assert (await ask(assistant, "diary.csv", sql))[0] == [["zebra"]]
    file.write_text("what,n\nhorse,1\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (await ask(assistant, "diary.csv", sql))[0] == [["horse"]]

    forget(services.vault, services.history, services.index, VaultPath.of("diary.csv"))

    assert b"zebra" not in b"".join(filter(None, read_tree(services.vault.cache).values()))
    assert (await ask(assistant, "diary.csv", sql))[0] == [["horse"]]


async def test_a_folder_follows_a_correction(assistant, vault):
    sql = "SELECT total, properties ->> 'issuer' FROM files"
    create_tree(vault.root, {"new/a.docx": simple_docx("Hello")})
    assert (await ask(assistant, "new", sql))[0] == [[None, None]]

    create_tree(vault.root, {"new/a.docx.md": bill("2026-01-01", "5", "EUR", "Inn")})

    assert await ask(assistant, "new", sql) == ([[5, "Inn"]], "")


async def test_reading_a_long_table_points_to_sql(assistant):
    assert "use sqlite_query" in await assistant.call("read_text_file", path="long.csv")
    assert "sqlite_query" not in await assistant.call("read_text_file", path="lab.csv")


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    cache = TableCache(tmp_path, max_bytes=25)

    def make(target):
        with open(target, "wb") as file:
            file.write(bytes(10))

    old, used = cache.get("old", make), cache.get("used", make)
    os.utime(old, (0, time.time() - 1000))
    os.utime(used, (0, time.time() - 2000))
    cache.get("used", make)
    new = cache.get("new", make)

    assert set(new.parent.iterdir()) == {used, new}


def test_a_glob_names_the_folder_that_it_cannot_read(home, root):
    home.obey_permissions()
    create_tree(root, {"bank/2025/a.csv": "n\n1\n", "bank/2026/a.csv": "n\n2\n", "bank/2027/": ""})
    (root / "bank/2025").chmod(0o100)

    asked = json.dumps({"path": "bank/**/*.csv", "sql": "SELECT sum(n) FROM data"})
    answer = json.loads(home.run("call", "sqlite_query", asked).stdout)

    assert answer["rows"] == [[2]]
    assert [note.partition(" is missing")[0] for note in answer["notes"]] == ["bank/2025"]


async def test_an_accent_that_is_stored_apart_from_its_letter_is_found(assistant):
    for condition in ("who LIKE '%mül%'", "who = 'MÜLLER'", "_file LIKE '%mül%' AND n = 1"):
        assert (await ask(assistant, "mac/*.csv", f"SELECT n FROM data WHERE {condition}"))[0] == [[1]]
