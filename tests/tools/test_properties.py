"""Filters, orders and sidecars through search_vault and get_file_info."""

import json
import re

import pytest

from tests.support import create_tree


def bill(day, total):
    return f"<h1>Invoice</h1><p>Invoice date: {day}</p><p>Electricity</p><p>Total: {total} EUR</p>"


FILES = {
    "bills/a.html": bill("25 December 2025", "90.00"),
    "bills/b.html": bill("31 December 2026", "100.50"),
    "bills/c.html": bill("13 March 2026", "9.99"),
    "bills/c.html.md": "---\ntags: [tax]\ntotal: 1.200,00 €\n---\nPaid in cash.\n\n![[./c.html]]\n",
    "bills/leaflet.html": "<p>Save electricity</p>",
    "song.mp3": b"\0",
    "song.mp3.md": "---\ntags: [music]\n---\nA lullaby\n",
    "late.md": "---\ndue: 15/04/2027\nroom: attic\n---\nRoof",
    "open.md": "---\ndue: 03/04/2026\n---\nRoof",
    "soon.md": "---\ndue: soon\n---\nRoof",
    "Daily/2024-03-05.md": "---\ncreated: 2027-01-01\n---\nSnow",
    "boiler.md": "---\ntitle: Boiler: yearly service\ntags: [house]\n---\n",
}


@pytest.fixture
def find(assistant, services, root):
    create_tree(root, FILES)
    services.index.update()

    async def find(**arguments):
        """The names of the hits, and the whole answer."""
        answer = (await assistant.call("search_vault", **arguments)).replace(f"{root}/", "")
        return [name.rpartition("/")[2] for name in re.findall(r"^(\S+) · ", answer, re.MULTILINE)], answer

    return find


async def test_totals_in_several_currencies_are_not_compared_in_silence(find, root):
    assert "Currencies" not in (await find(sort="-total"))[1]
    create_tree(root, {"bills/hotel.md": "---\ntotal: 15000\ncurrency: JPY\n---\nHotel"})

    for asked in ({"sort": "-total"}, {"where": ["total>1000"]}):
        assert (
            "In 1 file(s) the total is not in the commonest one: bills/hotel.md" in (await find(**asked))[1]
        )
    for asked in ({"sort": "-total", "where": ["currency=EUR"]}, {"where": ["total!="]}):
        assert "Currencies" not in (await find(**asked))[1]


@pytest.mark.parametrize("condition", ["expires=2030-01", "expires<2030-03", "expires<March 2030"])
async def test_a_month_is_not_compared_with_any_text(find, root, condition):
    expiries = {"day": "2030-01-20", "card": "12/2035", "forever": "indefinite"}
    create_tree(root, {f"{name}.md": f"---\nexpires: {each}\n---\n" for name, each in expiries.items()})

    names, answer = await find(where=[condition])

    assert names == ["day.md"]
    assert "2 file(s) could not be compared" in answer
    assert "left out" not in answer


async def test_a_name_that_is_only_part_of_a_value_does_not_lose_files_in_silence(find, root):
    issuers = {"short": "Acme", "long": "The ACME Company", "other": "Placmeyer"}
    create_tree(root, {f"{name}.md": f"---\nissuer: {each}\n---\n" for name, each in issuers.items()})

    names, answer = await find(where=["issuer=acme"])

    assert names == ["short.md"]
    assert "1 file(s) were left out, as their issuer has more than that text: long.md\n" in answer


async def test_a_filter_on_due_knows_the_keys_that_the_agenda_knows(find, root):
    create_tree(root, {"a.md": "---\ndeadline: 2040-01-01\n---\n", "b.md": "---\nFällig: 30.01.2040\n---\n"})

    assert (await find(where=["due>2039"], sort="-due"))[0] == ["b.md", "a.md"]


async def test_every_answer_knows_the_other_words_for_due(assistant, services, root):
    lines = ["deadline: 20400105", "Fällig: 03/04/2040", "due: 2041-01-01", "frist: Ende Mai"]
    create_tree(root, {f"{at}.md": f"---\nkind: task\n{line}\n---\n" for at, line in enumerate(lines)})
    services.index.update()

    found = (await assistant.call("search_vault", where=["due<2042-01-01"])).replace(f"{root}/", "")
    table = json.loads(await assistant.call("sqlite_query", path=".", sql="SELECT due FROM files ORDER BY 1"))
    brief = await assistant.call("get_brief")

    assert "deadline=20400105" in found
    assert "as their due is no date: 3.md" in found
    assert "decided: 1.md" in found
    assert table["rows"] == [[None], ["2040-01-05"], ["2040-04-03"], ["2041-01-01"]]
    assert "Guessed by the locale (1.md)" in table["notes"][0]
    assert re.findall(r"(deadline|fällig|due|frist)=", brief) == ["deadline", "fällig", "due", "frist"]


async def test_filters_and_orders_go_by_a_files_own_dates_and_amounts(find):
    cases = [
        ({"where": ["due<2027-01-01"]}, ["open.md"]),
        ({"where": ["due>1 Jan 2027"]}, ["late.md"]),
        ({"where": ["due=2027"]}, ["late.md"]),
        ({"where": ["due<=2027-04", "due>=2027-04"]}, ["late.md"]),
        ({"where": ["due!="], "sort": "-due"}, ["late.md", "open.md", "soon.md"]),
        ({"where": ["total>95,50 €"], "sort": "total"}, ["b.html", "c.html"]),
        ({"where": ["date=2024-03"]}, ["2024-03-05.md"]),
        ({"where": ["date<next week"], "until": "March 2024"}, ["2024-03-05.md"]),
        ({"since": "2026-01-01", "path": "Daily"}, []),
        ({"until": "5 March 2024"}, ["2024-03-05.md"]),
        ({"since": "2026", "until": "2026", "where": ["total!="]}, ["b.html", "c.html"]),
        ({"query": "invoice", "sort": "oldest"}, ["a.html", "c.html", "b.html"]),
        ({"query": "electricity", "tags": ["tax"], "until": "2026-03"}, ["c.html"]),
        ({"tags": ["house"]}, ["boiler.md"]),
        ({"tags": ["music"]}, ["song.mp3"]),
        ({"path": "bills", "sort": "path"}, ["a.html", "b.html", "c.html", "leaflet.html"]),
    ]

    assert [(arguments, (await find(**arguments))[0]) for arguments, _ in cases] == cases


async def test_an_answer_shows_the_values_and_names_what_it_may_have_misjudged(find):
    cases = [
        ({"query": "roof", "where": ["room=attic"]}, "room=attic"),
        ({"sort": "room"}, "room=attic"),
        ({"query": "invoice"}, "2026-12-31 · total=100.50 · currency=EUR"),
        ({"where": ["due<2027"]}, "due=03/04/2026 (2026-04-03 by the locale)"),
        ({"where": ["due>2027"]}, "the locale en decided: open.md"),
        ({"where": ["due<2027-01-01"]}, "their due is no date: soon.md"),
        ({"where": ["due<01/02/2027"]}, "01/02/2027 was read as 2027-02-01"),
        ({"where": ["total>5"], "path": "bills"}, "no total is known of them: bills/leaflet.html"),
        ({"until": "2025", "path": "bills"}, "went by their last change: bills/leaflet.html"),
        ({"tags": ["garden"]}, "front matter is not valid: boiler.md"),
    ]

    for arguments, expected in cases:
        assert expected in (await find(**arguments))[1]


async def test_a_hit_in_a_sidecar_is_one_hit_of_its_document(find):
    for query in ("cash", "electricity cash", '"paid in cash"'):
        names, answer = await find(query=query, where=["total>1000"])
        assert names == ["c.html"]
        assert re.search(r"In its sidecar bills/c.html.md · rev \w+\n.*Paid in cash", answer, re.DOTALL)

    assert (await find(query="lullaby"))[0] == ["song.mp3"]
    names, answer = await find(query="bills", limit=50)
    assert sorted(names) == ["a.html", "b.html", "c.html", "leaflet.html"]
    assert "In its sidecar" not in answer


async def test_file_info_gives_the_values_and_their_lines_until_they_are_corrected(assistant, root):
    create_tree(root, {"a.html": bill("25 December 2025", "90.50")})

    async def info():
        return json.loads(await assistant.call("get_file_info", path="a.html"))

    detected = await info()
    await assistant.call(
        "write_note", path="a.html", tags=["tax"], properties={"total": None, "due": "2026-01-08"}
    )
    corrected = await info()

    assert detected["properties"] == {"date": "2025-12-25", "total": 90.5, "currency": "EUR"}
    assert detected["detected"]["total"] == "Total: 90.50 EUR"
    assert (corrected["tags"], corrected["sidecar"]) == (["tax"], f"{root}/a.html.md")
    assert corrected["properties"]["due"] == "2026-01-08"
    assert "total" not in corrected["properties"] | corrected["detected"]
